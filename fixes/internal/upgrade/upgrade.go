// Package upgrade moves projects and their own sheets to another toolkit, proves the move, and lists what is
// left for a person. Plan has the steps in their order.
package upgrade

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/fixes/internal/patch"
	"github.com/cudalint/cudalint/internal/advice"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/intent"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/internal/parallel"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/vfs"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/lint"
	"github.com/cudalint/cudalint/parse"
)

// Options are those of fixes.UpgradeOptions.
type Options struct {
	Toolkit cuda.Toolkit
	Toolset string
	GPUs    func(project *parse.Input) []cuda.GPU
}

// A Move is a proved upgrade. The fields that it shares with fixes.Upgrade are described there.
type Move struct {
	// Revision is a change to Files. A diff names its files from FirstProject.
	Revision     patch.Revision
	Files        *vfs.Tree
	FirstProject string

	MovedProjects    int
	Manual           []ManualStep
	LostCapabilities []cuda.Capability
	// Proved has each project as it reads after the move, by its path.
	Proved map[string]*parse.Input
}

// A Fixer plans and proves the fixes of one project as --fix does, the unsafe ones too.
// It returns the edits, and the project as read with them.
type Fixer func(FixRequest) (patch.Revision, *parse.Input)

// FixRequest says what a Fixer is to fix.
type FixRequest struct {
	Project *parse.Input
	Lint    lint.Options
	// Accepts picks the cases to fix.
	Accepts func(intent.Traits, intent.Case) bool
	// Adjust returns what is checked in place of each reading of the project.
	Adjust func(*parse.Input) *parse.Input
}

// upgrader is one upgrade while it is worked out.
type upgrader struct {
	Options
	fix      Fixer
	files    *vfs.Tree
	projects []*movingProject
	// gpus are the target GPUs of all that move.
	gpus []cuda.GPU
	// edited holds the edits so far. Each project's now has been read over it.
	edited patch.Revision
	// frozen are the files that must stay as they are, since a project that is left alone reads them.
	frozen map[string]bool
	// behind are the steps for what the solutions list, and that cannot be moved.
	behind []ManualStep
	// respellers holds the respeller for each old toolkit.
	respellers parallel.Map[cuda.Toolkit, *strings.Replacer]
	// searches holds the offsets of what each has found.
	searches parallel.Map[search, [][]int]
}

// movingProject is one project in an upgrade.
type movingProject struct {
	// before and now are read without this machine's settings. before is the project as it was found or, with
	// isMovedAtOnce, as that has left it.
	before, now   *parse.Input
	isMovedAtOnce bool
	past          past
	gpus          []cuda.GPU
	// fixed holds the edits of its own that now has been read with, and that the upgrade has yet to apply.
	fixed patch.Revision
	// root is the folder outside which no sheet is changed.
	root string
	// staysFor is why the project is left alone. It is nil for one that moves, and noConcern for one without CUDA.
	staysFor *ManualStep
	// kept are the configurations that keep a toolkit of their own.
	kept map[model.ConfigKey]bool
}

// isSettled reports whether the project was moved at once, and nothing that it reads has changed since.
func (p *movingProject) isSettled() bool {
	return p.isMovedAtOnce && modelOf(p.now) == modelOf(p.before)
}

// past is what the result must tell of a project as it was found.
type past struct {
	text    source.Span
	configs []pastConfig
}

type pastConfig struct {
	key     model.ConfigKey
	toolkit cuda.Toolkit
	code    []*cuda.Code
}

func pastOf(project *model.Input) past {
	found := past{text: project.Document.Root.Span}
	for _, config := range project.Configs {
		found.configs = append(found.configs, pastConfig{config.Key(), config.Props.Toolkit, codeOf(project, config.Key())})
	}
	return found
}

func modelOf(input *parse.Input) *model.Input { return opaque.Get(input.Box).Model }

// Plan works out the move of the projects among some inputs. An error is a refusal.
func Plan(projects []*parse.Input, options Options, fix Fixer) (*Move, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	u := &upgrader{Options: options, fix: fix, edited: patch.Revision{}}
	var given []*parse.Input
	for _, input := range projects {
		switch read := modelOf(input); read.Kind {
		case model.Project:
			u.files = opaque.Get(input.Box).Files
			given = append(given, input)
		case model.Solution, model.Foreign:
			u.behind = append(u.behind, unreadSteps(read)...)
		default:
		}
	}
	if err := u.examine(given); err != nil {
		return nil, err
	}
	if err := errorOfFirst(u.moveAtOnce, u.moveText, u.moveArchitectures, u.checkImporters, u.prove); err != nil {
		return nil, err
	}
	return u.result(), nil
}

// errorOfFirst runs steps until one fails.
func errorOfFirst(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

var toolsetName = lazy.Regexp(`^v\d{2,3}$`)

func (o Options) check() error {
	all := cuda.Toolkits()
	if !advice.CanUpgradeTo(o.Toolkit) || !slices.Contains(all, o.Toolkit) {
		return fmt.Errorf("cudalint cannot upgrade to CUDA %s; it knows the releases from 11.0 to %s",
			o.Toolkit, all[len(all)-1])
	}
	if o.Toolset == "" {
		return nil
	}
	if _, isKnown := facts.FindToolset(o.Toolset); !isKnown || !toolsetName().MatchString(o.Toolset) {
		return fmt.Errorf("%q is no toolset; write it like v143", words.Clip(o.Toolset))
	}
	return nil
}

// forEach works on the projects in parallel, and joins the errors.
func (u *upgrader) forEach(work func(*movingProject) error) error {
	errs := make([]error, len(u.projects))
	parallel.Each(len(u.projects), func(i int) { errs[i] = work(u.projects[i]) })
	return errors.Join(errs...)
}

// moving lists the projects that are not left alone.
func (u *upgrader) moving() []*movingProject {
	return slices.DeleteFunc(slices.Clone(u.projects), func(p *movingProject) bool { return p.staysFor != nil })
}

// projectsByFile maps each path to the projects that now read it.
func (u *upgrader) projectsByFile() map[string][]*movingProject {
	byFile := make(map[string][]*movingProject, len(u.projects))
	for _, p := range u.projects {
		for _, document := range modelOf(p.now).Documents {
			byFile[document.File.Path] = append(byFile[document.File.Path], p)
		}
	}
	return byFile
}

// apply adds some edits, and those that single projects have fixed. It reads again each project that they touch,
// unless it has been read with them.
func (u *upgrader) apply(edits []patch.Edit) error {
	later, ok := patch.Revision{}.With(edits)
	if !ok {
		return errors.New("the edits overlap, or a file's encoding cannot hold them")
	}
	for _, p := range u.projects {
		maps.Copy(later, p.fixed)
	}
	if len(later) == 0 {
		return nil
	}
	u.edited = u.edited.Then(later)
	overlay := u.edited.Over(u.files)
	return u.forEach(func(p *movingProject) (err error) {
		own := p.fixed
		p.fixed = nil
		switch {
		case own != nil && own.IsAllOf(later, modelOf(p.now)):
			p.now = withFiles(p.now, overlay)
		case own != nil || later.Touches(modelOf(p.now)):
			p.now, err = opaque.Get(p.before.Box).LoadForUpgrade(overlay)
		}
		return err
	})
}

// withFiles gives a reading the tree from which later ones are made. What it has read must be the same there.
func withFiles(read *parse.Input, files *vfs.Tree) *parse.Input {
	contents := *opaque.Get(read.Box)
	contents.Files = files
	return &parse.Input{Box: opaque.Put(&contents)}
}

func (u *upgrader) result() *Move {
	move := &Move{Revision: u.edited, Files: u.files, Proved: map[string]*parse.Input{}}
	if len(u.projects) > 0 {
		move.FirstProject = u.projects[0].before.Path()
		// With this machine's settings, a project may also read the sheets of others.
		overlay := u.edited.Over(u.files)
		for _, p := range u.projects {
			move.Proved[p.now.Path()] = withFiles(p.now, overlay)
		}
	}
	for _, p := range u.moving() {
		if u.edited.Touches(modelOf(p.now)) {
			move.MovedProjects++
		}
		move.LostCapabilities = append(move.LostCapabilities, p.lostCapabilities()...)
	}
	slices.SortFunc(move.LostCapabilities, cuda.Capability.Compare)
	move.LostCapabilities = slices.Compact(move.LostCapabilities)
	steps := make([][]ManualStep, len(u.projects))
	parallel.Each(len(u.projects), func(i int) {
		steps[i] = u.manualSteps(u.projects[i])
		u.projects[i] = nil // Its earlier reading makes room for the sources of the next ones.
	})
	move.Manual = oneForEachLine(append(slices.Concat(steps...), u.behind...))
	return move
}
