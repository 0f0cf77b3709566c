package upgrade

import (
	"fmt"
	"slices"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/fixes/internal/patch"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/internal/xmltree"
)

// conditionSteps names each condition that still asks for an older toolkit. Such a test turns false with
// the move, and takes its element out of the build. A file that also asks for the new toolkit is prepared for it.
func (u *upgrader) conditionSteps(p *movingProject, document *xmltree.Document) (steps []ManualStep) {
	for n := range document.Root.All() {
		condition := conditionAt(n)
		if !condition.Exists() || p.isKeptElement(n) {
			continue
		}
		stale := u.dllEdits(condition)
		for _, found := range u.matchesIn(condition, testedVersion) {
			version := found[1].Or(found[2])
			switch toolkit := toolkitAt(version); {
			case toolkit == u.Toolkit:
				return nil
			case u.movesFrom(p, toolkit):
				stale = append(stale, patch.Edit{At: version})
			}
		}
		if len(stale) > 0 {
			message := fmt.Sprintf("this condition asks for the old toolkit, so <%s> may drop out of the build; "+
				"make it fit CUDA %s", n.Tag, u.Toolkit)
			steps = append(steps, stepAt(leftover, stale[0].At, message))
		}
	}
	return steps
}

var (
	// testedVersion fits a toolkit's version in a condition. One of its groups is the version.
	testedVersion = lazy.Sieved(`(?i)(?:CUDA_PATH_V|CUDA[\\/ ]+v?)(\d+[._]\d+)|==\s*'v?(\d+\.\d+)'`)
	// versionedFolder fits a toolkit's folder in an unusual place, such as D:\CUDA\v11.8\.
	versionedFolder = lazy.Sieved(`(?i)\bCUDA[\\/-]+v?(\d+\.\d+)(?:[\\/;"<]|$)`)
	// folderFromProperty fits CUDA\v$(Version).
	folderFromProperty = lazy.Sieved(`(?i)\bCUDA[\\/]+v?\$\((\w+)\)`)
)

// movesFrom reports whether a toolkit is one that the project has left, by its imports or by its paths.
func (u *upgrader) movesFrom(p *movingProject, toolkit cuda.Toolkit) bool {
	isImported := p.imported(toolkit, false)
	isInPath := slices.Contains(u.toolkitsInPaths(p.past.text), toolkit) && !p.keeps(toolkit)
	return toolkit.Known() && (isImported || isInPath)
}

// folderSteps names the paths that lead to an older toolkit, and are spelled in a way that is not rewritten.
func (u *upgrader) folderSteps(p *movingProject, value source.Span) (steps []ManualStep) {
	isOlder := func(toolkit cuda.Toolkit) bool {
		return slices.Contains(cuda.Toolkits(), toolkit) && toolkit.Compare(u.Toolkit) < 0 && !p.keeps(toolkit)
	}
	add := func(at source.Span, subject string) {
		message := fmt.Sprintf("%s still leads to CUDA %s; point it at CUDA %s", subject, toolkitAt(at), u.Toolkit)
		steps = append(steps, stepAt(leftover, at, message))
	}
	for _, found := range u.matchesIn(value, versionedFolder) {
		if isOlder(toolkitAt(found[1])) && !toolkitPath().MatchString(value.Text()) {
			add(found[1], "this path")
		}
	}
	for _, found := range u.matchesIn(value, folderFromProperty) {
		for _, version := range u.versionsOfProperty(modelOf(p.now), found[1].Text()) {
			if isOlder(toolkitAt(version)) {
				add(version, found[0].Text())
			}
		}
	}
	return steps
}

// versionsOfProperty finds where a property is given a bare version, whatever the configuration.
func (u *upgrader) versionsOfProperty(project *model.Input, name string) (versions []source.Span) {
	for _, document := range project.Documents {
		for n := range document.Root.All() {
			if !words.Equal(n.Tag, name) || n.IsSelfClosing() {
				continue
			}
			for _, found := range u.matchesIn(n.Inner(), bareVersion) {
				versions = append(versions, found[1])
			}
		}
	}
	return versions
}

// win32LibrarySteps is for a project without kernels, of which no rule says that its Win32 cannot be built.
func (u *upgrader) win32LibrarySteps(p *movingProject, value source.Span) (steps []ManualStep) {
	if len(modelOf(p.now).Compiles) > 0 || !u.Toolkit.AtLeast(12, 0) {
		return nil
	}
	for _, found := range u.matchesIn(value, win32Libraries) {
		const message = "CUDA 12 and later build no 32-bit code, so build this project for x64"
		steps = append(steps, stepAt(keptForWin32, found[0], message))
	}
	return steps
}

var win32Libraries = lazy.Sieved(`(?i)` + toolkitRoot + `[\\/]*lib[\\/]+Win32\b`)

// toolsetSteps names a toolset that stays because a Win32 which keeps its toolkit reads it too.
func (u *upgrader) toolsetSteps(p *movingProject) (steps []ManualStep) {
	for _, config := range p.movingConfigs(modelOf(p.now)) {
		for _, input := range config.Detail.Toolset {
			name := trimmed(input.Text)
			if u.Toolset != "" && name.Text() != u.Toolset && numberedToolset().MatchString(name.Text()) {
				message := fmt.Sprintf("this toolset stays %s, as something that keeps its toolkit reads it too; "+
					"set %s for %s",
					name.Text(), u.Toolset, config.Platform)
				steps = append(steps, stepAt(leftover, name, message))
			}
		}
	}
	return steps
}
