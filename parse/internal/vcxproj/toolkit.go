package vcxproj

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/hint"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/internal/xmltree"
	"github.com/cudalint/cudalint/parse/internal/msbuild"
)

// cudaFile is one of the two files of NVIDIA's build customization: "CUDA 12.4.props" or "CUDA 12.4.targets".
type cudaFile struct {
	isProps bool
	// toolkit is what the name says. It is the zero Toolkit where that cannot be read.
	toolkit cuda.Toolkit
	// hiddenBy is the unknown value in a name such as "CUDA $(Version).props".
	hiddenBy unknown.Value
}

// parseCUDAFile reads a name without its folder. Any name with an unknown value in place of the version counts.
func parseCUDAFile(fileName unknown.Text) (file cudaFile, ok bool) {
	const prefix = "CUDA "
	name := withMarks(fileName)
	extension := filepath.Ext(name)
	if !words.OneOf(extension, ".props", ".targets") {
		return cudaFile{}, false
	}
	// A wildcard takes whichever toolkit is installed.
	if words.OneOf(strings.TrimSuffix(name, extension), "CUDA*", "CUDA *") {
		installed := unknown.Value{Kind: unknown.Toolkit, Name: "CUDA_PATH"}
		return cudaFile{isProps: words.Equal(extension, ".props"), hiddenBy: installed}, true
	}
	if !words.HasPrefix(name, prefix) {
		return cudaFile{}, false
	}
	version := name[len(prefix) : len(name)-len(extension)]
	toolkit, err := cuda.ParseToolkit(version)
	// "CUDA 12.4.Version.props" is another file, though its name starts with a version too.
	isOnlyVersion := err == nil && strings.Trim(version, "0123456789.") == ""
	file = cudaFile{
		isProps:  words.Equal(extension, ".props"),
		toolkit:  toolkit,
		hiddenBy: fileName.First(),
	}
	return file, isOnlyVersion || fileName.HasUnknown()
}

// importedAt records an import. A name that is partly unknown gives no toolkit, even if it starts like one.
func (f cudaFile) importedAt(at *xmltree.Node) model.ToolkitImport {
	if f.hiddenBy.Exists() {
		return model.ToolkitImport{Span: at.Span, Why: f.hiddenBy}
	}
	return model.ToolkitImport{Span: at.Span, Toolkit: f.toolkit}
}

// isInstalled answers an Exists() for a file of NVIDIA's. A toolkit is taken to be installed, unless
// the file that asks chooses among several by which of them is.
func (e *evaluation) isInstalled(file cudaFile, asker *source.File) msbuild.Guard {
	switch {
	case !file.toolkit.Known() || !namesOtherToolkit(asker.Text, file.toolkit):
		return msbuild.Always
	case e.project.Toolkit.Known():
		return msbuild.Guard{Holds: file.toolkit == e.project.Toolkit}
	}
	return msbuild.Guard{Holds: true, Doubt: unknown.Value{Kind: unknown.Toolkit, Name: "CUDA_PATH"}}
}

// namesOtherToolkit searches a project's text for a path such as ...\CUDA 11.8.props with another version.
func namesOtherToolkit(text string, toolkit cuda.Toolkit) bool {
	const longestVersion = len("12.10.")
	for {
		_, rest, found := strings.Cut(text, `\CUDA `)
		if !found {
			return false
		}
		other, err := cuda.ParseToolkit(rest[:min(len(rest), longestVersion)])
		if err == nil && other != toolkit {
			return true
		}
		text = rest
	}
}

func (e *evaluation) hasCUDAProps() bool { return e.config.Props.Span.Exists() }

// importCUDAProps does what NVIDIA's props do: they choose the toolkit, and define the defaults of CudaCompile.
func (e *evaluation) importCUDAProps(file cudaFile, path unknown.Text, at *xmltree.Node, guard msbuild.Guard) error {
	next := file.importedAt(at)
	if repeats(e.config.Props, next) {
		return nil
	}
	next.IsFromStudio = path.Leading().Kind == unknown.Machine && words.Equal(path.Leading().Name, "VCTargetsPath")
	next.IsOptional = containsAny(at.Attribute("Condition")+at.Up().Attribute("Condition"), "exists")
	isFirst := !e.hasCUDAProps()
	e.cudaPropsDoubt = cmp.Or(guard.Doubt, e.cudaPropsDoubt)
	e.config.Props = supersede(e.config.Props, next, e.cudaPropsDoubt)
	e.noteCustomToolkit()
	// A later import that may not take place must not undo what the project has defined in between.
	if isFirst || !e.config.Props.Why.Exists() {
		e.Define(e.defineCUDADefaults)
	}
	return e.importVendoredProps(path, at)
}

// importCUDATargets only records the import, so that a rule can compare its version with that of the props.
func (e *evaluation) importCUDATargets(file cudaFile, at *xmltree.Node, guard msbuild.Guard) {
	next := file.importedAt(at)
	if repeats(e.config.Targets, next) {
		return
	}
	e.cudaTargetsDoubt = cmp.Or(guard.Doubt, e.cudaTargetsDoubt)
	e.config.Targets = supersede(e.config.Targets, next, e.cudaTargetsDoubt)
}

// repeats reports whether the same file is imported a second time, which MSBuild ignores.
func repeats(earlier, next model.ToolkitImport) bool {
	return earlier.Span.Exists() && earlier.Toolkit == next.Toolkit
}

// supersede returns the import that counts, which is the later one. If either of the two is in doubt,
// nobody can tell which toolkit it is.
func supersede(earlier, next model.ToolkitImport, doubt unknown.Value) model.ToolkitImport {
	if earlier.Span.Exists() && doubt.Exists() {
		return model.ToolkitImport{Span: next.Span, Why: cmp.Or(next.Why, doubt)}
	}
	return next
}

// noteCustomToolkit looks at the two properties that point NVIDIA's props to another folder. The second wins.
func (e *evaluation) noteCustomToolkit() {
	for _, name := range [...]string{"CudaToolkitCustomDir", "CudaToolkitDir"} {
		folder := e.Property(name)
		if isWritten(folder) && folder.Plain() != "" {
			e.customToolkit = folder
		}
	}
}

// isWritten reports whether a value was set in some file, and is no default.
func isWritten(value *msbuild.Value) bool { return value != nil && value.Span.Exists() }

// importVendoredProps reads a copy of NVIDIA's props that is kept with the project, since it may have been edited.
func (e *evaluation) importVendoredProps(path unknown.Text, at *xmltree.Node) error {
	// The toolkit keeps its own copy in extras\visual_studio_integration.
	if path.HasUnknown() || containsAny(path, "visual_studio_integration") || belongsToVisualStudio(path) {
		return nil
	}
	fullPath, found := e.Cache.Files.FindFile(filepath.Dir(at.Span.File.Path), path.Known())
	if !found {
		return nil
	}
	e.vendoredProps = fullPath
	return e.ImportFile(fullPath, msbuild.Always)
}

// cudaPropsCondition finds the condition around an import of NVIDIA's props that did not take place.
func (e *evaluation) cudaPropsCondition() string {
	for _, document := range e.Documents {
		for _, n := range xmltree.NewIndex(document.Root) {
			name := pathname.Base(n.Attribute("Project"))
			namesProps := words.HasPrefix(name, "CUDA ") && words.HasSuffix(name, ".props")
			if n.Tag == "Import" && namesProps {
				return cmp.Or(n.Up().Attribute("Condition"), n.Attribute("Condition"))
			}
		}
	}
	return ""
}

// importedToolkit returns the toolkit that supplies the defaults. One that the user named beats the import.
func (e *evaluation) importedToolkit() cuda.Toolkit {
	return cmp.Or(e.project.Toolkit, e.config.Props.Toolkit)
}

// compilerToolkit returns the toolkit whose nvcc runs, unless the user has named another.
func (e *evaluation) compilerToolkit() (cuda.Toolkit, *source.Origin) {
	own := e.ownToolkit()
	if own != e.config.Props.Toolkit {
		return e.project.ToolkitFor(own, &e.customToolkit.Origin)
	}
	return e.project.ToolkitFor(own, &source.Origin{Span: e.config.Props.Span})
}

// ownToolkit returns the one that the project itself chooses. A custom folder beats the import.
func (e *evaluation) ownToolkit() cuda.Toolkit {
	if folder := e.customToolkit.Text(); folder != "" && !folder.HasUnknown() {
		return cmp.Or(hint.ToolkitIn(folder.Known()), e.config.Props.Toolkit)
	}
	return e.config.Props.Toolkit
}

// replacedToolkit returns a toolkit of the project's if the user has named another, and else the zero value.
func (e *evaluation) replacedToolkit(own cuda.Toolkit) cuda.Toolkit {
	if named := e.project.Toolkit; named.Known() && named != own {
		return own
	}
	return cuda.Toolkit{}
}

// propertyReference fits $(Name).
var propertyReference = lazy.Regexp(`\$\((\w+)\)`)

// chosenCUDAFile recognises <Import Project="$(KitProps)" />, where an undecided condition has chosen
// that property among NVIDIA's files. The toolkit is then unknown, but the files are compiled all the same.
func (e *evaluation) chosenCUDAFile(path unknown.Text, at *xmltree.Node) (cudaFile, bool) {
	doubt := path.Undecided()
	if !doubt.Indirect {
		return cudaFile{}, false
	}
	for _, reference := range propertyReference().FindAllStringSubmatch(at.Attribute("Project"), -1) {
		property := e.Property(reference[1])
		if property == nil {
			continue
		}
		for _, from := range e.project.tracer.sourcesOf(property) {
			for _, alternative := range from.Alternatives {
				if file, isCUDAFile := parseCUDAFile(baseName(msbuild.Unescape(alternative.TrimSpace()))); isCUDAFile {
					return cudaFile{isProps: file.isProps, hiddenBy: doubt}, true
				}
			}
		}
	}
	return cudaFile{}, false
}
