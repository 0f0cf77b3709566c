// Package cudasource searches CUDA source files, and the headers that they include from their own tree.
//
// It is no compiler. It passes over comments and over code that the preprocessor is known to drop,
// and looks for words from a table. Each file is lexed into an outline, and a walk follows the outlines
// of one unit as the preprocessor would.
package cudasource

import (
	"slices"
	"strings"
	"sync"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/vfs"
	"github.com/cudalint/cudalint/internal/words"
)

// Searcher is the model.SourceCode of one input.
type Searcher struct {
	*Index
	// Dir is the input's folder, from which relative paths start.
	Dir string
}

// newWalk prepares the pass of nvcc for an architecture, such as 86. With 0 it is the pass of cl.exe.
func (x *Index) newWalk(arch int, toolkit cuda.Toolkit) *walk {
	return &walk{index: x, pass: pass{arch: arch, toolkit: toolkit}}
}

// newSurveyWalk is newWalk for a survey, which is shown its own words, and trusts guards on versions.
func (s Searcher) newSurveyWalk(arch int, toolkit cuda.Toolkit) *walk {
	w := s.newWalk(arch, toolkit)
	w.isSurvey = true
	return w
}

// A unitInput is a source file with all that its flags say to the preprocessor.
type unitInput struct {
	// path is the source as the build names it.
	path string
	unitFiles
	macros []flagMacro
}

func (u unitInput) isPattern() bool { return vfs.HasWildcard(pathname.Base(u.path)) }

// unitFiles is what decides which files a unit can reach.
type unitFiles struct {
	// file is nil for a source that is not there.
	file       *header
	searchPath *searchPath
	// forced has the names of the headers that the flags force on it, joined, and forcedFrom their working folder.
	forced, forcedFrom string
}

func (s Searcher) unitOf(c *model.Compile, file model.Source) unitInput {
	dir := pathname.Join(s.Dir, c.Dir)
	// A log may name thousands of sources that are not here, and their flags then have no say.
	if s.fileAt(dir, file.Path) == nil {
		return unitInput{path: file.Path}
	}
	var defines, undefines []unknown.Text
	for _, define := range c.Defines {
		defines = slices.AppendSeq(defines, define.Text.Split(","))
	}
	for _, option := range c.OtherOptions {
		if option.Name == "-U" {
			undefines = slices.AppendSeq(undefines, option.Value.Split(","))
		}
	}
	folders := s.searchPath(dir, c.Includes.Dirs, c.Includes.SystemDirs, c.Config.IncludePath)
	return unitInput{
		path:      file.Path,
		unitFiles: s.filesOf(dir, file.Path, folders, c.Includes.Forced),
		macros:    s.symbols.flagMacros(defines, undefines),
	}
}

func (s Searcher) hostUnitOf(file model.HostFile) unitInput {
	folders := s.searchPath(s.Dir, file.IncludeDirs, file.IncludePath)
	return unitInput{
		path:      file.Path,
		unitFiles: s.filesOf(s.Dir, file.Path, folders, file.Forced),
		macros:    s.symbols.flagMacros(file.Defines, nil),
	}
}

func (x *Index) filesOf(dir, path string, folders *searchPath, forced []unknown.Text) unitFiles {
	files := unitFiles{file: x.fileAt(dir, path), searchPath: folders}
	// Projects in different folders share their answers about a source, unless the folder has a say.
	if len(forced) > 0 {
		files.forced, files.forcedFrom = strings.Join(words.Strings(forced), listSeparator), dir
	}
	return files
}

// A question is all that the answer of a search depends on, apart from the macros of the flags.
type question struct {
	unitFiles
	pass
	// about is the rest of what the search goes by. Each kind of search has a comparable type of its own for it.
	about any
}

// answers are those to one question, under different macros.
type answers struct {
	mutex sync.Mutex
	known []answer
}

type answer struct {
	// macros are those of the flags that were consulted.
	macros    []flagMacro
	consulted sparse[bool]
	result    any
}

// holdsUnder reports whether a walk under other macros would take the same course.
func (a *answer) holdsUnder(macros []flagMacro) bool {
	rest := a.macros
	for _, flag := range macros {
		switch {
		case !a.consulted.get(uint32(flag.name)):
		case len(rest) == 0 || rest[0] != flag:
			return false
		default:
			rest = rest[1:]
		}
	}
	return len(rest) == 0
}

// ask walks a unit and returns the result of that, unless an earlier walk must have had the same one.
// Configurations mostly differ in macros that the code does not test. Callers share the result.
func ask[About comparable, Result any](w *walk, u unitInput, about About, result func() Result) Result {
	// A source that is not there takes no walk, and a large build has too many of them to remember each.
	if u.file == nil || u.isPattern() {
		w.enterUnit(u)
		return result()
	}
	all := w.index.answers.Get(question{u.unitFiles, w.pass, about}, func() *answers { return &answers{} })
	all.mutex.Lock()
	defer all.mutex.Unlock()
	for i := range all.known {
		if earlier, fits := all.known[i].result.(Result); fits && all.known[i].holdsUnder(u.macros) {
			return earlier
		}
	}
	w.enterUnit(u)
	found := result()
	hadNoSay := func(flag flagMacro) bool { return !w.consulted.get(uint32(flag.name)) }
	heeded := slices.DeleteFunc(slices.Clone(u.macros), hadNoSay)
	all.known = append(all.known, answer{macros: heeded, consulted: w.consulted, result: found})
	return found
}

// HasDeviceCode implements model.SourceCode.
func (s Searcher) HasDeviceCode(file model.Source) cuda.Truth {
	type aboutDeviceCode struct{}
	hasCode := false
	w := s.newWalk(0, cuda.Toolkit{})
	w.wantsDeviceWords = true
	w.visit = func(in *outline, e event, _ branch) {
		if e.kind == deviceEvent && (in == w.files[0] || !slices.Contains(deviceWords, e.text)) {
			hasCode = true
		}
	}
	return ask(w, s.hostUnitOf(model.HostFile{Source: file}), aboutDeviceCode{}, func() cuda.Truth {
		switch {
		case hasCode:
			return cuda.Yes
		case w.lacksSource || w.unread != nil:
			return cuda.Unknown
		}
		return cuda.No
	})
}
