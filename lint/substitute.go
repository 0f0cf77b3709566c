package lint

import (
	"slices"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/intent"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/words"
)

// lackedArch returns an architecture of a flag that the toolkit does not have. Machine code comes
// first, as sm_30 is better known than compute_30.
func lackedArch(toolkit cuda.Toolkit, flag model.ArchFlag) (lacked cuda.Arch, found bool) {
	for _, arch := range flag.Archs {
		switch {
		case toolkit.Builds(arch) != cuda.No:
		case arch.Kind == cuda.SASS:
			return arch, true
		case !found:
			lacked = arch
			found = true
		}
	}
	return lacked, found
}

// substitution works out what becomes of flags that the toolkit refuses. Each is removed, or gets the
// nearest architectures that the toolkit has, which substitutes then lists.
func substitution(
	c *model.Compile, refused []model.ArchFlag, gpus []cuda.GPU,
) (replacements []intent.Replacement, substitutes []cuda.Arch) {
	var kept []cuda.Arch
	for _, flag := range c.ArchFlags {
		if _, isRefused := lackedArch(c.Toolkit, flag); !isRefused {
			kept = append(kept, flag.Archs...)
		}
	}
	for _, flag := range refused {
		instead := nearestArchs(c.Toolkit, flag.Archs)
		isNeeded := func(code cuda.Arch) bool {
			return !slices.Contains(kept, code) &&
				(standsIn(c.Toolkit, code, flag.Archs) || aloneServes(code, kept, gpus))
		}
		if len(kept) > 0 && !slices.ContainsFunc(instead, isNeeded) {
			replacements = append(replacements, intent.Removal(flag.Flag)...)
			continue
		}
		lacked, _ := lackedArch(c.Toolkit, flag)
		substitute := nearest(c.Toolkit, lacked)
		// The nearest is no use to someone whose GPUs it does not run on.
		if forGPU, found := archForGPUs(c.Toolkit, gpus, substitute, kept); found {
			substitute = forGPU
			instead = nearestArchs(c.Toolkit, retargeted(flag.Archs, forGPU))
		}
		kept = append(kept, instead...)
		replacements = append(replacements, intent.Replacement{Origin: flag.Arg.Origin, Text: respell(flag, instead)})
		substitutes = append(substitutes, substitute)
	}
	return replacements, slices.Compact(substitutes)
}

// archForGPUs returns machine code for the oldest GPU that has none yet, if the substitute runs on no GPU at all.
func archForGPUs(toolkit cuda.Toolkit, gpus []cuda.GPU, substitute cuda.Arch, kept []cuda.Arch) (cuda.Arch, bool) {
	var wanted []cuda.Arch
	for _, gpu := range gpus {
		if substitute.RunsOn(gpu.Capability) {
			return cuda.Arch{}, false
		}
		if closest, found := toolkit.Closest(gpu.Capability); found && !slices.Contains(kept, closest) {
			wanted = append(wanted, closest)
		}
	}
	if len(wanted) == 0 {
		return cuda.Arch{}, false
	}
	return slices.MinFunc(wanted, cuda.Arch.Compare), true
}

// retargeted keeps the kinds of code that a flag asks for, and changes their architecture.
func retargeted(archs []cuda.Arch, to cuda.Arch) []cuda.Arch {
	changed := make([]cuda.Arch, len(archs))
	for i, arch := range archs {
		changed[i] = to.As(arch.Kind)
	}
	return changed
}

// nearest returns the architecture itself, or the one closest to it that the toolkit has.
func nearest(toolkit cuda.Toolkit, arch cuda.Arch) cuda.Arch {
	if toolkit.Builds(arch) != cuda.No {
		return arch
	}
	numbers := facts.Nearest(toolkit.Major, toolkit.Minor).Builds
	if oldest := (cuda.Arch{Capability: model.CapabilityOf(numbers[0])}); arch.Compare(oldest) <= 0 {
		return oldest.As(arch.Kind)
	}
	if closest, found := toolkit.Closest(arch.Capability); found {
		return closest.As(arch.Kind)
	}
	return cuda.Arch{Capability: model.CapabilityOf(numbers[len(numbers)-1])}.As(arch.Kind)
}

// nearestArchs maps the architectures of a flag. The first is the virtual one, and the codes after it stay distinct.
func nearestArchs(toolkit cuda.Toolkit, archs []cuda.Arch) []cuda.Arch {
	substitutes := []cuda.Arch{nearest(toolkit, archs[0])}
	for _, arch := range archs[1:] {
		if code := nearest(toolkit, arch); !slices.Contains(substitutes[1:], code) {
			substitutes = append(substitutes, code)
		}
	}
	return substitutes
}

// standsIn reports whether code runs on a GPU that the user asked for machine code for, as sm_86 does for sm_89.
func standsIn(toolkit cuda.Toolkit, code cuda.Arch, asked []cuda.Arch) bool {
	return code.Kind == cuda.SASS && slices.ContainsFunc(asked, func(arch cuda.Arch) bool {
		return arch.Kind == cuda.SASS && code.RunsOn(arch.Capability) && nearest(toolkit, arch) == code
	})
}

// aloneServes reports whether code runs on a target GPU that none of the others runs on.
func aloneServes(code cuda.Arch, others []cuda.Arch, gpus []cuda.GPU) bool {
	return slices.ContainsFunc(gpus, func(gpu cuda.GPU) bool {
		runs := func(arch cuda.Arch) bool { return arch.RunsOn(gpu.Capability) }
		return runs(code) && !slices.ContainsFunc(others, runs)
	})
}

// respell writes a flag's argument for other architectures, in the form that it had.
func respell(flag model.ArchFlag, archs []cuda.Arch) string {
	written := flag.Arg.Origin.Word.Text()
	first := archs[0].String()
	codes := words.Strings(archs[1:])
	option, _, isGencode := strings.Cut(flag.Arg.Text.Known(), "arch=compute_")
	switch {
	case flag.Arg.Origin.Setting == model.CodeGeneration:
		return first + "," + codes[0]
	case isGencode && len(codes) == 1:
		return option + "arch=" + first + ",code=" + codes[0]
	case isGencode && len(codes) > 1:
		return option + "arch=" + first + ",code=[" + strings.Join(codes, ",") + "]"
	case len(codes) > 0: // -code
		option, _, _ = strings.Cut(written, flag.Archs[1].String())
		return option + strings.Join(codes, ",")
	}
	return strings.Replace(written, flag.Archs[0].String(), first, 1)
}
