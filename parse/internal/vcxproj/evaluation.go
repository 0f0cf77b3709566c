package vcxproj

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/cudalint/cudalint/internal/cmdline"
	"github.com/cudalint/cudalint/internal/hint"
	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/xmltree"
	"github.com/cudalint/cudalint/parse/internal/msbuild"
)

// evaluation is a project in one configuration. It is the msbuild.Host, and stands in for the files of
// Visual Studio and CUDA.
type evaluation struct {
	*msbuild.Evaluation
	project *project
	config  *model.Config

	// Each says that Microsoft's file of that name has been imported.
	hasDefaultProps, hasProps, hasTargets bool
	// debugLibraries is UseDebugLibraries as Microsoft.Cpp.props saw it.
	debugLibraries bool
	// cudaPropsDoubt and cudaTargetsDoubt are why NVIDIA's files may not have been imported.
	cudaPropsDoubt, cudaTargetsDoubt unknown.Value
	// customToolkit is the folder that the project takes nvcc from, in place of the imported toolkit's.
	customToolkit *msbuild.Value
	// vendoredProps is the path of the project's own copy of NVIDIA's props, if it has one.
	vendoredProps string
	// importInputs becomes a part of the model.Detail.
	importInputs []model.Written
	// passedOver are the imports that were not read, and that most likely do not take place.
	passedOver []model.MissingImport
}

// plain returns a property without the blanks around it, and with each unknown value read as empty.
func (e *evaluation) plain(property string) string {
	return strings.TrimSpace(e.Property(property).Plain())
}

// given is plain for a property that Visual Studio has no default for.
func (e *evaluation) given(property string) string {
	if value := e.GivenProperty(property); value != nil {
		return strings.TrimSpace(value.Plain())
	}
	return ""
}

func (e *evaluation) isOn(property string) bool {
	on, _ := msbuild.ParseBool(e.plain(property))
	return on
}

// Import implements msbuild.Host. The files of Visual Studio and CUDA are known by name, wherever they lie.
func (e *evaluation) Import(path unknown.Text, at *xmltree.Node, guard msbuild.Guard) (handled bool, err error) {
	name := baseName(path)
	switch {
	case isOneOf(name, cppDefaultProps):
		return true, e.importDefaultProps()
	case isOneOf(name, cppProps):
		return true, e.importProps()
	case isOneOf(name, cppTargets):
		return true, e.importTargets()
	}
	file, isCUDAFile := e.chosenCUDAFile(path, at)
	if !isCUDAFile {
		file, isCUDAFile = parseCUDAFile(name)
	}
	if isCUDAFile {
		e.noteImportInputs(at)
	}
	switch {
	case isCUDAFile && file.isProps:
		return true, e.importCUDAProps(file, path, at, guard)
	case isCUDAFile:
		e.importCUDATargets(file, at, guard)
		return true, nil
	}
	// Visual Studio's other files set nothing for CUDA, so they count as read.
	written := unknown.Literal(at.Attribute("Project"))
	return belongsToVisualStudio(path) || belongsToVisualStudio(written), nil
}

// Missing implements msbuild.Host. It records only the sheets that may hold settings for CUDA.
func (e *evaluation) Missing(path unknown.Text, cause msbuild.MissingCause, at *xmltree.Node) {
	// Only the part below the project counts, since its own folder may well be called "packages".
	belowProject := strings.TrimPrefix(path.String(), e.Dir)
	if belongsToPackage(belowProject) || belongsToPackage(at.Attribute("Project")) {
		return
	}
	// A copy of NVIDIA's props imports further files of the toolkit, which seldom come along.
	if at.Span.File.Path == e.vendoredProps {
		return
	}
	unknownPart := path.First()
	if cause == msbuild.MayNotApply {
		unread := model.MissingImport{Span: at.Span, Path: path.String(), Unknown: unknownPart}
		e.passedOver = append(e.passedOver, unread)
		return
	}
	mayBeKnownInBuild := unknownPart.Exists() && (unknownPart.Kind != unknown.Undefined || e.project.isPortable())
	e.config.MissingImports = append(e.config.MissingImports, model.MissingImport{
		Span:        at.Span,
		Path:        path.String(),
		Cause:       string(cause),
		Unknown:     unknownPart,
		Excused:     mayBeKnownInBuild,
		IsOnNetwork: cause == msbuild.OnNetworkShare,
		IsNotGiven:  cause == msbuild.NotGiven,
	})
}

// Exists implements msbuild.Host. The files that it stands in for exist.
func (e *evaluation) Exists(path unknown.Text, in *source.File) (answer msbuild.Guard, handled bool) {
	name := baseName(path.TrimSpace())
	if file, isCUDAFile := parseCUDAFile(name); isCUDAFile {
		return e.isInstalled(file, in), true
	}
	if answer, isInToolkit := e.existsInNamedToolkit(path); isInToolkit {
		return answer, true
	}
	// Every project asks for $(UserRootDir)\Microsoft.Cpp.x64.user.props, which must not make it undecided.
	if path.Leading().Name == "UserRootDir" {
		return msbuild.Never, true
	}
	return msbuild.Always, isOneOf(name, cppDefaultProps, cppProps, cppTargets)
}

// Variable implements msbuild.Host.
func (e *evaluation) Variable(name string) *msbuild.Value {
	if value := e.project.Environment.Get(name); value != nil && !e.project.isPortable() {
		return value
	}
	return nil
}

// Lenient implements msbuild.Host. A project without CUDA is none of cudalint's business, and is never refused
// for an undefined property.
func (e *evaluation) Lenient() bool {
	leftSomethingUnread := e.project.isPortable() || len(e.config.MissingImports) > 0 || e.vendoredProps != ""
	return leftSomethingUnread || !e.usesCUDA()
}

// usesCUDA searches the text of the files, since it is asked before any item has been evaluated.
func (e *evaluation) usesCUDA() bool {
	mentionsCUDA := func(d *xmltree.Document) bool { return containsAny(d.File.Text, "<cudacompile", "nvcc", `.cu"`) }
	return e.hasCUDAProps() || slices.ContainsFunc(e.Documents, mentionsCUDA)
}

// These are the item types that have a bearing on CUDA.
const (
	cudaCompile          = "CudaCompile"
	cudaLink             = "CudaLink"
	clCompile            = "ClCompile"
	customBuild          = "CustomBuild"
	link                 = "Link"
	projectConfiguration = "ProjectConfiguration"
)

// builtTypes are evaluated in each configuration. The list of configurations is needed only once.
var (
	builtTypes = []string{cudaCompile, clCompile, link, customBuild, cudaLink}
	itemTypes  = slices.Concat(builtTypes, []string{projectConfiguration})
)

// These are the metadata that several files need. Those that findings name are in package model.
const (
	excludedFromBuild   = "ExcludedFromBuild"
	nvccCompilation     = "NvccCompilation"
	relocatable         = "GenerateRelocatableDeviceCode"
	wholeProgram        = "ExtensibleWholeProgramCompilation"
	virtualArchInFatbin = "EnableVirtualArchInFatbin"
	symbolFormat        = "DebugInformationFormat"
	compileOut          = "CompileOut"
	hostDefines         = "PreprocessorDefinitions"
)

// inheritFromHost is the value with which a CudaCompile metadata follows the one of ClCompile.
const inheritFromHost = "InheritFromHost"

// collect adds the configuration and what it compiles to the input.
func (e *evaluation) collect() error {
	p := e.project
	config := e.config
	purpose := hint.PurposeOf(config.Name, e.isOn("UseDebugLibraries"))
	config.Purpose = p.PurposeFor(config.Name, config.Platform, purpose)
	p.Configs = append(p.Configs, config)
	for _, document := range e.Documents {
		config.Imports = append(config.Imports, document.File.Path)
		if !slices.Contains(p.Documents, document) {
			p.Documents = append(p.Documents, document)
		}
	}
	e.accountForImports()
	e.collectGaps()
	e.collectHostSide()
	if p.WantsDetail {
		config.Detail = e.detail()
	}
	first := len(p.Compiles)
	if err := e.collectCudaCompiles(); err != nil {
		return err
	}
	if err := e.collectScripts(); err != nil {
		return err
	}
	e.noteMissingDeviceLink(p.Compiles[first:])
	return nil
}

// isBuilt reads an item's ExcludedFromBuild, which may be nil. One that may or may not be built counts as built.
func isBuilt(item *msbuild.Item, excluded *msbuild.Value) (built bool, doubt unknown.Value) {
	if doubt := excluded.Text().Undecided(); doubt.Exists() {
		return true, doubt
	}
	isExcluded, _ := msbuild.ParseBool(strings.TrimSpace(excluded.Plain()))
	return !isExcluded, item.Doubt
}

func sourceOf(item *msbuild.Item) model.Source {
	return model.Source{Path: item.Path(), Span: item.Node.Span}
}

// addCompile completes the settings with what the whole configuration says, and adds them to the input.
func (e *evaluation) addCompile(
	settings *model.Settings, system model.System, doubt unknown.Value, sources ...model.Source,
) (*model.Compile, error) {
	// The flags of a generated project must be changed in its generator. FindCUDA says more than CMake does.
	if system != model.FindCUDA && e.project.Generator != model.Plain {
		system = e.project.Generator
	}
	if settings.Compiler.Origin == nil {
		settings.Compiler = e.hostCompiler()
	}
	for _, missing := range e.config.MissingImports {
		caveat := "the sheet " + pathname.Base(missing.Path) + " was not read, and may change any default"
		settings.Caveats = append(settings.Caveats, caveat)
	}
	if doubt.Exists() {
		settings.Caveats = append(settings.Caveats, "the file may not be built: "+doubt.Reason())
	}
	compile := &model.Compile{
		Settings: settings,
		Config:   e.config,
		Purpose:  e.config.Purpose,
		System:   system,
		Sources:  sources,
		Style:    cmdline.Windows,
		Doubt:    doubt,
	}
	e.project.Compiles = append(e.project.Compiles, compile)
	e.project.arguments += limits.CommandWeight + len(settings.Args) + len(settings.ArchFlags)
	e.project.arguments += limits.FaultWeight * len(settings.Faults)
	return compile, limits.ItemArguments.Check(e.project.arguments)
}

// writtenIn lists a value and all that it took in.
func (e *evaluation) writtenIn(value *msbuild.Value) []model.Written {
	if value == nil {
		return nil
	}
	var all []model.Written
	for _, from := range e.project.tracer.sourcesOf(value) {
		all = append(all, model.Written{Name: from.Setting, Text: from.Written})
	}
	return all
}

// propertyNames yields the name in each $(Name) and $(Name.Trim()).
func propertyNames(text string) iter.Seq[string] {
	isInName := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	return func(yield func(string) bool) {
		for _, rest, found := strings.Cut(text, "$("); found; _, rest, found = strings.Cut(rest, "$(") {
			name := strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, isInName))
			if name != "" && !yield(name) {
				return
			}
		}
	}
}

// noteImportInputs must run at the import, since a property may be set again further down.
func (e *evaluation) noteImportInputs(at *xmltree.Node) {
	if !e.project.WantsDetail {
		return
	}
	for name := range propertyNames(at.Attribute("Project")) {
		e.importInputs = append(e.importInputs, e.writtenIn(e.Property(name))...)
	}
}

func (e *evaluation) detail() *model.Detail {
	detail := &model.Detail{
		ImportInputs:     e.importInputs,
		Toolset:          e.writtenIn(e.Property("PlatformToolset")),
		HasOwnBuildFiles: e.vendoredProps != "",
	}
	seen := map[*msbuild.Value]bool{}
	for _, item := range slices.Concat(e.Items(cudaCompile), e.Items(customBuild)) {
		for _, name := range []string{model.CodeGeneration, model.AdditionalOptions, model.CustomCommand} {
			if value := item.Get(name); !seen[value] {
				seen[value] = true
				detail.ArchInputs = append(detail.ArchInputs, e.writtenIn(value)...)
			}
		}
	}
	// Most files have the lists of their definition, and so share the entries.
	lists := map[*msbuild.Value][]unknown.Text{}
	entries := func(list *msbuild.Value) []unknown.Text {
		if _, isSplit := lists[list]; !isSplit {
			lists[list] = slices.Collect(entriesOf(list))
		}
		return lists[list]
	}
	for _, item := range e.Items(clCompile) {
		if built, _ := isBuilt(item, item.Get(excludedFromBuild)); built {
			detail.HostFiles = append(detail.HostFiles, model.HostFile{
				Source:       sourceOf(item),
				IncludeDirs:  entries(item.Get(includeList.hostName)),
				IncludePath:  e.config.IncludePath,
				Forced:       entries(item.Get("ForcedIncludeFiles")),
				Defines:      entries(item.Get(hostDefines)),
				Standard:     item.Get("LanguageStandard").Text(),
				Preprocessor: item.Get("UseStandardPreprocessor").Text(),
				Options:      item.Get(model.AdditionalOptions).Text(),
			})
		}
	}
	return detail
}
