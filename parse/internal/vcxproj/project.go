// Package vcxproj is the built-in model of Visual C++ and of NVIDIA's build customization. It turns
// a project into the nvcc commands that Visual Studio would run. docs/facts.md gives its sources.
//
// Each configuration goes through three steps:
//
//  1. Package msbuild evaluates the project. An evaluation is its host, and stands in for the files
//     of Visual Studio (visualstudio_*.go) and of the toolkit (toolkit*.go).
//  2. The items are collected: CudaCompile items, and the scripts that call nvcc.
//  3. A task (task*.go) turns the metadata of an item into arguments, which package nvcc reads.
//
// As in nvcc's manual, a "host" setting or flag is one for the host compiler, cl.exe.
package vcxproj

import (
	"cmp"
	"strings"

	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/xmltree"
	"github.com/cudalint/cudalint/parse/internal/msbuild"
	"github.com/cudalint/cudalint/parse/internal/override"
)

// Options are what a project is read with.
type Options struct {
	override.Overrides
	Cache                *msbuild.Cache
	Globals, Environment msbuild.Names
	// Portable says that the environment and .user files are left out on purpose.
	Portable bool
	// Solution returns the path of the project's solution, or nothing.
	Solution func() string
	// IsFound reports whether another project is among those that are checked. If it is nil, all are taken to be.
	IsFound func(path string) bool
	// Earlier is the project's document from another reading, if there is one. It serves while the text is the same.
	Earlier *xmltree.Document
}

// project is an Input while it is being filled in.
type project struct {
	Options
	*model.Input
	nearby nearbyFiles
	tracer tracer
	// signs remembers the answer for each document.
	signs map[*xmltree.Document]sign
	// unchecked is the set of the Input's list, and compiledNames that of its sources' names in lower case.
	unchecked     map[model.Unchecked]bool
	compiledNames map[string]bool
	// gaps are the names that stood for no CUDA file, and gapsAt how many configurations had one in each element.
	gaps   []msbuild.Gap
	gapsAt map[*xmltree.Node]int
	// These are sums over every configuration, for the limits.
	work, units, arguments int
}

// Load evaluates a project in each of its configurations.
func Load(file *source.File, options Options) (*model.Input, error) {
	document := options.Earlier
	if document == nil || document.File.Text != file.Text {
		var err error
		if document, err = msbuild.Parse(file); err != nil {
			return nil, err
		}
	}
	input := &model.Input{
		Kind:      model.Project,
		Path:      file.Path,
		File:      document.File,
		Document:  document,
		Generator: generatorOf(document),
	}
	p := &project{Options: options, Input: input}
	p.nearby = p.findNearbyFiles()
	first, err := p.evaluate(p.guessFirstConfig(), itemTypes)
	if err == nil {
		err = p.readConfigs(first)
	}
	if err != nil {
		return nil, p.blame(err)
	}
	for _, document := range p.Documents {
		input.Ignores = append(input.Ignores, ignoresIn(document)...)
	}
	first.completeAccount()
	p.finishCMakeCompiles()
	return input, nil
}

// isPortable notes that the machine matters. So it must be asked last, where nothing else can settle the question.
func (p *project) isPortable() bool {
	p.DiffersIfPortable = true
	return p.Portable
}

// blame gives an error its place, and names the project too where the fault lies in a sheet.
func (p *project) blame(err error) error {
	// The error of a sheet is cached for all projects that import it, so only a copy may be changed.
	placed := *source.Blame(p.Path, err)
	if placed.Path != p.Path {
		placed.Importer = p.Path
	}
	return &placed
}

// readConfigs adds each configuration that was asked for. The list of them may come from a sheet,
// so a first one has to be evaluated before the list is known.
func (p *project) readConfigs(first *evaluation) error {
	configs := first.listedConfigs()
	if err := limits.Configs.Check(len(configs)); err != nil {
		return err
	}
	if len(configs) == 0 {
		configs = []*model.Config{first.config}
	}
	for _, config := range configs {
		if !p.Selects(config.Name, config.Platform) {
			p.LeftOut = append(p.LeftOut, config.String())
			continue
		}
		if err := p.readConfig(config, first); err != nil {
			return err
		}
	}
	return nil
}

// readConfig uses the first evaluation again where that was of this very configuration.
func (p *project) readConfig(config *model.Config, first *evaluation) error {
	if config.Key() == first.config.Key() {
		first.config.Span = config.Span
		return first.finish()
	}
	e, err := p.evaluate(config, builtTypes)
	if err != nil {
		return err
	}
	return e.finish()
}

// finish adds a configuration to the input, and counts it against the limit on a whole project.
func (e *evaluation) finish() error {
	if err := e.collect(); err != nil {
		return err
	}
	p := e.project
	p.units += len(e.Items(cudaCompile)) + len(e.Items(customBuild)) + len(e.config.GivenToCl)
	return cmp.Or(limits.Units.Check(p.units), limits.ProjectWork.Check(p.work+p.tracer.work))
}

// guessFirstConfig looks in the project's own text for a configuration that was asked for, so that the
// first evaluation is not wasted.
func (p *project) guessFirstConfig() *model.Config {
	for group := range p.Document.Root.Children() {
		for n := range group.Children() {
			pair := n.Attribute("Include")
			needsExpansion := strings.ContainsAny(pair, "$;")
			if n.Tag != projectConfiguration || needsExpansion {
				continue
			}
			if config := newConfig(pair, n.Span); p.Selects(config.Name, config.Platform) {
				return config
			}
		}
	}
	return newConfig("Debug|x64", p.Document.Root.Span)
}

// newConfig reads a pair such as "Debug|x64".
func newConfig(pair string, span source.Span) *model.Config {
	name, platform, _ := strings.Cut(pair, "|")
	return &model.Config{Name: name, Platform: platform, Span: span}
}

// listedConfigs returns the configurations that certainly exist, each once.
func (e *evaluation) listedConfigs() []*model.Config {
	var configs []*model.Config
	seen := map[string]bool{}
	for _, item := range e.Items(projectConfiguration) {
		pair := item.Include.Known()
		key := strings.ToLower(pair)
		if seen[key] || item.Doubt.Exists() {
			continue
		}
		seen[key] = true
		configs = append(configs, newConfig(pair, item.Node.Span))
	}
	return configs
}

// evaluate runs MSBuild as Visual Studio does, with the configuration in two global properties.
func (p *project) evaluate(config *model.Config, types []string) (*evaluation, error) {
	e := &evaluation{project: p, config: config}
	configuration := msbuild.NewTable(supplied("Configuration", config.Name), supplied("Platform", config.Platform))
	e.Evaluation = msbuild.New(p.Document, msbuild.Options{
		Cache:         p.Cache,
		Host:          e,
		Configuration: configuration,
		Globals:       p.Globals,
		ItemTypes:     types,
		MoreItemTypes: e.scriptItemTypes,
		EarlierWork:   p.work,
	})
	if err := e.Run(); err != nil {
		return nil, err
	}
	p.work = e.Work()
	return e, nil
}

// ignoresIn reads the comments "cudalint: ignore RULE[,RULE] (reason)". One that is malformed has no rules.
func ignoresIn(document *xmltree.Document) []model.Ignore {
	var ignores []model.Ignore
	for _, comment := range document.Comments {
		directive, found := model.CutDirective(comment.Text)
		if !found {
			continue
		}
		ignore := model.Ignore{Comment: comment.Span, Rules: rulesIn(strings.ToLower(directive))}
		if comment.Next != nil {
			ignore.Covers = comment.Next.Span
		}
		ignores = append(ignores, ignore)
	}
	return ignores
}

// rulesIn reads "ignore a-rule, b-rule (reason)". It stops at the reason, be that in parentheses or not.
func rulesIn(directive string) []string {
	directive, _, _ = strings.Cut(directive, "(")
	fields := strings.Fields(strings.NewReplacer(",", " ", ":", " ").Replace(directive))
	if len(fields) < 2 || fields[0] != "ignore" {
		return nil
	}
	// The first word is a rule whatever it looks like, so that a misspelt one can be reported.
	rules := []string{fields[1]}
	for _, field := range fields[2:] {
		if !looksLikeRule(field) {
			break
		}
		rules = append(rules, field)
	}
	return rules
}

// looksLikeRule goes by the hyphen that every rule has inside its name. A dash before a reason is none.
func looksLikeRule(field string) bool { return strings.Contains(strings.Trim(field, "-"), "-") }
