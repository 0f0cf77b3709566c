// Package model describes an input: what it builds, how that was asked for, and where each value
// comes from. The readers fill it in, and the rules, fixes and reports read nothing else.
package model

import (
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/internal/xmltree"
)

// Kind is the sort of an input.
type Kind uint8

// The kinds of input.
const (
	Project     Kind = iota
	Solution         // only carries what a solution lacks; its projects are inputs of their own
	Log              // also a compilation database and a .cu.cache
	Command          // given after --
	Foreign          // a project of another kind, which only carries what was not checked
	Built            // a program, library, object or wheel
	BuildFolder      // of CMake
	Computer         // this machine, which has no compiles
	Script           // for a shell
	Tasks            // the tasks.json of VS Code
)

// System is what wrote the flags, and so where the user must change them.
type System uint8

// The build systems.
const (
	Plain System = iota
	VisualStudio
	CustomBuild
	BuildEvent // also the project's one Custom Build Step
	NMake
	ExecTask
	CMake
	FindCUDA
	Premake
	Qmake
	PyTorch
	TaskArgs // the "args" of a task of VS Code, each of which is one argument
)

// Input is a project, log or command, as read.
type Input struct {
	Kind Kind
	Path string
	// File and Document are the text of a project, and its elements.
	File     *source.File
	Document *xmltree.Document
	// Documents are the project and all that it imports, in any configuration.
	Documents []*xmltree.Document
	// Sources looks into the source files.
	Sources SourceCode
	// Forecast is nil but for a build folder whose list files can be patched.
	Forecast Forecast
	// Generator is what rewrites a project, or Plain for one that is kept by hand.
	Generator System
	// IsCopy says that a project was piped, or read from a file of another name.
	IsCopy bool
	// DiffersIfPortable says that a project may not read the same with and without this machine's settings.
	DiffersIfPortable bool

	Configs  []*Config
	Compiles []*Compile
	// LeftOut names the configurations that were not asked for.
	LeftOut   []string
	Unchecked []Unchecked
	Mappings  []Mapping
	Ignores   []Ignore
	// Evidence is empty but for a log.
	Evidence
}

// IsEditable reports whether the input is itself the place where its settings are kept. A log only
// shows them, and a generated project would be overwritten.
func (in *Input) IsEditable() bool { return in.Kind == Project && in.Generator == Plain && !in.IsCopy }

// Unchecked is an entry in a reader's account: something that was seen and not judged. It keeps a check from
// being clean, unless it is a repair.
type Unchecked struct {
	Span source.Span
	// Message says what was not judged, and Help what would settle it.
	Message, Help string
	// Commands has the lines for a shell with which Help goes on, each with its line end.
	Commands string
	// Sequel is the end of the last line, which has cudalint check its result, as " | cudalint -" does.
	Sequel string
	// IsPiped says that the result is what the last line prints. Otherwise it is in files that the line writes.
	IsPiped bool
	// Unknown is set where Help is the remedy for that value.
	Unknown unknown.Value
	// File is the source file or project that went unjudged, if it has a name.
	File string
	// MoreFiles counts the others that went unjudged for the same reason.
	MoreFiles int
	// IsRepair marks something that was repaired or merely remarked on, and then judged in full.
	IsRepair bool
}

// Mapping is the project configuration that a solution configuration selects.
type Mapping struct {
	Span source.Span
	// Solution and Config are of the form "Debug|x64".
	Solution, Config string
	// SolutionPurpose is what the solution's configuration is for.
	SolutionPurpose cuda.Purpose
	// Built is the tick in the Configuration Manager.
	Built bool
}

// Ignore is a "cudalint: ignore" comment.
type Ignore struct {
	Comment source.Span
	Rules   []string
	// Covers is the element that follows the comment; it is nowhere if none does.
	Covers source.Span
}

// CutDirective returns what follows "cudalint:" in the text of a comment, and whether the comment is for cudalint.
func CutDirective(comment string) (directive string, found bool) {
	comment = strings.TrimSpace(comment)
	if !words.HasPrefix(comment, "cudalint:") && !words.HasPrefix(comment, "cudalint ignore ") {
		return "", false
	}
	return comment[len("cudalint:"):], true
}
