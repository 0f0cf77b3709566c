package vcxproj

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/parse/internal/msbuild"
)

// visualStudio is the supplier that messages name for the values of this file.
const visualStudio = "Visual Studio"

// supplied makes a value of Visual Studio's. No character of the text is special, not even a semicolon.
func supplied(name, text string) *msbuild.Value { return suppliedText(name, unknown.Literal(text)) }

// suppliedText is supplied for text that may hold unknown values.
func suppliedText(name string, text unknown.Text) *msbuild.Value {
	return msbuild.BuiltinText(name, msbuild.Escape(text), visualStudio)
}

// Global implements msbuild.Host. The solution is sought only for a project that asks for it.
func (e *evaluation) Global(name string) *msbuild.Value {
	// This runs for every property, so one quick test comes first.
	if !words.HasPrefix(name, "Solution") || e.project.Solution == nil {
		return nil
	}
	if !words.OneOf(name, "SolutionDir", "SolutionPath", "SolutionName", "SolutionFileName", "SolutionExt") {
		return nil
	}
	solution := e.project.Solution()
	if solution == "" {
		return nil
	}
	return pathProperty(name, "Solution", solution)
}

// pathProperty answers for a name such as SolutionDir or ProjectName: a prefix, then the part of the path.
func pathProperty(name, prefix, path string) *msbuild.Value {
	switch strings.ToLower(name[len(prefix):]) {
	case "dir":
		return supplied(name, withBackslash(filepath.Dir(path)))
	case "path":
		return supplied(name, path)
	case "name":
		return supplied(name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	case "filename":
		return supplied(name, filepath.Base(path))
	case "ext":
		return supplied(name, filepath.Ext(path))
	}
	return nil
}

// Default implements msbuild.Host. Each property is worked out when it is asked for, as most never are.
func (e *evaluation) Default(name string) *msbuild.Value {
	switch {
	// One of NVIDIA's names lacks the "a" of "Cuda".
	case words.HasPrefix(name, "Cud"):
		return e.cudaProperty(name)
	// This is the system that builds, and not the one that checks.
	case words.Equal(name, "OS"):
		return supplied(name, "Windows_NT")
	case !e.hasDefaultProps:
		return nil
	case words.HasPrefix(name, "Project"):
		return pathProperty(name, "Project", e.project.Path)
	}
	// The buffer stays on the stack, where strings.ToLower would allocate.
	var buffer [32]byte
	key := string(words.AppendLower(buffer[:0], name))
	text, found := e.fromDefaultProps(key)
	if !found && e.hasProps {
		text, found = e.fromProps(key)
	}
	if !found {
		return nil
	}
	return supplied(name, text)
}

// fromDefaultProps returns a property that Microsoft.Cpp.Default.props sets. The name is in lower case.
func (e *evaluation) fromDefaultProps(name string) (text string, found bool) {
	switch name {
	case "solutiondir":
		// A project that is built without a solution stands in for it.
		return withBackslash(e.Dir), true
	case "configurationtype":
		return "Application", true
	case "usedebuglibraries", "wholeprogramoptimization":
		return "false", true
	case "characterset":
		return "NotSet", true
	case "platformname":
		return e.plain("Platform"), true
	case "platformshortname", "platformtarget":
		return e.byPlatform("x86", e.config.Platform), true
	case "platformarchitecture":
		return e.byPlatform("32", "64"), true
	case "userrootdir":
		if localAppData := e.Variable("LocalAppData").Plain(); localAppData != "" {
			return pathname.Join(localAppData, `Microsoft\MSBuild\v4.0`), true
		}
	}
	return "", false
}

// fromProps returns a property that Microsoft.Cpp.props sets. The name is in lower case.
func (e *evaluation) fromProps(name string) (text string, found bool) {
	switch name {
	case "targetname":
		return e.plain("ProjectName"), true
	case "targetext":
		return targetExtensions[strings.ToLower(e.plain("ConfigurationType"))], true
	case "intdir":
		return e.defaultFolder(), true
	case "outdir":
		return e.plain("SolutionDir") + e.defaultFolder(), true
	case "platformtoolsetversion":
		return toolsetVersion(e.plain("PlatformToolset"))
	}
	return "", false
}

var targetExtensions = map[string]string{"application": ".exe", "dynamiclibrary": ".dll", "staticlibrary": ".lib"}

// toolsetVersion turns v141 or v141_xp into 141. A toolset such as ClangCL has no version in its name.
func toolsetVersion(toolset string) (version string, found bool) {
	version = strings.TrimPrefix(toolset, "v")
	version = strings.TrimSuffix(version, "_xp")
	isNumber := version != "" && strings.Trim(version, "0123456789") == ""
	return version, isNumber
}

func (e *evaluation) is32Bit() bool { return words.Equal(e.config.EffectivePlatform(), "Win32") }

func (e *evaluation) byPlatform(forWin32, forOthers string) string {
	if e.is32Bit() {
		return forWin32
	}
	return forOthers
}

// defaultFolder is x64\Debug\, or just Debug\ for Win32.
func (e *evaluation) defaultFolder() string {
	if e.is32Bit() {
		return e.config.Name + `\`
	}
	return e.config.Platform + `\` + e.config.Name + `\`
}

// machinePrefixes start the names of properties whose value depends on what is installed.
var machinePrefixes = []string{
	"VCTargetsPath", "VCInstallDir", "VCToolsInstallDir", "VCToolsVersion", "VC_",
	"VSInstall", "VisualStudioVersion", "DevEnvDir", "DefaultPlatformToolset", "PlatformToolsetVersion",
	"WindowsSdk", "WindowsTargetPlatformVersion", "UserRootDir",
	"MSBuildExtensionsPath", "MSBuildToolsPath", "MSBuildBinPath", "MSBuildToolsVersion", "MSBuildVersion",
	"MSBuildAssemblyVersion", "MSBuildProgramFiles32",
	"ProgramFiles", "ProgramW6432", "TargetPath", "TargetDir", "TargetFileName",
}

// Absent implements msbuild.Host. It tells a property that a real build would have from one that is undefined.
func (e *evaluation) Absent(name string) unknown.Value {
	if isToolkitVariable(name) && !e.knowsInstalledToolkits() {
		return unknown.Value{Kind: unknown.Toolkit, Name: name}
	}
	for _, prefix := range machinePrefixes {
		if words.HasPrefix(name, prefix) {
			return unknown.Value{Kind: unknown.Machine, Name: name}
		}
	}
	return unknown.Value{Kind: unknown.Undefined, Name: name}
}

// withBackslash ends a folder as Visual Studio does, on any system. It matters in -I"$(ProjectDir)",
// where the backslash escapes the quote.
func withBackslash(folder string) string { return strings.TrimRight(folder, `\/`) + `\` }

// These are the defaults of ClCompile that CudaCompile inherits, with and without UseDebugLibraries.
var (
	debugHostDefaults = []*msbuild.Value{
		supplied("Optimization", "Disabled"),
		supplied("RuntimeLibrary", "MultiThreadedDebugDll"),
		supplied("BasicRuntimeChecks", "EnableFastChecks"),
		supplied("WarningLevel", "Level1"),
	}
	releaseHostDefaults = []*msbuild.Value{
		supplied("Optimization", "MaxSpeed"),
		supplied("RuntimeLibrary", "MultiThreadedDll"),
		supplied("BasicRuntimeChecks", "Default"),
		supplied("WarningLevel", "Level1"),
	}
)

// defineHostDefaults fills what is still empty, as Microsoft.Cpp.props does.
func (e *evaluation) defineHostDefaults() {
	definition := e.Definition(clCompile)
	const usualMetadata = 8
	*definition = slices.Grow(*definition, usualMetadata)
	defaults := releaseHostDefaults
	if e.debugLibraries {
		defaults = debugHostDefaults
	}
	for _, value := range defaults {
		if definition.Get(value.Setting).Text() == "" {
			definition.Set(value)
		}
	}
	// The macros go in front of any that the project has defined so far.
	defines := e.impliedDefines()
	if earlier := definition.Get(hostDefines); earlier != nil {
		joined := *earlier
		joined.Escaped = defines + earlier.Escaped
		definition.Set(&joined)
	} else if defines != "" {
		definition.Set(msbuild.BuiltinText(hostDefines, defines, visualStudio))
	}
}

// impliedDefines lists the macros that follow from the project's properties, each with a semicolon behind it.
func (e *evaluation) impliedDefines() unknown.Text {
	var defines unknown.Text
	if words.Equal(e.plain("ConfigurationType"), "DynamicLibrary") {
		defines = "_WINDLL;"
	}
	characterSet := e.plain("CharacterSet")
	switch {
	case words.Equal(characterSet, "Unicode"):
		defines += "_UNICODE;UNICODE;"
	case words.Equal(characterSet, "MultiByte"):
		defines += "_MBCS;"
	}
	return defines
}
