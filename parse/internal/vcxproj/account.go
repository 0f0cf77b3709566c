package vcxproj

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/internal/xmltree"
	"github.com/cudalint/cudalint/parse/internal/msbuild"
)

// This file accounts for what the evaluation left out: imports, items, configurations and other projects.
// unjudged.go does so for the files that are built in a way that is not modelled.

// accountForImports keeps the unread imports that may have a bearing on CUDA.
func (e *evaluation) accountForImports() {
	// The search for CUDA is slow, so it is made only where it has something to decide.
	if len(e.config.MissingImports)+len(e.passedOver) == 0 {
		return
	}
	usesCUDA := e.usesCUDA()
	for _, unread := range e.passedOver {
		if usesCUDA || holdsSources(unread.Path) {
			sheet := words.Clip(pathname.Base(unread.Path))
			e.project.account(model.Unchecked{
				Span:    unread.Span,
				Message: sheet + " was not read, and may be imported: " + unread.Unknown.Reason(),
				Help:    unread.Unknown.Remedy(),
				Unknown: unread.Unknown,
			})
		}
	}
	if usesCUDA {
		return
	}
	for _, missing := range e.config.MissingImports {
		if holdsSources(missing.Path) {
			file := model.Source{Path: missing.Path, Span: missing.Span}
			const help = "restore it, or correct the path, if it lists CUDA files"
			e.project.leaveUnchecked(file, "it "+missing.Cause, help)
		}
	}
	e.config.MissingImports = nil
}

// leaveUnknown accounts for a file that would be judged if a value were known.
func (p *project) leaveUnknown(file model.Source, reason string, value unknown.Value) {
	p.account(model.Unchecked{
		Span:    file.Span,
		Message: pathname.Base(file.Path) + " was not checked: " + reason,
		Help:    value.Remedy(),
		Unknown: value,
		File:    file.Path,
	})
}

// holdsSources recognises a shared items project, which can bring CUDA into a project that has none of its own.
func holdsSources(path string) bool { return words.HasSuffix(path, ".vcxitems") }

// collectGaps keeps the names that stand for no file in this configuration, and are meant for nvcc.
func (e *evaluation) collectGaps() {
	p := e.project
	gaps := slices.Clip(e.Gaps(cudaCompile))
	for _, gap := range e.Gaps(customBuild) {
		command := e.Definition(customBuild).Get(model.CustomCommand).Text()
		if isCUDASource(gap.Spec) || containsAny(gap.Node.Span.Text(), "nvcc") || containsAny(command, "nvcc") {
			gaps = append(gaps, gap)
		}
	}
	for i, gap := range gaps {
		if p.gapsAt == nil {
			p.gapsAt = map[*xmltree.Node]int{}
		}
		if i == 0 || gaps[i-1].Node != gap.Node {
			p.gapsAt[gap.Node]++
		}
		p.gaps = append(p.gaps, gap)
	}
}

// completeAccount runs once all configurations are read, on the evaluation that has the list of them.
func (e *evaluation) completeAccount() {
	p := e.project
	if len(p.Configs) == 0 {
		return
	}
	p.noteUnjudgedItems()
	p.noteGaps()
	if p.showsCUDA() {
		e.noteUnreadConfigs()
		return
	}
	e.noteSwitchedOff()
	e.noteIdleSteps()
	if p.IsFound != nil {
		p.noteReferences()
	}
}

func (p *project) showsCUDA() bool {
	listsCUDA := func(config *model.Config) bool { return len(config.NotCompiled)+len(config.GivenToCl) > 0 }
	return len(p.Compiles)+len(p.Unchecked) > 0 || slices.ContainsFunc(p.Configs, listsCUDA)
}

// noteGaps names what leads to no file. A list that some configuration fills is meant to be empty in the others.
func (p *project) noteGaps() {
	if len(p.gaps) == 0 {
		return
	}
	hasOtherFiles := p.showsCUDA()
	isCompiled := map[source.Span]bool{}
	for _, compile := range p.Compiles {
		for _, file := range compile.Sources {
			isCompiled[file.Span] = true
		}
	}
	for _, gap := range p.gaps {
		if isCompiled[gap.Node.Span] && p.gapsAt[gap.Node] < len(p.Configs) {
			continue
		}
		spec := gap.Spec.String()
		entry := model.Unchecked{Span: gap.Node.Span, File: pathname.Join(filepath.Dir(p.Path), spec)}
		var reason string
		switch value := gap.Spec.First(); {
		case value.Exists():
			reason = value.Reason()
			entry.Help = value.Remedy()
			entry.Unknown = value
		case gap.IsUnlisted:
			reason = "the folder is missing, or cannot be listed"
			entry.Help = "restore or generate the files, or check a build log"
		// A wildcard in a shared sheet, or one of several, need not fit any file.
		case !hasOtherFiles && gap.Node.Span.File == p.File:
			reason = "there are none here"
			entry.Help = "put the project beside its source files, or check a build log"
		default:
			continue
		}
		entry.Message = "the files of " + words.Clip(spec) + " were not checked: " + reason
		p.account(entry)
	}
}

// noteUnreadConfigs speaks where the list of configurations is not all known.
func (e *evaluation) noteUnreadConfigs() {
	p := e.project
	leaveOut := func(at *xmltree.Node, pair string, doubt unknown.Value) {
		p.account(model.Unchecked{
			Span:    at.Span,
			Message: "the configuration " + words.Clip(pair) + " was not checked: " + doubt.Reason(),
			Help:    doubt.Remedy(),
			Unknown: doubt,
		})
	}
	items := e.Items(projectConfiguration)
	for _, item := range items {
		if !item.Doubt.Exists() {
			continue
		}
		config := newConfig(item.Include.Known(), item.Node.Span)
		isSame := func(read *model.Config) bool { return words.Equal(read.String(), config.String()) }
		if p.Selects(config.Name, config.Platform) && !slices.ContainsFunc(p.Configs, isSame) {
			leaveOut(item.Node, item.Include.String(), item.Doubt)
		}
	}
	for _, gap := range e.Gaps(projectConfiguration) {
		if value := gap.Spec.First(); value.Exists() {
			leaveOut(gap.Node, gap.Spec.String(), value)
		}
	}
	testsConfig := func(d *xmltree.Document) bool { return containsAny(d.File.Text, "'$(configuration)") }
	if len(items) == 0 && slices.ContainsFunc(p.Documents, testsConfig) {
		p.account(model.Unchecked{
			Span:    p.Document.Root.Span,
			Message: "only " + e.config.String() + " was checked: the project lists no configurations",
			Help:    `add a <ProjectConfiguration Include="Release|x64" /> item for each, or check a build log`,
		})
	}
}

// noteSwitchedOff names the CUDA files of a project that builds none, for want of a property such as $(UseCuda).
// A sheet's items do not count, since projects without CUDA may share it.
func (e *evaluation) noteSwitchedOff() {
	p := e.project
	// A missing sheet is the likelier cause, and has a finding of its own.
	if len(e.Items(cudaCompile))+len(e.config.MissingImports) > 0 {
		return
	}
	for _, document := range p.Documents {
		if document != p.Document && !holdsSources(document.File.Path) {
			continue
		}
		for n := range itemsIn(document.Root) {
			if !words.Equal(n.Tag, cudaCompile) || n.Attribute("Include") == "" {
				continue
			}
			if value := e.undefinedAround(n); value.Exists() {
				reason := "a condition leaves it out, as " + value.Reason()
				p.leaveUnknown(p.writtenSource(n, n.Attribute("Include")), reason, value)
			}
		}
	}
}

// noteIdleSteps names the .cu files of a project whose custom build steps never run a command.
func (e *evaluation) noteIdleSteps() {
	for _, item := range e.Items(customBuild) {
		if built, _ := isBuilt(item, item.Get(excludedFromBuild)); built && isCUDASource(item.Include) {
			e.project.leaveUnchecked(sourceOf(item), "its custom build step has no command",
				"give it one, or set the file's Item Type to CUDA C/C++")
		}
	}
}

// undefinedAround returns the first undefined property in the conditions of an element and of those around it.
func (e *evaluation) undefinedAround(n *xmltree.Node) unknown.Value {
	for ; n != nil; n = n.Up() {
		for name := range propertyNames(n.Attribute("Condition")) {
			if e.Property(name) == nil {
				return e.Absent(name)
			}
		}
	}
	return unknown.Value{}
}

// noteReferences names the CUDA projects that are built along with a project without CUDA, and are not checked.
// It goes by the text, since evaluating them would be checking them.
func (p *project) noteReferences() {
	seen := map[string]bool{}
	for n := range itemsIn(p.Document.Root) {
		for pending := []*xmltree.Node{n}; len(pending) > 0; pending = pending[1:] {
			path, found := p.unfoundReference(pending[0])
			if !found || seen[path] {
				continue
			}
			seen[path] = true
			document, err := p.readReferenced(path)
			if err == nil && !containsAny(document.File.Text, "<cudacompile include", "nvcc") {
				pending = slices.AppendSeq(pending, itemsIn(document.Root))
				continue
			}
			reason := "it is built along with " + filepath.Base(p.Path) + ", and was not named"
			p.leaveUnchecked(model.Source{Path: path, Span: n.Span}, reason, "name it too, or the solution")
		}
	}
}

// unfoundReference returns the Visual C++ project that an item refers to, unless that is checked anyway.
func (p *project) unfoundReference(item *xmltree.Node) (path string, found bool) {
	if item.Tag != "ProjectReference" {
		return "", false
	}
	dir := filepath.Dir(item.Span.File.Path)
	written := item.Attribute("Include")
	for _, ownFolder := range []string{"$(ProjectDir)", "$(MSBuildThisFileDirectory)"} {
		written = strings.TrimPrefix(written, ownFolder)
	}
	if below, isInSolution := strings.CutPrefix(written, "$(SolutionDir)"); isInSolution && p.Solution != nil {
		dir = filepath.Dir(p.Solution())
		written = strings.TrimLeft(below, `\/`)
	}
	path, found = p.Cache.Files.FindFile(dir, written)
	return path, found && pathname.IsProject(path) && !p.IsFound(path)
}

func (p *project) readReferenced(path string) (*xmltree.Document, error) {
	file, err := p.Cache.Files.ReadText(path, limits.FileSize)
	if err != nil {
		return nil, err
	}
	return msbuild.Parse(file)
}
