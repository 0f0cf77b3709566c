package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cudalint/cudalint/internal/fixture"
	"github.com/cudalint/cudalint/internal/vfs"
	"github.com/cudalint/cudalint/internal/words"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the manual, and the scripts' expected output")

func TestMain(m *testing.M) {
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		namesOracle := strings.HasPrefix(name, "CUDALINT_") && name != "CUDALINT_GPU"
		swaysResults := strings.HasPrefix(name, "CUDA") || strings.HasPrefix(name, "NVCC_") || name == "ProgramFiles"
		if strings.Contains(os.Args[0], ".test") && swaysResults && !namesOracle {
			_ = os.Unsetenv(name)
		}
	}
	if strings.Contains(os.Args[0], ".test") {
		_ = os.Setenv("ProgramFiles", noToolkits)
		_ = os.Setenv(hostPath, os.Getenv("PATH"))
	}
	whole := thisComputer
	thisComputer = func() vfs.Computer { return withoutHost(whole()) }
	testscript.Main(m, standIns)
}

// hostPath is the variable that holds the PATH from before any test has added to it.
const hostPath = "TEST_HOST_PATH"

// withoutHost leaves only what a test has set up of a computer, and nothing that is really installed.
func withoutHost(computer vfs.Computer) vfs.Computer {
	isOfHost := func(folder string) bool { return slices.Contains(filepath.SplitList(os.Getenv(hostPath)), folder) }
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), isOfHost)
	computer.Registry = nil
	computer.Variables = slices.DeleteFunc(slices.Clone(computer.Variables), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return !strings.HasPrefix(name, "CUDA") && !words.OneOf(name, "ProgramFiles", "PATHEXT")
	})
	computer.Variables = append(computer.Variables, "PATH="+strings.Join(path, string(os.PathListSeparator)))
	return computer
}

// noToolkits takes the place of the folder in which this machine may have some.
const noToolkits = "no-such-folder"

// standIns are the programs that the tests find on the PATH.
var standIns = map[string]func(){"cudalint": main, "nvidia-smi": standInSMI}

// standInSMI hides any real nvidia-smi, and reports the rows in FAKE_GPUS.
func standInSMI() {
	fmt.Println(os.Getenv("FAKE_GPUS"))
}

func TestScripts(t *testing.T) {
	good := fixture.Project{}.String()
	bad := fixture.Project{Settings: fixture.Definition("Debug", "GPUDebugInfo=false")}.String()
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/scripts", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ProgramFiles", noToolkits)
			env.Setenv(hostPath, os.Getenv(hostPath))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// project good|bad PATH
			"project": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(map[string]string{"good": good, "bad": bad}[args[0]]), 0o644))
			},
			// built NAME PATH copies one of the built files.
			"built": func(ts *testscript.TestScript, _ bool, args []string) {
				data, err := os.ReadFile(filepath.Join("../../testdata/built", args[0]))
				ts.Check(err)
				ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[1])), 0o755))
				ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o644))
			},
			// status N ARGS...
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := "exit status 0"
				if err := ts.Exec("cudalint", args[1:]...); err != nil {
					got = err.Error()
				}
				if got != "exit status "+args[0] {
					ts.Fatalf("%s, want %s", got, args[0])
				}
			},
		},
	})
}

type result struct {
	stdout, stderr string
	status         status
}

func cudalint(args ...string) result {
	var stdout, stderr strings.Builder
	code := run(args, strings.NewReader(""), &stdout, &stderr)
	return result{stdout.String(), stderr.String(), code}
}

// object is a JSON object, so that tests see the output as a script would.
type object map[string]json.RawMessage

func (r result) document(t *testing.T) (document object) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.stdout), &document); err != nil {
		t.Fatalf("%v in %q, %q", err, r.stdout, r.stderr)
	}
	return document
}

func (r result) list(t *testing.T, key string) (list []object) {
	t.Helper()
	if err := json.Unmarshal(r.document(t)[key], &list); err != nil || list == nil {
		t.Fatalf("%q is no list: %v", key, err)
	}
	return list
}

// text returns a field without quotes and blanks.
func (o object) text(key string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(string(o[key]), `"`, "")), "")
}

func TestCollectorIsPacedAgainOnceTheHeapIsLarge(t *testing.T) {
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	paceCollector(64<<20, 0)
	if percent() <= 100 {
		t.Fatalf("a small heap may grow by only %d%%", percent())
	}
	live := make([]byte, 64<<20)
	for collections := 0; percent() != 100; collections++ {
		if collections == 10_000 {
			t.Fatalf("a large heap may still grow by %d%%", percent())
		}
		runtime.GC()
	}
	runtime.KeepAlive(live)
}
