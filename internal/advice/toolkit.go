package advice

import (
	"fmt"
	"slices"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/describe"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/sysinfo"
	"github.com/cudalint/cudalint/internal/words"
)

// AllowSTLMismatch is the macro that lifts the check of the toolkit in Microsoft's library.
const AllowSTLMismatch = "_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH"

// FirstForUpgrade is the oldest toolkit that cudalint upgrade moves projects to.
var FirstForUpgrade = cuda.Toolkit{Major: 11, Minor: 0}

// CanUpgradeTo reports whether cudalint upgrade moves projects to a toolkit.
func CanUpgradeTo(toolkit cuda.Toolkit) bool { return toolkit.Compare(FirstForUpgrade) >= 0 }

// UseToolkit builds with a toolkit that is installed. It is zero where the user has to choose.
func (a Adviser) UseToolkit(toolkit cuda.Toolkit) Cure {
	name := "the right toolkit"
	version := "X.Y"
	if toolkit.Known() {
		version = toolkit.String()
		name = "CUDA " + version
	}
	switch {
	case a.System == model.VisualStudio && toolkit.Known() && !CanUpgradeTo(toolkit):
		return importByHand(toolkit)
	case a.System == model.VisualStudio:
		return Sayf("run %s", Upgrade{Toolkit: toolkit})
	case a.System == model.CMake && a.UnderMSBuild && a.underPip():
		return a.SetVariable("CMAKE_GENERATOR_TOOLSET", "cuda="+version).And(" ahead of pip")
	case a.System == model.CMake && a.UnderMSBuild:
		return Say(a.Configure("-T cuda=" + version))
	case a.System == model.CMake:
		return Say(a.Configure("-DCMAKE_CUDA_COMPILER set to the nvcc of " + name))
	case a.System == model.FindCUDA:
		return Say(a.Configure("-DCUDA_TOOLKIT_ROOT_DIR set to the folder of " + name))
	case a.System == model.PyTorch:
		return Say("set CUDA_HOME to the folder of " + name)
	case a.underPip():
		return Sayf("set CUDA_HOME to the folder of %s, and put its bin folder first on the PATH", name)
	case a.isUntold():
		return Sayf("put the bin folder of %s first on the PATH (for pip, set CUDA_HOME too; "+
			"CMake needs a new build folder)", name)
	}
	return Sayf("put the bin folder of %s first on the PATH", name)
}

// SwitchToolkit is UseToolkit for a move that may go back, which cudalint upgrade does not do.
func (a Adviser) SwitchToolkit(from, to cuda.Toolkit) Cure {
	if a.System == model.VisualStudio && to.Known() && to.Compare(from) < 0 {
		return importByHand(to)
	}
	return a.UseToolkit(to)
}

func importByHand(toolkit cuda.Toolkit) Cure {
	return Sayf("import CUDA %s.props and CUDA %s.targets in the project", toolkit, toolkit)
}

// GetToolkit moves a build to a toolkit that fits the demands, or says that none does.
func (a Adviser) GetToolkit(demands sysinfo.Demands, inUse cuda.Toolkit) Cure {
	choice, found := demands.Choose(inUse)
	if !found {
		return Say(NoToolkit(demands))
	}
	step := a.SwitchToolkit(inUse, choice.Toolkit)
	isUpgrade := a.System == model.VisualStudio && CanUpgradeTo(choice.Toolkit) && choice.Toolkit.Compare(inUse) >= 0
	if isUpgrade && choice.Fails(sysinfo.ForCompiler) {
		step = Sayf("run %s", Upgrade{Toolkit: choice.Toolkit, Toolset: LikeliestToolset(choice.Toolkit).Name})
	}
	cure := Sayf("%s, then %s", InstallChoice(choice, inUse), step)
	if choice.IsInstalled {
		cure = Sayf("use CUDA %s, which is installed: %s", choice.Toolkit, step)
	}
	return cure.And(Provisos(demands, choice))
}

// InstallChoice asks for the chosen toolkit. On the way up it names the later ones that do as well.
func InstallChoice(choice sysinfo.Choice, inUse cuda.Toolkit) Install {
	install := Install{Product: CUDA, Version: choice.Toolkit.String()}
	all := cuda.Toolkits()
	switch last := choice.Run[len(choice.Run)-1]; {
	case last == choice.Toolkit || choice.Toolkit.Compare(inUse) < 0:
	case last == all[len(all)-1]:
		install.OrLater = true
	default:
		install.UpTo = last.String()
	}
	return install
}

// Provisos says in further sentences what else must change for a chosen toolkit. Mostly that is nothing.
func Provisos(demands sysinfo.Demands, choice sysinfo.Choice) string {
	var needs []string
	for _, reason := range choice.Reasons {
		needs = append(needs, reason.Message)
	}
	switch {
	case choice.Fails(sysinfo.ForCompiler):
		return fmt.Sprintf(". But %s, so change the compiler too: CUDA %s %s",
			noToolkitWithCompiler(demands), choice.Toolkit, words.List(needs))
	case choice.NeedsEarlyUpdate:
		needs = append(needs, "needs "+sysinfo.CompilersOf(choice.Toolkit, demands.Compiler.Vendor).Name+" or older")
	case len(needs) == 0:
		return ""
	}
	return fmt.Sprintf(". CUDA %s also %s", choice.Toolkit, words.List(needs))
}

// NoToolkit says that no toolkit builds for the GPUs of some demands.
func NoToolkit(demands sysinfo.Demands) string {
	targets := targetsOf(demands)
	if len(targets) == 0 {
		return "cudalint knows no " + toolkitWithin(demands) + " that fits"
	}
	builds := " builds machine code for " + words.Few(targets, mostTargets, "GPU")
	hasNone := func(gpu cuda.GPU) bool {
		alone := sysinfo.Demands{GPUs: []cuda.GPU{gpu}, Least: demands.Least, Most: demands.Most}
		return len(alone.Judge().Fitting()) == 0
	}
	if len(demands.GPUs) > 1 && !slices.ContainsFunc(demands.GPUs, hasNone) {
		return "no " + toolkitWithin(demands) + builds + " together, so make one build for the old GPUs and one for the new"
	}
	// A card that is newer than the tables has a toolkit that is newer too.
	return "cudalint knows no " + toolkitWithin(demands) + " that" + builds
}

// mostTargets is how many GPUs a sentence names.
const mostTargets = 3

func noToolkitWithCompiler(demands sysinfo.Demands) string {
	text := "no " + toolkitWithin(demands)
	if targets := targetsOf(demands); len(targets) > 0 {
		text += " for " + words.Few(targets, mostTargets, "GPU")
	}
	return text + " is known to take " + demands.Compiler.Name
}

func targetsOf(demands sysinfo.Demands) []string {
	return append(words.Strings(demands.Archs), describe.GPUs(demands.GPUs)...)
}

func toolkitWithin(demands sysinfo.Demands) string {
	text := "toolkit"
	if demands.Least.Known() {
		text += " from " + demands.Least.String() + " on"
	}
	if demands.Most.Known() {
		text += " up to " + demands.Most.String()
	}
	return text
}

// ChangeCompiler cures a toolkit that refuses the compiler of the demands. It names the nearest compiler that the
// toolkit takes, and a toolkit that takes this compiler.
func (a Adviser) ChangeCompiler(demands sysinfo.Demands, toolkit cuda.Toolkit) Cure {
	choice, found := demands.Choose(toolkit)
	if found && demands.JudgeOne(toolkit).Fails(sysinfo.ForGPU) {
		return a.GetToolkit(demands, toolkit) // the toolkit has to go anyway
	}
	cure := a.useCompilerFor(toolkit, demands.Compiler)
	switch {
	case !found || demands.Compiler.RefusalBy(toolkit) == sysinfo.CompilerTooOld:
		return cure
	case choice.Fails(sysinfo.ForCompiler):
		return cure.And("; " + noToolkitWithCompiler(demands))
	}
	return Sayf("%s; or %s", cure, a.GetToolkit(demands, toolkit))
}

// useCompilerFor names the compiler that a toolkit takes in place of a refused one.
func (a Adviser) useCompilerFor(toolkit cuda.Toolkit, refused sysinfo.Compiler) Cure {
	taken := sysinfo.CompilersOf(toolkit, refused.Vendor)
	switch {
	case refused.Vendor != sysinfo.MSVC:
		program := ProgramOf(taken)
		return Sayf("install %s, and %s", program, a.UseHostCompiler(program))
	case refused.RefusalBy(toolkit) == sysinfo.CompilerTooOld:
		return a.useMSVC(toolsetName(facts.ToolsetOf(taken.Oldest))+" or newer", toolkit, LikeliestToolset(toolkit))
	}
	newest := facts.ToolsetOf(taken.Newest)
	if taken.Newest < newest.NewestMSVC {
		newest = facts.Toolset{}
	}
	return a.useMSVC(NewestMSVCOf(toolkit)+" or older", toolkit, newest)
}

// useMSVC chooses another Visual C++. The toolset is zero unless any update of it will do.
func (a Adviser) useMSVC(name string, toolkit cuda.Toolkit, toolset facts.Toolset) Cure {
	switch {
	case a.isAnyCMake():
		return Sayf("use %s, which %s chooses for a new build folder", name, Command("cmake -T"))
	case a.System == model.VisualStudio && toolset.Name != "" && CanUpgradeTo(toolkit):
		return Sayf("use %s: run %s", name, Upgrade{Toolkit: toolkit, Toolset: toolset.Name})
	}
	return Say("use " + name)
}

// UseHostCompiler says how to give nvcc a host compiler such as g++-12.
func (a Adviser) UseHostCompiler(program string) string {
	switch {
	case a.System == model.CMake:
		return a.Configure("-DCMAKE_CUDA_HOST_COMPILER=" + program)
	case a.System == model.FindCUDA:
		return a.Configure("-DCUDA_HOST_COMPILER=/usr/bin/" + program)
	case a.System == model.PyTorch:
		return "set CC and CXX to " + program
	case a.underPip():
		return `set the environment variable NVCC_PREPEND_FLAGS to "-ccbin ` + program + `", and CXX to ` + program
	case a.underMake():
		return "add -ccbin " + program + " to " + a.FlagsHome()
	case a.isUntold():
		return "pass -ccbin " + program + " to nvcc (in CMake, set CMAKE_CUDA_HOST_COMPILER; for PyTorch, CC and CXX)"
	default:
		return "pass -ccbin " + program + " to nvcc"
	}
}

// ProgramOf names the newest version of a gcc or a clang as Debian does: g++-12.
func ProgramOf(compiler sysinfo.Compiler) string {
	if compiler.Vendor == sysinfo.Clang {
		return fmt.Sprintf("clang++-%d", compiler.Newest)
	}
	return fmt.Sprintf("g++-%d", compiler.Newest)
}

// NewestMSVCOf names the last Visual C++ that goes with a toolkit.
func NewestMSVCOf(toolkit cuda.Toolkit) string {
	taken := sysinfo.CompilersOf(toolkit, sysinfo.MSVC)
	toolset := facts.ToolsetOf(taken.Newest)
	if taken.Newest < toolset.NewestMSVC { // the toolkit takes only the early updates of that toolset
		return fmt.Sprintf("%s (%s)", taken.Name, toolset.Name)
	}
	return toolsetName(toolset)
}

// LikeliestToolset returns the newest up to v143 of which the toolkit takes every update. Most people have that one.
func LikeliestToolset(toolkit cuda.Toolkit) (likeliest facts.Toolset) {
	const lastOf2022 = 1949
	newest := min(sysinfo.CompilersOf(toolkit, sysinfo.MSVC).Newest, lastOf2022)
	for _, toolset := range facts.Toolsets {
		if toolset.NewestMSVC <= newest {
			likeliest = toolset
		}
	}
	return likeliest
}

func toolsetName(toolset facts.Toolset) string {
	return fmt.Sprintf("the toolset %s (Visual Studio %s)", toolset.Name, toolset.VisualStudio)
}

// An UpgradeRefusal is the error for a toolkit that does not fit the projects which are to move to it.
type UpgradeRefusal struct {
	// Why is a sentence about Asked.
	Why   string
	Asked cuda.Toolkit
	// Demands is all that is known. Whoever knows more of the machine may add it before the error is worded.
	Demands sysinfo.Demands
}

func (r *UpgradeRefusal) Error() string { return r.Cure().String() }

// Cure gives the reason, and the ways on.
func (r *UpgradeRefusal) Cure() Cure {
	verdict := r.Demands.JudgeOne(r.Asked)
	ways := Sayf("%s; %s", r.Why, ChooseForUpgrade(r.Demands, r.Asked))
	if verdict.Fails(sysinfo.ForGPU) {
		return Sayf("%s; or name other GPUs with %s", ways, Flag{Fact: GPU})
	}
	if verdict.Fails(sysinfo.ForCompiler) {
		return Sayf("%s; or keep this toolkit, and %s", ways, Retry{Toolset: LikeliestToolset(r.Asked).Name})
	}
	return ways
}

// ChooseForUpgrade names the toolkits that cudalint upgrade can move to under some demands.
func ChooseForUpgrade(demands sysinfo.Demands, near cuda.Toolkit) Cure {
	demands.Least = FirstForUpgrade
	choice, found := demands.Choose(near)
	switch {
	case !found:
		return Say(NoToolkit(demands))
	case choice.Fails(sysinfo.ForCompiler):
		retry := Retry{Toolkit: choice.Toolkit, Toolset: LikeliestToolset(choice.Toolkit).Name}
		return Sayf("%s; %s", noToolkitWithCompiler(demands), retry)
	case choice.IsInstalled:
		return Say("choose CUDA " + choice.Toolkit.String() + ", which is installed" + Provisos(demands, choice))
	}
	return Say("choose " + describe.ToolkitRange(choice.Run, "or") + Provisos(demands, choice))
}

// CannotServe reports whether a toolkit is known to build no machine code that runs on a GPU.
func CannotServe(toolkit cuda.Toolkit, gpu cuda.GPU) bool {
	_, found := toolkit.Closest(gpu.Capability)
	return !found && toolkit.Builds(cuda.Arch{Capability: gpu.Capability}) == cuda.No
}
