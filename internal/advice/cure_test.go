package advice_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/advice"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/sysinfo"
)

var cuda124 = cuda.Toolkit{Major: 12, Minor: 4}

func TestSayfKeepsPartsAndLeavesUsersTextAlone(t *testing.T) {
	inner := advice.Sayf("run %s", advice.Command("cmake ."))
	got := advice.Sayf("in %q, %s; or %s", "100%s", inner, advice.Supply{Fact: advice.Toolkit})
	want := advice.Cure{
		advice.Words("in "), advice.Words(`"100%s"`), advice.Words(", "),
		advice.Words("run "), advice.Command("cmake ."),
		advice.Words("; or "), advice.Supply{Fact: advice.Toolkit},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSayfWritesAPercentSign(t *testing.T) {
	const want = `copy %CUDA_PATH%\bin to 100%`
	if got := advice.Sayf(`copy %%CUDA_PATH%%\%s to 100%%`, "bin").String(); got != want {
		t.Errorf("got %s", got)
	}
}

// Findings share their cures, so neither method may write to the one that it is given.
func TestACureIsNeverChanged(t *testing.T) {
	shared := append(make(advice.Cure, 0, 8), advice.Words("run "), advice.Upgrade{Toolkit: cuda124, Toolset: "v143"})
	first := shared.And(" once")
	second := shared.And(" twice")
	aimed := shared.AimedAt(" app.vcxproj")
	want := []string{
		"run cudalint upgrade --toolkit 12.4 --toolset v143",
		"run cudalint upgrade --toolkit 12.4 --toolset v143 once",
		"run cudalint upgrade --toolkit 12.4 --toolset v143 twice",
		"run cudalint upgrade app.vcxproj --toolkit 12.4 --toolset v143",
	}
	if diff := cmp.Diff(want, []string{shared.String(), first.String(), second.String(), aimed.String()}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnlyAProjectIsUpgradedAndOnlyForward(t *testing.T) {
	cuda102 := cuda.Toolkit{Major: 10, Minor: 2}
	cuda130 := cuda.Toolkit{Major: 13}
	for name, c := range map[string]struct {
		system   model.System
		from, to cuda.Toolkit
		want     bool
	}{
		"forward":         {model.VisualStudio, cuda102, cuda124, true},
		"back":            {model.VisualStudio, cuda130, cuda124, false},
		"to an old one":   {model.VisualStudio, cuda.Toolkit{Major: 9}, cuda102, false},
		"CMake":           {model.CMake, cuda102, cuda124, false},
		"a typed command": {model.Plain, cuda102, cuda124, false},
	} {
		cure := advice.Of(c.system).SwitchToolkit(c.from, c.to)
		if upgrade, found := cure.Upgrade(); found != c.want || found && upgrade.Toolkit != c.to {
			t.Errorf("%s: %s", name, cure)
		}
	}
}

func TestEveryUpgradeOfACureIsAimed(t *testing.T) {
	cure := advice.Sayf("run %s, or %s", advice.Upgrade{Toolset: "v142"}, advice.Upgrade{})
	got := cure.AimedAt(" app.vcxproj").String()
	want := "run cudalint upgrade app.vcxproj --toolset v142, or cudalint upgrade app.vcxproj"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShellWordIsOneWordToTheShell(t *testing.T) {
	words := map[string]string{"app.vcxproj": "app.vcxproj", "my app": `"my app"`, "a;b": `"a;b"`, "a>b": `"a>b"`}
	if runtime.GOOS != "windows" {
		words["X=$(Y)"] = `'X=$(Y)'`
		words["it's `b`"] = "'it'\\''s `b`'"
	}
	for word, want := range words {
		if got := advice.ShellWord(word); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestUpgradeTakesTheToolsetAlongIfNoToolkitFitsIt(t *testing.T) {
	blackwell := []cuda.GPU{{Capability: cuda.Capability{Major: 12}}}
	for name, wantsToolset := range map[string]bool{"v140": true, "v142": false} {
		toolset, _ := facts.FindToolset(name)
		demands := sysinfo.Demands{GPUs: blackwell, Compiler: sysinfo.CompilerOfToolset(toolset)}
		cure := advice.Of(model.VisualStudio).GetToolkit(demands, cuda.Toolkit{Major: 10}).String()
		if !strings.Contains(cure, "cudalint upgrade --toolkit 12.8") || strings.Contains(cure, "--toolset v143") != wantsToolset {
			t.Errorf("%s: %s", name, cure)
		}
	}
}
