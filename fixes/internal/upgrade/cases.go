package upgrade

import (
	"slices"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/intent"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/lint"
	"github.com/cudalint/cudalint/parse"
)

// This file asks the rules what a project's architectures need, as if the project had moved.

// A demand is what some rules ask of the architectures: that one must go, or that one must come.
type demand uint8

const (
	dropping demand = iota
	adding
)

func (d demand) isMadeBy(rule intent.Traits) bool {
	return d == dropping && rule.DropsArchs || d == adding && rule.NeedsGPU
}

// lintOptions has the GPUs only where architectures are added.
func (d demand) lintOptions(p *movingProject) lint.Options {
	options := lint.Options{Severities: ToldAsSteps()}
	if d == adding {
		options.GPUs = p.gpus
	}
	return options
}

// asIfMoved prepares a copy of a reading for the rules. An nvcc from the PATH is taken to be the new one.
func (u *upgrader) asIfMoved(p *movingProject, project *model.Input) {
	for i, c := range project.Compiles {
		if !c.Toolkit.Known() {
			project.Compiles[i] = changedCompile(c, func(s *model.Settings) { s.Toolkit = u.Toolkit })
		}
	}
	u.spareSearch(p, project)
}

// dropIgnores is for the comments that were written for the old toolkit, and would keep an architecture that is gone.
// They go on to silence their other rules.
func dropIgnores(project *model.Input) {
	if len(project.Ignores) == 0 {
		return
	}
	for _, rule := range lint.Rules() {
		if !opaque.Get(rule.Box).DropsArchs {
			continue
		}
		for i, ignore := range project.Ignores {
			project.Ignores[i].Rules = without(ignore.Rules, []string{string(rule.ID)})
		}
	}
}

// changedCopy returns a reading whose lists of compiles and ignore comments are changed. The two share their compiles.
func changedCopy(input *parse.Input, change func(*model.Input)) *parse.Input {
	contents := *opaque.Get(input.Box)
	project := *contents.Model
	project.Ignores = slices.Clone(project.Ignores)
	project.Compiles = slices.Clone(project.Compiles)
	change(&project)
	contents.Model = &project
	return &parse.Input{Box: opaque.Put(&contents)}
}

// changedCompile returns a compile with other settings, and leaves the given one as it is.
func changedCompile(c *model.Compile, change func(*model.Settings)) *model.Compile {
	twin := *c
	twin.Settings = new(*c.Settings)
	change(twin.Settings)
	return &twin
}

// casesOf checks the present reading.
func (u *upgrader) casesOf(p *movingProject, d demand) []intent.Case {
	if p.isSettled() {
		return nil
	}
	return u.casesIf(p, d, func(c *model.Compile) *model.Compile {
		// Even the 32-bit configurations count, unless they keep their toolkit.
		if c.Bits32 == nil {
			return c
		}
		return changedCompile(c, func(s *model.Settings) { s.Bits32 = nil })
	})
}

// casesIf checks the present reading, with a stand-in for each compile that moves. One that is nil is left out.
func (u *upgrader) casesIf(p *movingProject, d demand, standIn func(*model.Compile) *model.Compile) []intent.Case {
	moved := changedCopy(p.now, func(project *model.Input) {
		isKept := func(c *model.Compile) bool { return p.kept[c.Config.Key()] }
		project.Compiles = slices.DeleteFunc(project.Compiles, isKept)
		for i, c := range project.Compiles {
			project.Compiles[i] = standIn(c)
		}
		project.Compiles = slices.DeleteFunc(project.Compiles, func(c *model.Compile) bool { return c == nil })
		dropIgnores(project)
		u.asIfMoved(p, project)
	})
	options := d.lintOptions(p)
	options.Box = opaque.Put(intent.Extras{Only: d.isMadeBy})
	var cases []intent.Case
	for _, finding := range lint.Check(moved, options) {
		cases = append(cases, opaque.Get(finding.Box).Cases...)
	}
	return cases
}

// mayBreak reports whether the source needs more than an added architecture has. Code that a newer
// architecture refuses is no such case: the user wants that GPU, so it is left to the steps and to the next build.
func mayBreak(c intent.Case) bool {
	return c.Intent.Unsafe && !buildsOlder(c.Compile, c.Intent.Archs[0])
}

func buildsOlder(c *model.Compile, than cuda.Arch) bool {
	isOlder := func(arch cuda.Arch) bool { return arch.Compare(than) < 0 }
	return slices.ContainsFunc(c.Code.SASS, isOlder) || slices.ContainsFunc(c.Code.PTX, isOlder)
}

// spareSearch keeps the rules from searching the sources for obstacles where mayBreak would heed none.
func (u *upgrader) spareSearch(p *movingProject, project *model.Input) {
	for _, gpu := range p.gpus {
		added, _ := u.Toolkit.Closest(gpu.Capability) // checkFit has seen that there is one
		goesDown := func(c *model.Compile) bool {
			return c.Code != nil && c.ObjectCode().Fit(gpu.Capability) != cuda.Native && !buildsOlder(c, added)
		}
		if slices.ContainsFunc(project.Compiles, goesDown) {
			return
		}
	}
	project.Sources = withoutObstacles{project.Sources}
}

type withoutObstacles struct{ model.SourceCode }

func (withoutObstacles) Obstacle(*model.Compile, model.Source, cuda.Capability) (model.Feature, error) {
	return model.Feature{}, nil
}
