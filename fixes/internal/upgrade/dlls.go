package upgrade

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cudalint/cudalint/fixes/internal/patch"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
)

// toolkitLibrary fits the start of the name of each DLL that the toolkit has or had.
const toolkitLibrary = `cudart|cublas(?:Lt)?|nvblas|npp[a-z]*|cufftw?|curand|cusolver(?:Mg)?|cusparse|` +
	`nvrtc(?:-builtins)?|nvJitLink|nvjpeg`

// toolkitRoot fits each way to spell out the folder of the toolkit.
const toolkitRoot = `(?:\$\((?:CUDA_PATH(?:_V\d+_\d+)?|CudaToolkitDir)\)|%CUDA_PATH(?:_V\d+_\d+)?%|` +
	`Toolkit[\\/]+CUDA[\\/]+v[\d.]+)`

var (
	// numberedDLL fits cudart64_110.dll and nvJitLink_120_0.dll. Its groups are the library and the number.
	numberedDLL = lazy.Sieved(`(?i)\b(` + toolkitLibrary + `)(?:64)?_(\d+(?:_0)?)\.dll\b`)
	// dllInBin fits a 64-bit DLL of the toolkit's, or a wildcard, right in the bin folder. Its group is the
	// separator ahead of the name. A DLL that was put there by hand stays wherever its owner puts it next.
	dllInBin = lazy.Sieved(`(?i)` + toolkitRoot + `[\\/]*bin([\\/]+)` +
		`(?:(?:` + toolkitLibrary + `)(?:64|_|\*|\?)|[a-z]{0,3}\*)[^\\/"<>;\s]*\.dll\b`)
)

// dllEdits renames the toolkit's DLLs, and follows them into bin\x64, where CUDA 13 keeps them.
func (u *upgrader) dllEdits(value source.Span) (edits []patch.Edit) {
	if !namesDLL(value.Text()) {
		return nil
	}
	for _, toolkit := range u.toolkitsInPaths(value) {
		if toolkit.Compare(u.Toolkit) > 0 {
			return nil // the DLLs are those of a newer toolkit, whose path stays
		}
	}
	for _, found := range u.matchesIn(value, numberedDLL) {
		if number := u.dllNumber(found[1]); number != "" && number != found[2].Text() {
			edits = append(edits, patch.Edit{At: found[2], Text: number})
		}
	}
	if !u.Toolkit.AtLeast(13, 0) {
		return edits
	}
	for _, found := range u.matchesIn(value, dllInBin) {
		separator := found[1]
		edits = append(edits, patch.Insertion(value.File, separator.Start, separator.Text()+"x64"))
	}
	return edits
}

// dllNumber is empty for a library that the new toolkit lacks.
func (u *upgrader) dllNumber(library source.Span) string {
	removed, isRemoved := facts.RemovedLibraryNamed(library.Text())
	if isRemoved && u.Toolkit.Major >= removed.GoneFrom {
		return ""
	}
	return facts.DLLNumber(library.Text(), u.Toolkit.Major, u.Toolkit.Minor)
}

// dllSteps lists what the edits could not do for the DLLs in a value.
func (u *upgrader) dllSteps(p *movingProject, value source.Span) []ManualStep {
	return slices.Concat(u.dllNameSteps(value), u.dllCopySteps(p, value), u.dllFolderSteps(value))
}

// looseDLL is numberedDLL for a number that may hold a wildcard or a property.
var looseDLL = lazy.Sieved(`(?i)\b(` + toolkitLibrary + `)64_([\w*?$()]+)\.dll\b`)

func (u *upgrader) dllNameSteps(value source.Span) (steps []ManualStep) {
	for _, found := range u.matchesIn(value, looseDLL) {
		number := u.dllNumber(found[1])
		fits, _ := path.Match(found[2].Text(), number) // the pattern admits no bracket, so it is well formed
		if number != "" && !fits {
			message := fmt.Sprintf("CUDA %s has %s64_%s.dll; make sure that %s names it",
				u.Toolkit, found[1].Text(), number, found[0].Text())
			steps = append(steps, stepAt(leftover, found[0], message))
		}
	}
	return steps
}

// dllInFolder fits redist\cudart64_12.dll. Its groups are the folder, the file and the library.
var dllInFolder = lazy.Sieved(`(?i)([\w.][\w.\\/-]*)[\\/]((` + toolkitLibrary + `)64_\d+(?:_0)?\.dll)\b`)

// dllCopySteps finds a folder of the repository that holds the old toolkit's copy of a DLL, and not the new one.
func (u *upgrader) dllCopySteps(p *movingProject, value source.Span) (steps []ManualStep) {
	for _, found := range u.matchesIn(value, dllInFolder) {
		isOldCopy := func(entry fs.DirEntry) bool { return words.HasPrefix(entry.Name(), found[3].Text()+"64_") }
		for _, base := range []string{filepath.Dir(p.before.Path()), p.root} {
			folder, _ := u.files.Find(pathname.Join(base, found[1].Text()))
			if !folder.IsDir {
				continue
			}
			entries, _ := u.files.List(folder.Path) // a folder that cannot be read shows no old copy
			_, hasNewCopy := u.files.Child(folder.Path, found[2].Text())
			if !hasNewCopy && slices.ContainsFunc(entries, isOldCopy) {
				message := fmt.Sprintf("%s holds the old toolkit's DLL; copy %s there",
					found[1].Text(), found[2].Text())
				steps = append(steps, stepAt(leftover, found[2], message))
			}
		}
	}
	return steps
}

var (
	// hiddenDLL fits a DLL of the toolkit's that is taken from a folder which a property or a variable holds.
	hiddenDLL = lazy.Sieved(`(?i)((?:\$\(|%)(\w+)[)%])[\\/]*(?:bin[\\/]+)?((?:` +
		toolkitLibrary + `|\*)[^\\/"<>;\s]*\.dll)\b`)
	// copiedFromBin fits the bin folder where no DLL's full name follows: robocopy "bin" out x.dll, or bin\cublas*.
	copiedFromBin = lazy.Sieved(`(?i)` + toolkitRoot + `[\\/]*bin(?:[\\/]*"?[ \t].*\.dll\b|[\\/]+(?:` +
		toolkitLibrary + `)\w*\*)`)
)

func (u *upgrader) dllFolderSteps(value source.Span) (steps []ManualStep) {
	if !u.Toolkit.AtLeast(13, 0) {
		return nil
	}
	const moved = `CUDA 13 keeps its DLLs in bin\x64; `
	for _, found := range u.matchesIn(value, hiddenDLL) {
		property := found[2].Text()
		isOwnFolder := words.OneOf(property, "OutDir", "TargetDir", "IntDir", "ProjectDir", "SolutionDir", "OutputPath")
		mayBeOthers := strings.HasPrefix(found[3].Text(), "*") && !words.Contains(property, "cuda")
		if !isOwnFolder && !mayBeOthers {
			steps = append(steps, stepAt(dllFolder, found[0],
				moved+"check that "+found[1].Text()+" leads to "+found[3].Text()))
		}
	}
	for _, found := range u.matchesIn(value, copiedFromBin) {
		steps = append(steps, stepAt(dllFolder, found[0], moved+"copy them from there"))
	}
	return steps
}
