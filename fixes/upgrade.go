package fixes

import (
	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/fixes/internal/patch"
	"github.com/cudalint/cudalint/fixes/internal/upgrade"
	"github.com/cudalint/cudalint/internal/intent"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/lint"
	"github.com/cudalint/cudalint/parse"
)

// UpgradeOptions say where to move projects.
type UpgradeOptions struct {
	Toolkit cuda.Toolkit
	// Toolset, such as v143, replaces the PlatformToolset. Without it, that stays.
	Toolset string
	// GPUs returns the cards that a project must get machine code for. It may be nil.
	GPUs func(project *parse.Input) []cuda.GPU
}

// Upgrade is a proved move of some projects to another toolkit.
type Upgrade struct {
	// Patch is nil if no file needs to change. Its Diff takes the path of the first project.
	Patch *Patch
	// MovedProjects counts the projects that it changes, be it only through a sheet.
	MovedProjects int
	// Manual is what is left for a person. Its lines are those of the patched files.
	Manual []ManualStep
	// LostCapabilities are the capabilities that some project ran on before, and runs on no more.
	LostCapabilities []cuda.Capability

	// Box is private to cudalint.
	Box opaque.Box[upgradeResult] `json:"-"`
}

// upgradeResult is what a check of the result needs.
type upgradeResult struct {
	// Severities turn off the rules whose findings are among the manual steps.
	Severities map[lint.RuleID]lint.Severity
	// Proved has each project as it reads after the move, by its path.
	Proved map[string]*parse.Input
}

// ManualStep is something that an upgrade does not do.
type ManualStep struct {
	Kind    ManualKind
	File    string
	Line    int
	Message string

	// Box is private to cudalint.
	Box opaque.Box[intent.StepCure] `json:"-"`
}

// ManualKind sorts manual steps. Its values are those of the JSON output, which docs/upgrade.md lists.
type ManualKind string

// PlanUpgrade works out how to move projects and their own sheets to a toolkit, and writes nothing.
// The projects must come from one call of parse.Find or parse.Load. What a solution among them lists, and
// could not be read, becomes a manual step. Inputs of other kinds are passed over.
//
// An error is a refusal: the toolkit cannot serve a GPU or is older than every project's, a sheet is shared with
// a project that is not among these, or the result could not be proved.
func PlanUpgrade(projects []*parse.Input, options UpgradeOptions) (*Upgrade, error) {
	move, err := upgrade.Plan(projects, upgrade.Options(options), fixForUpgrade)
	if err != nil {
		return nil, err
	}
	planned := &Upgrade{MovedProjects: move.MovedProjects, LostCapabilities: move.LostCapabilities}
	planned.Box = opaque.Put(upgradeResult{Severities: upgrade.ToldAsSteps(), Proved: move.Proved})
	for _, step := range move.Manual {
		planned.Manual = append(planned.Manual, ManualStep{
			Kind: ManualKind(step.Kind), File: step.File, Line: step.Line, Message: step.Message,
			Box: opaque.Put(step.StepCure),
		})
	}
	if len(move.Revision) > 0 {
		planned.Patch = &Patch{project: move.FirstProject, files: move.Files, revision: move.Revision}
	}
	return planned, nil
}

// fixForUpgrade is the upgrade.Fixer.
func fixForUpgrade(request upgrade.FixRequest) (patch.Revision, *parse.Input) {
	p := newPlanner(request.Project, Options{Lint: request.Lint, Unsafe: true})
	p.accepts = request.Accepts
	p.adjust = request.Adjust
	fixed := p.improve(p.check(request.Project, patch.Revision{}))
	return fixed.revision, fixed.read
}
