package vcxproj

import (
	"strings"

	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/parse/internal/msbuild"
)

// hostSetting is a CudaCompile metadata that becomes a flag of cl.exe, and that may inherit from ClCompile.
type hostSetting struct {
	name, hostName string
	choices        []hostChoice
}

// hostChoice is a value of the ClCompile metadata, and its flag. CudaCompile spells the value as the flag.
type hostChoice struct{ hostValue, flag string }

var (
	hostWarning = hostSetting{
		name:     "Warning",
		hostName: "WarningLevel",
		choices: []hostChoice{
			{"Level1", "W1"}, {"Level2", "W2"}, {"Level3", "W3"}, {"Level4", "W4"},
			{"TurnOffAllWarnings", "W0"}, {"EnableAllWarnings", "Wall"},
		},
	}
	hostOptimization = hostSetting{
		name:     "Optimization",
		hostName: "Optimization",
		choices: []hostChoice{
			{"Disabled", "Od"}, {"MaxSpeed", "O2"}, {"MinSpace", "O1"}, {"Full", "Ox"},
			// This is CudaCompile's own name for Full. cl.exe has no /O3.
			{"O3", "Ox"},
		},
	}
	hostChecks = hostSetting{
		name:     "RuntimeChecks",
		hostName: "BasicRuntimeChecks",
		choices: []hostChoice{
			{"EnableFastChecks", "RTC1"}, {"StackFrameRuntimeCheck", "RTCs"}, {"UninitializedLocalUsageCheck", "RTCu"},
		},
	}
	hostRuntime = hostSetting{
		name:     "Runtime",
		hostName: "RuntimeLibrary",
		choices: []hostChoice{
			{"MultiThreadedDebugDLL", "MDd"}, {"MultiThreadedDLL", "MD"},
			{"MultiThreadedDebug", "MTd"}, {"MultiThreaded", "MT"},
		},
	}
	hostTypeInfo = hostSetting{
		name:     "TypeInfo",
		hostName: "RuntimeTypeInfo",
		choices:  []hostChoice{{"true", "GR"}},
	}
)

// addHostFlags adds an argument such as -Xcompiler "/EHsc /W3 /nologo /Od /FS /Zi /RTC1 /MDd".
// Its origin is the last setting that somebody wrote. That is mostly the runtime, the flag that differs most.
func (t *task) addHostFlags() {
	// The buffer stays on the stack, so the only allocation is that of the finished text.
	const usualLength = 64
	flags := make([]byte, 0, usualLength)
	origin := t.builtin
	addSetting := func(setting *hostSetting) {
		flag, from := t.hostFlag(setting)
		if flag == "" {
			return
		}
		flags = append(flags, " /"...)
		flags = append(flags, flag...)
		if !from.IsDefault() {
			origin = from
		}
	}
	flags = append(flags, "/EHsc"...)
	addSetting(&hostWarning)
	flags = append(flags, " /nologo"...)
	addSetting(&hostOptimization)
	flags = append(flags, " /FS"...)
	if t.hasHostSymbols() {
		flags = append(flags, " /Zi"...)
	}
	addSetting(&hostChecks)
	addSetting(&hostRuntime)
	addSetting(&hostTypeInfo)
	t.add(origin, "-Xcompiler", unknown.Literal(string(flags)))
}

// hasHostSymbols reports whether cl.exe gets /Zi. Only the value None leaves it out.
func (t *task) hasHostSymbols() bool {
	// The setting came with CUDA 11.1. Before that, /Zi was always passed.
	toolkit := t.context.Toolkit
	lacksSetting := toolkit.Known() && !toolkit.AtLeast(11, 1)
	return lacksSetting || !isOneOf(t.text(symbolFormat), "None")
}

// hostFlag returns a setting's flag without its slash, or nothing for a value that has none.
func (t *task) hostFlag(setting *hostSetting) (flag string, from *source.Origin) {
	value := t.get(setting.name)
	if isOneOf(value.Text().TrimSpace(), inheritFromHost) {
		value = t.hostMetadata(setting.hostName)
	}
	text := strings.TrimSpace(value.Plain())
	for _, choice := range setting.choices {
		if words.OneOf(text, choice.hostValue, choice.flag) {
			return choice.flag, &value.Origin
		}
	}
	return "", nil
}

// pdbWithBlank returns where the path of the PDB file was set, if Visual Studio will quote that wrongly.
// From CUDA 9.2 to 12.0, the build files put it inside the quotes of -Xcompiler.
func (t *task) pdbWithBlank() *source.Origin {
	nestsQuotes := t.importedToolkit.AtLeast(9, 2) && !t.importedToolkit.AtLeast(12, 1)
	if !nestsQuotes || t.pdbPath == nil || t.vendoredProps != "" {
		return nil
	}
	return &t.pdbPath.Origin
}

// pdbPath returns the setting that puts a blank in the path of the PDB file, or nil. In a portable run,
// the folders above the project do not count.
func (e *evaluation) pdbPath() *msbuild.Value {
	value := e.Definition(clCompile).Get("ProgramDataBaseFileName")
	if value.Text() == "" {
		value = e.Property("IntDir")
	}
	path := strings.TrimSpace(value.Plain())
	if !strings.Contains(path, " ") || value.Escaped.HasUnknown() {
		return nil
	}
	if !strings.Contains(pathname.Display(e.Dir, pathname.Join(e.Dir, path)), " ") && e.project.isPortable() {
		return nil
	}
	return value
}
