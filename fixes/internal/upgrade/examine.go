package upgrade

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/advice"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/sysinfo"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/internal/xmltree"
	"github.com/cudalint/cudalint/parse"
)

// examine reads each project, and decides which are left alone.
func (u *upgrader) examine(given []*parse.Input) error {
	readingOf := map[*movingProject]*parse.Input{}
	for _, input := range given {
		p := &movingProject{}
		u.projects = append(u.projects, p)
		readingOf[p] = input
	}
	workingDir := sync.OnceValue(func() string {
		dir, _ := u.files.Getwd() // it was there when the projects were found
		return dir
	})
	err := u.forEach(func(p *movingProject) (err error) {
		p.before, err = opaque.Get(readingOf[p].Box).LoadForUpgrade(u.files)
		if err != nil {
			return err
		}
		p.now = p.before
		p.past = pastOf(modelOf(p.before))
		p.root = u.rootOf(p, workingDir())
		p.kept = u.keptConfigs(modelOf(p.before))
		p.staysFor = u.reasonToStay(p)
		return nil
	})
	if err != nil {
		return err
	}
	u.spareNewer()
	for _, p := range u.moving() {
		if u.GPUs != nil && len(modelOf(p.before).Compiles) > 0 {
			p.gpus = u.GPUs(readingOf[p])
		}
		for _, gpu := range p.gpus {
			if !slices.Contains(u.gpus, gpu) {
				u.gpus = append(u.gpus, gpu)
			}
		}
	}
	return errorOfFirst(u.checkFit, u.checkNoneGoesBack)
}

func (u *upgrader) checkNoneGoesBack() error {
	for _, p := range u.moving() {
		for _, config := range p.movingConfigs(modelOf(p.before)) {
			for _, imported := range []model.ToolkitImport{config.Props, config.Targets} {
				if own := imported.Toolkit; own.Compare(u.Toolkit) > 0 {
					err := fmt.Errorf("the project is on CUDA %s already, and an upgrade does not go back", own)
					return imported.Span.Wrap(err)
				}
			}
		}
	}
	return nil
}

// spareNewer leaves alone what is ahead of the toolkit, if anything is behind it. Otherwise the user
// asks to go back, which is refused.
func (u *upgrader) spareNewer() {
	isAhead := func(config *model.Config) bool { return config.Props.Toolkit.Compare(u.Toolkit) > 0 }
	isNotAhead := func(config *model.Config) bool { return config.Props.Toolkit.Known() && !isAhead(config) }
	hasWork := func(p *movingProject) bool {
		return slices.ContainsFunc(p.movingConfigs(modelOf(p.before)), isNotAhead)
	}
	if !slices.ContainsFunc(u.moving(), hasWork) {
		return
	}
	for _, p := range u.moving() {
		for _, config := range p.movingConfigs(modelOf(p.before)) {
			switch {
			case !isAhead(config):
			case hasWork(p):
				p.kept[config.Key()] = true
			default:
				reason := fmt.Sprintf("it is on CUDA %s already", config.Props.Toolkit)
				p.staysFor = leftAlone(chosenToolkit, config.Props.Span, reason)
			}
		}
	}
}

// rootOf returns the repository's folder. Without git, it is the highest of the working folder, the
// solution's and the project's that holds the project.
func (u *upgrader) rootOf(p *movingProject, workingDir string) string {
	root := filepath.Dir(p.before.Path())
	if repository, found := u.files.Repository(root); found {
		return repository
	}
	for _, dir := range []string{workingDir, filepath.Dir(opaque.Get(p.before.Box).Solution())} {
		if filepath.IsAbs(dir) && pathname.IsWithin(dir, root) {
			root = dir
		}
	}
	return root
}

func isWin32(config *model.Config) bool { return words.Equal(config.EffectivePlatform(), "Win32") }

// keptConfigs finds the Win32 configurations that have a toolkit of their own: no other configuration
// gets its version from the same text.
func (u *upgrader) keptConfigs(project *model.Input) map[model.ConfigKey]bool {
	kept := map[model.ConfigKey]bool{}
	hasOthers := slices.ContainsFunc(project.Configs, func(config *model.Config) bool { return !isWin32(config) })
	if !hasOthers && !u.Toolkit.AtLeast(12, 0) {
		return kept // the toolkit still builds 32-bit code, and nothing else here could move
	}
	for _, config := range project.Configs {
		sharesToolkit := func(other *model.Config) bool {
			isSameText := other.Props.Span == config.Props.Span &&
				slices.Equal(other.Detail.ImportInputs, config.Detail.ImportInputs)
			return !isWin32(other) && isSameText
		}
		if isWin32(config) && config.Props.Span.Exists() && !slices.ContainsFunc(project.Configs, sharesToolkit) {
			kept[config.Key()] = true
		}
	}
	return kept
}

// movingConfigs lists the configurations of one reading that take part.
func (p *movingProject) movingConfigs(project *model.Input) []*model.Config {
	return slices.DeleteFunc(slices.Clone(project.Configs),
		func(config *model.Config) bool { return p.kept[config.Key()] })
}

// noConcern is the reason to stay of a generated project that has nothing to do with CUDA. It is never shown.
var noConcern = new(ManualStep)

func leftAlone(kind ManualKind, at source.Span, reason string) *ManualStep {
	return new(stepAt(kind, at, "the project was left alone: "+reason))
}

func (u *upgrader) reasonToStay(p *movingProject) *ManualStep {
	project := modelOf(p.before)
	stay := func(kind ManualKind, at source.Span, reason string) *ManualStep {
		return leftAlone(kind, at.Or(project.Document.Root.Span), reason)
	}
	usesCUDA := len(project.Compiles) > 0 || slices.ContainsFunc(project.Configs, (*model.Config).ImportsCUDA)
	configs := p.movingConfigs(project)
	switch {
	case project.Generator != model.Plain && usesCUDA:
		return stay(generated, project.Configs[0].Props.Span,
			"it is generated, so choose the toolkit where it is generated from")
	case project.Generator != model.Plain:
		return noConcern
	case len(configs) == 0:
		return stay(keptForWin32, project.Configs[0].Props.Span,
			"it has only Win32 configurations; add x64 in the Configuration Manager")
	}
	for _, config := range configs {
		own := config.Props.Toolkit
		switch {
		case own == u.Toolkit:
		case config.Props.Why.Exists() || isChosenByCondition(project, config):
			return stay(chosenToolkit, config.Props.Span,
				"a condition or a variable chooses its toolkit; make that choose CUDA "+u.Toolkit.String())
		case config.Detail.HasOwnBuildFiles:
			return stay(chosenToolkit, config.Props.Span,
				"it imports its own copy of NVIDIA's build files, which must be replaced by hand")
		}
	}
	// A project without kernels shows its toolkit only in its paths.
	var owns []cuda.Toolkit
	if !configs[0].Props.Span.Exists() {
		owns = u.toolkitsInPaths(project.Document.Root.Span)
	}
	for _, config := range configs {
		owns = append(owns, config.Props.Toolkit)
	}
	for _, own := range owns {
		if own.Known() && own != u.Toolkit && isNamedFor(own, project.Path) && !opaque.Get(p.before.Box).IsNamed() {
			reason := fmt.Sprintf("it is named after CUDA %s. To move it all the same, name its file", own)
			return stay(namedForToolkit, configs[0].Props.Span, reason)
		}
	}
	hasKnownToolkit := func(c *model.Compile) bool { return c.Toolkit.Known() || c.Config.Props.Span.Exists() }
	if len(project.Compiles) > 0 && !slices.ContainsFunc(project.Compiles, hasKnownToolkit) {
		return stay(chosenToolkit, project.Compiles[0].Start,
			"it runs whichever nvcc the machine has; name the toolkit "+
				u.Toolkit.String()+" in a check, to see what that would refuse")
	}
	return nil
}

// isNamedFor recognises app-cuda11.8, app_118, app-cu11 and app.11. The 110 of vc110 is a compiler's.
func isNamedFor(toolkit cuda.Toolkit, path string) bool {
	name := strings.TrimSuffix(pathname.Base(path), filepath.Ext(path))
	if !strings.Contains(name, strconv.Itoa(toolkit.Major)) {
		return false
	}
	expression := fmt.Sprintf(`(?i)(?:^|\D)%[1]d[._-]%[2]d(?:\D|$)|(?:[._ -]|cuda|cu)%[1]d%[2]d(?:\D|$)|`+
		`(?:cuda|cu)[._ -]?%[1]d(?:\D|$)|\.%[1]d$`,
		toolkit.Major, toolkit.Minor)
	return regexp.MustCompile(expression).MatchString(name)
}

// versionInCondition fits a toolkit's version as a condition may spell it.
var versionInCondition = lazy.Regexp(`(?i)CUDA_PATH_V\d+_\d+|CUDA[\\/ ]+v?\d+\.\d|'v?(?:[4-9]|1\d)\.\d'`)

// isChosenByCondition reports whether the import, or a property behind it, is one row of a table of toolkits.
// A mere test that the imported file exists is none.
func isChosenByCondition(project *model.Input, config *model.Config) bool {
	places := []source.Span{config.Props.Span}
	for _, input := range config.Detail.ImportInputs {
		if version := strings.TrimSpace(input.Text.Text()); strings.HasSuffix(version, config.Props.Toolkit.String()) {
			places = append(places, input.Text)
		}
	}
	return slices.ContainsFunc(places, func(place source.Span) bool {
		document := documentOf(project, place.File)
		if document == nil {
			return false
		}
		conditions := conditionsOf(xmltree.NewIndex(document.Root).At(place.Start))
		return hasMinorNumber(conditions) && namesSeveralToolkits(document) &&
			versionInCondition().MatchString(buildFileName().ReplaceAllString(conditions, ""))
	})
}

// namesSeveralToolkits reports whether the conditions of a file tell toolkits apart.
func namesSeveralToolkits(document *xmltree.Document) bool {
	seen := map[string]bool{}
	for n := range document.Root.All() {
		condition := n.Attribute("Condition")
		if !hasMinorNumber(condition) {
			continue
		}
		for _, version := range versionInCondition().FindAllString(condition, -1) {
			seen[strings.Join(digits().FindAllString(version, -1), ".")] = true
		}
	}
	return len(seen) > 1
}

// hasMinorNumber looks for a digit after a dot or an underscore, as each version has.
func hasMinorNumber(text string) bool {
	for i := 1; i < len(text); i++ {
		if (text[i-1] == '.' || text[i-1] == '_') && '0' <= text[i] && text[i] <= '9' {
			return true
		}
	}
	return false
}

var digits = lazy.Regexp(`\d+`)

// checkFit refuses a toolkit that cannot build for a target GPU, or does not take the toolset that is asked for.
func (u *upgrader) checkFit() error {
	demands := u.demands()
	refusal := &advice.UpgradeRefusal{Asked: u.Toolkit, Demands: demands}
	for _, gpu := range demands.GPUs {
		if _, isServed := u.Toolkit.Closest(gpu.Capability); !isServed {
			refusal.Why = fmt.Sprintf("CUDA %s cannot build for %s", u.Toolkit, gpu)
			return refusal
		}
	}
	if u.Toolset != "" && demands.Compiler.RefusalBy(u.Toolkit) != sysinfo.NotRefused {
		refusal.Why = fmt.Sprintf("CUDA %s does not support %s", u.Toolkit, demands.Compiler.Name)
		return refusal
	}
	return nil
}

// demands has the GPUs of all the projects that move, and the toolset that is asked for or else the newest of theirs.
func (u *upgrader) demands() (demands sysinfo.Demands) {
	demands.GPUs = u.gpus
	for _, p := range u.moving() {
		for _, c := range modelOf(p.before).Compiles {
			if c.Compiler.Newest > demands.Compiler.Newest {
				demands.Compiler = c.Compiler.Compiler
			}
		}
	}
	if toolset, found := facts.FindToolset(u.Toolset); found {
		demands.Compiler = sysinfo.CompilerOfToolset(toolset)
	}
	return demands
}
