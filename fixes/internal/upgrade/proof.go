package upgrade

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/fixes/internal/patch"
	"github.com/cudalint/cudalint/internal/describe"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
)

// prove compares every unit before and after.
func (u *upgrader) prove() error {
	return u.forEach(func(p *movingProject) error {
		if modelOf(p.now) == modelOf(p.before) {
			return nil
		}
		if flaw := u.flawIn(p); flaw != nil {
			return source.Blame(p.before.Path(), fmt.Errorf("the upgrade could not be proved: %w", flaw))
		}
		return nil
	})
}

// flawIn says what the edits would do to a project besides moving it. It is nil if there is nothing.
func (u *upgrader) flawIn(p *movingProject) error {
	before := modelOf(p.before)
	after := modelOf(p.now)
	sameConfig := func(a, b *model.Config) bool {
		keepsSheets := len(a.MissingImports) == len(b.MissingImports)
		return a.Key() == b.Key() && keepsSheets && a.ImportsCUDA() == b.ImportsCUDA()
	}
	if !slices.EqualFunc(before.Configs, after.Configs, sameConfig) {
		return errors.New("its configurations or its imports would change")
	}
	olds := patch.Listings(before)
	news := patch.Listings(after)
	if len(olds) != len(news) {
		return errors.New("other files would be compiled")
	}
	for _, c := range before.Compiles {
		// Most files share their settings, so each pair of settings is compared once.
		var compared []*model.Compile
		for _, file := range c.Sources {
			key := patch.Unit{Config: c.Config.Key(), Path: file.Path}
			if len(news[key]) != len(olds[key]) {
				return fmt.Errorf("%s would no longer compile %s", c.Config, pathname.Base(file.Path))
			}
			twin := news[key][slices.Index(olds[key], patch.Listing{Compile: c, File: file})].Compile
			if slices.Contains(compared, twin) {
				continue
			}
			compared = append(compared, twin)
			if flaw := u.flawInUnit(p, c, twin); flaw != nil {
				return fmt.Errorf("in %s, %s %w", c.Config, pathname.Base(file.Path), flaw)
			}
		}
	}
	return nil
}

func (u *upgrader) flawInUnit(p *movingProject, before, after *model.Compile) error {
	stays := p.staysFor != nil || p.kept[before.Config.Key()]
	switch {
	case stays && after.Toolkit != before.Toolkit:
		return errors.New("would not keep its toolkit")
	case !stays && after.Toolkit != u.Toolkit && (before.Toolkit.Known() || after.Toolkit.Known()):
		return fmt.Errorf("would not get CUDA %s", u.Toolkit)
	case before.DeviceDebug.Truth != after.DeviceDebug.Truth:
		return errors.New("would not keep its -G")
	}
	return cmp.Or(u.flawInArguments(before, after), u.flawInCode(before, after, stays))
}

// flawInArguments wants all that the user wrote to stay, but for the architectures and the toolkit's version.
func (u *upgrader) flawInArguments(before, after *model.Compile) error {
	oldArgs, newArgs := otherArguments(before), otherArguments(after)
	if slices.EqualFunc(oldArgs, newArgs, func(a, b model.Arg) bool { return a.Text == b.Text }) {
		return nil
	}
	respell := u.respellers.Get(before.Toolkit, func() *strings.Replacer { return u.respeller(before.Toolkit) })
	olds := u.withoutVersions(before, oldArgs, respell)
	news := u.withoutVersions(after, newArgs, respell)
	if slices.Equal(olds, news) {
		return nil
	}
	return fmt.Errorf("would get other flags, since some depend on the version: %s in place of %s. "+
		"Make them the same for both versions, and upgrade again",
		words.Clip(strings.Join(without(news, olds), " ")), words.Clip(strings.Join(without(olds, news), " ")))
}

func without[T comparable](all, some []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return slices.Contains(some, item) })
}

// respeller spells the versions of an old toolkit and of the new one alike.
func (u *upgrader) respeller(old cuda.Toolkit) *strings.Replacer {
	var neutral []string
	for _, toolkit := range []cuda.Toolkit{old, u.Toolkit} {
		neutral = append(neutral, toolkit.String(), "X", strings.Replace(toolkit.String(), ".", "_", 1), "X")
	}
	// Whether a release build gets /Zi is a default of the toolkit's.
	return strings.NewReplacer(append(neutral, " /Zi", "")...)
}

// otherArguments lists what the user wrote, but for the architectures.
func otherArguments(c *model.Compile) (others []model.Arg) {
	for _, arg := range c.AllArgs() {
		if !arg.Origin.IsDefault() && !namesArch(c, arg) {
			others = append(others, arg)
		}
	}
	return others
}

func namesArch(c *model.Compile, arg model.Arg) bool {
	for i := range c.ArchFlags {
		for _, part := range c.ArchFlags[i].Flag.Args {
			// Most differ in their origin, which is the quicker to compare.
			if part.Origin == arg.Origin && part.Text == arg.Text {
				return true
			}
		}
	}
	return false
}

// withoutVersions spells some arguments of a compile so that those which name one of the two toolkits are alike.
func (u *upgrader) withoutVersions(c *model.Compile, args []model.Arg, respell *strings.Replacer) []string {
	var texts []string
	for _, arg := range args {
		text := replaceAll(toolkitPath(), arg.Text.String(), "TOOLKIT")
		var defines []patternMatch
		if strings.HasPrefix(text, "-D") && strings.Contains(text, "=") {
			defines = u.matchesIn(arg.Origin.Span, definedByProperty)
		}
		for _, written := range defines {
			define := "-D" + written[1].Text() + "="
			if strings.HasPrefix(text, define) && followsUpgrade(c, written[2].Text()) {
				text = define
			}
		}
		texts = append(texts, respell.Replace(replaceAll(numberedDLL(), text, "$1.dll")))
	}
	return texts
}

// definedByProperty fits ARCH=$(SM). Its groups are the macro and the property.
var definedByProperty = lazy.Sieved(`(?:-D)?(\w+)=\$\((\w+)\)`)

// followsUpgrade reports whether a property holds the version or an architecture. A define that repeats it is meant
// to change with it.
func followsUpgrade(c *model.Compile, property string) bool {
	isIt := func(input model.Written) bool { return words.Equal(input.Name, property) }
	return slices.ContainsFunc(slices.Concat(c.Config.Detail.ImportInputs, c.Config.Detail.ArchInputs), isIt)
}

// flawInCode wants every architecture kept that the toolkit has, and none added but those that the upgrade adds.
func (u *upgrader) flawInCode(before, after *model.Compile, stays bool) error {
	if before.Code == nil {
		return nil
	}
	if after.Code == nil {
		return errors.New("would have architectures that cannot be read")
	}
	olds := slices.Concat(before.Code.SASS, before.Code.PTX)
	news := slices.Concat(after.Code.SASS, after.Code.PTX)
	for _, lost := range without(olds, news) {
		// A project's default moves with the toolkit, and the PTX of a dropped pair goes with its machine code.
		goesWithPair := func(flag model.ArchFlag) bool {
			return slices.Contains(flag.Archs, lost) && slices.ContainsFunc(flag.Archs, u.isDropped)
		}
		mayGo := u.isDropped(lost) || before.InheritsDefault || slices.ContainsFunc(before.ArchFlags, goesWithPair)
		if stays || !mayGo {
			return fmt.Errorf("would lose %s", lost)
		}
	}
	for _, added := range without(news, olds) {
		if stays || !u.mayAdd(added.Capability, olds) {
			return fmt.Errorf("would gain %s", added)
		}
	}
	return nil
}

func (u *upgrader) isDropped(arch cuda.Arch) bool { return u.Toolkit.Builds(arch) == cuda.No }

// mayAdd allows a substitute for what was dropped, the toolkit's default, and a target GPU of any project,
// since a sheet serves them all.
func (u *upgrader) mayAdd(added cuda.Capability, olds []cuda.Arch) bool {
	serves := func(gpu cuda.Capability) bool {
		closest, _ := u.Toolkit.Closest(gpu)
		return closest.Capability == added
	}
	_, fallback := facts.Defaults(u.Toolkit.Major, u.Toolkit.Minor)
	if added == u.Toolkit.Targets()[0].Capability || model.ArchNumber(added) == fallback.Arch {
		return true
	}
	return slices.ContainsFunc(u.gpus, func(gpu cuda.GPU) bool { return serves(gpu.Capability) }) ||
		slices.ContainsFunc(olds, func(old cuda.Arch) bool { return serves(old.Capability) })
}

// lostCapabilities lists the GPUs that all of some configuration's files ran on before, and do no more.
func (p *movingProject) lostCapabilities() (lost []cuda.Capability) {
	for _, config := range p.past.configs {
		now := codeOf(modelOf(p.now), config.key)
		for _, capability := range describe.CardCapabilities() {
			if !allRunOn(now, capability) && allRunOn(config.code, capability) && !slices.Contains(lost, capability) {
				lost = append(lost, capability)
			}
		}
	}
	return lost
}

// codeOf lists what a configuration builds. A file whose architectures are unknown gets the benefit of the doubt.
func codeOf(project *model.Input, config model.ConfigKey) (code []*cuda.Code) {
	for _, c := range project.Compiles {
		if c.Config.Key() == config && c.Code != nil {
			code = append(code, c.Code)
		}
	}
	return code
}

func allRunOn(all []*cuda.Code, gpu cuda.Capability) bool {
	return !slices.ContainsFunc(all, func(code *cuda.Code) bool { return code.Fit(gpu) == cuda.NoFit })
}
