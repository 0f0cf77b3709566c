// Package parse reads Visual Studio projects, CMake build folders, scripts, logs, nvcc commands and built files into
// units: source files with their effective CUDA settings. It needs neither Visual Studio nor CUDA, and runs nothing.
package parse

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/internal/parallel"
	"github.com/cudalint/cudalint/internal/vfs"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/parse/internal/msbuild"
	"github.com/cudalint/cudalint/parse/internal/override"
)

// Options say how inputs are read. The zero value reads every configuration, in an empty environment.
type Options struct {
	// Configurations and Platforms narrow what is read; each is all if empty.
	Configurations, Platforms []string
	// Properties are MSBuild's global properties.
	Properties map[string]string
	// Environment is in the form of os.Environ.
	Environment []string
	// Toolkit and Purpose replace what the input reveals, unless they are zero.
	Toolkit cuda.Toolkit
	Purpose cuda.Purpose
	// Purposes gives single configurations a purpose, by "Name" or "Name|Platform".
	Purposes map[string]cuda.Purpose
	// Portable leaves out the environment and .vcxproj.user files, so that every machine reads the same.
	Portable bool
	// FS holds the files to read in place of the disk. Its root is the working folder, and
	// like any root it is its own parent, so it must hold all that the projects import.
	FS fs.FS

	opaque.Box[extras]
}

// extras are the options that only this module can set. A search takes them too.
type extras struct {
	// WantsOnlyProjects has a search pass over build folders, and take the projects in them one by one.
	WantsOnlyProjects bool
	// IsForUpgrade has a project read as LoadForUpgrade would, unless it is only found for one of its sheets or sources.
	IsForUpgrade bool
	// GPUs, if set, returns those on which a folder's code is to run, for the advice on sources that nothing builds.
	GPUs func(dir string) []cuda.GPU
	// ToolkitOnPath, if set, returns that of the nvcc which a task or a script calls by its bare name, or zero.
	ToolkitOnPath func() cuda.Toolkit
	// BuiltFiles, if set, keeps those that were read, for a caller that asks again of files that cannot change.
	BuiltFiles *parallel.Memo[*model.Input]
}

// overrides also takes -p Configuration=Debug for -c Debug, as MSBuild would.
func (o Options) overrides() override.Overrides {
	overrides := override.Overrides{
		Toolkit:        o.Toolkit,
		Purpose:        o.Purpose,
		Purposes:       o.Purposes,
		Configurations: o.Configurations,
		Platforms:      o.Platforms,
	}
	for name, value := range o.Properties {
		if words.Equal(name, "Configuration") && len(o.Configurations) == 0 {
			overrides.Configurations = []string{value}
		} else if words.Equal(name, "Platform") && len(o.Platforms) == 0 {
			overrides.Platforms = []string{value}
		}
	}
	return overrides
}

func (o Options) variable(name string) string {
	for _, pair := range o.Environment {
		if value, found := strings.CutPrefix(pair, name+"="); found && !o.Portable {
			return value
		}
	}
	return ""
}

// Load reads all that the paths lead to. One that cannot be read does not stop the others: the
// error joins the reasons.
func Load(options Options, paths ...string) (inputs []*Input, err error) {
	search, err := opaque.Get(options.Box).Search(options.FS, paths...)
	for targets := search.Next(); len(targets) > 0; targets = search.Next() {
		for _, target := range targets {
			input, loadErr := target.Load(options)
			err = errors.Join(err, loadErr)
			if input != nil {
				inputs = append(inputs, input)
			}
		}
	}
	return inputs, err
}

// Input is one project, build folder, log or the like, as read.
type Input struct{ opaque.Box[*contents] }

// contents is what the other packages of this module find in an Input.
type contents struct {
	Model *model.Input
	// Focus is the source files that the user named, if the input was found only for them.
	Focus model.Focus
	// Files is the tree that it was read from.
	Files *vfs.Tree

	// target is nil for a stream or a typed command, which cannot be read twice.
	target *Target
	// options are those that the caller gave. A reading for an upgrade sets some of them aside.
	options      Options
	isForUpgrade bool
}

// Path returns the input's absolute path, or the name that it was given.
func (in *Input) Path() string { return opaque.Get(in.Box).Model.Path }

// Units lists what the input compiles. A solution has none: its projects are inputs of their own.
func (in *Input) Units() []cuda.Unit {
	var units []cuda.Unit
	read := opaque.Get(in.Box)
	for _, compile := range read.Focus.Narrow(read.Model).Compiles {
		for _, file := range compile.Sources {
			units = append(units, compile.Unit(file))
		}
	}
	return units
}

// newInput wraps what a reader returned. The error is passed through.
func newInput(read contents, err error) (*Input, error) {
	if err != nil {
		return nil, err
	}
	return &Input{opaque.Put(&read)}, nil
}

// Reload reads a project again after it was written. It shares no sheet with earlier readings, as those may have
// changed too.
func (c *contents) Reload() (*Input, error) {
	if c.Model.Forecast != nil {
		loaded := *c
		var err error
		loaded.Model, err = c.Model.Forecast.Written()
		return newInput(loaded, err)
	}
	project, err := c.target.loadSelected(&msbuild.Cache{Files: c.Files}, c.options)
	return newInput(contents{Model: project, Focus: c.Focus, Files: c.Files, target: c.target, options: c.options}, err)
}

// LoadOver reads a project again from an overlay of its files. It takes in every configuration,
// since an edit must not harm those that were not asked for. Of a build folder it gives the forecast.
func (c *contents) LoadOver(overlay *vfs.Tree) (*Input, error) {
	if c.Model.Forecast != nil {
		loaded := *c
		loaded.Files = overlay
		var err error
		loaded.Model, err = c.Model.Forecast.Over(overlay)
		return newInput(loaded, err)
	}
	options := c.options
	if c.isForUpgrade {
		options.Portable = true
		options.Toolkit = cuda.Toolkit{}
	}
	overrides := options.overrides()
	overrides.Configurations = nil
	overrides.Platforms = nil
	overrides.WantsDetail = c.isForUpgrade
	project, err := c.target.loadProject(c.target.finder.cache.Over(overlay), options, overrides, c.Model.Document)
	if err != nil {
		return nil, err
	}
	project.Mappings = c.Model.Mappings
	loaded := *c
	loaded.Model = project
	loaded.Files = overlay
	return newInput(loaded, nil)
}

// LoadForUpgrade is LoadOver with the details that an upgrade needs. It leaves out the environment and
// .user files, so that whatever hangs on one machine is unknown.
func (c *contents) LoadForUpgrade(overlay *vfs.Tree) (*Input, error) {
	if c.isForUpgrade && overlay == c.Files {
		return newInput(*c, nil)
	}
	portable := *c
	portable.isForUpgrade = true
	return portable.LoadOver(overlay)
}

// LoadAsAsked takes a reading for an upgrade, and returns what the caller's own options make of the same files.
// It evaluates the project again only if they can make a difference.
func (c *contents) LoadAsAsked() (*Input, error) {
	asked := *c
	asked.isForUpgrade = false
	overrides := c.options.overrides()
	narrows := len(overrides.Configurations)+len(overrides.Platforms) > 0
	if narrows || c.options.Toolkit.Known() || c.Model.DiffersIfPortable {
		var err error
		asked.Model, err = c.target.loadSelected(c.target.finder.cache.Over(c.Files), c.options)
		return newInput(asked, err)
	}
	asked.Model = new(*c.Model)
	asked.Model.Mappings = c.target.selectedMappings(overrides)
	return newInput(asked, nil)
}

// IsNamed reports whether the user gave the path of this very file.
func (c *contents) IsNamed() bool { return c.target.isNamed }

// Solution returns the path of the solution that lists the project, or nothing.
func (c *contents) Solution() string { return c.target.solution() }

// Options returns those that the input was read with.
func (c *contents) Options() Options { return c.options }
