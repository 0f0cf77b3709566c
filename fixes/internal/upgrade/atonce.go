package upgrade

import (
	"slices"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/fixes/internal/patch"
	"github.com/cudalint/cudalint/internal/intent"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/internal/parallel"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/parse"
)

// The steps of an upgrade each read the project again, since a new version may choose other lists of architectures.
// In most projects it does not. This file changes their versions and lists together, so that one reading does for all.

// moveAtOnce does all that it can for the projects whose edits bear on no other. The later steps pass over them,
// unless one changes a sheet that they read.
func (u *upgrader) moveAtOnce() error {
	u.freeze()
	projectsOf := u.projectsByFile()
	moving := u.moving()
	parallel.Each(len(moving), func(i int) {
		p := moving[i]
		if len(projectsOf[p.before.Path()]) > 1 {
			return
		}
		if revision, read := u.tryAtOnce(p); read != nil {
			// That much is proved, so the first reading can be freed.
			p.before, p.now = read, read
			p.fixed = revision
			p.isMovedAtOnce = true
		}
	})
	return u.apply(nil)
}

// tryAtOnce makes the edits of a project's text along with those of its lists, and reads the result. It returns
// nothing unless that passes the proof, and bears out that the lists are still the ones that count.
func (u *upgrader) tryAtOnce(p *movingProject) (patch.Revision, *parse.Input) {
	edits := u.editsAtOnce(p)
	revision, ok := patch.Revision{}.With(edits)
	if !ok || len(edits) == 0 {
		return nil, nil
	}
	read, err := opaque.Get(p.before.Box).LoadForUpgrade(revision.Over(u.files))
	if err != nil || !keepsLists(modelOf(p.before), modelOf(read), edits) {
		return nil, nil
	}
	moved := *p
	moved.now = read
	if u.reasonNotArrived(&moved) != nil || u.flawIn(&moved) != nil {
		return nil, nil
	}
	return revision, read
}

// editsAtOnce is empty unless each list of a project is plain, and all that must change lies in its own file.
func (u *upgrader) editsAtOnce(p *movingProject) []patch.Edit {
	project := modelOf(p.before)
	hasOtherList := func(c *model.Compile) bool { return !hasPlainList(project, c) }
	if len(p.kept) > 0 || slices.ContainsFunc(project.Compiles, hasOtherList) {
		return nil
	}
	edits := u.textEdits(p)
	if slices.ContainsFunc(edits, func(change patch.Edit) bool { return change.At.File != project.File }) {
		return nil
	}
	removals, canRemove := u.plainRemovals(p)
	if !canRemove {
		return nil
	}
	additions, canAdd := u.plainAdditions(p)
	if !canAdd {
		return nil
	}
	isRead := func(list source.Span) bool {
		return slices.ContainsFunc(project.Compiles, func(c *model.Compile) bool { return listOf(c) == list })
	}
	return slices.Concat(edits, removals, additions, u.dormantListEditsIn(p, project.Document, isRead))
}

// hasPlainList reports whether the architectures of a compile are spelled out in one line of the project's own file,
// and nothing else bears on them. A device link must take the same list.
func hasPlainList(project *model.Input, c *model.Compile) bool {
	list := listOf(c)
	isSpelledOut := list.File == project.File && !strings.ContainsAny(list.Text(), " \t\r\n<$%")
	return isSpelledOut && c.Bits32 == nil && takesOnly(c.Settings, list) &&
		(c.Link == nil || takesOnly(c.Link.Settings, list))
}

// takesOnly reports whether a command is sound, and has all its architectures from one list.
func takesOnly(command *model.Settings, list source.Span) bool {
	isElsewhere := func(flag model.ArchFlag) bool { return !list.Contains(flag.Arg.Origin.Word) }
	isSound := command.Code != nil && len(command.Faults)+len(command.Conflicts) == 0
	return isSound && len(command.ArchFlags) > 0 && !slices.ContainsFunc(command.ArchFlags, isElsewhere)
}

func listOf(c *model.Compile) source.Span { return c.Site(model.CodeGeneration).Written }

// plainRemovals takes the dropped architectures out of the lists. It fails if one of them needs a substitute.
func (u *upgrader) plainRemovals(p *movingProject) (edits []patch.Edit, ok bool) {
	// What must go from a list is the same for all that read it, so one of them is asked.
	isAsked := map[source.Span]bool{}
	firstReader := func(c *model.Compile) *model.Compile {
		if isAsked[listOf(c)] {
			return nil
		}
		isAsked[listOf(c)] = true
		return u.withToolkit(c)
	}
	var removals []intent.Replacement
	for _, c := range u.casesIf(p, dropping, firstReader) {
		isSubstitute := func(r intent.Replacement) bool { return r.Text != "" }
		if len(c.Intent.Replacements) == 0 || slices.ContainsFunc(c.Intent.Replacements, isSubstitute) {
			return nil, false
		}
		removals = append(removals, c.Intent.Replacements...)
	}
	return editsFor(removals), true
}

// plainAdditions gives the lists what the GPUs need once the dropped architectures are gone. It fails unless all the
// files that share a list need the same, and can have it.
func (u *upgrader) plainAdditions(p *movingProject) (edits []patch.Edit, ok bool) {
	cases := u.casesIf(p, adding, u.withoutDroppedArchs)
	// As in a fix, the newer comes first.
	slices.SortStableFunc(cases, func(a, b intent.Case) int {
		return slices.CompareFunc(b.Intent.Archs, a.Intent.Archs, cuda.Arch.Compare)
	})
	// The cases are about copies of the compiles, so a compile is known by its first file.
	type reader struct {
		config *model.Config
		first  model.Source
	}
	needs := map[reader][]cuda.Arch{}
	ends := map[source.Span]int{}
	for _, c := range cases {
		if c.Intent.Goal != intent.AddArch || mayBreak(c) || len(c.Sources) < len(c.Compile.Sources) {
			return nil, false
		}
		key := reader{c.Config, c.Sources[0]}
		needs[key] = append(needs[key], without(c.Intent.Archs, needs[key])...)
		ends[listOf(c.Compile)] = lastEntryOf(c.Compile).End
	}
	added := map[source.Span][]cuda.Arch{}
	for _, c := range modelOf(p.before).Compiles {
		need := needs[reader{c.Config, c.Sources[0]}]
		if others, isShared := added[listOf(c)]; isShared && !slices.Equal(others, need) {
			return nil, false
		}
		added[listOf(c)] = need
	}
	for list, end := range ends {
		edits = append(edits, patch.Insertion(list.File, end, ";"+patch.CodeGenerationList(added[list])))
	}
	return edits, true
}

// withToolkit returns a copy of a compile that has the new toolkit. It leaves out the link, which follows the list.
func (u *upgrader) withToolkit(c *model.Compile) *model.Compile {
	c = changedCompile(c, func(s *model.Settings) { s.Toolkit = u.Toolkit })
	c.Link = nil
	return c
}

// withoutDroppedArchs is withToolkit, less each entry that the toolkit refuses.
func (u *upgrader) withoutDroppedArchs(c *model.Compile) *model.Compile {
	c = u.withToolkit(c)
	c.ArchFlags = slices.DeleteFunc(slices.Clone(c.ArchFlags), func(flag model.ArchFlag) bool {
		return slices.ContainsFunc(flag.Archs, u.isDropped)
	})
	isGone := func(arch cuda.Arch) bool {
		return !slices.ContainsFunc(c.ArchFlags, func(flag model.ArchFlag) bool { return slices.Contains(flag.Archs, arch) })
	}
	c.Code = &cuda.Code{
		SASS: slices.DeleteFunc(slices.Clone(c.Code.SASS), isGone),
		PTX:  slices.DeleteFunc(slices.Clone(c.Code.PTX), isGone),
	}
	return c
}

// keepsLists reports whether each compile takes its architectures from the same element after some edits.
func keepsLists(before, after *model.Input, edits []patch.Edit) bool {
	return slices.EqualFunc(before.Compiles, after.Compiles, func(old, now *model.Compile) bool {
		start := old.Site(model.CodeGeneration).Origin.Span.Start
		return hasPlainList(after, now) &&
			now.Site(model.CodeGeneration).Origin.Span.Start == patch.OffsetAfter(edits, start)
	})
}
