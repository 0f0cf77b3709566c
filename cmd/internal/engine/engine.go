// Package engine is one run of cudalint: find the inputs, configure, choose GPUs, load, check, fix and
// check again. It takes options and a file system, and returns data. It prints nothing.
package engine

import (
	"errors"
	"io"
	"path/filepath"
	"sync"

	"github.com/cudalint/cudalint/cmd/internal/baseline"
	"github.com/cudalint/cudalint/cmd/internal/config"
	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/parallel"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/sysinfo"
	"github.com/cudalint/cudalint/internal/vfs"
	"github.com/cudalint/cudalint/lint"
	"github.com/cudalint/cudalint/parse"
)

// Options say how inputs are read and judged.
type Options struct {
	// Read applies to every input. A configuration file adds its properties and purposes to it.
	Read parse.Options
	// GPUs are those that the user named. They beat the configuration file's.
	GPUs NamedGPUs
	// WhyNoGPUs says how to name some, where neither a flag nor a file is the way.
	WhyNoGPUs string
	// ConfigFile is read in place of each input's nearest one. With NoConfig, none is read.
	ConfigFile string
	NoConfig   bool
	// Cards asks this machine for its GPUs. It is nil where the machine must play no part.
	Cards func() sysinfo.Machine
	// Software asks it for its toolkits and compilers, and is nil likewise.
	Software func() sysinfo.Machine
	// Progress, if set, is called once for each input that is finished, from several goroutines.
	Progress func(total int)
}

// Inputs are what the user points at.
type Inputs struct {
	// Paths are files, folders or globs. "-" stands for Stdin.
	Paths []string
	Stdin io.Reader
	// StdinName stands for it in findings, if "<stdin>" will not do.
	StdinName string
	// Command is an nvcc command, already split into words.
	Command []string
	// wantsOnlyProjects has a folder search pass over CMake build folders.
	wantsOnlyProjects bool
	// found, if set, is what the rest has led to, so that it is not sought again.
	found []job
}

// IsEmpty reports whether nothing was named.
func (in Inputs) IsEmpty() bool { return len(in.Paths) == 0 && in.Command == nil }

// Engine runs commands over one file system.
type Engine struct {
	options Options
	files   *vfs.Tree
	dir     string
	// namedConfig comes from the options. Where it is nil, each input has its nearest from configs.
	namedConfig *config.File
	configs     config.Finder
	journal     journal
	baselines   parallel.Memo[*baseline.File]
	// severities replace those of the user's settings.
	severities map[lint.RuleID]lint.Severity
}

// New prepares a run. It fails if the configuration file that the options name cannot be read.
func New(files vfs.FS, options Options) (*Engine, error) {
	dir, err := files.Getwd()
	if err != nil {
		return nil, err
	}
	e := &Engine{options: options, dir: dir, journal: journal{FS: files}}
	e.files = vfs.NewTree(&e.journal)
	e.files.Allow(dir)
	e.options.Read.FS = e.files
	e.configs.Files = e.files
	if options.Cards != nil {
		e.options.Cards = sync.OnceValue(options.Cards)
	}
	if options.Software != nil {
		e.options.Software = sync.OnceValue(options.Software)
	}
	switch {
	case options.NoConfig:
		e.namedConfig = &config.File{}
	case options.ConfigFile != "":
		e.namedConfig, err = config.Read(e.files, pathname.Join(dir, options.ConfigFile))
	}
	return e, err
}

// Dir returns the working folder.
func (e *Engine) Dir() string { return e.dir }

// Root returns the root of the repository that holds the working folder, or else that folder.
func (e *Engine) Root() string {
	if root, found := e.files.Repository(e.dir); found {
		return root
	}
	return e.dir
}

// IsPresent reports whether a path that the user typed names something.
func (e *Engine) IsPresent(path string) bool { return e.files.IsPresent(pathname.Join(e.dir, path)) }

func (e *Engine) display(path string) string { return pathname.Readable(e.dir, path) }

// Init writes a starting configuration file into the working folder, and returns the GPUs that it lists.
func (e *Engine) Init() ([]cuda.GPU, error) {
	gpus := e.chooseGPUs(&config.File{}, nil).gpus
	path := filepath.Join(e.dir, config.Name)
	err := e.files.Write(vfs.Change{Path: path, New: []byte(config.Template(gpus))})
	if err != nil {
		return nil, source.Blame(path, errors.Unwrap(err))
	}
	return gpus, nil
}
