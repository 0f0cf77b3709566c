package upgrade

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/fixes/internal/patch"
	"github.com/cudalint/cudalint/internal/describe"
	"github.com/cudalint/cudalint/internal/intent"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/parallel"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/xmltree"
	"github.com/cudalint/cudalint/parse"
)

// moveArchitectures changes each list where it is written, if all that read it agree. What is left is
// fixed project by project, as --fix would.
func (u *upgrader) moveArchitectures() error {
	return errorOfFirst(
		func() error { return u.apply(u.removalsInPlace()) },
		func() error { return u.apply(u.numberEdits()) },
		func() error { return u.apply(u.dormantListEdits()) },
		func() error { return u.fixEach(dropping) },
		func() error { return u.apply(u.additionsInSheets()) },
		func() error { return u.fixEach(adding) },
	)
}

// place is a span that equals its twin in another project's reading of the same sheet.
type place struct {
	path  string
	start int
}

func placeOf(span source.Span) place { return place{span.File.Path, span.Start} }

// readership is the compiles that get a word which names an architecture.
type readership struct {
	compiles []*model.Compile
	// isPinned says that one of them must keep the word as it is.
	isPinned bool
}

// readers returns a look-up for the present readings. It goes through a file's readers when it is first asked
// about that file, which for most files is never.
func (u *upgrader) readers() func(word source.Span) readership {
	projectsOf := u.projectsByFile()
	byFile := map[string]map[int]readership{}
	return func(word source.Span) readership {
		path := word.File.Path
		if byFile[path] == nil {
			byFile[path] = u.readersIn(path, projectsOf[path])
		}
		return byFile[path][word.Start]
	}
}

// readersIn maps the offset of each word in a file to its readers among some projects.
func (u *upgrader) readersIn(path string, projects []*movingProject) map[int]readership {
	all := map[int]readership{}
	for _, p := range projects {
		for _, c := range modelOf(p.now).Compiles {
			for _, flag := range c.ArchFlags {
				if word := flag.Arg.Origin.Word; word.Exists() && word.File.Path == path {
					others := all[word.Start]
					pins := p.staysFor != nil || p.kept[c.Config.Key()] || !u.mayEdit(p, word.File)
					all[word.Start] = readership{append(others.compiles, c), others.isPinned || pins}
				}
			}
		}
	}
	return all
}

// removalsInPlace takes out the dropped architectures. Where one list needs a substitute and another that
// shares the word does not, the substitute wins, since an empty list would build for a default.
func (u *upgrader) removalsInPlace() []patch.Edit {
	readersOf := u.readers()
	chosen := map[place]intent.Replacement{}
	for _, p := range u.moving() {
		for _, c := range u.casesOf(p, dropping) {
			isPinned := func(r intent.Replacement) bool {
				return !u.mayEdit(p, r.Origin.Word.File) || readersOf(r.Origin.Word).isPinned
			}
			if slices.ContainsFunc(c.Intent.Replacements, isPinned) {
				continue
			}
			for _, replacement := range c.Intent.Replacements {
				if at := placeOf(replacement.Origin.Word); chosen[at].Text == "" {
					chosen[at] = replacement
				}
			}
		}
	}
	return editsFor(slices.Collect(maps.Values(chosen)))
}

// editsFor replaces or removes words, which may come from several readings of a file.
func editsFor(replacements []intent.Replacement) []patch.Edit {
	type value struct {
		place
		separators string
	}
	byValue := map[value][]patch.Edit{}
	for _, replacement := range replacements {
		word := replacement.Origin.Word
		key := value{placeOf(patch.ValueAround(word)), patch.SeparatorsOf(replacement.Origin)}
		if earlier := byValue[key]; earlier != nil {
			word.File = earlier[0].At.File
		}
		byValue[key] = append(byValue[key], patch.Edit{At: word, Text: patch.EscapeXML(replacement.Text)})
	}
	var edits []patch.Edit
	for key, inValue := range byValue {
		edits = append(edits, patch.WithSeparators(inValue, key.separators)...)
	}
	return edits
}

// numberEdits reaches a dropped architecture that is put together, as in compute_$(Arch),sm_$(Arch). It gives
// the property the oldest number that is left.
func (u *upgrader) numberEdits() (edits []patch.Edit) {
	oldest := u.Toolkit.Targets()[0].Capability
	for _, p := range u.moving() {
		if !slices.ContainsFunc(modelOf(p.now).Configs, takesInArchNumber) {
			continue
		}
		for _, c := range u.casesOf(p, dropping) {
			for _, input := range c.Config.Detail.ArchInputs {
				number := trimmed(input.Text)
				arch, isArch := cuda.ParseArch("sm_" + number.Text())
				isDropped := isArch && u.Toolkit.Builds(arch) == cuda.No && c.Compile.FlagFor(arch) != nil
				if isDropped && len(p.kept) == 0 && u.mayEdit(p, number.File) {
					edits = append(edits, patch.Edit{At: number, Text: strconv.Itoa(model.ArchNumber(oldest))})
				}
			}
		}
	}
	return edits
}

func takesInArchNumber(config *model.Config) bool {
	return slices.ContainsFunc(config.Detail.ArchInputs, func(input model.Written) bool {
		_, isArch := cuda.ParseArch("sm_" + trimmed(input.Text).Text())
		return isArch
	})
}

// plainList fits a Code Generation that spells out all its entries, and may inherit more.
var plainList = lazy.Regexp(`^(?:compute_\d+,(?:sm|compute)_\d+;?)+(?:%\(CodeGeneration\))?$`)

// dormantListEdits takes the dropped architectures out of the lists that no file gets today: one that every
// file overrides, or one under a condition that is false here. The next file, or the next machine, may get it.
func (u *upgrader) dormantListEdits() (edits []patch.Edit) {
	readersOf := u.readers()
	isRead := func(list source.Span) bool { return readersOf(list).compiles != nil }
	for _, p := range u.moving() {
		for _, document := range modelOf(p.now).Documents {
			if !p.isSettled() || document != modelOf(p.now).Document {
				edits = append(edits, u.dormantListEditsIn(p, document, isRead)...)
			}
		}
	}
	return edits
}

func (u *upgrader) dormantListEditsIn(
	p *movingProject, document *xmltree.Document, isRead func(list source.Span) bool,
) (edits []patch.Edit) {
	if len(p.kept) > 0 || !u.mayEdit(p, document.File) {
		return nil
	}
	for n := range p.movingElements(document) {
		if n.Tag != model.CodeGeneration || n.IsSelfClosing() || mayTestToolkit().MatchString(conditionsOf(n)) {
			continue
		}
		list := trimmed(n.Inner())
		shortened := u.withoutDropped(list)
		if shortened != nil && !isRead(list) && plainList().MatchString(list.Text()) {
			edits = append(edits, shortened...)
		}
	}
	return edits
}

// mayTestToolkit fits a condition that may keep a list for older toolkits on purpose.
var mayTestToolkit = lazy.Regexp(`(?i)cuda|toolkit|ver`)

func (u *upgrader) withoutDropped(list source.Span) []patch.Edit {
	entries := strings.Split(list.Text(), ";")
	left := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
		virtual, _, _ := strings.Cut(entry, ",")
		arch, isArch := cuda.ParseArch(virtual)
		return isArch && u.isDropped(arch)
	})
	if len(left) == len(entries) {
		return nil
	}
	if len(left) == 0 || !strings.HasPrefix(left[0], "compute_") {
		left = slices.Insert(left, 0, describe.CodeGenerationEntry(u.Toolkit.Targets()[0]))
	}
	return []patch.Edit{{At: list, Text: strings.Join(left, ";")}}
}

// additionsInSheets adds the GPUs' architectures to a list that a sheet holds, so that its projects need not
// each override it.
func (u *upgrader) additionsInSheets() []patch.Edit {
	readersOf := u.readers()
	wanted := map[place]map[cuda.Arch]bool{}
	words := map[place]source.Span{}
	for _, p := range u.moving() {
		hasListInSheet := func(c *model.Compile) bool {
			word := lastEntryOf(c)
			return word.Exists() && word.File.Path != p.before.Path()
		}
		if !slices.ContainsFunc(modelOf(p.now).Compiles, hasListInSheet) {
			continue
		}
		for _, c := range u.casesOf(p, adding) {
			word := lastEntryOf(c.Compile)
			if c.Intent.Goal != intent.AddArch || mayBreak(c) || !hasListInSheet(c.Compile) {
				continue
			}
			at := placeOf(word)
			takesOneArch := func(other *model.Compile) bool { return other.Output.TakesOneArch() }
			hasIt := func(other *model.Compile) bool {
				return slices.ContainsFunc(c.Intent.Archs,
					func(arch cuda.Arch) bool { return other.FlagFor(arch) != nil })
			}
			readers := readersOf(word)
			if readers.isPinned || slices.ContainsFunc(readers.compiles, takesOneArch) ||
				slices.ContainsFunc(readers.compiles, hasIt) {
				continue
			}
			if wanted[at] == nil {
				wanted[at] = map[cuda.Arch]bool{}
			}
			for _, arch := range c.Intent.Archs {
				wanted[at][arch] = true
			}
			words[at] = word
		}
	}
	var edits []patch.Edit
	for at, archs := range wanted {
		added := ";" + patch.CodeGenerationList(slices.SortedFunc(maps.Keys(archs), cuda.Arch.Compare))
		edits = append(edits, patch.Insertion(words[at].File, words[at].End, added))
	}
	return edits
}

// lastEntryOf returns where the last entry of a compile's Code Generation is written.
func lastEntryOf(c *model.Compile) (word source.Span) {
	for _, flag := range c.ArchFlags {
		if flag.Arg.Origin.Setting == model.CodeGeneration {
			word = flag.Arg.Origin.Word
		}
	}
	return word
}

// fixEach runs the planner of --fix on each project, for one demand. It changes only the project's own file.
func (u *upgrader) fixEach(d demand) error {
	moving := u.moving()
	parallel.Each(len(moving), func(i int) { u.plan(moving[i], d) })
	return u.apply(nil)
}

func (u *upgrader) plan(p *movingProject, d demand) {
	if len(u.casesOf(p, d)) == 0 {
		return
	}
	request := FixRequest{Project: p.now, Lint: d.lintOptions(p)}
	request.Accepts = func(rule intent.Traits, c intent.Case) bool {
		return d.isMadeBy(rule) && !p.kept[c.Config.Key()] &&
			(c.Intent.Goal != intent.AddArch || !mayBreak(c))
	}
	adjust := func(project *model.Input) {
		// A configuration that can no longer be built need not stay as it is. One that keeps its toolkit must.
		project.Compiles = slices.DeleteFunc(project.Compiles, func(c *model.Compile) bool {
			return c.Bits32 != nil && u.Toolkit.AtLeast(12, 0) && !p.kept[c.Config.Key()]
		})
		u.asIfMoved(p, project)
	}
	request.Adjust = func(read *parse.Input) *parse.Input { return changedCopy(read, adjust) }
	if fixed, read := u.fix(request); len(fixed) > 0 {
		p.fixed, p.now = fixed, read
	}
}
