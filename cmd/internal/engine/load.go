package engine

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cudalint/cudalint/cmd/internal/config"
	"github.com/cudalint/cudalint/internal/advice"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/internal/parallel"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/parse"
)

// A job is an input that is not read yet. Its path is empty for standard input and a typed command.
type job struct {
	path string
	load func(parse.Options) (*parse.Input, error)
}

// loaded is an input with the settings that govern it.
type loaded struct {
	*parse.Input
	// model has only the files in focus, if there is one.
	model    *model.Input
	focus    model.Focus
	settings *config.File
}

func newLoaded(input *parse.Input, settings *config.File) loaded {
	read := opaque.Get(input.Box)
	return loaded{Input: input, model: read.Focus.Narrow(read.Model), focus: read.Focus, settings: settings}
}

// findJobs returns the first round of jobs. later yields each further one, once the last has been loaded.
func (e *Engine) findJobs(in Inputs) (jobs []job, later func() []job, err error) {
	if in.found != nil {
		return in.found, func() []job { return nil }, nil
	}
	paths := in.Paths
	if in.IsEmpty() {
		paths = []string{"."}
	}
	if slices.Contains(paths, "-") {
		paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "-" })
		name := cmp.Or(in.StdinName, "<stdin>")
		load := func(o parse.Options) (*parse.Input, error) { return parse.Log(name, in.Stdin, o) }
		jobs = append(jobs, job{load: load})
	}
	if in.Command != nil {
		load := func(o parse.Options) (*parse.Input, error) { return parse.Command(in.Command, o) }
		jobs = append(jobs, job{load: load})
	}
	extras := opaque.Get(e.options.Read.Box)
	extras.WantsOnlyProjects = in.wantsOnlyProjects
	extras.GPUs = e.gpusFor
	extras.ToolkitOnPath = e.toolkitOnPath
	search, err := extras.Search(e.files, paths...)
	jobs = append(jobs, jobsOf(search.Next())...)
	later = func() []job {
		if in.wantsOnlyProjects || e.options.Read.Portable {
			return nil
		}
		return jobsOf(search.Next())
	}
	// A hook may well be given a sheet that no project imports, or a folder without projects.
	mayBeEmpty := e.options.Read.Portable || slices.ContainsFunc(paths, pathname.IsSheet)
	if len(jobs) == 0 && err == nil && !mayBeEmpty {
		err = nothingFound{paths}
	}
	return jobs, later, err
}

func jobsOf(targets []*parse.Target) []job {
	jobs := make([]job, len(targets))
	for i, target := range targets {
		jobs[i] = job{path: target.Path(), load: target.Load}
	}
	return jobs
}

// nothingFound is the error of a search that finds no input.
type nothingFound struct{ paths []string }

func (e nothingFound) Error() string {
	place := words.List(e.paths)
	if place == "." {
		place = "the working folder"
	}
	return "no project, build folder, task, script, .cu file or built file is under " + place +
		"; name one, or a file with a build log or an error"
}

// errExcluded says that the configuration leaves an input out. It is counted, and not reported.
var errExcluded = errors.New("excluded")

// load reads one input. Its Input is nil, without an error, if there is nothing to say about it.
func (e *Engine) load(j job, options parse.Options) (loaded, error) {
	dir := e.dir
	if j.path != "" {
		dir = pathname.Parent(j.path)
	}
	settings, err := e.settingsFor(dir)
	if j.path != "" && e.isExcluded(j.path, settings) {
		if pathname.IsSolution(j.path) {
			return loaded{}, nil
		}
		return loaded{}, errExcluded
	}
	if err != nil {
		return loaded{}, err
	}
	input, err := j.load(withSettings(options, settings))
	if input == nil {
		return loaded{}, err
	}
	return newLoaded(input, settings), nil
}

// A batch is what reading some inputs came to.
type batch[T any] struct {
	// jobs are those of the first round.
	jobs     []job
	results  []T
	errs     []error
	excluded int
	// notes are about the run as a whole.
	notes []Finding
}

// failures is errs for a command that has no summary, in which it could say that all was excluded.
func (b batch[T]) failures() []error {
	if b.excluded > 0 && len(b.results) == 0 {
		inputs := words.Count(b.excluded, "input")
		return append(b.errs, advice.Errorf("%s excludes %s; %s", config.Name, inputs, withoutConfig))
	}
	return b.errs
}

// jobResult is what is kept of an input once it has been worked on.
type jobResult[T any] struct {
	result    T
	err       error
	loaded    bool
	selection selection
}

// loadRound reads some inputs in parallel. done counts those of earlier rounds.
func loadRound[T any](e *Engine, jobs []job, done int, options parse.Options, work func(loaded) T) []jobResult[T] {
	results := make([]jobResult[T], len(jobs))
	parallel.Each(len(jobs), func(i int) {
		input, err := e.load(jobs[i], options)
		results[i].err = err
		if input.Input != nil {
			results[i] = jobResult[T]{loaded: true, selection: selectionOf(input.model, options)}
			results[i].result = work(input)
		}
		if e.options.Progress != nil {
			e.options.Progress(done + len(jobs))
		}
	})
	return results
}

// loadEach reads the inputs. work reduces each to a result, so that none stays in memory.
func loadEach[T any](e *Engine, in Inputs, options parse.Options, work func(loaded) T) batch[T] {
	jobs, later, err := e.findJobs(in)
	results := loadRound(e, jobs, 0, options, work)
	for round, done := later(), len(jobs); len(round) > 0; round = later() {
		// Most files of a later round are only looked into, so those that are excluded are not counted.
		isExcluded := func(r jobResult[T]) bool { return errors.Is(r.err, errExcluded) }
		results = append(results, slices.DeleteFunc(loadRound(e, round, done, options, work), isExcluded)...)
		done += len(round)
	}
	all := batch[T]{jobs: jobs, results: make([]T, 0, len(jobs)), errs: []error{err}}
	selections := make([]selection, 0, len(jobs))
	for i, r := range results {
		switch {
		case r.loaded:
			all.results = append(all.results, r.result)
			// A built file of a later round fits any -c, and would hide a mistyped one.
			if i < len(jobs) || !hasLeftOut(selections) {
				selections = append(selections, r.selection)
			}
		case errors.Is(r.err, errExcluded):
			all.excluded++
		default:
			all.errs = append(all.errs, r.err)
		}
	}
	// A hook sees only the files of one commit, so it cannot tell what fits nothing.
	if options.Portable {
		return all
	}
	if err := checkSelection(selections); err != nil {
		all.results = nil
		all.errs = append(all.errs, err)
	}
	if all.excluded == 0 && errors.Join(all.errs...) == nil {
		all.errs = append(all.errs, checkSolutionsLeadSomewhere(selections))
	}
	all.notes = unmatchedNotes(options, selections)
	return all
}

// settingsFor returns the configuration file that governs a folder.
func (e *Engine) settingsFor(dir string) (*config.File, error) {
	if e.namedConfig != nil {
		return e.namedConfig, nil
	}
	return e.configs.Nearest(dir)
}

// isExcluded asks the input's own configuration, if it could be read, and then the working folder's.
// So a vendored tree cannot undo its exclusion with a file of its own.
func (e *Engine) isExcluded(path string, own *config.File) bool {
	if own != nil && own.Excludes(path) {
		return true
	}
	here, err := e.settingsFor(e.dir)
	return err == nil && here != own && here.Excludes(path) && pathname.IsWithin(filepath.Dir(here.Path), path)
}

// withSettings adds a configuration file to the options. A property that both set keeps the options' value.
func withSettings(options parse.Options, settings *config.File) parse.Options {
	options.Purposes = settings.Purposes
	if len(settings.Properties) == 0 {
		return options
	}
	merged := map[string]string{}
	for _, properties := range []map[string]string{settings.Properties, options.Properties} {
		for name, value := range properties {
			merged[strings.ToLower(name)] = value
		}
	}
	options.Properties = merged
	return options
}

// Failure is an input that could not be judged, or a file that could not be written. Its Path is empty
// where no file is to blame.
type Failure = source.Error

// Failures takes joined errors apart, and lists each once.
func Failures(errs ...error) []Failure {
	var failures []Failure
	type key struct{ text, importer string }
	seen := map[key]bool{}
	for len(errs) > 0 {
		err := errs[0]
		errs = errs[1:]
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			errs = slices.Concat(joined.Unwrap(), errs)
			continue
		}
		if err == nil {
			continue
		}
		failure := *source.Placed(err)
		if k := (key{failure.Error(), failure.Importer}); !seen[k] {
			seen[k] = true
			failures = append(failures, failure)
		}
	}
	return failures
}

func (e *Engine) foldersAmong(in Inputs) (folders []string) {
	if in.IsEmpty() {
		return []string{e.dir}
	}
	for _, path := range in.Paths {
		if entry, found := e.files.Find(pathname.Join(e.dir, path)); found && entry.IsDir {
			folders = append(folders, entry.Path)
		}
	}
	return folders
}
