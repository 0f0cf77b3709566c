package upgrade

import (
	"fmt"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/parallel"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/lint"
)

// ToldAsSteps turns off the rule whose findings are among the steps, so that no source is searched for it again.
func ToldAsSteps() map[lint.RuleID]lint.Severity {
	return map[lint.RuleID]lint.Severity{"traditional-preprocessor": lint.Off}
}

// A sourceJob is the search of one file in one configuration, and the check of the settings that its headers need.
type sourceJob struct {
	search func() model.Survey
	check  func(model.Survey)
}

// sourceSteps searches in every configuration, since the macros of each choose what code it sees.
func (u *upgrader) sourceSteps(p *movingProject) []ManualStep {
	project := modelOf(p.now)
	s := sourceSearch{toolkit: u.Toolkit, seen: map[source.Span]bool{}, reported: map[ManualKind]bool{}}
	var jobs []sourceJob
	for _, c := range project.Compiles {
		if p.kept[c.Config.Key()] {
			continue
		}
		for i := range c.Sources {
			file := &c.Sources[i]
			jobs = append(jobs, sourceJob{
				search: func() model.Survey { return project.Sources.Survey(c, *file, u.Toolkit) },
				check: func(survey model.Survey) {
					s.checkCUDAFile(c, *file, survey.CCCL)
					// Without known architectures, the survey has only guessed one.
					if c.Code != nil {
						s.listUses(refusedArch, survey.Obstacles...)
					}
				},
			})
		}
	}
	var earlier []model.HostFile
	for _, config := range p.movingConfigs(project) {
		for i := range config.Detail.HostFiles {
			file := &config.Detail.HostFiles[i]
			// A file often has the same settings as in the configuration before.
			if i < len(earlier) && file.Equal(&earlier[i]) {
				continue
			}
			jobs = append(jobs, sourceJob{
				search: func() model.Survey { return project.Sources.SurveyHost(*file, u.Toolkit) },
				check:  func(survey model.Survey) { s.checkHostFile(*file, survey) },
			})
		}
		earlier = config.Detail.HostFiles
	}
	surveys := make([]model.Survey, len(jobs))
	parallel.Each(len(jobs), func(i int) { surveys[i] = jobs[i].search() })
	for i, survey := range surveys {
		s.list(survey)
		jobs[i].check(survey)
	}
	return s.steps
}

type sourceSearch struct {
	toolkit cuda.Toolkit
	steps   []ManualStep
	// seen holds the uses that have a step, and reported the kinds that are told once for a project.
	seen     map[source.Span]bool
	reported map[ManualKind]bool
}

func (s *sourceSearch) list(survey model.Survey) {
	for _, use := range survey.Removed {
		kind := removedAPI
		if use.LacksInclude {
			kind = missingInclude
		}
		s.listUses(kind, use)
	}
	if survey.Unread != nil {
		failure := source.Blame("", survey.Unread)
		s.steps = append(s.steps, ManualStep{Kind: unsearched, File: failure.Path,
			Line: 1, Message: "it was not searched: " + failure.Message})
	}
}

func (s *sourceSearch) listUses(kind ManualKind, uses ...model.RemovedUse) {
	for _, use := range uses {
		if !s.seen[use.Span] {
			s.seen[use.Span] = true
			s.steps = append(s.steps, stepAt(kind, use.Span, use.Message).about(use.Topic))
		}
	}
}

func (s *sourceSearch) checkCUDAFile(c *model.Compile, file model.Source, include model.CCCLInclude) {
	if !include.Span.Exists() || s.reported[cppStandard] && s.reported[preprocessor] {
		return
	}
	flags := strings.Join(c.Arguments(file), " ")
	const home = "CUDA C/C++ > Command Line > Additional Options"
	if model.LacksStandard(s.toolkit, flags) {
		s.need(cppStandard, file, include.Span, "needs C++17; pass -std=c++17 in "+home)
	}
	if model.LacksPreprocessor(s.toolkit, flags) && !include.TakesAnyPreprocessor {
		s.need(preprocessor, file, include.Span, "needs the conforming preprocessor; "+
			"add -Xcompiler=/Zc:preprocessor to "+home)
	}
}

func (s *sourceSearch) checkHostFile(file model.HostFile, survey model.Survey) {
	header := survey.DirectCCCL
	if !header.Exists() || !s.toolkit.AtLeast(13, 0) {
		return
	}
	options := file.Options.String()
	if model.LacksStandard(s.toolkit, file.Standard.String()+" "+options) {
		s.need(cppStandard, file.Source, header, "needs C++17; set C/C++ > Language > C++ Language Standard")
	}
	isExcused := words.Equal(file.Preprocessor.String(), "true") || survey.CCCL.TakesAnyPreprocessor
	if model.LacksPreprocessor(s.toolkit, options) && !isExcused {
		s.need(preprocessor, file.Source, header,
			"needs /Zc:preprocessor; set C/C++ > Preprocessor > Use Standard Conforming Preprocessor")
	}
	folders := strings.Join(words.Strings(file.IncludeDirs), ";") + strings.Join(words.Strings(file.IncludePath), ";")
	if !words.Contains(folders+options, "cccl") {
		s.need(ccclInclude, file.Source, header,
			`has moved to include\cccl; add $(CudaToolkitDir)\include\cccl `+
				`to C/C++ > General > Additional Include Directories`)
	}
}

// need adds a step at the item of the first file that lacks a setting.
func (s *sourceSearch) need(kind ManualKind, file model.Source, header source.Span, what string) {
	if !s.reported[kind] {
		s.reported[kind] = true
		message := fmt.Sprintf("%s includes %s, which %s", pathname.Base(file.Path), header.Text(), what)
		s.steps = append(s.steps, stepAt(kind, file.Span, message).about(what))
	}
}
