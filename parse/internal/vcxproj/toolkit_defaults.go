package vcxproj

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/parse/internal/msbuild"
)

// defineCUDADefaults overwrites earlier definitions, as NVIDIA's props do.
func (e *evaluation) defineCUDADefaults() {
	defaults := cudaDefaults(defaultsKey{
		toolkit:      e.importedToolkit(),
		hiddenBy:     e.config.Props.Why,
		namedDebug:   words.Equal(e.config.Name, "Debug"),
		namedRelease: words.Equal(e.config.Name, "Release"),
	})
	definition := e.Definition(cudaCompile)
	// In the usual case there is nothing to overwrite, and one copy is cheaper than many calls of Set.
	if len(*definition) == 0 {
		const usualOwnMetadata = 8
		*definition = append(make(msbuild.Table, 0, len(defaults)+usualOwnMetadata), defaults...)
		return
	}
	for value := range defaults.All() {
		definition.Set(value)
	}
}

// defaultsKey is all that the defaults of CudaCompile depend on.
type defaultsKey struct {
	toolkit cuda.Toolkit
	// hiddenBy is why the toolkit is not known, if it is not.
	hiddenBy unknown.Value
	// The defaults go by these two very names, and not by what a configuration is for.
	namedDebug, namedRelease bool
}

// sharedDefaults maps a defaultsKey to its msbuild.Table. It saves making the same two dozen values
// for each configuration of each project.
var sharedDefaults sync.Map

// cudaDefaults returns a table that is shared, and so must not be changed.
func cudaDefaults(key defaultsKey) msbuild.Table {
	if known, ok := sharedDefaults.Load(key); ok {
		return known.(msbuild.Table)
	}
	table := newCUDADefaults(key)
	sharedDefaults.Store(key, table)
	return table
}

// newCUDADefaults lists what "CUDA X.Y.props" defines, as far as it has a bearing on the command.
func newCUDADefaults(key defaultsKey) msbuild.Table {
	// Each toolkit has its own default architecture, so what hides the toolkit hides that too.
	codeGeneration := key.hiddenBy.Text()
	if key.toolkit.Known() {
		codeGeneration = defaultCodeGeneration(key.toolkit)
	}
	debugInfo := unknown.Text("false")
	if key.namedDebug {
		debugInfo = "true"
	}
	symbols := unknown.Text("ProgramDatabase")
	if key.namedRelease && key.toolkit.AtLeast(11, 1) {
		symbols = "None"
	}
	runtime := unknown.Text("Static")
	if key.toolkit.AtLeast(13, 1) {
		runtime = "Hybrid"
	}
	supplier := supplierOf(key.toolkit)
	value := func(name string, text unknown.Text) *msbuild.Value { return msbuild.BuiltinText(name, text, supplier) }
	return msbuild.NewTable(
		value(model.GPUDebugInfo, debugInfo),
		value(model.HostDebugInfo, debugInfo),
		value(model.CodeGeneration, codeGeneration),
		value(nvccCompilation, "compile"),
		value(model.GenerateLineInfo, "false"),
		value(relocatable, "false"),
		value(virtualArchInFatbin, "true"),
		value("FastMath", "false"),
		value("MaxRegCount", "0"),
		value("PtxAsOptionV", "false"),
		value("Keep", "false"),
		value("CudaRuntime", runtime),
		value("UseHostInclude", "true"),
		value("UseHostDefines", "true"),
		value("Include", ""),
		value("Defines", ""),
		value(symbolFormat, symbols),
		value("Optimization", inheritFromHost),
		value("Runtime", inheritFromHost),
		value("RuntimeChecks", inheritFromHost),
		value("Warning", inheritFromHost),
		value("TypeInfo", inheritFromHost),
	)
}

// supplierOf names a toolkit as the source of a default: "CUDA 12.4", or just "CUDA".
func supplierOf(toolkit cuda.Toolkit) string {
	if !toolkit.Known() {
		return "CUDA"
	}
	return "CUDA " + toolkit.String()
}

// defaultCodeGeneration returns an entry such as compute_52,sm_52. It is unknown for a toolkit that the tables lack.
func defaultCodeGeneration(toolkit cuda.Toolkit) unknown.Text {
	_, fallback := facts.Defaults(toolkit.Major, toolkit.Minor)
	if fallback.Arch == 0 {
		return unknown.Value{Kind: unknown.Release, Name: toolkit.String()}.Text()
	}
	return unknown.Literal(fmt.Sprintf("compute_%d,sm_%d", fallback.Arch, fallback.Arch))
}

// isToolkitVariable recognises the variables that the toolkit's installer sets: CUDA_PATH and CUDA_PATH_V12_4.
func isToolkitVariable(name string) bool {
	return words.Equal(name, "CUDA_PATH") || words.HasPrefix(name, "CUDA_PATH_V")
}

// knowsInstalledToolkits reports whether a toolkit variable that is absent here is absent in a real build too.
func (e *evaluation) knowsInstalledToolkits() bool {
	return e.project.Toolkit.Known() || e.Variable("CUDA_PATH") != nil
}

// cudaProperty answers for what the toolkit's installer and its props define, or returns nil.
func (e *evaluation) cudaProperty(name string) *msbuild.Value {
	// The toolkit that the user named is taken to be the only one, and to lie in its usual folder.
	if named := e.project.Toolkit; named.Known() {
		ownVariable := fmt.Sprintf("CUDA_PATH_V%d_%d", named.Major, named.Minor)
		if words.OneOf(name, "CUDA_PATH", ownVariable) {
			return supplied(name, usualFolder(named))
		}
	}
	if !e.hasCUDAProps() {
		return nil
	}
	toolkit := e.importedToolkit()
	switch {
	case words.OneOf(name, "CudaToolkitDir", "CudaToolkitIncludeDir", "CudaToolkitBinDir", "CudaToolkitLibDir"):
		return machineProperty(name)
	case words.Equal(name, "CudaToolkitNvccPath"):
		return suppliedText(name, machineValue("CudaToolkitBinDir")+`\nvcc.exe`)
	case words.Equal(name, "CudaIntDir"):
		return supplied(name, strings.TrimRight(e.plain("IntDir"), `\/`))
	case words.Equal(name, "CudaToolkitVersion"):
		return versionProperty(name, toolkit, "v"+toolkit.String())
	// This is NVIDIA's own spelling.
	case words.Equal(name, "CudToolkitMajorVersion"):
		return versionProperty(name, toolkit, strconv.Itoa(toolkit.Major))
	case words.Equal(name, "CudaToolkitMinorVersion"):
		return versionProperty(name, toolkit, strconv.Itoa(toolkit.Minor))
	}
	return nil
}

// machineProperties maps a name, as it is spelled, to its *msbuild.Value, which all projects share.
var machineProperties sync.Map

func machineProperty(name string) *msbuild.Value {
	if known, ok := machineProperties.Load(name); ok {
		return known.(*msbuild.Value)
	}
	// The name is a slice of a whole file, which the map must not keep alive.
	kept := strings.Clone(name)
	value := suppliedText(kept, machineValue(kept))
	machineProperties.Store(kept, value)
	return value
}

func usualFolder(toolkit cuda.Toolkit) string {
	return `C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v` + toolkit.String()
}

// existsInNamedToolkit answers a sheet that probes the folder of the toolkit which the user named.
// Its nvcc is there. Of any other file, such as cudnn.h, that is likely and not known.
func (e *evaluation) existsInNamedToolkit(path unknown.Text) (answer msbuild.Guard, isInToolkit bool) {
	if !e.project.Toolkit.Known() {
		return msbuild.Never, false
	}
	below, isInToolkit := path.TrimSpace().CutPrefix(usualFolder(e.project.Toolkit))
	name := baseName(withoutTrailingSlash(below))
	if isOneOf(name, "", "bin", "include", "nvcc.exe", "cuda.h", "cuda_runtime.h") {
		return msbuild.Always, isInToolkit
	}
	return msbuild.Guard{Holds: true, Doubt: unknown.Value{Kind: unknown.Machine, Name: "CUDA_PATH"}}, isInToolkit
}

// versionProperty returns a part of the toolkit's version, which is unknown where the toolkit is.
func versionProperty(name string, toolkit cuda.Toolkit, text string) *msbuild.Value {
	if !toolkit.Known() {
		return machineProperty(name)
	}
	return supplied(name, text)
}

// machineValue stands for a property that only the machine that builds knows.
func machineValue(name string) unknown.Text {
	return unknown.Value{Kind: unknown.Machine, Name: name}.Text()
}
