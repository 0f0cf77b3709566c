// Package intent is what the rules hand to the fixes: what should change, and for which units.
// A rule states the goal and touches no text. Package fixes decides which bytes to change.
package intent

import (
	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/advice"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/sysinfo"
	"github.com/cudalint/cudalint/internal/unknown"
)

// Goal is the kind of change that a rule asks for.
type Goal uint8

// The goals. Package fixes has the edits and the test of each.
const (
	NoGoal Goal = iota
	DeviceDebugOn
	DeviceDebugOff
	LineInfoOff
	HostDebugOn
	LinkerDebugOn
	AddArch
	Rewrite
	CompileWithNvcc
	EditLists
)

// Intent is what a rule wants for some units.
type Intent struct {
	Goal Goal
	// Unsafe says that the change takes something away.
	Unsafe bool
	// IsTidying says that the change is made only where another fix has brought the finding about.
	IsTidying bool
	// Archs is the machine code for AddArch, oldest first. For EditLists it is all that the splices may add.
	Archs []cuda.Arch
	// Replacements are the words for Rewrite.
	Replacements []Replacement
	// Splices are the edit for EditLists, which changes CMake's files. The help is spelled from them too.
	Splices []model.Splice
}

// Replacement swaps the text that wrote an argument. Empty Text removes it.
type Replacement struct {
	Origin *source.Origin
	Text   string
}

// Removal returns the replacements that take a flag out, or just the part of it that matters.
func Removal(flag model.Flag) []Replacement {
	if flag.Without != "" {
		return []Replacement{{Origin: flag.Args[len(flag.Args)-1].Origin, Text: flag.Without}}
	}
	removal := make([]Replacement, len(flag.Args))
	for i, arg := range flag.Args {
		removal[i].Origin = arg.Origin
	}
	return removal
}

// Case is a finding as it bears on one configuration.
type Case struct {
	Config *model.Config
	// Compile is nil for a finding that is not about compiled units.
	Compile *model.Compile
	Sources []model.Source
	Intent  Intent
	// Proviso is what must be done ahead of the cure, unless a fix has been proved.
	Proviso advice.Cure
	// Capabilities are those of the target GPUs or the architectures that the finding is about, if any.
	Capabilities []cuda.Capability
}

// Traits are what other packages need to know of a rule, so that none keeps a list of ids.
type Traits struct {
	// NeedsGPU says that the rule finds nothing without a target GPU. Its fix adds architectures.
	NeedsGPU bool
	// DropsArchs says that the rule's fix takes architectures away.
	DropsArchs bool
	// StopsNvcc says that the rule finds, in a command, what stops nvcc before it reads the source.
	StopsNvcc bool
	// StopsLaunch says that the rule finds kernels which do not run.
	StopsLaunch bool
	// LacksFile says that the rule finds files which the input needs, and which are not there.
	LacksFile bool
	// IsCuredByFile says that a cure by hand must be made for each source.
	IsCuredByFile bool
	// IsAboutLaterToolkit says that the rule finds nothing wrong with the toolkit that is in use.
	IsAboutLaterToolkit bool
}

// RuleExtras is what a lint.Rule holds for the other packages of this module.
type RuleExtras struct {
	Traits
	// Usage goes on where the rule's Why ends, with what holds only for the command line. It may be empty.
	Usage string
}

// Extras are the options of lint.Check that only this module can set.
type Extras struct {
	// Machine is the computer that cudalint runs on, if the input is to be built there.
	// With a nil input, it is itself what is checked.
	Machine *sysinfo.Machine
	// Only, if it is set, picks the rules to run, for a caller that wants only their cases. The findings get no words.
	Only func(Traits) bool
	// KeepsHiddenGaps adds the findings that leave a gap and are not to be shown. Each has IsHidden set.
	KeepsHiddenGaps bool
}

// A Gap is what a finding leaves open. A check with a gap is not clean, even where the finding is hidden.
type Gap uint8

// The gaps, the weightiest last.
const (
	NoGap Gap = iota
	// NotCompiled is for sources that a configuration lists and plainly does not compile, as a CPU-only one does.
	// It is closed where another configuration or project has them judged.
	NotCompiled
	// SkippedCheck says that some check was not made, or is not certain, for want of a value.
	SkippedCheck
	// UnjudgedFile says that the sources of the finding, or whatever it names, have no verdict at all.
	UnjudgedFile
	// NothingAsked is for a built file with neither a GPU nor a purpose to judge it for. It has no verdict either.
	NothingAsked
	// SomeCodeFails is for a built file with code that cannot run, and that it may never launch.
	SomeCodeFails
	// Failure says that a text reports one.
	Failure
)

// Evidence is what a finding keeps for reports and fixes.
type Evidence struct {
	// Traits are those of the finding's rule.
	Traits
	// Telling is that of all the cases.
	Telling
	// Cure is what the finding's Help is spelled from.
	Cure advice.Cure
	Span source.Span
	// Label is said of the marked text.
	Label string
	// Subject tells apart the findings of one rule for one unit, such as by GPU.
	Subject string
	Gap     Gap
	// IsHidden says that the finding is not to be shown, and counts only for its gap.
	IsHidden bool
	// IsAboutMachine says that the finding rests on what this computer has, and may not hold on another.
	IsAboutMachine bool
	// Unchecked has the entries of a reader's account that a note tells of. Files of one name share a note.
	Unchecked []*model.Unchecked
	Cases     []Case
	// Reword tells the finding for only some of its cases and files.
	Reword func([]Case) Telling
}

// Telling is the parts of a finding that depend on its cases.
type Telling struct {
	Message string
	// IsQuestion says that the message ends in one, such as "did you mean sm_86?".
	IsQuestion bool

	Configurations, Sources []string
	// OmitsConfigurations and OmitsSources say that the message only counts some of them.
	OmitsConfigurations, OmitsSources bool
}

// StepCure is what a manual step of an upgrade keeps for reports.
type StepCure struct {
	// Topic is shared by the steps of a kind that have one cure. Where it is empty, the message says which those are.
	Topic string
	// Unknown is the value whose remedy ends the message, if one does.
	Unknown unknown.Value
}
