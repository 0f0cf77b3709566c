package upgrade

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/fixes/internal/patch"
	"github.com/cudalint/cudalint/internal/fixture"
	"github.com/cudalint/cudalint/parse"
)

// movedWithoutFixer returns the changed files, joined, after a move from CUDA 12.4 to 13.0. Only a Fixer and a move at once add to
// a project's own list, so an architecture that is added here shows that the project was moved at once.
func movedWithoutFixer(t *testing.T, files fixture.Files, gpus ...string) string {
	t.Helper()
	inputs, err := parse.Load(parse.Options{FS: files.FS()}, ".")
	if err != nil {
		t.Fatal(err)
	}
	var targets []cuda.GPU
	for _, name := range gpus {
		gpu, err := cuda.FindGPU(name)
		if err != nil {
			t.Fatal(err)
		}
		targets = append(targets, gpu)
	}
	options := Options{Toolkit: cuda.Toolkit{Major: 13}, GPUs: func(*parse.Input) []cuda.GPU { return targets }}
	move, err := Plan(inputs, options, func(FixRequest) (patch.Revision, *parse.Input) { return nil, nil })
	if err != nil {
		t.Fatal(err)
	}
	return string(bytes.Join(slices.Collect(maps.Values(move.Revision.Contents())), nil))
}

const sm61, sm86, sm89, sm120 = "compute_61,sm_61", "compute_86,sm_86", "compute_89,sm_89", "compute_120,sm_120"

var relocatable = fixture.Definition("", "GenerateRelocatableDeviceCode=true")

func listing(entries ...string) string {
	return fixture.Definition("", "CodeGeneration="+strings.Join(entries, ";"))
}

func TestPlainListsAreMovedAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		settings   string
		gpus, want []string
	}{
		"one goes and one comes":  {listing(sm61, sm86), []string{"12.0"}, []string{sm86, sm120}},
		"the last one goes":       {listing(sm86, sm61, ""), []string{"12.0"}, []string{sm86, sm120}},
		"the newer comes first":   {listing(sm86), []string{"9.0", "12.0"}, []string{sm86, sm120, "compute_90,sm_90"}},
		"two GPUs need the same":  {listing(sm86), []string{"RTX 5090", "RTX 5080"}, []string{sm86, sm120}},
		"a dropped one served it": {listing("compute_70,sm_70", sm86), []string{"7.5"}, []string{sm86, "compute_75,sm_75"}},
	} {
		t.Run(name, func(t *testing.T) {
			files := fixture.Files{"app.vcxproj": fixture.Project{Settings: c.settings}.String(), "kernel.cu": ""}
			want := fixture.Project{Toolkit: "13.0", Settings: listing(c.want...)}.String()
			if got := movedWithoutFixer(t, files, c.gpus...); got != want {
				t.Errorf("want\n%s\ngot\n%s", want, got)
			}
		})
	}
}

func TestDeviceLinkFollowsAListThatIsMovedAtOnce(t *testing.T) {
	files := fixture.Files{"app.vcxproj": fixture.Project{Settings: listing(sm61, sm86) + relocatable}.String()}
	want := fixture.Project{Toolkit: "13.0", Settings: listing(sm86, sm120) + relocatable}.String()
	if got := movedWithoutFixer(t, files, "12.0"); got != want {
		t.Errorf("want\n%s\ngot\n%s", want, got)
	}
}

func TestOtherListsAreLeftToTheSteps(t *testing.T) {
	const kernel = `<CudaCompile Include="kernel.cu" />`
	plain := listing(sm61, sm86)
	forNewToolkit := func(xml string) string {
		return `<ItemDefinitionGroup Condition="'$(CudaToolkitVersion)'=='v13.0'"><CudaCompile>` + xml +
			`</CudaCompile></ItemDefinitionGroup>`
	}
	for name, c := range map[string]struct {
		project fixture.Project
		others  fixture.Files
	}{
		"the new toolkit chooses another list": {
			project: fixture.Project{Settings: plain + forNewToolkit("<CodeGeneration>"+sm86+"</CodeGeneration>")},
		},
		"the new toolkit adds a flag for an architecture": {
			project: fixture.Project{Settings: plain + forNewToolkit("<AdditionalOptions>-arch=sm_75</AdditionalOptions>")},
		},
		"a list over several lines": {project: fixture.Project{Settings: listing(sm61, "\n"+sm86)}},
		"a list that inherits":      {project: fixture.Project{Settings: listing(sm89) + listing(sm86, "%(CodeGeneration)")}},
		"a substitute":              {project: fixture.Project{Settings: listing(sm86, "compute_101,sm_101")}},
		"a link's own list":         {project: fixture.Project{Settings: plain + relocatable + strings.ReplaceAll(plain, "CudaCompile", "CudaLink")}},
		"32-bit code":               {project: fixture.Project{Settings: plain, Configs: []string{"Debug|Win32", "Debug|x64"}}},
		"a flag that forbids -gencode": {
			project: fixture.Project{Settings: plain + fixture.Definition("Release", "AdditionalOptions=-dlto")},
		},
		"a PTX file shares the list": {
			project: fixture.Project{
				Settings: listing(sm86),
				Items:    kernel + `<CudaCompile Include="b.cu"><NvccCompilation>ptx</NvccCompilation></CudaCompile>`,
			},
		},
		"a cubin takes no second one": {
			project: fixture.Project{
				Settings: listing(sm86) + fixture.Definition("", "NvccCompilation=cubin", "EnableVirtualArchInFatbin=false"),
			},
		},
		"one file is meant to lack it": {
			project: fixture.Project{
				Settings: plain,
				Items:    kernel + `<!-- cudalint: ignore ptx-only-for-gpu --><CudaCompile Include="b.cu" />`,
			},
		},
		"a file with flags of its own is meant to lack it": {
			project: fixture.Project{
				Settings: plain,
				Items:    `<!-- cudalint: ignore ptx-only-for-gpu --><CudaCompile Include="b.cu" Defines="B" />` + kernel,
			},
		},
		"a comment that names a second rule": {
			project: fixture.Project{Settings: "<!-- cudalint: ignore arch-unsupported, ptx-only-for-gpu -->" + plain},
		},
		"a flag that may be refused": {
			project: fixture.Project{Settings: plain + fixture.Definition("", "AdditionalOptions=-dopt=on -G")},
		},
		"a list in a sheet that a PTX file shares": {
			project: fixture.Project{Settings: `<Import Project="archs.props" />`},
			others: fixture.Files{
				"archs.props": "<Project>" + listing(sm86) + "</Project>",
				"other.vcxproj": fixture.Project{
					Settings: `<Import Project="archs.props" />`,
					Items:    `<CudaCompile Include="b.cu" NvccCompilation="ptx" />`,
				}.String(),
			},
		},
		"a sheet changes too": {
			project: fixture.Project{Early: `<Import Project="paths.props" />`, Settings: plain},
			others:  fixture.Files{"paths.props": "<Project><PropertyGroup><A>$(CUDA_PATH_V12_4)</A></PropertyGroup></Project>"},
		},
		"another project imports it": {
			project: fixture.Project{Settings: listing(sm86)},
			others: fixture.Files{"other.vcxproj": `<Project><Import Project="app.vcxproj" /><ItemGroup>` +
				`<CudaCompile Include="b.cu" NvccCompilation="ptx" /></ItemGroup></Project>`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := fixture.Files{"app.vcxproj": c.project.String()}
			maps.Copy(files, c.others)
			got := movedWithoutFixer(t, files, "12.0")
			if strings.Contains(got, sm120) || strings.Contains(got, ";<") || !strings.Contains(got, "CUDA 13.0") {
				t.Errorf("want the new toolkit and no addition, got\n%s", got)
			}
		})
	}
}

func TestListOfWin32AloneLosesWhatIsDropped(t *testing.T) {
	forWin32 := strings.Replace(listing(sm61, sm86), "<CudaCompile>", `<CudaCompile Condition="'$(Platform)'=='Win32'">`, 1)
	project := fixture.Project{Configs: []string{"Debug|Win32", "Debug|x64"}, Settings: listing(sm61, sm86) + forWin32}
	if got := movedWithoutFixer(t, fixture.Files{"app.vcxproj": project.String()}); strings.Contains(got, sm61) || got == "" {
		t.Errorf("want no sm_61, got\n%s", got)
	}
}

func TestListOfAConfigurationThatKeepsItsToolkitIsNotMovedAtOnce(t *testing.T) {
	const kits = `<PropertyGroup><Kit>12.4</Kit><Kit Condition="'$(Platform)'=='Win32'">11.8</Kit></PropertyGroup>`
	project := fixture.Project{
		Configs: []string{"Debug|Win32", "Debug|x64"}, Early: kits, Toolkit: "$(Kit)", Settings: listing(sm61, sm86),
	}
	got := movedWithoutFixer(t, fixture.Files{"app.vcxproj": project.String()})
	if !strings.Contains(got, sm61) || !strings.Contains(got, "<Kit>13.0") {
		t.Errorf("want the new toolkit and the old list, got\n%s", got)
	}
}
