// Command cudalint checks and repairs the CUDA settings of Visual Studio projects and nvcc commands.
package main

import (
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cudalint/cudalint/cmd/internal/engine"
	"github.com/cudalint/cudalint/cmd/internal/report"
)

// status is the exit status.
type status int

const (
	clean       status = 0
	found       status = 1
	failed      status = 2
	interrupted status = 130
)

// version is set by the release script.
var version string

func main() {
	cobra.MousetrapHelpText = "" // also run when started from Explorer
	tuneCollector(os.Args[1:])
	os.Exit(int(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) status {
	dir, _ := os.Getwd() // without one, the engine refuses to start
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, printer: report.NewPrinter(stdout, stderr, dir)}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // for nil, cobra would read os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.Execute()
	if err == nil {
		err = a.printer.Flush()
	}
	if err != nil {
		a.printer.Complain(engine.Failures(err))
		return failed
	}
	return a.status
}

// currentVersion falls back on what go install records.
func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	if version == "" {
		return "devel"
	}
	return version
}

// app is one run of the program. It reads flags, calls the engine, and prints what that returns.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	flags          sharedFlags
	printer        *report.Printer
	status         status

	// engine exists once the flags are read.
	engine *engine.Engine
	// progress is nil unless standard error is a terminal.
	progress *progress
}

// inputs takes the paths apart from a command after --.
func (a *app) inputs(command *cobra.Command, args []string) (engine.Inputs, error) {
	in := engine.Inputs{Paths: args, Stdin: a.stdin}
	dash := command.ArgsLenAtDash()
	if dash == len(args) {
		return in, errors.New("an nvcc command must follow --")
	}
	if dash >= 0 {
		in.Paths = args[:dash]
		in.Command = args[dash:]
	}
	return in, nil
}

// exitWith sets the exit status.
func (a *app) exitWith(outcome engine.Outcome) {
	switch {
	case outcome == engine.Failed:
		a.status = failed
	case outcome == engine.Problems && !a.flags.exitZero:
		a.status = found
	}
}

// tuneCollector suits Go's garbage collector to a short run. The user's own settings win.
func tuneCollector(args []string) {
	// A huge heap should not be left to double.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(400 << 20)
	}
	leastGoal := uint64(64 << 20)
	// An upgrade holds all its projects until the end, so an early collection would free little.
	if slices.Contains(args, "upgrade") {
		leastGoal *= 2
	}
	if os.Getenv("GOGC") == "" {
		paceCollector(leastGoal, 0)
	}
}

// paceCollector lets the heap grow to a goal between collections, or to twice what is live if that is more. Left to
// itself, the collector runs each time the heap has doubled, which is very often while the heap is small.
func paceCollector(leastGoal, liveBytes uint64) {
	const leastHeapOfGo, doubling = 4 << 20, 100
	debug.SetGCPercent(max(doubling, int(100*leastGoal/max(liveBytes, leastHeapOfGo))-100))
	// Nothing refers to the marker, so its cleanup runs after the next collection.
	marker := new(*byte)
	runtime.AddCleanup(marker, func(name string) {
		live := []metrics.Sample{{Name: name}}
		metrics.Read(live)
		paceCollector(leastGoal, live[0].Value.Uint64())
	}, "/gc/heap/live:bytes")
}
