package model

import (
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/source"
)

// SourceCode answers questions about the text of an input's source files. They are read only when asked about.
type SourceCode interface {
	// HasDeviceCode reports whether only nvcc can compile a file. It is Unknown for one that is not there.
	HasDeviceCode(file Source) cuda.Truth
	// Obstacle finds something in a unit that its present architectures can compile and a further one
	// cannot. An error says that a part could not be searched: a *MissingFileError if it is not there.
	Obstacle(c *Compile, file Source, arch cuda.Capability) (Feature, error)
	// Survey and SurveyHost look through a file and its own headers, as they would be compiled with a toolkit.
	Survey(c *Compile, file Source, toolkit cuda.Toolkit) Survey
	SurveyHost(file HostFile, toolkit cuda.Toolkit) Survey
	// CCCLInclude finds where a unit includes CCCL. An error says that a part could not be searched.
	CCCLInclude(c *Compile, file Source) (CCCLInclude, error)
}

// MissingFileError says that a search of source code lacked a file that might have changed its answer.
type MissingFileError struct {
	Name string
	// IncludedAt is where a header is asked for. It does not exist for a source file.
	IncludedAt source.Span
}

func (e *MissingFileError) Error() string { return e.Name + " is not found" }

// Feature is a place in source code that some architecture cannot compile. The zero value is none.
type Feature struct {
	Name string
	// Needs is the first architecture that has it, or GoneFrom the first that has it no more. Both are
	// zero where the code itself refuses the architecture.
	Needs, GoneFrom cuda.Capability
	// Clashes says that the toolkit defines the same thing from GoneFrom on.
	Clashes bool
	Span    source.Span
}

// Exists reports whether a feature was found.
func (f Feature) Exists() bool { return f.Span.Exists() }

// Survey is what bears on an upgrade in the source of one unit.
type Survey struct {
	// Removed are the uses of something that the toolkit no longer has.
	Removed []RemovedUse
	// Obstacles are what keeps the code from compiling for its newest architecture.
	Obstacles []RemovedUse
	CCCL      CCCLInclude
	// DirectCCCL is the first include that names a header of Thrust, CUB or libcu++ itself.
	DirectCCCL source.Span
	// Unread is why a part could not be searched.
	Unread error
}

// RemovedUse is one such use.
type RemovedUse struct {
	// Message has the name, the version and the cure. Uses with the same Topic have the same cure.
	Message, Topic string
	Span           source.Span
	// LacksInclude says that the toolkit still has the name, in a header that the unit does not include.
	LacksInclude bool
}

// CCCLInclude is an include that brings in Thrust, CUB or libcu++, as cooperative_groups.h does too.
// The zero value is none.
type CCCLInclude struct {
	Span source.Span
	// IsCertain says that no #if of unknown outcome stands around it.
	IsCertain bool
	// These say that the source has defined AnyPreprocessorMacro or AnyStandardMacro ahead of it.
	TakesAnyPreprocessor, TakesAnyStandard bool
}

// The macros that turn off CCCL's two #errors.
const (
	AnyPreprocessorMacro = "CCCL_IGNORE_MSVC_TRADITIONAL_PREPROCESSOR_WARNING"
	AnyStandardMacro     = "CCCL_IGNORE_DEPRECATED_CPP_DIALECT"
)

// These are for flags in lower case. Each starts with plain text, which a search can skip ahead to.
var (
	modernStandard = lazy.Regexp(`std(?:[=: ]"?(?:c|gnu)\+\+|cpp)(?:17|2\d|latest)`)
	conforming     = lazy.Regexp(`zc:preprocessor(?:[^-]|$)`)
)

// LacksStandard reports whether a toolkit's CCCL needs C++17, and some flags do not ask for it.
func LacksStandard(toolkit cuda.Toolkit, flags string) bool {
	return toolkit.AtLeast(13, 0) && !modernStandard().MatchString(strings.ToLower(flags))
}

// LacksPreprocessor is the same for the conforming preprocessor of cl.exe.
func LacksPreprocessor(toolkit cuda.Toolkit, flags string) bool {
	if !toolkit.AtLeast(13, 2) {
		return false
	}
	flags = strings.ToLower(flags)
	return !conforming().MatchString(flags) && !strings.Contains(flags, "experimental:preprocessor") &&
		!strings.Contains(flags, strings.ToLower(AnyPreprocessorMacro))
}
