package parse

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cudalint/cudalint/internal/cudasource"
	"github.com/cudalint/cudalint/internal/hint"
	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/internal/xmltree"
	"github.com/cudalint/cudalint/parse/internal/msbuild"
	"github.com/cudalint/cudalint/parse/internal/override"
	"github.com/cudalint/cudalint/parse/internal/vcxproj"
)

// Target is a file that Find has found, and that is not read yet. Targets may be loaded concurrently.
type Target struct {
	path   string
	finder *finder
	// isNamed says that the user gave this very path.
	isNamed bool
	// loadFound reads what a later step of a folder has found. It is nil where the file's name tells how.
	loadFound loader
	// yielded is nil until it has been loaded.
	yielded atomic.Pointer[yield]
	// isPartOfBuild says that a build folder which was found stands for it.
	isPartOfBuild bool
	// namedSolution is the one that the user named, and listedBy any that lists the project.
	namedSolution, listedBy string
	mappings                []model.Mapping
	// sheets are what a project must import to matter. It is empty for a project that matters anyway.
	sheets []string
	// roots hold, likewise, the source files of which it must compile one. root is that of such a source file.
	roots []*sourceRoot
	root  *sourceRoot
	// listings are what it was found to compile.
	listings listings
}

// Path returns the absolute path, as spelled on disk.
func (t *Target) Path() string { return t.path }

// Load reads the file. The Input is nil, without an error, where there is nothing to say of:
//   - a project that was found only as a possible importer of a property sheet or compiler of a source file,
//     and is none; and that source file itself
//   - the projects and solutions that CMake wrote into a build folder, which is one Input
//   - a task, script or other file that was found in a folder, and has no CUDA
//   - under Options.Portable, any build folder, built file, task or script that was found in a folder
func (t *Target) Load(options Options) (*Input, error) {
	if options.FS != nil && !t.finder.hasOwnFS {
		return nil, source.Blame(t.path, errors.New("it was found on the disk; use FindIn to load it from Options.FS"))
	}
	if t.isPartOfBuild && !t.isNamed && t.namedSolution == "" && !t.skipsBuildFolders(options) {
		t.keepYield(nil)
		return nil, nil
	}
	// What lies built or unconfigured in a folder differs between machines.
	if t.loadFound != nil && options.Portable {
		return nil, nil
	}
	if opaque.Get(options.Box).IsForUpgrade && pathname.IsProject(t.path) && t.isWantedAnyway() {
		unread := contents{Model: &model.Input{}, target: t, options: options}
		input, err := unread.LoadForUpgrade(t.finder.files)
		return input, explainWrongKind(t.finder.files, err)
	}
	read, err := t.loader()(t, options)
	if err == nil && len(t.finder.folders) > 0 {
		t.keepYield(read)
	}
	loaded := contents{Model: read, Files: t.finder.files, target: t, options: options}
	switch {
	case read == nil && err == nil:
		return nil, nil
	case t.isWantedAnyway(), len(t.sheets) > 0 && t.importsSheet(read, err):
	case t.mayCompile(t.focus(), read, err):
		loaded.Focus = t.focus()
	default:
		return nil, nil
	}
	return newInput(loaded, explainWrongKind(t.finder.files, err))
}

// loadProject reads the project through a cache, which may lie over an overlay of edits.
func (t *Target) loadProject(
	cache *msbuild.Cache, options Options, overrides override.Overrides, earlier *xmltree.Document,
) (*model.Input, error) {
	file, err := cache.Files.ReadText(t.path, limits.FileSize)
	if err != nil {
		return nil, err
	}
	return t.evaluate(file, cache, options, overrides, earlier)
}

func (t *Target) evaluate(
	file *source.File, cache *msbuild.Cache, options Options, overrides override.Overrides, earlier *xmltree.Document,
) (*model.Input, error) {
	isFound := t.finder.isFound
	// A hook is given the files of one commit, so it is no fault that the projects which they refer to are missing.
	if options.Portable && !overrides.WantsDetail {
		isFound = nil
	}
	project, err := vcxproj.Load(file, vcxproj.Options{
		Overrides:   overrides,
		Cache:       cache,
		Portable:    options.Portable,
		Globals:     msbuild.NewNames(options.Properties, msbuild.CommandLine),
		Environment: t.finder.environment(options),
		Solution:    sync.OnceValue(t.solution),
		IsFound:     isFound,
		Earlier:     earlier,
	})
	if err != nil {
		return nil, err
	}
	// No edit is made to a source file, so an overlay shares what has been read of them.
	project.Sources = cudasource.Searcher{Index: t.finder.sources, Dir: pathname.Parent(t.path)}
	return project, nil
}

// selectedMappings lists what the solutions build of this project, in the configurations that were asked for.
func (t *Target) selectedMappings(overrides override.Overrides) []model.Mapping {
	selected := make([]model.Mapping, 0, len(t.mappings))
	for _, mapping := range t.mappings {
		name, platform, _ := strings.Cut(mapping.Solution, "|")
		if overrides.Selects(name, platform) {
			mapping.SolutionPurpose = overrides.PurposeFor(name, platform, hint.PurposeOf(name, false))
			selected = append(selected, mapping)
		}
	}
	return selected
}

// followingSolution has -c and --platform select what the solution builds under those names. Where the
// solution was only found in a folder, the project's own configurations of those names count too.
func (t *Target) followingSolution(overrides override.Overrides, mappings []model.Mapping) override.Overrides {
	if len(overrides.Configurations)+len(overrides.Platforms) == 0 || len(mappings) == 0 {
		return overrides
	}
	overrides.OnlyMapped = t.namedSolution != "" && !t.isNamed
	for _, mapping := range mappings {
		overrides.Mapped = append(overrides.Mapped, mapping.Config)
	}
	return overrides
}

// importsSheet reports whether the project imports one of the sheets that it was found for.
// A project that failed to load counts if the error lies in such a sheet, or if its text names one.
func (t *Target) importsSheet(project *model.Input, loadErr error) bool {
	if loadErr == nil {
		return slices.ContainsFunc(project.Configs, func(config *model.Config) bool {
			return slices.ContainsFunc(t.sheets,
				func(sheet string) bool { return slices.Contains(config.Imports, sheet) })
		})
	}
	file, err := t.finder.files.ReadText(t.path, limits.FileSize)
	if err != nil {
		return true
	}
	blamed := source.Blame(t.path, loadErr).Path
	return slices.ContainsFunc(t.sheets, func(sheet string) bool {
		return blamed == sheet || words.Contains(file.Text, strings.ToLower(pathname.Base(sheet)))
	})
}

// environment converts the variables once for all targets that are loaded with the same ones.
func (f *finder) environment(options Options) msbuild.Names {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if !slices.Equal(f.environ, options.Environment) {
		f.environ = slices.Clone(options.Environment)
		f.variables = msbuild.Names{}
		for _, pair := range f.environ {
			if name, value, found := strings.Cut(pair, "="); found && name != "" {
				f.variables.Set(msbuild.Builtin(name, value, msbuild.Environment))
			}
		}
	}
	return f.variables
}

// loadSelected reads the configurations that were asked for, directly or through a solution.
func (t *Target) loadSelected(cache *msbuild.Cache, options Options) (*model.Input, error) {
	overrides := options.overrides()
	mappings := t.selectedMappings(overrides)
	project, err := t.loadProject(cache, options, t.followingSolution(overrides, mappings), nil)
	if err != nil {
		return nil, err
	}
	project.Mappings = mappings
	return project, nil
}
