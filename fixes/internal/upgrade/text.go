package upgrade

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/fixes/internal/patch"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/internal/xmltree"
)

// moveText changes the versions, paths and DLL names. A project that does not reach the toolkit by that is
// left alone, which may freeze a sheet for the others, so the work starts again until all the rest do.
func (u *upgrader) moveText() error {
	start := u.edited
	for {
		u.edited = start
		u.freeze()
		var edits []patch.Edit
		for _, p := range u.moving() {
			if !p.isMovedAtOnce {
				edits = append(edits, u.textEdits(p)...)
			}
		}
		if err := u.apply(edits); err != nil {
			return err
		}
		allArrived := true
		for _, p := range u.moving() {
			p.staysFor = u.reasonNotArrived(p)
			allArrived = allArrived && p.staysFor == nil
		}
		if allArrived {
			return nil
		}
	}
}

// freeze goes back to each project's earlier reading, and marks the files that a project which stays depends on.
func (u *upgrader) freeze() {
	u.frozen = map[string]bool{}
	for _, p := range u.projects {
		p.now = p.before
		if p.staysFor == nil || p.staysFor == noConcern {
			continue
		}
		for _, document := range modelOf(p.before).Documents {
			u.frozen[document.File.Path] = true
		}
	}
}

// mayEdit reports whether a file is the project's, or a sheet of the same repository that no other holds back.
func (u *upgrader) mayEdit(p *movingProject, file *source.File) bool {
	if file == nil || u.frozen[file.Path] || namesBuildFile(pathname.Base(file.Path)) {
		return false
	}
	isInside := file.Path == p.before.Path() || pathname.IsWithin(u.files.Real(p.root), u.files.Real(file.Path))
	return isInside && documentOf(modelOf(p.now), file) != nil
}

func (u *upgrader) textEdits(p *movingProject) []patch.Edit {
	project := modelOf(p.now)
	var edits []patch.Edit
	for _, config := range p.movingConfigs(project) {
		edits = append(edits, u.versionPropertyEdits(config)...)
		edits = append(edits, u.toolsetEdits(p, config)...)
	}
	keptImports := map[source.Span]bool{}
	for _, config := range project.Configs {
		if p.kept[config.Key()] {
			keptImports[config.Props.Span] = true
			keptImports[config.Targets.Span] = true
		}
	}
	for _, config := range p.movingConfigs(project) {
		delete(keptImports, config.Props.Span)
		delete(keptImports, config.Targets.Span)
	}
	for _, document := range project.Documents {
		if !u.mayEdit(p, document.File) {
			continue
		}
		for n := range p.movingElements(document) {
			if !keptImports[n.Span] {
				edits = append(edits, u.elementEdits(p, n)...)
			}
		}
	}
	return slices.DeleteFunc(edits, func(change patch.Edit) bool {
		return change.At.Text() == change.Text || !u.mayEdit(p, change.At.File)
	})
}

// movingElements leaves out the rows of a table of toolkits, and what is only for a Win32 that keeps its own.
func (p *movingProject) movingElements(document *xmltree.Document) iter.Seq[*xmltree.Node] {
	hasTable := namesSeveralToolkits(document)
	return func(yield func(*xmltree.Node) bool) {
		if !p.isMovingDocument(document) {
			return
		}
		for n := range document.Root.All() {
			isRow := hasTable && versionInCondition().MatchString(conditionsOf(n))
			if !isRow && !p.isKeptElement(n) && !yield(n) {
				return
			}
		}
	}
}

// isKeptElement reports whether an element is only for a Win32 that keeps its toolkit.
func (p *movingProject) isKeptElement(n *xmltree.Node) bool {
	if len(p.kept) == 0 {
		return false
	}
	conditions := conditionsOf(n)
	return onlyWin32().MatchString(conditions) && !alsoX64().MatchString(conditions)
}

// isMovingDocument reports whether some configuration that moves reads a file.
func (p *movingProject) isMovingDocument(document *xmltree.Document) bool {
	readsIt := func(config *model.Config) bool { return slices.Contains(config.Imports, document.File.Path) }
	return len(p.kept) == 0 || slices.ContainsFunc(p.movingConfigs(modelOf(p.now)), readsIt)
}

// keeps reports whether only a Win32 that stays has a toolkit, so that a path to it is that Win32's.
func (p *movingProject) keeps(toolkit cuda.Toolkit) bool {
	return p.imported(toolkit, true) && !p.imported(toolkit, false)
}

// imported reports whether a toolkit was that of some configuration that is kept, or of some that moves.
func (p *movingProject) imported(toolkit cuda.Toolkit, isKept bool) bool {
	return slices.ContainsFunc(p.past.configs, func(config pastConfig) bool {
		return config.toolkit == toolkit && p.kept[config.key] == isKept
	})
}

var (
	onlyWin32     = lazy.Regexp(`(?i)==\s*'[^']*\b(?:Win32|x86)'|!=\s*'x64'`)
	alsoX64       = lazy.Regexp(`(?i)==\s*'[^']*x64'`)
	buildFileName = lazy.Sieved(`(?i)\bCUDA (\d+\.\d+)\.(?:props|targets)`)
)

func namesBuildFile(text string) bool {
	return mayNameToolkit(text) && buildFileName().MatchString(text)
}

// elementEdits covers the text of an element and its attributes. A condition changes only where it tests that the
// build files exist, since an import that kept the old test would vanish with the old toolkit.
func (u *upgrader) elementEdits(p *movingProject, n *xmltree.Node) []patch.Edit {
	var edits []patch.Edit
	for _, value := range toolkitValuesOf(n) {
		paths := u.toolkitsInPaths(value)
		if len(paths) > 0 && !slices.ContainsFunc(paths, func(toolkit cuda.Toolkit) bool { return !p.keeps(toolkit) }) {
			continue
		}
		edits = append(edits, u.pathEdits(value)...)
		edits = append(edits, u.buildFileEdits(value)...)
		edits = append(edits, u.dllEdits(value)...)
	}
	if condition := conditionAt(n); namesBuildFile(condition.Text()) {
		edits = append(edits, u.buildFileEdits(condition)...)
		edits = append(edits, u.pathEdits(condition)...)
	}
	return edits
}

// replaceOlder writes the target in place of an older version, with the same mark between its numbers.
func (u *upgrader) replaceOlder(version source.Span) []patch.Edit {
	old := toolkitAt(version)
	if !old.Known() || old.Compare(u.Toolkit) >= 0 {
		return nil
	}
	text := u.Toolkit.String()
	if strings.Contains(version.Text(), "_") {
		text = strings.Replace(text, ".", "_", 1)
	}
	return []patch.Edit{{At: version, Text: text}}
}

func (u *upgrader) pathEdits(value source.Span) (edits []patch.Edit) {
	for _, found := range u.matchesIn(value, toolkitPath) {
		edits = append(edits, u.replaceOlder(found[1].Or(found[2]))...)
	}
	return edits
}

func (u *upgrader) buildFileEdits(value source.Span) (edits []patch.Edit) {
	for _, found := range u.matchesIn(value, buildFileName) {
		edits = append(edits, u.replaceOlder(found[1])...)
	}
	return edits
}

// bareVersion fits a property that holds a version and little else: "12.4", "v12.4" or "CUDA 12.4".
var bareVersion = lazy.Sieved(`(?i)^\s*(?:<!--.*?-->\s*)?(?:CUDA |v)?(\d+[._]\d+)\s*(?:<!--.*)?$`)

// versionPropertyEdits changes the properties from which the imports get their version. Another property
// with the same number is none of the toolkit's business.
func (u *upgrader) versionPropertyEdits(config *model.Config) (edits []patch.Edit) {
	own := config.Props.Toolkit
	for _, input := range config.Detail.ImportInputs {
		for _, found := range u.matchesIn(input.Text, bareVersion) {
			version := toolkitAt(found[1])
			if version == own || version == config.Targets.Toolkit {
				edits = append(edits, u.replaceOlder(found[1])...)
			}
		}
		number := trimmed(input.Text)
		switch {
		case number.Text() == strconv.Itoa(own.Minor) && (own.Minor != own.Major || words.Contains(input.Name, "min")):
			edits = append(edits, patch.Edit{At: number, Text: strconv.Itoa(u.Toolkit.Minor)})
		case number.Text() == strconv.Itoa(own.Major):
			edits = append(edits, patch.Edit{At: number, Text: strconv.Itoa(u.Toolkit.Major)})
		}
	}
	return edits
}

var numberedToolset = lazy.Regexp(`(?i)^v\d{2,3}(?:_xp)?$`)

// toolsetEdits leaves alone a toolset such as ClangCL, and text that a kept configuration reads too.
func (u *upgrader) toolsetEdits(p *movingProject, config *model.Config) (edits []patch.Edit) {
	if u.Toolset == "" {
		return nil
	}
	for _, input := range config.Detail.Toolset {
		isKept := func(other *model.Config) bool {
			return p.kept[other.Key()] && slices.Contains(other.Detail.Toolset, input)
		}
		name := trimmed(input.Text)
		if numberedToolset().MatchString(name.Text()) && !slices.ContainsFunc(modelOf(p.now).Configs, isKept) {
			edits = append(edits, patch.Edit{At: name, Text: u.Toolset})
		}
	}
	return edits
}

// reasonNotArrived finds a configuration that the edits have not brought to the toolkit.
// They keep every line where it was, so the place holds for the unchanged file too.
func (u *upgrader) reasonNotArrived(p *movingProject) *ManualStep {
	project := modelOf(p.now)
	for _, config := range p.movingConfigs(project) {
		for _, imported := range []model.ToolkitImport{config.Props, config.Targets} {
			if imported.Span.Exists() && imported.Toolkit != u.Toolkit {
				return leftAlone(chosenToolkit, imported.Span, "its version is set outside the repository, "+
					"in a way that cudalint cannot rewrite, or in a sheet that a project which stays imports too")
			}
		}
	}
	for _, c := range project.Compiles {
		if !p.kept[c.Config.Key()] && c.Toolkit.Known() && c.Toolkit != u.Toolkit {
			reason := fmt.Sprintf("it takes nvcc %s from a folder of its own; change that path first", c.Toolkit)
			return leftAlone(chosenToolkit, c.ToolkitOrigin.Place().Or(c.Start), reason)
		}
	}
	return nil
}
