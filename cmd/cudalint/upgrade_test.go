package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cudalint/cudalint/internal/fixture"
)

type upgradeExpectation struct {
	Args            []string
	Exit            status
	Manual          []object
	Units, Findings *[]object
	// Replaced gives the old and new texts of each file that changes.
	Replaced map[string]map[string]string
}

// withoutArchitectures leaves out the lines that the expected units judge.
func withoutArchitectures(text string) []string {
	return slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return strings.Contains(line, "compute_") })
}

func (e *upgradeExpectation) checkUpgrade(t *testing.T, args []string) {
	t.Helper()
	before := fixture.Read(t, ".")
	all := slices.Concat(e.Args, args)
	preview := cudalint(slices.Concat([]string{"upgrade", "--diff"}, all)...)
	expectChanged(t, before, nil)

	got := withJSON("upgrade", all)
	if got.status != e.Exit || preview.status != e.Exit {
		t.Errorf("exit status %d, and %d with --diff; want %d", got.status, preview.status, e.Exit)
	}
	match(t, e.Manual, got.list(t, "manual"))
	expectChanged(t, before, slices.Sorted(maps.Keys(e.Replaced)))
	after := fixture.Read(t, ".")
	for name, replacements := range e.Replaced {
		want := before[name]
		for old, replacement := range replacements {
			want = strings.ReplaceAll(want, old, replacement)
		}
		if diff := cmp.Diff(withoutArchitectures(want), withoutArchitectures(after[name])); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		if !strings.Contains(preview.stdout, "+++ b/"+name) {
			t.Errorf("--diff leaves out %s", name)
		}
	}
	(&expectation{Units: e.Units, Findings: e.Findings}).check(t, args)

	withJSON("upgrade", all)
	expectChanged(t, after, nil)
}

func TestUpgradeTakesTheNewestToolkitHere(t *testing.T) {
	nvcc := "bin/nvcc"
	if runtime.GOOS == "windows" {
		nvcc += ".exe"
	}
	const toolkits = "NVIDIA GPU Computing Toolkit/CUDA/"
	files := fixture.Files{"app.vcxproj": fixture.Project{}.String(), toolkits + "v12.6/" + nvcc: "", toolkits + "v12.9/" + nvcc: ""}
	dir := files.Write(t)
	t.Chdir(dir)
	t.Setenv("PATH", "")
	t.Setenv("ProgramFiles", filepath.Join(dir, "empty"))
	expect := func(want status, says string, args ...string) {
		t.Helper()
		got := cudalint(args...)
		if text := strings.Join(strings.Fields(got.stdout+got.stderr), " "); got.status != want || !strings.Contains(text, says) {
			t.Errorf("%q: want %d and %q, got %+v", args, want, says, got)
		}
	}
	expect(failed, "for GeForce RTX 5090 (12.0), choose CUDA 12.8 or later", "upgrade", "--gpu", "RTX 5090")

	for _, version := range []string{"v12.6/", "v12.9/"} {
		if err := os.Chmod(toolkits+version+nvcc, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("ProgramFiles", dir)
	expect(clean, "this machine has only 12.6 and 12.9", "--gpu", "none")
	expect(found, `cudalint upgrade --toolkit 12.9 --gpu "RTX 5090"`, "--gpu", "RTX 5090")
	if hook := cudalint("--hook", "--format", "json"); strings.Contains(hook.stdout, "integration-missing") {
		t.Errorf("the hook looks at this machine: %s", hook.stdout)
	}
	expect(clean, "CUDA 12.9, the newest on this machine", "upgrade", "--gpu", "RTX 5090")
	expect(clean, "No problems in 1 project", "--gpu", "RTX 5090")
}

// An upgrade plans without this machine's settings, and its result is checked with them.
func TestUpgradeChecksItsResultWithThisMachinesSettings(t *testing.T) {
	const user = "<Project>\n%s</Project>"
	project := func(settings string) string { return fixture.Project{Toolkit: "11.8", Settings: settings}.String() }
	for name, c := range map[string]struct {
		files fixture.Files
		want  string
	}{
		"a .user file": {
			fixture.Files{
				"app.vcxproj":      project(""),
				"app.vcxproj.user": fmt.Sprintf(user, fixture.Definition("Debug", "GPUDebugInfo=false")),
			},
			"missing-device-debug",
		},
		"a variable that is set": {
			fixture.Files{"app.vcxproj": project(fixture.Definition("Release", "AdditionalOptions=$(MY_FLAGS)"))},
			"device-debug-in-release",
		},
		"a variable that is not set": {
			fixture.Files{"app.vcxproj": project(`<Import Project="$(MY_SHEETS)\a.props" />`)},
			"[unresolved-import]",
		},
		"a blank in the folders above": {
			fixture.Files{"app.vcxproj": project("<PropertyGroup><IntDir>$(ProjectDir)obj</IntDir></PropertyGroup>")},
			"bad-argument",
		},
		"a condition that MSBuild refuses": {
			fixture.Files{"app.vcxproj": project(fixture.Definition("", "CodeGeneration=compute_35,sm_35;\ncompute_86,sm_86") +
				`<PropertyGroup Condition="$(MY_JOBS) > 4" />`)},
			"app.vcxproj:16:1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := fixture.Files{}
			for name, text := range c.files {
				files["my code/"+name] = text
			}
			t.Chdir(filepath.Join(files.Write(t), "my code"))
			t.Setenv("MY_FLAGS", "-G")
			got := cudalint("upgrade", "--diff", "--verbose", "--toolkit", "12.0", "--gpu", "8.9")
			if !strings.Contains(got.stderr, c.want) {
				t.Errorf("want %q in\n%s", c.want, got.stderr)
			}
		})
	}
}

func TestUpgradeNamesAProjectThatIsBuiltAlong(t *testing.T) {
	files := fixture.Files{
		"app.vcxproj":     `<Project><ItemGroup><ProjectReference Include="lib\lib.vcxproj" /></ItemGroup></Project>`,
		"lib/lib.vcxproj": fixture.Project{}.String(),
	}
	t.Chdir(files.Write(t))
	got := cudalint("upgrade", "--toolkit", "13.0", "--gpu", "none", "app.vcxproj")
	if got.status != found || !strings.Contains(got.stdout, "[unread] lib.vcxproj") {
		t.Errorf("want a step for lib.vcxproj, got the status %d and\n%s", got.status, got.stdout)
	}
}

func TestUpgradeIsTheSameWhateverTheUserFileLeavesOut(t *testing.T) {
	files := fixture.Files{
		"app.vcxproj":      fixture.Project{Settings: fixture.Definition("", "CodeGeneration=compute_86,sm_86")}.String(),
		"app.vcxproj.user": "<Project>" + fixture.Definition("", "ExcludedFromBuild=true") + "</Project>",
	}
	t.Chdir(files.Write(t))
	if got := cudalint("upgrade", "--diff", "--toolkit", "13.0", "--gpu", "12.0"); !strings.Contains(got.stdout, "sm_120") {
		t.Errorf("want sm_120 in\n%s%s", got.stdout, got.stderr)
	}
}

func TestUpgradeSparesAProjectThatFindsTheSheetByAVariable(t *testing.T) {
	importing := func(path string) string {
		return fixture.Project{Early: `<Import Project="` + path + `" />`, Toolkit: "$(Kit)"}.String()
	}
	files := fixture.Files{
		"kit.props":     "<Project><PropertyGroup><Kit>12.4</Kit></PropertyGroup></Project>",
		"app.vcxproj":   importing("kit.props"),
		"other.vcxproj": importing("$(MY_SHEET)"),
	}
	t.Chdir(files.Write(t))
	t.Setenv("MY_SHEET", "kit.props")
	got := cudalint("upgrade", "--toolkit", "13.0", "--gpu", "none", "app.vcxproj")
	if got.status != failed || !strings.Contains(got.stderr, "other.vcxproj would change with it") {
		t.Errorf("want a refusal, got the status %d and\n%s%s", got.status, got.stdout, got.stderr)
	}
	expectChanged(t, files, nil)
}

func TestUpgradeChecksAUserFileAgainstTheSheetAsItWillBe(t *testing.T) {
	const importing = `<Import Project="archs.props" />`
	files := fixture.Files{
		"archs.props":      "<Project>" + fixture.Definition("", "CodeGeneration=compute_61,sm_61;compute_86,sm_86") + "</Project>",
		"lib.vcxproj":      fixture.Project{Settings: importing}.String(),
		"app.vcxproj":      fixture.Project{Settings: fixture.Definition("", "CodeGeneration=compute_86,sm_86")}.String(),
		"app.vcxproj.user": "<Project>" + importing + "</Project>",
	}
	t.Chdir(files.Write(t))
	if got := cudalint("upgrade", "--diff", "--toolkit", "13.0", "--gpu", "8.6"); strings.Contains(got.stderr, "sm_61") {
		t.Errorf("the patch takes sm_61 out of the sheet, and yet:\n%s", got.stderr)
	}
}
