package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/fixes"
	"github.com/cudalint/cudalint/internal/advice"
	"github.com/cudalint/cudalint/internal/describe"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/sysinfo"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/parse"
)

// UpgradeOptions are the options of an upgrade alone. The toolkit is the one in Options.Read.
type UpgradeOptions struct {
	Toolset string
	// Preview has the patch printed, and nothing written.
	Preview bool
}

// Upgrade is the result of moving projects to another toolkit.
type Upgrade struct {
	// Check is that of the result. With any Failures, nothing was written unless IsPartlyWritten says so.
	Check
	fixes.Upgrade
	Toolkit cuda.Toolkit
	// IsNewestInstalled says that the user named no toolkit, and this one was found here.
	IsNewestInstalled bool
	// IsPartlyWritten says that some files had been replaced when another could not be.
	IsPartlyWritten bool
}

// Outcome is that of the check, except that a step which is left for the user is a problem.
func (u *Upgrade) Outcome() Outcome {
	if len(u.Manual) > 0 {
		return outcomeOf(u.Failures, true)
	}
	return u.Check.Outcome()
}

// Upgrade moves the projects, and checks the result.
func (e *Engine) Upgrade(in Inputs, options UpgradeOptions) *Upgrade {
	result := &Upgrade{Toolkit: e.options.Read.Toolkit}
	result.Mode = WriteFixes
	if options.Preview {
		result.Mode = PreviewFixes
	}
	// The toolkit is where the projects are to go, and not what they use today.
	e.options.Read.Toolkit = cuda.Toolkit{}
	in.wantsOnlyProjects = true
	if err := e.upgrade(in, options, result); err != nil {
		result.Failures = Failures(err)
		result.IsPartlyWritten = len(e.journal.changed()) > 0
	}
	return result
}

func (e *Engine) upgrade(in Inputs, options UpgradeOptions, result *Upgrade) error {
	read := e.options.Read
	extras := opaque.Get(read.Box)
	extras.IsForUpgrade = true
	read.Box = opaque.Put(extras)
	all := loadEach(e, in, read, func(input loaded) loaded { return input })
	in.found = all.jobs
	projects, lists, err := sortForUpgrade(all)
	if err != nil && len(projects) == 0 {
		return cmp.Or(e.refuseCMake(in, result.Toolkit), err)
	}
	if err != nil {
		return err
	}
	// Only the paths are kept, so that these readings can be freed once the plan is done with them.
	firstPath := projects[0].Path()
	gpus := map[string][]cuda.GPU{}
	demands := sysinfo.Demands{Installed: e.installed()}
	var inputs []*parse.Input
	for _, project := range projects {
		inputs = append(inputs, project.Input)
		gpus[project.Path()] = e.targetsOf(project).gpus
		for _, gpu := range gpus[project.Path()] {
			if !slices.Contains(demands.GPUs, gpu) {
				demands.GPUs = append(demands.GPUs, gpu)
			}
		}
	}
	if toolset, found := facts.FindToolset(options.Toolset); found {
		demands.Compiler = sysinfo.CompilerOfToolset(toolset)
	}
	if !result.Toolkit.Known() {
		result.Toolkit, err = newestInstalled(demands)
		if err != nil {
			return err
		}
		result.IsNewestInstalled = result.Toolkit == demands.Installed[len(demands.Installed)-1]
	}
	planned, err := fixes.PlanUpgrade(slices.Concat(inputs, lists), fixes.UpgradeOptions{
		Toolkit: result.Toolkit,
		Toolset: options.Toolset,
		GPUs:    func(project *parse.Input) []cuda.GPU { return gpus[project.Path()] },
	})
	if refusal := (*advice.UpgradeRefusal)(nil); errors.As(err, &refusal) {
		refusal.Demands.Installed = demands.Installed
	}
	if err != nil {
		return err
	}
	checked, err := e.checkMoved(in, planned, lists)
	if err != nil {
		return err
	}
	files := planned.Patch.Files()
	if options.Preview {
		checked.Diff = planned.Patch.Diff(pathname.Display(e.dir, firstPath))
		checked.Patched = files
	} else if err := e.journal.uninterrupted(planned.Patch.Write); err != nil {
		return err
	}
	checked.Mode = result.Mode
	checked.Fixed = slices.Sorted(maps.Keys(files))
	result.Check = *checked
	result.Upgrade = *planned
	return nil
}

// checkMoved checks the result in memory, so that a preview says the same as the real thing.
func (e *Engine) checkMoved(in Inputs, planned *fixes.Upgrade, lists []*parse.Input) (*Check, error) {
	result := opaque.Get(planned.Box)
	listAt := map[string]*parse.Input{}
	for _, list := range lists {
		listAt[list.Path()] = list
	}
	moved := in
	moved.found = make([]job, len(in.found))
	for i, found := range in.found {
		moved.found[i] = job{path: found.path, load: func(parse.Options) (*parse.Input, error) {
			if project := result.Proved[found.path]; project != nil {
				return opaque.Get(project.Box).LoadAsAsked()
			}
			return listAt[found.path], nil
		}}
	}
	e.severities = result.Severities
	checked := e.check(moved, CheckOptions{})
	if len(checked.Failures) > 0 {
		// What fails only with this machine's settings has most likely done so before, at the lines that the user sees.
		before := loadEach(e, in, e.options.Read, func(loaded) bool { return true })
		return nil, cmp.Or[error](errors.Join(before.errs...), &checked.Failures[0])
	}
	for i := range checked.Findings {
		// The other projects have just moved, so further advice is for this one alone.
		finding := &checked.Findings[i]
		finding.aimUpgrade(e.display(finding.Input))
	}
	return checked, nil
}

// sortForUpgrade fails if any input cannot be read, since an upgrade of the others would leave a mix.
// lists are the solutions and the projects of other kinds, which tell what stays behind.
func sortForUpgrade(all batch[loaded]) (projects []loaded, lists []*parse.Input, err error) {
	errs := all.failures()
	for _, input := range all.results {
		switch kind := input.model.Kind; {
		case kind == model.Project && !input.model.IsCopy:
			projects = append(projects, input)
		case kind == model.Solution || kind == model.Foreign:
			lists = append(lists, input.Input)
		default:
			errs = append(errs, source.Blame(input.Path(),
				errors.New("only a project, a solution or a sheet can be upgraded")))
		}
	}
	err = errors.Join(errs...)
	if err == nil && len(projects) == 0 {
		err = errors.New("there is no project to upgrade")
	}
	return projects, lists, err
}

// refuseCMake says how to move the CMake project among the inputs, if there is one. Its toolkit is chosen when a
// build folder is made, and is in no file of the project.
func (e *Engine) refuseCMake(in Inputs, toolkit cuda.Toolkit) error {
	paths := in.Paths
	if len(paths) == 0 {
		paths = []string{"."}
	}
	found, _ := parse.FindIn(e.files, paths...) // the search for projects has met the same errors
	for _, target := range found {
		if words.OneOf(filepath.Base(target.Path()), "CMakeCache.txt", "CMakeLists.txt") {
			return source.Blame(target.Path(), advice.Errorf("a CMake project gets its toolkit when it is configured, "+
				"so %s; then %s, for the architectures", advice.Of(model.CMake).UseToolkit(toolkit), advice.Either{
				Terminal: "run cudalint --fix on that folder",
				Page:     advice.Sayf("%s", advice.Give{What: "the folder again", IsFolder: true}),
			}))
		}
	}
	return nil
}

// newestInstalled takes the newest that fits. Where none does it takes the newest of all, whose refusal says why.
func newestInstalled(demands sysinfo.Demands) (cuda.Toolkit, error) {
	for _, toolkit := range slices.Backward(demands.Installed) {
		if advice.CanUpgradeTo(toolkit) && demands.JudgeOne(toolkit).Fits() {
			return toolkit, nil
		}
	}
	if installed := demands.Installed; len(installed) > 0 {
		return installed[len(installed)-1], nil
	}
	const request = "no toolkit is installed here, so name one with --toolkit X.Y"
	if len(demands.GPUs) == 0 {
		return cuda.Toolkit{}, errors.New(request)
	}
	return cuda.Toolkit{}, fmt.Errorf("%s; for %s, %s", request,
		words.Few(describe.GPUs(demands.GPUs), 3, "GPU"), advice.ChooseForUpgrade(demands, cuda.Toolkit{}))
}
