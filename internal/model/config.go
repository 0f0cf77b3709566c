package model

import (
	"iter"
	"slices"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/words"
)

// Config is one configuration of a project, or the one that a log names.
type Config struct {
	Name, Platform string
	// Span is the ProjectConfiguration element.
	Span    source.Span
	Purpose cuda.Purpose

	// Props and Targets are the imports of NVIDIA's build customization.
	Props, Targets ToolkitImport
	Tools          Tools
	// ImportCondition is the false condition that kept the props from being imported, if one did.
	ImportCondition string
	MissingImports  []MissingImport
	// Imports lists the files that the evaluation read, the project first.
	Imports []string
	// FirstLateImport is the index of the first import that overrides the project's own definitions, or 0.
	FirstLateImport int

	// NotCompiled are CudaCompile items that nothing compiles.
	NotCompiled []Source
	// GivenToCl are the .cu files under ClCompile.
	GivenToCl []Source

	// NoPDB is the linker setting that turns debug information off, if there is one.
	NoPDB     SettingSite
	Libraries List
	// HostRuntime is the C runtime that all the C++ files have, if there are any.
	HostRuntime Runtime
	// IntermediateDir is where the objects go, and WorkingDir where the debugger starts the program.
	IntermediateDir, WorkingDir string
	// OutputDir is where the program or library goes.
	OutputDir string
	// IncludePath is the folders that Visual Studio hands to every compiler, to be searched after its own.
	IncludePath []unknown.Text
	// Detail is nil unless it was asked for.
	Detail *Detail
}

// ConfigKey identifies a configuration across evaluations.
type ConfigKey struct{ Name, Platform string }

// Key returns the configuration's identity.
func (c *Config) Key() ConfigKey { return ConfigKey{c.Name, c.Platform} }

func (c *Config) String() string {
	if c.Platform == "" || c.Name == "" {
		return c.Name
	}
	return c.Name + "|" + c.Platform
}

// ImportsCUDA reports whether both halves of NVIDIA's build customization are imported.
func (c *Config) ImportsCUDA() bool { return c.Props.Span.Exists() && c.Targets.Span.Exists() }

// ImportsLate reports whether a file's definitions beat those of the property pages.
func (c *Config) ImportsLate(path string) bool {
	return c.FirstLateImport > 0 && slices.Contains(c.Imports[c.FirstLateImport:], path)
}

// EffectivePlatform is $(Platform) as the project sees it: Visual C++ reads some names as Win32.
func (c *Config) EffectivePlatform() string {
	if words.OneOf(c.Platform, "x86", "Any CPU", "AnyCPU") {
		return "Win32"
	}
	return c.Platform
}

// List is a list setting. It is split only when it is read, which a plain check never does.
type List struct {
	// Split yields the entries, with the marks of their unknown values. It is nil if the list is not set.
	Split  iter.Seq[unknown.Text]
	Origin *source.Origin
}

// Entries returns the entries, in order.
func (l List) Entries() []unknown.Text {
	if l.Split == nil {
		return nil
	}
	return slices.Collect(l.Split)
}

// ToolkitImport is an import of "CUDA X.Y.props" or its targets.
type ToolkitImport struct {
	Span    source.Span
	Toolkit cuda.Toolkit
	// Why says what hides the version, where it is unknown.
	Why unknown.Value
	// IsFromStudio says that the file must lie in Visual Studio's BuildCustomizations folder.
	IsFromStudio bool
	// IsOptional says that the project first asks whether the file exists, and so loads without it.
	IsOptional bool
}

// Tools is what a project says about the programs that build it.
type Tools struct {
	// Toolset is the PlatformToolset, and MSVC the VCToolsVersion. Each is empty if nothing sets it.
	Toolset, MSVC unknown.Text
	// HasToolkitFolder says that a property names the toolkit's folder, so that it need not be installed.
	HasToolkitFolder bool
}

// MissingImport is a sheet of the user's that could not be read.
type MissingImport struct {
	Span source.Span
	// Path is as evaluated, and Cause what is wrong with it: "does not exist".
	Path, Cause string
	// Unknown is the part of the path that is not known, if there is one.
	Unknown unknown.Value
	// Excused says that the path rests on an environment variable that was left out on purpose.
	Excused bool
	// IsOnNetwork says that the file may well exist, on a share that is never opened.
	IsOnNetwork bool
	// IsNotGiven says that it may well exist, outside the files that the user picked.
	IsNotGiven bool
}

// The metadata that findings and fixes name.
const (
	GPUDebugInfo             = "GPUDebugInfo"
	HostDebugInfo            = "HostDebugInfo"
	GenerateLineInfo         = "GenerateLineInfo"
	CodeGeneration           = "CodeGeneration"
	AdditionalOptions        = "AdditionalOptions"
	CustomCommand            = "Command"
	GenerateDebugInformation = "GenerateDebugInformation"
)

// SettingSite is the place where a metadata was last set. Its Origin is nil if it never was.
type SettingSite struct {
	Name   string
	Origin *source.Origin
	// Written is the value's text in the file.
	Written source.Span
	// Value is the text after expansion, with its %XX escapes.
	Value unknown.Text
	// Outside names a property in the value that comes from one run or one person: from -p, the
	// environment or a .user file. It is empty if there is none.
	Outside string
}

// Detail is what only an upgrade needs to know of a configuration. It is read on request.
type Detail struct {
	// ImportInputs are the properties that the paths of NVIDIA's two files take in.
	ImportInputs []Written
	// Toolset is PlatformToolset, with the properties that it takes in.
	Toolset []Written
	// ArchInputs are the properties that the architectures of some file take in.
	ArchInputs []Written
	// HasOwnBuildFiles says that the project imports a copy of NVIDIA's props that it keeps itself.
	HasOwnBuildFiles bool
	HostFiles        []HostFile
}

// Written is a property, with its text in a file. One that comes from outside has no text.
type Written struct {
	Name string
	Text source.Span
}

// HostFile is a file that cl.exe compiles.
type HostFile struct {
	Source
	IncludeDirs []unknown.Text
	// IncludePath is that of its configuration. Forced are its ForcedIncludeFiles, and Defines its macros.
	IncludePath, Forced, Defines []unknown.Text
	// These are the values of LanguageStandard, UseStandardPreprocessor and AdditionalOptions.
	Standard, Preprocessor, Options unknown.Text
}

// Equal reports whether two are the same file, with the same settings.
func (f *HostFile) Equal(other *HostFile) bool {
	return f.Source == other.Source &&
		f.Standard == other.Standard && f.Preprocessor == other.Preprocessor && f.Options == other.Options &&
		slices.Equal(f.IncludeDirs, other.IncludeDirs) && slices.Equal(f.IncludePath, other.IncludePath) &&
		slices.Equal(f.Forced, other.Forced) && slices.Equal(f.Defines, other.Defines)
}
