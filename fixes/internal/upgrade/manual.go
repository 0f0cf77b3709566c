package upgrade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/intent"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
)

// ManualStep is something that an upgrade does not do.
type ManualStep struct {
	Kind    ManualKind
	File    string
	Line    int
	Message string
	intent.StepCure
}

func (s ManualStep) about(topic string) ManualStep {
	s.Topic = topic
	return s
}

// ManualKind sorts manual steps. Its values are those of the JSON output, which docs/upgrade.md lists.
type ManualKind string

const (
	removedLibrary  ManualKind = "library"
	addOn           ManualKind = "add-on"
	dllFolder       ManualKind = "dll-folder"
	cppStandard     ManualKind = "cpp-standard"
	preprocessor    ManualKind = "preprocessor"
	ccclInclude     ManualKind = "cccl-include"
	removedAPI      ManualKind = "removed-api"
	missingInclude  ManualKind = "missing-include"
	refusedArch     ManualKind = "architecture"
	keptForWin32    ManualKind = "win32"
	chosenToolkit   ManualKind = "chosen-toolkit"
	namedForToolkit ManualKind = "named-for-toolkit"
	userFile        ManualKind = "user-file"
	generated       ManualKind = "generated"
	unsearched      ManualKind = "unsearched"
	leftover        ManualKind = "leftover"
	unread          ManualKind = "unread"
)

func stepAt(kind ManualKind, at source.Span, message string) ManualStep {
	return ManualStep{Kind: kind, File: at.File.Path, Line: at.Position().Line, Message: message}
}

// oneForEachLine sorts the steps. A line is one step, though many projects may read it, and that step
// tells every name that the line must lose.
func oneForEachLine(steps []ManualStep) (merged []ManualStep) {
	compare := func(a, b ManualStep) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Kind, b.Kind))
	}
	slices.SortStableFunc(steps, compare)
	for _, step := range steps {
		if len(merged) == 0 || compare(merged[len(merged)-1], step) != 0 {
			merged = append(merged, step)
			continue
		}
		last := &merged[len(merged)-1]
		switch {
		case strings.Contains(last.Message, step.Message):
		case step.Kind == removedLibrary || step.Kind == unread:
			merged = append(merged, step)
		case step.Kind == removedAPI || step.Kind == missingInclude:
			last.Message += ". Also, " + step.Message
			if last.Topic != step.Topic {
				last.Topic = ""
			}
		}
	}
	return merged
}

// manualSteps lists what a person must do for one project.
func (u *upgrader) manualSteps(p *movingProject) []ManualStep {
	if p.staysFor == noConcern {
		return nil
	}
	if p.staysFor != nil {
		return []ManualStep{*p.staysFor}
	}
	project := modelOf(p.now)
	// What must be installed or copied anew is news only in the run that moves the project.
	hasMoved := u.edited.Touches(project)
	steps := slices.Concat(u.keptSteps(p), uncompiledSteps(project), unknownArchSteps(p), u.userFileSteps(project),
		u.sourceSteps(p), u.toolsetSteps(p), unreadSteps(project))
	for _, document := range project.Documents {
		if hasMoved && p.isMovingDocument(document) {
			steps = append(steps, u.conditionSteps(p, document)...)
		}
		for n := range p.movingElements(document) {
			for _, value := range toolkitValuesOf(n) {
				steps = slices.Concat(steps, u.librarySteps(value), u.folderSteps(p, value))
				if hasMoved {
					steps = slices.Concat(steps, u.addOnSteps(value),
						u.dllSteps(p, value), u.win32LibrarySteps(p, value))
				}
				if !u.mayEdit(p, document.File) {
					steps = append(steps, u.frozenPathSteps(value)...)
				}
			}
		}
	}
	return steps
}

func (u *upgrader) keptSteps(p *movingProject) (steps []ManualStep) {
	for _, config := range modelOf(p.now).Configs {
		own := config.Props.Toolkit
		switch {
		case !p.kept[config.Key()] || own == u.Toolkit:
		case own.Compare(u.Toolkit) > 0:
			message := fmt.Sprintf("this import keeps CUDA %s, since an upgrade does not go back", own)
			steps = append(steps, stepAt(chosenToolkit, config.Props.Span, message))
		default:
			message := fmt.Sprintf("only Win32 uses this import, so it keeps CUDA %s; "+
				"CUDA 12 and later build no 32-bit code", own)
			steps = append(steps, stepAt(keptForWin32, config.Props.Span, message))
		}
	}
	return steps
}

// unreadSteps turns a reader's account into steps, since what was not read was not moved either.
func unreadSteps(input *model.Input) (steps []ManualStep) {
	for _, unchecked := range input.Unchecked {
		if unchecked.IsRepair {
			continue
		}
		message := unchecked.Message + ". It may need changes for the new toolkit; " + unchecked.Help
		step := ManualStep{Kind: unread, File: input.Path, Line: 1, Message: message}
		if unchecked.Span.Exists() {
			step = stepAt(unread, unchecked.Span, message)
		}
		step.Unknown = unchecked.Unknown
		steps = append(steps, step.about(unchecked.Help))
	}
	return steps
}

// uncompiledSteps speaks of CUDA files that no configuration was seen to compile, though one might.
func uncompiledSteps(project *model.Input) []ManualStep {
	for _, config := range project.Configs {
		mayCompile := config.ImportCondition != "" || len(config.MissingImports) > 0
		if len(project.Compiles) == 0 && len(config.NotCompiled) > 0 && mayCompile {
			const message = "CUDA is imported under a condition that is false here, or by a sheet that is missing, " +
				"so its version and architectures may be left. Restore the sheet or pass -p, and upgrade again"
			return []ManualStep{stepAt(chosenToolkit, config.NotCompiled[0].Span, message)}
		}
	}
	return nil
}

// unknownArchSteps speaks of the architectures that could not be read, and so were not moved. Those of -arch=native
// follow the machine by themselves.
func unknownArchSteps(p *movingProject) (steps []ManualStep) {
	for _, c := range modelOf(p.now).Compiles {
		if c.Code != nil || c.ArchsWhy == "" || c.IsNative || p.kept[c.Config.Key()] {
			continue
		}
		at := c.Start
		if c.ArchsOrigin != nil {
			at = c.ArchsOrigin.Place().Or(at)
		}
		const cure = "see that they fit the new toolkit and your GPUs"
		message := "the architectures were not changed, since " + c.ArchsWhy + "; " + cure
		steps = append(steps, stepAt(unread, at, message).about(cure))
	}
	return steps
}

// userFileSteps reads the project's .user file, which is one person's and is never changed.
func (u *upgrader) userFileSteps(project *model.Input) (steps []ManualStep) {
	entry, found := u.files.Find(project.Path + ".user")
	if !found {
		return nil
	}
	file, err := u.files.ReadText(entry.Path, limits.FileSize)
	if err != nil {
		return nil // a project that imports the file would have failed to load with this very error
	}
	whole := file.Span(0, len(file.Text))
	changes := slices.Concat(u.pathEdits(whole), u.buildFileEdits(whole))
	for _, found := range u.matchesIn(whole, versionedFolder) {
		changes = append(changes, u.replaceOlder(found[1])...)
	}
	for _, change := range changes {
		old := strings.Replace(change.At.Text(), "_", ".", 1)
		steps = append(steps, stepAt(userFile, change.At,
			"your own settings name CUDA "+old+"; change that to "+u.Toolkit.String()))
	}
	return steps
}

// frozenPathSteps names the old paths in a sheet that could not be changed.
func (u *upgrader) frozenPathSteps(value source.Span) (steps []ManualStep) {
	for _, change := range u.pathEdits(value) {
		const message = "this sheet names an older toolkit. It was not changed, as it lies outside the repository " +
			"or a project that stays imports it"
		steps = append(steps, stepAt(chosenToolkit, change.At, message))
	}
	return steps
}

var linkedLibrary = lazy.Sieved(`(?i)\b(\w+)\.lib\b|\b([a-z]+)64_\d+\.dll\b`)

func (u *upgrader) librarySteps(value source.Span) (steps []ManualStep) {
	for _, found := range u.matchesIn(value, linkedLibrary) {
		library, isRemoved := facts.RemovedLibraryNamed(found[1].Or(found[2]).Text())
		if isRemoved && u.Toolkit.Major >= library.GoneFrom {
			message := fmt.Sprintf("%s is gone from CUDA %d.0 on; %s",
				found[0].Text(), library.GoneFrom, library.Instead)
			steps = append(steps, stepAt(removedLibrary, found[0], message))
		}
	}
	return steps
}

var (
	cudnnDLL = lazy.Sieved(`(?i)\bcudnn[\w*]*\.dll\b`)
	// folderInToolkit fits the first folder below the toolkit's own, in a path that leads to this very toolkit.
	folderInToolkit = lazy.Sieved(`(?i)(?:\$\((?:CUDA_PATH_V\d+_\d+|CudaToolkitDir)\)|%CUDA_PATH_V\d+_\d+%|` +
		`Toolkit[\\/]+CUDA[\\/]+v[\d.]+)` +
		`[\\/]*\b([A-Za-z][\w.-]*[\\/]|[A-Za-z][\w-]*(?:[;"]|$))`)
	// installedFolders are those that NVIDIA's installer makes, or once made.
	installedFolders = []string{
		"bin", "include", "lib", "extras", "nvvm", "nvml", "src", "tools", "doc", "jre", "libnvvp", "compute-sanitizer",
		"common", "lib64",
	}
)

func (u *upgrader) addOnSteps(value source.Span) (steps []ManualStep) {
	for _, found := range u.matchesIn(value, cudnnDLL) {
		message := fmt.Sprintf("%s is no part of the toolkit; install a cuDNN for CUDA %d",
			found[0].Text(), u.Toolkit.Major)
		steps = append(steps, stepAt(addOn, found[0], message))
	}
	for _, found := range u.matchesIn(value, folderInToolkit) {
		if folder := strings.TrimRight(found[1].Text(), `\/;"`); !words.OneOf(folder, installedFolders...) {
			message := fmt.Sprintf("NVIDIA does not install the folder %s; put it under CUDA %s too", folder, u.Toolkit)
			steps = append(steps, stepAt(addOn, found[1], message))
		}
	}
	return steps
}
