package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cudalint/cudalint/cmd/internal/engine"
	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/fixture"
	"github.com/cudalint/cudalint/internal/sysinfo"
	"github.com/cudalint/cudalint/lint"
)

// seriousIn checks a folder for an 8.9 card, with nvcc 12.9 on the PATH. It lists the errors and warnings by line.
func seriousIn(t *testing.T, files fixture.Files) string {
	t.Helper()
	files[".cudalint.toml"] = `gpus = ["8.9"]`
	files["k.cu"] = "__global__ void k() {}"
	software := func() sysinfo.Machine {
		nvcc := &sysinfo.Installation{Toolkit: cuda.Toolkit{Major: 12, Minor: 9}}
		return sysinfo.Machine{Installed: sysinfo.Installed{Nvcc: nvcc}}
	}
	got := inMemory(t, files, engine.Options{Software: software}).Check(engine.Inputs{}, engine.CheckOptions{})
	if len(got.Failures) > 0 {
		t.Fatal(got.Failures)
	}
	var serious []string
	for _, f := range got.Findings {
		if f.Severity != lint.Note && !f.IsAboutMachine {
			serious = append(serious, fmt.Sprint(f.Line, " ", f.Rule))
		}
	}
	slices.Sort(serious)
	return strings.Join(serious, ", ")
}

func TestFindingsInScripts(t *testing.T) {
	const byArgument = "case $1 in\na) A=75;;\nb) A=%d;;\nc) A=90;;\n*) exit 1\nesac\n"
	const compile = "nvcc -arch=sm_$A k.cu -o k"
	const compileAndLink = "nvcc -arch=sm_$A -dc k.cu -o k.o\nnvcc -arch=sm_$A k.o -o k"
	for _, c := range []struct{ name, script, want string }{
		{"an arm serves the card", fmt.Sprintf(byArgument, 89) + compile, ""},
		{"each arm has its link", fmt.Sprintf(byArgument, 89) + compileAndLink, ""},
		{"the best arm has only PTX", fmt.Sprintf(byArgument, 100) + compile, "2 ptx-only-for-gpu"},
		{"no arm serves it", "A=90\n[ $1 = b ] && A=100\n" + compile, "1 no-code-for-gpu, 2 no-code-for-gpu"},
		{"an arm asks the card", "A=90\nif which nvidia-smi; then A=$(nvidia-smi -q); fi\n" + compile, ""},
		{"each arm has its source", "if [ $1 = h ]; then nvcc -arch=sm_90 h.cu -o k; else nvcc -arch=sm_89 k.cu -o k; fi", ""},
		{"only the release arm serves it", "A=89\n[ $1 = d ] && A='90 -g -G'\n" + compile, "2 no-code-for-gpu"},
		{"a program for each card", "for A in 89 90; do nvcc -arch=sm_$A k.cu -o k$A; done", ""},
		{"one overwrites the other", "for A in 89 90; do " + compile + "; done", "1 no-code-for-gpu"},
		{"two programs", "nvcc -arch=sm_89 k.cu -o a\nnvcc -arch=sm_90 -DB k.cu -o b", "2 no-code-for-gpu"},
		{"the toolkit lacks the arm of another card", "A=89\n[ $1 = k ] && A=37\n" + compile, ""},
		{"the toolkit lacks a round", "for A in 37 89; do nvcc -arch=sm_$A k.cu -o k$A; done", "1 arch-unsupported"},
		{"a default hides the debug arm", "A=89\n[ ${1:-r} = d ] && A='89 -g'\n" + compile, "3 missing-device-debug"},
		{"a bare nvcc is that of the PATH", "nvcc -arch=sm_35 k.cu", "1 arch-unsupported"},
	} {
		if got := seriousIn(t, fixture.Files{"build.sh": c.script}); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOtherNvccIsNotThatOfThePath(t *testing.T) {
	for _, start := range []string{"/opt/gpu/bin/", "PATH=/opt/gpu/bin\n"} {
		got := seriousIn(t, fixture.Files{"build.sh": start + "nvcc -arch=sm_35 k.cu"})
		if strings.Contains(got, "arch-unsupported") {
			t.Errorf("%q gives %s", start, got)
		}
	}
}

func TestScriptOfATaskIsReportedOnce(t *testing.T) {
	got := seriousIn(t, fixture.Files{
		".vscode/tasks.json": `{"tasks": [{"label": "debug", "type": "shell", "command": "./build.sh"}]}`,
		"all.sh":             "sh build.sh # runs nvcc",
		"build.sh":           "nvcc -g -arch=sm_90 k.cu",
	})
	if want := "1 missing-device-debug, 1 no-code-for-gpu"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Each of these cures builds with the real nvcc when it is followed to the letter.
func TestCuresForCommands(t *testing.T) {
	const (
		nvcc12 = "/usr/local/cuda-12.9/bin/nvcc k.cu "
		nvcc13 = "/usr/local/cuda-13.2/bin/nvcc k.cu "
		tasks  = ".vscode/tasks.json"
		task   = `{"tasks": [{"label": "b", "type": "shell", "command": "nvcc", "args": ["k.cu", "%s"]}]}`
	)
	for _, c := range []struct{ gpus, file, text, want string }{
		{`"8.9"`, "b.sh", "nvcc k.cu -arch=sm_20", "replace sm_20 with sm_89 in"},
		{`"8.9"`, "b.sh", "nvcc k.cu -gencode arch=compute_20,code=sm_21", "replace compute_20 and sm_21 with compute_89 and sm_89"},
		{`"8.9"`, "b.sh", "nvcc k.cu -arch=compute_20 -code=sm_20", "replace compute_20 and sm_20 with compute_89 and sm_89"},
		{`"8.9"`, "b.sh", "nvcc k.cu -arch=compute_20", "replace compute_20 with compute_89 in"},
		{`"8.9"`, "b.sh", nvcc13 + "-gencode arch=compute_52,code=sm_52", "replace compute_52 and sm_52 with compute_89 and sm_89"},
		{`"12.0"`, "b.sh", "nvcc k.cu -arch=sm_52", "sm_120 to the nvcc command (CUDA 12.8 and 12.9 can build it)"},
		{`"12.0"`, "b.sh", "nvcc k.cu -arch=sm_75", "sm_120 to the nvcc command (CUDA 12.8 and later can build it)"},
		{`"12.0"`, "b.sh", "/cuda-11.8/bin/nvcc k.cu -arch=sm_70", "use CUDA 12.8 or 12.9"},
		{`"12.0"`, "b.sh", "/cuda-11.8/bin/nvcc k.cu -arch=sm_75", "use CUDA 12.8 or later"},
		{`"8.9"`, "b.sh", nvcc13, "add -arch=sm_89 to"},
		{`"8.9", "7.5"`, "b.sh", nvcc13, "add -gencode arch=compute_75,code=sm_75 -arch=sm_89 to"},
		{`"8.9"`, "b.sh", nvcc12 + "-dlto -arch=sm_75", "with -rdc=true in place of -dlto"},
		{`"8.9"`, "b.bat", "nvcc k.cu -arch=sm_75", "add -gencode arch=compute_89,code=sm_89 to"},
		{`"8.9"`, "b.ps1", "nvcc k.cu -arch=sm_75", "add -gencode arch=compute_89,code=sm_89 to"},
		{`"8.9"`, "b.ps1", "nvcc k.cu -arch=compute_89 -code=sm_89", "add -gencode arch=compute_89,code=compute_89 to"},
		{`"8.9"`, tasks, fmt.Sprintf(task, "-arch=sm_75"), `add "-gencode", "arch=compute_89,code=sm_89" to`},
	} {
		files := fixture.Files{".cudalint.toml": "gpus = [" + c.gpus + "]", c.file: c.text}
		var cures []string
		for _, f := range inMemory(t, files, engine.Options{}).Check(engine.Inputs{}, engine.CheckOptions{}).Findings {
			cures = append(cures, f.Cure.String())
		}
		if got := strings.Join(cures, " | "); !strings.Contains(got, c.want) {
			t.Errorf("%s for %s: got %q, want %q", c.text, c.gpus, got, c.want)
		}
	}
}
