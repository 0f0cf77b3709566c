package vcxproj

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/parse/internal/msbuild"
)

// Every project imports these three files of Microsoft's, in this order. The functions below do what
// matters of each: above all, they import the user's own files at the same points.
const (
	cppDefaultProps = "Microsoft.Cpp.Default.props"
	cppProps        = "Microsoft.Cpp.props"
	cppTargets      = "Microsoft.Cpp.targets"
)

// importDefaultProps makes $(ProjectDir) and its kin known, and turns the platform x86 into Win32.
func (e *evaluation) importDefaultProps() error {
	if e.hasDefaultProps {
		return nil
	}
	// Directory.Build.props comes first, and so sees none of the defaults.
	if err := e.importDirectoryBuild(directoryBuildProps, e.project.nearby.props); err != nil {
		return err
	}
	e.hasDefaultProps = true
	if platform := e.config.EffectivePlatform(); platform != e.config.Platform {
		e.SetProperty(supplied("Platform", platform))
	}
	return e.importListedIn("ForceImportAfterCppDefaultProps")
}

// importProps makes $(IntDir) and its kin known, and defines the defaults of ClCompile.
// Those go by UseDebugLibraries as it is now, so to set it further down changes none of them.
func (e *evaluation) importProps() error {
	if e.hasProps {
		return nil
	}
	if err := e.importListedIn("ForceImportBeforeCppProps"); err != nil {
		return err
	}
	e.hasProps = true
	e.debugLibraries = e.isOn("UseDebugLibraries")
	e.Define(e.defineHostDefaults)
	return e.importListedIn("ForceImportAfterCppProps")
}

// importTargets comes at the end of a project, so the files that it imports beat the project's own settings.
// A fix has to know that, and learns it from FirstLateImport.
func (e *evaluation) importTargets() error {
	if e.hasTargets {
		return nil
	}
	e.hasTargets = true
	e.config.FirstLateImport = len(e.Documents)
	if err := e.importListedIn("ForceImportBeforeCppTargets"); err != nil {
		return err
	}
	if user := e.project.nearby.user; user != "" {
		if err := e.ImportFile(user, msbuild.Always); err != nil {
			return err
		}
	}
	if err := e.importDirectoryBuild(directoryBuildTargets, e.project.nearby.targets); err != nil {
		return err
	}
	return e.importListedIn("ForceImportAfterCppTargets")
}

// nearbyFiles are the paths of the files that a project imports without naming them. Each may be empty.
type nearbyFiles struct{ props, targets, user string }

// findNearbyFiles looks once for all configurations.
func (p *project) findNearbyFiles() nearbyFiles {
	var nearby nearbyFiles
	dir := pathname.Parent(p.Path)
	nearby.props, _ = p.Cache.Files.Above(dir, directoryBuildProps.fileName)
	nearby.targets, _ = p.Cache.Files.Above(dir, directoryBuildTargets.fileName)
	entry, found := p.Cache.Files.Child(dir, filepath.Base(p.Path)+".user")
	if found && !entry.IsDir && !p.isPortable() {
		nearby.user = entry.Path
	}
	return nearby
}

// directoryBuild is a file that MSBuild looks for in the project's folder and above it.
type directoryBuild struct {
	fileName string
	// These name the properties that turn the import off, give another path, and add files around it.
	enabledBy, pathIn, before, after string
}

var (
	directoryBuildProps = directoryBuild{
		fileName:  "Directory.Build.props",
		enabledBy: "ImportDirectoryBuildProps",
		pathIn:    "DirectoryBuildPropsPath",
		before:    "CustomBeforeDirectoryBuildProps",
		after:     "CustomAfterDirectoryBuildProps",
	}
	directoryBuildTargets = directoryBuild{
		fileName:  "Directory.Build.targets",
		enabledBy: "ImportDirectoryBuildTargets",
		pathIn:    "DirectoryBuildTargetsPath",
		before:    "CustomBeforeDirectoryBuildTargets",
		after:     "CustomAfterDirectoryBuildTargets",
	}
)

func (e *evaluation) importDirectoryBuild(file directoryBuild, nearest string) error {
	isEnabled := e.given(file.enabledBy) == "" || e.isOn(file.enabledBy)
	if !isEnabled {
		return nil
	}
	path := cmp.Or(e.given(file.pathIn), nearest)
	if err := e.importListedIn(file.before); err != nil {
		return err
	}
	if err := e.importIfPresent(path); err != nil {
		return err
	}
	return e.importListedIn(file.after)
}

// importListedIn imports the files that a property lists.
func (e *evaluation) importListedIn(property string) error {
	list := e.given(property)
	if list == "" {
		return nil
	}
	for path := range strings.SplitSeq(list, ";") {
		if err := e.importIfPresent(strings.TrimSpace(path)); err != nil {
			return err
		}
	}
	return nil
}

// importIfPresent says nothing of a file that is missing, since Microsoft's files ask with Exists() first.
func (e *evaluation) importIfPresent(path string) error {
	if path == "" {
		return nil
	}
	fullPath, found := e.Cache.Files.FindFile(e.Dir, path)
	if !found {
		return nil
	}
	return e.ImportFile(fullPath, msbuild.Always)
}

// visualStudioFolders are parts of a path, as containsAny takes them.
var visualStudioFolders = []string{
	"$(vctargetspath", "$(msbuildextensionspath", "$(msbuildtoolspath", "$(msbuildbinpath",
	"$(vsinstall", "$(vcinstalldir", "/microsoft visual studio", "/msbuild/microsoft",
}

// belongsToVisualStudio reports whether a path, as written or as expanded, lies in Visual Studio's own folders.
func belongsToVisualStudio(path unknown.Text) bool {
	return path.Leading().Kind == unknown.Machine || containsAny(path, visualStudioFolders...)
}

// belongsToPackage reports whether a path belongs to NuGet, vcpkg or Qt, whose files set nothing for CUDA.
// NuGet's look like packages\zlib.1.2.11\build\native\zlib.targets, though the top folder may have any name.
func belongsToPackage(path string) bool {
	folder := strings.TrimSuffix(path, pathname.Base(path))
	_, belowPackages, _ := strings.Cut(strings.ToLower(folder), "packages")
	hasVersion := strings.ContainsAny(folder, "0123456789")
	hasNuGetLayout := containsAny(belowPackages, "/build") || hasVersion && containsAny(folder, "/build/native/")
	return hasNuGetLayout ||
		containsAny(folder, "nuget", "vcpkg") ||
		containsAny(path, ".nuget.g.", "qtmsbuild", "$(qtdir)", "$(vcpkg", "$(userrootdir)", "$(pkg")
}
