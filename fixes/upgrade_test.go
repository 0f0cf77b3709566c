package fixes_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/fixes"
	"github.com/cudalint/cudalint/internal/fixture"
	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/parse"
)

var cuda130 = cuda.Toolkit{Major: 13}

// upgraded returns the files that an upgrade of some paths changes, and the kinds of its manual steps.
func upgraded(t *testing.T, files fixture.Files, options fixes.UpgradeOptions, paths ...string) (fixture.Files, string, error) {
	t.Helper()
	inputs, err := parse.Load(parse.Options{FS: files.FS()}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	upgrade, err := fixes.PlanUpgrade(inputs, options)
	if err != nil {
		return nil, "", err
	}
	changed := fixture.Files{}
	for path, data := range upgrade.Patch.Files() {
		changed[filepath.Base(path)] = string(data)
	}
	var kinds []string
	for _, step := range upgrade.Manual {
		kinds = append(kinds, string(step.Kind))
	}
	return changed, strings.Join(kinds, " "), nil
}

func sheet(properties string) string {
	return "<Project><PropertyGroup>" + properties + "</PropertyGroup></Project>"
}

// withSheet imports shared.props, and takes its toolkit and architectures from there.
var withSheet = fixture.Project{
	Early:    `<Import Project="shared.props" />`,
	Toolkit:  "$(Kit)",
	Settings: fixture.Definition("", "CodeGeneration=$(Archs)"),
}.String()

const sharedSettings = "<Kit>12.4</Kit><Archs>compute_61,sm_61;compute_86,sm_86</Archs>"

func TestUpgradeEdits(t *testing.T) {
	properties := func(text string) string { return "<PropertyGroup>" + text + "</PropertyGroup>" }
	const oldPath = `c:/program files/nvidia gpu computing toolkit/cuda/V9.2/lib`
	for name, c := range map[string]struct {
		project fixture.Project
		// has and lacks are texts of the result, and manual the kinds of its steps.
		has, lacks []string
		manual     string
	}{
		"two numbers": {
			project: fixture.Project{Early: properties("<Major>12</Major><Minor>4</Minor><Jobs>4</Jobs>"), Toolkit: "$(Major).$(Minor)"},
			has:     []string{"<Major>13</Major><Minor>0</Minor><Jobs>4</Jobs>"},
		},
		"a default that -p can replace": {
			project: fixture.Project{Early: properties(`<Kit Condition="'$(Kit)'==''">12.4</Kit>`), Toolkit: "$(Kit)"},
			has:     []string{">13.0</Kit>"},
		},
		"paths, but not in a condition or a comment": {
			project: fixture.Project{Early: properties(`<A Condition="'$(CUDA_PATH_V12_4)'!=''">` + oldPath + `<!-- CUDA_PATH_V11_0 --></A>`)},
			has:     []string{"cuda/V13.0/lib", "'$(CUDA_PATH_V12_4)'", "<!-- CUDA_PATH_V11_0 -->"},
			manual:  "leftover",
		},
		"a condition on the version's property": {
			project: fixture.Project{Early: properties(`<Kit>12.4</Kit><A Condition="'$(Kit)'=='12.4'">1</A>`), Toolkit: "$(Kit)"},
			manual:  "leftover",
		},
		"a toolkit in an unusual place": {
			project: fixture.Project{Early: properties(`<A>D:\CUDA\v12.4\include</A>`)},
			manual:  "leftover",
		},
		"a path with a version of its own": {
			project: fixture.Project{Early: properties(`<V>12.4</V><A>C:\CUDA\v$(V)\lib</A>`)},
			manual:  "leftover",
		},
		"a wildcard for the old DLL": {
			project: fixture.Project{Early: properties(`<A>cublas64_12*.dll</A><B>cudart64_*.dll</B>`)},
			manual:  "leftover",
		},
		"DLLs that are gone, or not the toolkit's": {
			project: fixture.Project{Early: properties(`<A>nppicom64_10.dll;$(CUDA_PATH)\bin\zlibwapi.dll;cufftw64_11.dll</A>`)},
			has:     []string{`nppicom64_10.dll;$(CUDA_PATH)\bin\zlibwapi.dll;cufftw64_12.dll`},
			manual:  "library",
		},
		"an add-on with a version": {
			project: fixture.Project{Early: properties(`<A>$(CUDA_PATH_V12_4)\cudnn-8.9.7\lib</A>`)},
			manual:  "add-on",
		},
		"a list that no file gets today": {
			project: fixture.Project{Settings: fixture.Definition("Other", "CodeGeneration=compute_52,sm_52;compute_86,sm_86")},
			has:     []string{">compute_86,sm_86<"},
		},
		"a define that repeats the version": {
			project: fixture.Project{
				Early: properties("<Major>12</Major>"), Toolkit: "$(Major).0", Settings: fixture.Definition("", "Defines=M=$(Major)"),
			},
			has: []string{"<Major>13</Major>"},
		},
		"an architecture that is put together": {
			project: fixture.Project{Early: properties("<SM>61</SM>"), Settings: fixture.Definition("", "CodeGeneration=compute_$(SM),sm_$(SM)")},
			has:     []string{"<SM>75</SM>"},
		},
		"an architecture under an ignore comment": {
			project: fixture.Project{Settings: "<!-- cudalint: ignore arch-unsupported -->" + fixture.Definition("", "CodeGeneration=compute_61,sm_61")},
			has:     []string{"compute_75,sm_75"},
		},
		"a shared list with Win32": {
			project: fixture.Project{Configs: []string{"Debug|Win32", "Debug|x64"}, Settings: fixture.Definition("", "CodeGeneration=compute_61,sm_61")},
			lacks:   []string{"compute_61", "Condition"},
		},
		"DLLs from a folder that is not spelled out": {
			project: fixture.Project{Early: properties(`<Copy>$(CudaToolkitBinDir)\cudart*.dll</Copy>`)},
			manual:  "dll-folder",
		},
		"architectures that are not known": {
			project: fixture.Project{Settings: fixture.Definition("", "CodeGeneration=$(Archs)")},
			has:     []string{"CUDA 13.0"},
			manual:  "unread",
		},
		"the architecture of the machine": {
			project: fixture.Project{Settings: fixture.Definition("", "AdditionalOptions=-arch=native")},
		},
		"an nvcc of its own": {
			project: fixture.Project{Early: properties(`<CudaToolkitCustomDir>D:\cuda-12.4</CudaToolkitCustomDir>`)},
			lacks:   []string{"Project"},
			manual:  "chosen-toolkit",
		},
	} {
		t.Run(name, func(t *testing.T) {
			changed, manual, err := upgraded(t, fixture.Files{"app.vcxproj": c.project.String()}, fixes.UpgradeOptions{Toolkit: cuda130}, ".")
			got := changed["app.vcxproj"]
			isMissing := func(text string) bool { return !strings.Contains(got, text) }
			isLeft := func(text string) bool { return strings.Contains(got, text) }
			if err != nil || manual != c.manual || slices.ContainsFunc(c.has, isMissing) || slices.ContainsFunc(c.lacks, isLeft) {
				t.Errorf("%v, the steps %q, and\n%s", err, manual, got)
			}
		})
	}
}

func TestUpgradeKeepsTheGuardOfAnImportTrue(t *testing.T) {
	const file = `$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.props`
	project := strings.Replace(fixture.Project{}.String(), file+`"`, file+`" Condition="Exists('`+file+`')"`, 1)
	changed, _, err := upgraded(t, fixture.Files{"app.vcxproj": project}, fixes.UpgradeOptions{Toolkit: cuda130}, ".")
	if got := changed["app.vcxproj"]; err != nil || got != strings.ReplaceAll(project, "12.4", "13.0") {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestUpgradeAddsAGPUToTheSheet(t *testing.T) {
	files := fixture.Files{"a.vcxproj": withSheet, "b.vcxproj": withSheet, "shared.props": sheet(sharedSettings)}
	options := fixes.UpgradeOptions{Toolkit: cuda130, GPUs: func(*parse.Input) []cuda.GPU { return targeting("12.0").Lint.GPUs }}
	changed, _, err := upgraded(t, files, options, ".")
	want := fixture.Files{"shared.props": sheet("<Kit>13.0</Kit><Archs>compute_86,sm_86;compute_120,sm_120</Archs>")}
	if diff := cmp.Diff(want, changed); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestUpgradeHeedsTheSourceOnlyForAnOlderGPU(t *testing.T) {
	project := fixture.Project{Settings: fixture.Definition("", "CodeGeneration=compute_86,sm_86")}.String()
	for _, c := range []struct {
		gpu, source, entry string
		isAdded            bool
	}{
		{"7.5", "", "sm_75", true},
		{"7.5", "__reduce_add_sync(mask, 1);", "sm_75", false},
		{"12.0", "#if __CUDA_ARCH__ > 900\n#error\n#endif", "sm_120", true},
	} {
		options := fixes.UpgradeOptions{Toolkit: cuda130}
		options.GPUs = func(*parse.Input) []cuda.GPU { return targeting(c.gpu).Lint.GPUs }
		changed, _, err := upgraded(t, fixture.Files{"a.vcxproj": project, "kernel.cu": c.source}, options, ".")
		if err != nil || strings.Contains(changed["a.vcxproj"], c.entry) != c.isAdded {
			t.Errorf("%+v: %v\n%s", c, err, changed["a.vcxproj"])
		}
	}
}

func TestUpgradeRefusals(t *testing.T) {
	byVersion := `<ItemDefinitionGroup Condition="$(Kit.StartsWith('12'))"><CudaCompile><Defines>OLD</Defines></CudaCompile></ItemDefinitionGroup>`
	for says, files := range map[string]fixture.Files{
		"other.vcxproj would change with it": {"app.vcxproj": withSheet, "other.vcxproj": withSheet},
		"cut.vcxproj would change with it":   {"app.vcxproj": withSheet, "cut.vcxproj": withSheet[:len(withSheet)-20]},
		"whether it imports shared.props":    {"app.vcxproj": withSheet, "huge.vcxproj": withSheet + strings.Repeat(" ", limits.FileSize.Max)},
		"in place of -DOLD":                  {"app.vcxproj": strings.Replace(withSheet, "</Project>", byVersion+"</Project>", 1)},
		"does not go back":                   {"app.vcxproj": fixture.Project{Toolkit: "13.2"}.String()},
	} {
		files["shared.props"] = sheet(sharedSettings)
		_, _, err := upgraded(t, files, fixes.UpgradeOptions{Toolkit: cuda130}, "app.vcxproj")
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("want %q, got %v", says, err)
		}
	}
}

func TestSheetOfAProjectThatStaysIsNotChanged(t *testing.T) {
	files := fixture.Files{"app.vcxproj": withSheet, "app-cuda12.4.vcxproj": withSheet, "shared.props": sheet(sharedSettings)}
	changed, manual, err := upgraded(t, files, fixes.UpgradeOptions{Toolkit: cuda130}, ".")
	if err != nil || len(changed) > 0 || manual != "named-for-toolkit chosen-toolkit" {
		t.Errorf("%v, the steps %q, and %v", err, manual, changed)
	}
}

func TestSheetOutsideTheRepositoryIsNotChanged(t *testing.T) {
	project := fixture.Project{Early: `<Import Project="..\lib.props" />`}.String()
	files := fixture.Files{"repo/.git/HEAD": "", "repo/app.vcxproj": project, "lib.props": sheet("<A>$(CUDA_PATH_V11_8)</A>")}
	files["repo/app.vcxproj.user"] = sheet("<B>$(CUDA_PATH_V12_4)</B>")
	changed, manual, err := upgraded(t, files, fixes.UpgradeOptions{Toolkit: cuda130}, "repo")
	if err != nil || len(changed) != 1 || manual != "chosen-toolkit user-file" {
		t.Errorf("%v, the steps %q, and %v", err, manual, changed)
	}
}

func TestRemovedAPIsAreToldFromNamesakes(t *testing.T) {
	for text, want := range map[string]int{
		"cudaDeviceProp p; int a = p.clockRate;\nint b = (&p)->computeMode;":       2,
		"struct Mine { int clockRate; } m; int a = m.clockRate;":                   0,
		"#if CUDART_VERSION < 12000\ntexture<float> t;\n#endif":                    0,
		"int texture; bool b = texture < 3;":                                       0,
		"void f() { cuCtxCreate(&c, flags(1, 2), d);\ncuCtxCreate(&c, 0, 0, d); }": 1,
	} {
		files := fixture.Files{"app.vcxproj": fixture.Project{}.String(), "kernel.cu": text}
		_, manual, err := upgraded(t, files, fixes.UpgradeOptions{Toolkit: cuda130}, ".")
		if err != nil || strings.Count(manual, "removed-api") != want {
			t.Errorf("%v, and the steps %q for\n%s", err, manual, text)
		}
	}
}

func TestUpgradeNamesCodeThatRefusesItsArchitecture(t *testing.T) {
	const ownAdd = "__device__ double atomicAdd(double* address, double value) { return 0; }\n"
	const refusal = "#if __CUDA_ARCH__ >= 700\n#error no\n#endif\n"
	for _, c := range []struct{ archs, source, want string }{
		{"compute_52,sm_52", refusal, "architecture"},
		{"compute_52,sm_52", "#if __CUDA_ARCH__ < 500\n#error no\n#endif", ""},
		{"compute_52,sm_52", "#ifdef FAST\n" + refusal + "#endif", ""},
		{"compute_52,sm_52", "#ifdef __CUDA_ARCH__\n#error for the host only\n#endif", ""},
		{"$(Archs)", refusal, "unread"},
		{"compute_52,sm_52", ownAdd, "architecture"},
		{"compute_52,sm_52", "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600\n" + ownAdd + "#endif", ""},
		{"compute_52,sm_52", "#ifdef OLD\n" + ownAdd + "#endif", ""},
		{"compute_52,sm_52", "namespace mine {\n" + ownAdd + "}", ""},
		{"compute_52,sm_52", strings.Replace(ownAdd, "atomicAdd", "Mine::atomicAdd", 1), ""},
		{"compute_52,sm_52", "__device__ void atomicAdd(Pair<double>* address, double value) {}", ""},
		{"compute_52,sm_52", "__device__ void atomicAdd(Sum* address, double value) {}", ""},
		{"compute_52,sm_52", "__device__ void atomicAdd(double& sum, double value) {}", ""},
	} {
		project := fixture.Project{Settings: fixture.Definition("", "CodeGeneration="+c.archs)}
		files := fixture.Files{"app.vcxproj": project.String(), "kernel.cu": c.source}
		if _, manual, err := upgraded(t, files, fixes.UpgradeOptions{Toolkit: cuda130}, "."); err != nil || manual != c.want {
			t.Errorf("%v, and the steps %q for\n%s", err, manual, c.source)
		}
	}
}

// These projects have plain lists, so that an upgrade first tries to move them in one step.
func TestPlainProjectsGetEveryStepThatTheyNeed(t *testing.T) {
	const sm61, sm86 = "compute_61,sm_61;", "compute_86,sm_86"
	plain := fixture.Definition("", "CodeGeneration="+sm86)
	when := func(condition, group string) string {
		return strings.Replace(group, "<CudaCompile>", `<CudaCompile Condition="`+condition+`">`, 1)
	}
	options := fixes.UpgradeOptions{Toolkit: cuda130}
	options.GPUs = func(*parse.Input) []cuda.GPU { return targeting("12.0").Lint.GPUs }

	t.Run("a flag that hangs on the version is refused", func(t *testing.T) {
		settings := plain + when("'$(CudaToolkitVersion)'=='v13.0'", fixture.Definition("", "Defines=NEW"))
		_, _, err := upgraded(t, fixture.Files{"app.vcxproj": fixture.Project{Settings: settings}.String()}, options, ".")
		if err == nil || !strings.Contains(err.Error(), "would get other flags") {
			t.Errorf("want a refusal, got %v", err)
		}
	})
	t.Run("a version that cannot be rewritten keeps its paths", func(t *testing.T) {
		project := fixture.Project{
			Early:   "<PropertyGroup><Dot>.</Dot><Kit>12$(Dot)4</Kit><Path>$(CUDA_PATH_V12_4)</Path></PropertyGroup>",
			Toolkit: "$(Kit)", Items: `<ClCompile Include="main.cpp" />`,
		}
		changed, manual, err := upgraded(t, fixture.Files{"app.vcxproj": project.String()}, options, ".")
		if err != nil || len(changed) > 0 || manual != "chosen-toolkit" {
			t.Errorf("%v, the steps %q, and %v", err, manual, changed)
		}
	})
	t.Run("a file gets its GPU beside one that takes no second", func(t *testing.T) {
		items := `<CudaCompile Include="a.cu" /><CudaCompile Include="b.cu" NvccCompilation="ptx" />` +
			`<CudaCompile Include="c.cu" NvccCompilation="cubin" EnableVirtualArchInFatbin="false" />`
		project := fixture.Project{Settings: plain, Items: items}
		changed, _, err := upgraded(t, fixture.Files{"app.vcxproj": project.String()}, options, ".")
		if err != nil || !strings.Contains(changed["app.vcxproj"], "sm_120") {
			t.Errorf("%v\n%s", err, changed["app.vcxproj"])
		}
	})
	t.Run("the sheet of another project chooses a new list", func(t *testing.T) {
		const importing = `<Import Project="kit.props" />`
		later := when("'$(CudaKit)'=='13.0'", fixture.Definition("", "CodeGeneration="+sm61+sm86))
		files := fixture.Files{
			"kit.props":   sheet("<CudaKit>12.4</CudaKit>"),
			"lib.vcxproj": fixture.Project{Early: importing, Toolkit: "$(CudaKit)"}.String(),
			"app.vcxproj": fixture.Project{Early: importing, Settings: plain + later}.String(),
		}
		changed, _, err := upgraded(t, files, options, ".")
		if got := changed["app.vcxproj"]; err != nil || strings.Contains(got, sm61) {
			t.Errorf("%v\n%s", err, got)
		}
	})
}

func TestHostFileIsSearchedWithTheMacrosOfEachConfiguration(t *testing.T) {
	const inRelease = `<PreprocessorDefinitions Condition="'$(Configuration)'=='Release'">OLD=1</PreprocessorDefinitions>` +
		`<PreprocessorDefinitions Condition="'$(Configuration)'=='Debug'">OLD=0</PreprocessorDefinitions>`
	files := fixture.Files{
		"app.vcxproj": fixture.Project{Items: `<ClCompile Include="main.cpp">` + inRelease + `</ClCompile>`}.String(),
		"main.cpp":    "#if OLD\nvoid f() { cudaThreadSynchronize(); }\n#endif",
	}
	if _, manual, err := upgraded(t, files, fixes.UpgradeOptions{Toolkit: cuda130}, "."); err != nil || manual != "removed-api" {
		t.Errorf("%v, and the steps %q", err, manual)
	}
}

func TestUserFileWithAToolkitInAnUnusualPlaceIsNamed(t *testing.T) {
	files := fixture.Files{
		"app.vcxproj":      fixture.Project{}.String(),
		"app.vcxproj.user": sheet(`<CudaToolkitCustomDir>D:\CUDA\v11.8</CudaToolkitCustomDir>`),
	}
	if _, manual, err := upgraded(t, files, fixes.UpgradeOptions{Toolkit: cuda130}, "."); err != nil || manual != "user-file" {
		t.Errorf("%v, and the steps %q", err, manual)
	}
}

func TestCallOfAnyLengthIsSearched(t *testing.T) {
	text := "void f() { cuCtxCreate(&c, 0" + strings.Repeat("|0", limits.Statement.Max) + ", d); }"
	files := fixture.Files{"app.vcxproj": fixture.Project{}.String(), "kernel.cu": text}
	_, manual, err := upgraded(t, files, fixes.UpgradeOptions{Toolkit: cuda130}, ".")
	if err != nil || manual != "removed-api" {
		t.Errorf("%v, and the steps %q", err, manual)
	}
}

func TestWin32ThatKeepsItsToolkitKeepsItsPaths(t *testing.T) {
	const settings = `<PropertyGroup><Kit>11.8</Kit><Kit Condition="'$(Platform)'=='Win32'">10.2</Kit>` +
		`<Lib32>$(CUDA_PATH_V10_2)\lib\Win32</Lib32><Lib>$(CUDA_PATH_V11_8)\lib\x64</Lib></PropertyGroup>`
	project := fixture.Project{Configs: []string{"Debug|Win32", "Debug|x64"}, Early: settings, Toolkit: "$(Kit)"}
	changed, _, err := upgraded(t, fixture.Files{"app.vcxproj": project.String()}, fixes.UpgradeOptions{Toolkit: cuda130}, ".")
	want := strings.NewReplacer("11.8", "13.0", "11_8", "13_0").Replace(project.String())
	if diff := cmp.Diff(want, changed["app.vcxproj"]); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestCommittedDLLMustBeReplaced(t *testing.T) {
	project := fixture.Project{Early: `<PropertyGroup><A>redist\cudart64_12.dll</A></PropertyGroup>`}
	files := fixture.Files{"app.vcxproj": project.String(), "redist/cudart64_12.dll": ""}
	_, manual, err := upgraded(t, files, fixes.UpgradeOptions{Toolkit: cuda130}, ".")
	if err != nil || manual != "leftover" {
		t.Errorf("%v, and the steps %q", err, manual)
	}
}

func TestWhatIsOnANewerToolkitStaysThere(t *testing.T) {
	const kits = `<PropertyGroup><Kit>12.4</Kit><Kit Condition="'$(Configuration)'=='Debug'">13.2</Kit></PropertyGroup>`
	mixed := fixture.Project{Early: kits, Toolkit: "$(Kit)"}.String()
	files := fixture.Files{"mixed.vcxproj": mixed, "new.vcxproj": fixture.Project{Toolkit: "13.2"}.String()}
	changed, manual, err := upgraded(t, files, fixes.UpgradeOptions{Toolkit: cuda130}, ".")
	want := fixture.Files{"mixed.vcxproj": strings.Replace(mixed, "12.4", "13.0", 1)}
	if diff := cmp.Diff(want, changed); err != nil || diff != "" || manual != "chosen-toolkit chosen-toolkit" {
		t.Errorf("%v, the steps %q\n%s", err, manual, diff)
	}
}

func TestUpgradeNamesWhatStaysBehind(t *testing.T) {
	files := fixture.Files{
		"all.slnx": `<Solution><Project Path="app.vcxproj" /><Project Path="gone.vcxproj" />` +
			`<Project Path="lost.vcxproj" /><Project Path="old.vcproj" /></Solution>`,
		"app.vcxproj": fixture.Project{Items: `<CudaCompile Include="kernel.cu;$(More)" />`}.String(),
		"old.vcproj":  `<File RelativePath="old.cu" />`,
		"kernel.cu":   "",
	}
	changed, manual, err := upgraded(t, files, fixes.UpgradeOptions{Toolkit: cuda130}, "all.slnx")
	if err != nil || len(changed) != 1 || manual != "unread unread unread unread" {
		t.Errorf("changed %d files, left %q, and gave the error %v", len(changed), manual, err)
	}
}

func TestUpgradeOfNoProjectChangesNothing(t *testing.T) {
	upgrade, err := fixes.PlanUpgrade(nil, fixes.UpgradeOptions{Toolkit: cuda130})
	if err != nil || upgrade.Patch != nil || len(upgrade.Manual) > 0 {
		t.Errorf("got %+v and %v", upgrade, err)
	}
}
