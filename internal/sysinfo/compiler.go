package sysinfo

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/parallel"
)

// Vendor is a line of host compilers.
type Vendor string

// The vendors. The zero value is an unknown one.
const (
	MSVC  Vendor = "MSVC"
	GCC   Vendor = "gcc"
	Clang Vendor = "clang"
)

// Compiler is a host compiler, as far as it can be told. The zero value is an unknown one.
type Compiler struct {
	Vendor Vendor
	// Name reads like "MSVC 14.44", "gcc 13" or "Visual Studio 2022 (v143)".
	Name string
	// Oldest and Newest bound its version: _MSC_VER for Visual C++, and else the major version.
	Oldest, Newest int
}

// msvc14 is the _MSC_VER of MSVC 14.0, to which each later one adds its minor version.
const msvc14 = 1900

// CompilerOf returns one version of a compiler, such as (MSVC, 1944) or (GCC, 13).
func CompilerOf(vendor Vendor, version int) Compiler {
	name := fmt.Sprintf("%s %d", vendor, version)
	if vendor == MSVC {
		if version < msvc14 {
			return CompilerOfToolset(facts.ToolsetOf(version))
		}
		name = fmt.Sprintf("MSVC 14.%d", version-msvc14)
	}
	return Compiler{Vendor: vendor, Name: name, Oldest: version, Newest: version}
}

// CompilerOfToolset returns Visual C++ in any update of a toolset.
func CompilerOfToolset(toolset facts.Toolset) Compiler {
	name := "Visual Studio " + toolset.VisualStudio + " (" + toolset.Name + ")"
	return Compiler{Vendor: MSVC, Name: name, Oldest: toolset.OldestMSVC, Newest: toolset.NewestMSVC}
}

// These expressions read text in lower case.
var (
	msvcVersion = lazy.Regexp(`^(?:msvc|cl(?:\.exe)?|visual c\+\+)?[ -]*(?:1[49]\.([0-9]{1,2})(?:\.\d+)*|19(\d\d))$`)
	toolsetName = lazy.Regexp(`^(?:msvc|vs|visual studio)?[ -]*(v\d+(?:_xp)?|20\d\d)$`)
	ideVersion  = lazy.Regexp(`^(?:vs|visual studio) ?(1[5-8])\.(\d{1,2})(?:\.\d+)*$`)
	unixVersion = lazy.Regexp(`^(gcc|g\+\+|clang)(?:\+\+)?[ -]*([1-9]\d?)(?:\.\d+)*$`)
)

// ParseCompiler reads "MSVC 14.44", "14.44.35207", "cl 19.44", "v143", "Visual Studio 2022", "gcc 13.2" or "clang-18".
func ParseCompiler(text string) (Compiler, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	if match := msvcVersion().FindStringSubmatch(lower); match != nil {
		minor, _ := strconv.Atoi(match[1] + match[2])
		// Microsoft writes 14.3 for all of 14.30 to 14.39.
		if len(match[1]) == 1 && minor > 0 {
			first := msvc14 + 10*minor
			return Compiler{Vendor: MSVC, Name: "MSVC 14." + match[1] + "x", Oldest: first, Newest: first + 9}, nil
		}
		return CompilerOf(MSVC, msvc14+minor), nil
	}
	if match := toolsetName().FindStringSubmatch(lower); match != nil {
		if toolset, found := facts.FindToolset(match[1]); found {
			return CompilerOfToolset(toolset), nil
		}
	}
	if match := ideVersion().FindStringSubmatch(lower); match != nil {
		update, _ := strconv.Atoi(match[2])
		if versions := msvcOfUpdates[match[1]]; update < len(versions) {
			compiler := CompilerOf(MSVC, msvc14+versions[update])
			compiler.Name = fmt.Sprintf("Visual Studio %s.%d (%s)", match[1], update, compiler.Name)
			return compiler, nil
		}
	}
	if match := unixVersion().FindStringSubmatch(lower); match != nil {
		major, _ := strconv.Atoi(match[2])
		if match[1] == "clang" {
			return CompilerOf(Clang, major), nil
		}
		return CompilerOf(GCC, major), nil
	}
	const advice = `write it like "MSVC 14.44", "Visual Studio 2022", "gcc 13" or "clang 18"`
	return Compiler{}, fmt.Errorf("%q is no compiler that cudalint knows; %s", text, advice)
}

// msvcOfUpdates has the minor version of MSVC that each update of a Visual Studio came with.
var msvcOfUpdates = map[string][]int{
	"15": {10, 10, 10, 11, 11, 12, 13, 14, 15, 16},
	"16": {20, 21, 22, 23, 24, 25, 26, 27, 28, 28, 29, 29},
	"17": {30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44},
	"18": {50},
}

var defaultGCCs = map[string]int{
	"Ubuntu 16.04": 5, "Ubuntu 18.04": 7, "Ubuntu 20.04": 9, "Ubuntu 22.04": 11, "Ubuntu 24.04": 13, "Ubuntu 26.04": 15,
	"Debian 10": 8, "Debian 11": 10, "Debian 12": 12, "Debian 13": 14,
	"Fedora 36": 12, "Fedora 37": 12, "Fedora 38": 13, "Fedora 39": 13, "Fedora 40": 14, "Fedora 41": 14,
	"Fedora 42": 15, "Fedora 43": 15, "Fedora 44": 16,
}

// DefaultGCC returns the compiler that a release of a distribution comes with.
func DefaultGCC(distribution, release string) (compiler Compiler, found bool) {
	for name, major := range defaultGCCs {
		if strings.EqualFold(name, distribution+" "+release) {
			compiler = CompilerOf(GCC, major)
			compiler.Name += ", the default of " + name
			return compiler, true
		}
	}
	return Compiler{}, false
}

// Known reports whether the vendor and some bounds of the version are known.
func (c Compiler) Known() bool { return c.Vendor != "" }

// IsMSVCFrom reports whether this is certainly Visual C++ of a _MSC_VER or a later one.
func (c Compiler) IsMSVCFrom(version int) bool { return c.Vendor == MSVC && c.Oldest >= version }

// Latest narrows a range to the version that people who install updates have.
func (c Compiler) Latest() Compiler {
	c.Oldest = max(c.Oldest, min(c.Newest, facts.NewestConfirmedMSVC))
	c.Newest = c.Oldest
	return c
}

// LibraryFloor returns the least toolkit that Microsoft's library takes in any version that the compiler may have.
// It is unknown where there is no such check.
func (c Compiler) LibraryFloor() (floor cuda.Toolkit) {
	for _, row := range facts.LibraryFloors {
		if c.IsMSVCFrom(row.FromMSVC) {
			floor = cuda.Toolkit{Major: row.Major, Minor: row.Minor}
		}
	}
	return floor
}

// Refusal is the way in which a toolkit and a compiler fail to go together.
type Refusal uint8

// The refusals.
const (
	NotRefused Refusal = iota
	CompilerTooOld
	CompilerTooNew
	// LibraryRefuses is Microsoft's own check, STL1002, which -allow-unsupported-compiler does not lift.
	LibraryRefuses
)

// RefusalBy says why a toolkit goes with no version that the compiler may have. What is unknown is not refused.
func (c Compiler) RefusalBy(toolkit cuda.Toolkit) Refusal {
	if !IsMeasured(toolkit) {
		return NotRefused
	}
	return c.refusalByTables(toolkit)
}

// refusalByTables also judges the newest toolkits, which may take more than the tables know.
func (c Compiler) refusalByTables(toolkit cuda.Toolkit) Refusal {
	taken := CompilersOf(toolkit, c.Vendor)
	switch {
	case !taken.Known():
		return NotRefused
	case c.Newest < taken.Oldest:
		return CompilerTooOld
	case c.Oldest <= taken.Newest:
		return NotRefused
	case c.Vendor == MSVC && c.Oldest <= facts.Nearest(toolkit.Major, toolkit.Minor).NewestMSVC:
		return LibraryRefuses
	}
	return CompilerTooNew
}

type toolkitAndVendor struct {
	toolkit cuda.Toolkit
	vendor  Vendor
}

// compilerRanges remembers the answers of CompilersOf, which each choice of a toolkit asks for hundreds of times.
var compilerRanges parallel.Map[toolkitAndVendor, Compiler]

// CompilersOf returns the versions of a vendor's compiler that go with a toolkit, named for the newest.
func CompilersOf(toolkit cuda.Toolkit, vendor Vendor) Compiler {
	return compilerRanges.Get(toolkitAndVendor{toolkit, vendor}, func() Compiler { return lookUpCompilers(toolkit, vendor) })
}

func lookUpCompilers(toolkit cuda.Toolkit, vendor Vendor) Compiler {
	release := facts.Nearest(toolkit.Major, toolkit.Minor)
	if release == nil {
		return Compiler{}
	}
	var oldest, newest int
	switch vendor {
	case MSVC:
		oldest, newest = release.OldestMSVC, release.NewestMSVC
		for _, row := range facts.LibraryFloors {
			if !toolkit.AtLeast(row.Major, row.Minor) {
				newest = min(newest, row.FromMSVC-1)
			}
		}
	case GCC:
		newest = release.Ceilings().GCC
	case Clang:
		newest = release.Ceilings().Clang
	}
	if newest == 0 {
		return Compiler{}
	}
	taken := CompilerOf(vendor, newest)
	if toolset := facts.ToolsetOf(newest); vendor == MSVC && toolset.NewestMSVC == newest {
		taken = CompilerOfToolset(toolset)
	}
	taken.Oldest = oldest
	return taken
}
