package lint

import (
	"slices"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/advice"
	"github.com/cudalint/cudalint/internal/describe"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/internal/sysinfo"
)

// changeArchs gives the cure for the architectures of a compile.
func (p *pass) changeArchs(c *model.Compile, change advice.ArchChange) advice.Cure {
	if opaque.Get(p.Options.Box).Only != nil {
		return nil // the caller wants no words
	}
	if c.System == model.CMake {
		change.Targets = p.targetsLike(c)
	}
	change.Added = p.addedWith(c, change.Added)
	// The first flag takes nvcc's default away, also from the GPUs that it serves.
	if c.HasDefaultArch() && c.System != model.CMake && !c.Output.TakesOneArch() {
		isBeyond := func(gpu cuda.GPU) bool { return advice.CannotServe(c.Toolkit, gpu) }
		served := slices.DeleteFunc(slices.Clone(p.GPUs), isBeyond)
		slices.SortFunc(served, func(a, b cuda.GPU) int { return a.Capability.Compare(b.Capability) })
		if len(served) > 1 {
			change.Added = archsFor(c.Toolkit, served)
		}
	}
	return advice.For(c).ChangeArchs(change)
}

// addedWith lists all that a cure adds along with some architectures. For CMake it spells out the whole list, so that
// of one GPU would undo that of another.
func (p *pass) addedWith(c *model.Compile, archs []cuda.Arch) []cuda.Arch {
	if c.CMake == nil || c.Code == nil || c.Output.TakesOneArch() {
		return archs
	}
	return withArchs(archs, p.needOf(model.ListSite{}, c.Settings, c.Toolkit, nil).Added...)
}

// targetsLike lists the CMake targets that have the same code as a compile, and so need the same change.
func (p *pass) targetsLike(c *model.Compile) []string {
	if p.targetsByCode == nil {
		p.targetsByCode = map[string][]string{}
		isListed := map[[2]string]bool{}
		for _, other := range p.Compiles {
			if other.Code == nil || other.Target == "" {
				continue
			}
			code := describe.Code(other.Code)
			if key := [2]string{code, other.Target}; !isListed[key] {
				isListed[key] = true
				p.targetsByCode[code] = append(p.targetsByCode[code], other.Target)
			}
		}
	}
	if c.Code == nil {
		return nil
	}
	return p.targetsByCode[describe.Code(c.Code)]
}

// demands is all that is known of what a toolkit has to fit. The compile is nil for a finding that has none.
func (p *pass) demands(c *model.Compile) sysinfo.Demands {
	demands := p.Clues.Demands()
	demands.GPUs = p.GPUs
	demands.Installed = slices.Concat(demands.Installed, p.Installed)
	demands.Compiler = p.Clues.Compiler.Compiler
	if c != nil && c.Compiler.Known() {
		demands.Compiler = c.Compiler.Compiler
	}
	return demands
}

// useOtherToolkit names the toolkits that serve every target GPU, so that following it drops none of them.
func (p *pass) useOtherToolkit(c *model.Compile, demands sysinfo.Demands) advice.Cure {
	choice, found := demands.Choose(c.Toolkit)
	if !found {
		return advice.Say(advice.NoToolkit(demands))
	}
	hasProject := c.System == model.VisualStudio || p.IsEditable()
	// Only an upgrade takes out the architectures that a toolkit has dropped. Other builds would fail on them.
	if !hasProject && c.Code != nil && !c.HasDefaultArch() {
		keeping := demands
		keeping.Archs = slices.Concat(demands.Archs, c.Code.SASS)
		if narrower, found := keeping.Choose(c.Toolkit); found && narrower.Fits() {
			choice = narrower
		}
	}
	target := choice.Toolkit
	cure := advice.Say("use " + describe.ToolkitRange(choice.Run, "or"))
	if choice.IsInstalled {
		cure = advice.Sayf("use CUDA %s, which is installed", target)
	} else if len(p.GPUs) > 1 {
		cure = cure.And(", which can build for all of these GPUs")
	}
	switch {
	case c.Bits32 != nil && target.AtLeast(12, 0):
		cure = cure.And(", and build for x64, since CUDA 12 builds no 32-bit code")
	case hasProject && target.Compare(c.Toolkit) > 0 && advice.CanUpgradeTo(target):
		upgrade := advice.Upgrade{Toolkit: target, GPUs: p.GPUs}
		if choice.Fails(sysinfo.ForCompiler) {
			upgrade.Toolset = advice.LikeliestToolset(target).Name
			// The command changes the compiler too, so it follows the reason for that.
			return advice.Sayf("%s%s. Then run %s", cure, advice.Provisos(demands, choice), upgrade)
		}
		cure = advice.Sayf("%s: run %s", cure, upgrade)
	case choice.IsInstalled:
		cure = advice.Sayf("%s: %s", cure, advice.For(c).SwitchToolkit(c.Toolkit, target))
	}
	return cure.And(advice.Provisos(demands, choice))
}

// keepToOwnToolkit withholds a fix that only the toolkit from --toolkit could build, and not the project's own.
func (d *draft) keepToOwnToolkit(archs ...cuda.Arch) {
	own := d.Compile.ReplacedToolkit
	for _, arch := range archs {
		if own.Known() && own.Builds(arch) != cuda.Yes {
			d.unfixable = true
			move := advice.Of(model.VisualStudio).SwitchToolkit(own, d.Compile.Toolkit)
			d.cure = advice.Sayf("the project is on CUDA %s, which has no %s, so first %s; then %s",
				own, arch, move, d.cure)
			return
		}
	}
}

// archsFor lists the least machine code that serves some GPUs, which come oldest first. Where the
// toolkit is not known to have any for a GPU, it takes the GPU's own.
func archsFor(toolkit cuda.Toolkit, gpus []cuda.GPU) []cuda.Arch {
	var code cuda.Code
	for _, gpu := range gpus {
		if code.Fit(gpu.Capability) == cuda.Native {
			continue
		}
		arch, found := toolkit.Closest(gpu.Capability)
		if !found {
			arch = cuda.Arch{Capability: gpu.Capability}
		}
		code.SASS = append(code.SASS, arch)
	}
	return code.SASS
}

// toolkitsFor lists the toolkits that can build some architectures together.
func toolkitsFor(archs ...cuda.Arch) []cuda.Toolkit {
	return sysinfo.Demands{Archs: archs}.Judge().Fitting()
}

// whichToolkitHas completes advice to add architectures, for a toolkit that may or may not build them. It names
// those that also build the ones that stay, where there are any.
func whichToolkitHas(added, kept []cuda.Arch) string {
	able := toolkitsFor(slices.Concat(added, kept)...)
	if len(able) == 0 {
		able = toolkitsFor(added...)
	}
	if len(able) == 0 {
		return ", with a toolkit that has it"
	}
	return " (" + describe.ToolkitRange(able, "and") + " can build it)"
}

// partByAge parts the architectures of some code into those that no toolkit can build together with some newer
// ones, and the others. PTX is listed only where it has no machine code beside it.
func partByAge(code *cuda.Code, added []cuda.Arch) (tooOld, kept []cuda.Arch) {
	hasSASS := func(ptx cuda.Arch) bool { return slices.Contains(code.SASS, ptx.As(cuda.SASS)) }
	canBeBuilt := len(toolkitsFor(added...)) > 0
	for _, own := range slices.Concat(code.SASS, slices.DeleteFunc(slices.Clone(code.PTX), hasSASS)) {
		isOlder := own.Capability.Compare(added[0].Capability) < 0
		if canBeBuilt && isOlder && len(toolkitsFor(append(slices.Clone(added), own)...)) == 0 {
			tooOld = append(tooOld, own)
		} else {
			kept = append(kept, own)
		}
	}
	return tooOld, kept
}

// withArchs adds to a sorted set.
func withArchs(set []cuda.Arch, more ...cuda.Arch) []cuda.Arch {
	set = slices.Concat(set, more)
	slices.SortFunc(set, cuda.Arch.Compare)
	return slices.Compact(set)
}
