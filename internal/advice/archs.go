package advice

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/describe"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
)

// ArchsHome names the place where the architectures are kept. The origin is that of one of them, or nil.
func (a Adviser) ArchsHome(origin *source.Origin) string {
	switch {
	case a.System == model.VisualStudio && (origin == nil || origin.Setting != model.AdditionalOptions):
		return "CUDA C/C++ > Device > Code Generation"
	case a.System == model.CMake && a.underPip():
		return "-DCMAKE_CUDA_ARCHITECTURES in the environment variable CMAKE_ARGS"
	case a.isUntold():
		return "the build's nvcc flags" + a.eachLikely("CMAKE_CUDA_ARCHITECTURES", "CUDA C/C++ > Device > Code Generation")
	case a.System == model.CMake:
		return "CMAKE_CUDA_ARCHITECTURES (or the target's CUDA_ARCHITECTURES) in CMakeLists.txt"
	case a.System == model.PyTorch:
		return "TORCH_CUDA_ARCH_LIST"
	}
	return a.FlagsHome()
}

// ArchEntry writes an architecture as it is added to ArchsHome.
func (a Adviser) ArchEntry(arch cuda.Arch) string {
	switch a.System {
	case model.VisualStudio:
		return describe.CodeGenerationEntry(arch)
	case model.CMake, model.PyTorch:
		return a.ArchName(arch)
	default:
		return fmt.Sprintf("-gencode=arch=%s,code=%s", arch.As(cuda.PTX), arch)
	}
}

// AddArch adds one architecture. Where the build system is not known, each likely one has its own spelling.
func (a Adviser) AddArch(arch cuda.Arch) Cure {
	if !a.isUntold() {
		return Sayf("add %s to %s", a.ArchEntry(arch), a.ArchsHome(nil))
	}
	return Sayf("add %s to the build's nvcc flags%s", a.ArchEntry(arch), a.eachLikely(
		cmakeName(arch)+" to CMAKE_CUDA_ARCHITECTURES",
		describe.CodeGenerationEntry(arch)+" to "+Of(model.VisualStudio).ArchsHome(nil)))
}

// ArchName writes an architecture as it is referred to in ArchsHome.
func (a Adviser) ArchName(arch cuda.Arch) string {
	switch a.System {
	case model.CMake:
		return cmakeName(arch)
	case model.PyTorch:
		return arch.Capability.String()
	default:
		return arch.String()
	}
}

// Gencodes asks for machine code and its PTX.
func Gencodes(archs []cuda.Arch) string {
	flags := make([]string, len(archs))
	for i, arch := range archs {
		flags[i] = fmt.Sprintf("-gencode=arch=%s,code=[%s,%[1]s]", arch.As(cuda.PTX), arch)
	}
	return strings.Join(flags, " ")
}

// An ArchChange is machine code to add to a build, and to take out of it.
type ArchChange struct {
	Added, Removed []cuda.Arch
	// Origin is where a removed architecture is written.
	Origin *source.Origin
	// Targets are the CMake targets that need the change.
	Targets []string
}

// ChangeArchs changes the architectures of the compile. For CMake it gives the whole new list, ready to paste.
func (a Adviser) ChangeArchs(change ArchChange) Cure {
	if a.Compile.Output.TakesOneArch() && len(change.Removed) == 0 {
		return Sayf("this output takes one architecture: put %s in its place in %s",
			a.Pasted(a.ArchEntry(change.Added[0])), a.ArchsHome(nil))
	}
	if a.System != model.CMake {
		return a.changeEntries(change, a.ArchsHome(change.Origin))
	}
	if cure := a.changeArchsAtLine(change); cure != nil {
		return cure
	}
	list := change.applyTo("", a.Compile.Code)
	if len(change.Targets) == 0 {
		return Sayf("in CMakeLists.txt, ahead of project(), use %s in place of any other", setArchs(list))
	}
	return setOnTargets(change.Targets, "CUDA_ARCHITECTURES "+strconv.Quote(list))
}

// changeEntries is for a list that is kept by hand.
func (a Adviser) changeEntries(change ArchChange, home string) Cure {
	spell := func(archs []cuda.Arch, as func(cuda.Arch) string) []string {
		spelled := make([]string, len(archs))
		for i, arch := range archs {
			spelled[i] = as(arch)
		}
		return slices.Compact(spelled) // some lists have one name for machine code and its PTX
	}
	names := func(archs []cuda.Arch) string { return words.List(spell(archs, a.ArchName)) }
	switch {
	case len(change.Added) == 0:
		return Sayf("remove %s from %s", names(change.Removed), home)
	case len(change.Removed) > 0:
		change = change.withVirtuals(a.Compile.ArchFlags)
		return Sayf("replace %s with %s in %s", names(change.Removed), names(change.Added), home)
	case a.System == model.VisualStudio || a.System == model.PyTorch:
		return Sayf("add %s to %s", strings.Join(spell(change.Added, a.ArchEntry), ";"), home)
	}
	flags := spell(change.Added, a.ArchEntry)
	// The first such flag takes nvcc's default away, and the PTX with it.
	if newest := change.Added[len(change.Added)-1]; a.Compile.HasDefaultArch() {
		flags[len(flags)-1] = "-arch=" + newest.String()
	}
	cure := Sayf("add %s to %s", a.Pasted(flags...), home)
	if a.Compile.RefusesGencode && strings.HasPrefix(flags[0], "-gencode") {
		return cure.And(", with -rdc=true in place of -dlto, which takes only one -arch")
	}
	return cure
}

// Pasted joins flags as they are to be written in FlagsHome.
func (a Adviser) Pasted(flags ...string) string {
	line := strings.Join(flags, " ")
	// PowerShell refuses a comma in a word that starts with a dash, and a plain command may be typed there.
	if a.Compile.MayRunInPowerShell || a.System == model.Plain {
		line = strings.ReplaceAll(line, "-gencode=", "-gencode ")
	}
	if a.System == model.TaskArgs {
		return `"` + strings.ReplaceAll(line, " ", `", "`) + `"`
	}
	return line
}

// withVirtuals also replaces the compute_35 of "arch=compute_35,code=sm_35", which nvcc would still refuse.
func (change ArchChange) withVirtuals(flags []model.ArchFlag) ArchChange {
	isPTX := func(arch cuda.Arch) bool { return arch.Kind == cuda.PTX }
	isSASS := func(arch cuda.Arch) bool { return arch.Kind == cuda.SASS }
	if slices.ContainsFunc(change.Added, isPTX) {
		return change
	}
	both := ArchChange{}
	for _, removed := range change.Removed {
		for _, flag := range flags {
			for _, arch := range flag.Archs {
				// sm_21 is built from compute_20.
				isItsSource := slices.Contains(flag.Archs, removed) && arch.Capability.Major == removed.Capability.Major
				if isPTX(arch) && (isItsSource || arch == removed.As(cuda.PTX)) && !slices.Contains(both.Removed, arch) {
					both.Removed = append(both.Removed, arch)
				}
			}
		}
		if !slices.Contains(both.Removed, removed) {
			both.Removed = append(both.Removed, removed)
		}
	}
	for _, added := range change.Added {
		if slices.ContainsFunc(both.Removed, isPTX) {
			both.Added = append(both.Added, added.As(cuda.PTX))
		}
		if slices.ContainsFunc(both.Removed, isSASS) {
			both.Added = append(both.Added, added)
		}
	}
	return both
}

func setArchs(list string) Edit { return Edit(fmt.Sprintf("set(CMAKE_CUDA_ARCHITECTURES %q)", list)) }

// applyTo changes a list of CMake's, such as "75;86-real". In place of a keyword or any other text, it
// starts from the code that is really built.
func (change ArchChange) applyTo(list string, built *cuda.Code) string {
	entries := strings.FieldsFunc(list, func(r rune) bool { return r == ';' })
	isOther := func(entry string) bool {
		_, isArch := cmakeArch(entry)
		return !isArch
	}
	if len(entries) == 0 || slices.ContainsFunc(entries, isOther) {
		entries = cmakeEntries(built)
	}
	entries = slices.DeleteFunc(entries, func(entry string) bool {
		listed, _ := cmakeArch(entry)
		isIt := func(arch cuda.Arch) bool { return arch.As(cuda.SASS) == listed }
		return slices.ContainsFunc(change.Removed, isIt) || slices.ContainsFunc(change.Added, isIt)
	})
	for _, arch := range change.Added {
		entries = append(entries, cmakeName(arch))
	}
	return strings.Join(entries, ";")
}

// cmakeArch reads an entry such as "86-real".
func cmakeArch(entry string) (cuda.Arch, bool) {
	return cuda.ParseArch("sm_" + strings.TrimSuffix(strings.TrimSuffix(entry, "-real"), "-virtual"))
}

func cmakeName(arch cuda.Arch) string { return strings.TrimPrefix(arch.As(cuda.SASS).String(), "sm_") }

// cmakeEntries spells code as a list of CMake's.
func cmakeEntries(code *cuda.Code) []string {
	if code == nil {
		return nil
	}
	var entries []string
	for _, arch := range code.SASS {
		entry := cmakeName(arch)
		if !slices.Contains(code.PTX, arch.As(cuda.PTX)) {
			entry += "-real"
		}
		entries = append(entries, entry)
	}
	for _, arch := range code.PTX {
		if !slices.Contains(code.SASS, arch.As(cuda.SASS)) {
			entries = append(entries, cmakeName(arch)+"-virtual")
		}
	}
	return entries
}
