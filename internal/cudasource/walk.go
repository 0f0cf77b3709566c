package cudasource

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/source"
)

// A pass is one run of the preprocessor.
type pass struct {
	// arch is that of a pass of nvcc, such as 86. With 0 it is the pass of cl.exe.
	arch    int
	toolkit cuda.Toolkit
	// isSurvey says that code under a guard on a version counts as guarded, even if that cannot be decided.
	isSurvey bool
}

// A walk follows a source file through its headers, as the preprocessor would for one pass.
type walk struct {
	pass
	index      *Index
	searchPath *searchPath
	macros     macroTable
	// consulted holds the macros that had a say so far.
	consulted sparse[bool]
	// entered is by the number of a header, and entries counts the times that a file was entered.
	entered sparse[entry]
	entries int
	// stack is the files that are being read, the innermost last, and open their conditionals.
	stack []*header
	open  []conditional
	// aliased holds the companion words that the headers so far have given another name.
	aliased []string
	// current is the file that is being read, and files are those that were entered so far, in order.
	current *outline
	files   []*outline
	// visit is given each word, asm text and #error that the pass may see, and each include that is not found.
	visit func(in *outline, e event, state branch)
	// wantsDeviceWords says that it is given those too.
	wantsDeviceWords bool
	// reach, if it is set, traces each mark with the state that follows it, in skipped code too.
	reach *reach
	// unread is the first file that could not be searched in full.
	unread error
	// lacksSource says that the source file itself is not on disk.
	lacksSource bool
}

// An entry is what a walk remembers of a file.
type entry struct {
	isEntered bool
	// mayShowMore says that the file has no guard, and that a branch of it was passed over. Such a file
	// is often included once for each value of some macro.
	mayShowMore bool
}

// giveUp notes why something was not searched. It does nothing with nil.
func (w *walk) giveUp(err error) { w.unread = cmp.Or(w.unread, err) }

// enterUnit reads the headers that the flags force on a source file, and then the file.
func (w *walk) enterUnit(u unitInput) {
	if u.isPattern() {
		w.giveUp(source.Blame(u.path, errors.New("it stands for several files")))
		return
	}
	if u.file == nil {
		w.lacksSource = true
		return
	}
	w.searchPath = u.searchPath
	for _, flag := range u.macros {
		w.macros.set(flag.name, flag.macro)
	}
	for name := range strings.SplitSeq(u.forced, listSeparator) {
		if name = strings.Trim(name, `"`); name != "" {
			w.enterForced(u.forcedFrom, u.file, name)
		}
	}
	w.enterFile(u.file, branch{certain: true})
}

// enterForced seeks a header where gcc and cl.exe do: in the working folder, beside the source, and in the
// include folders. One that is not found counts as an include at the top of the source.
func (w *walk) enterForced(dir string, file *header, name string) {
	if forced := cmp.Or(w.index.fileAt(dir, name), w.searchPath.find(file.dir, name, false)); forced != nil {
		w.enterFile(forced, branch{certain: true})
	} else if in, err := w.read(file); err == nil { // An error shows when the source itself is entered.
		w.current = in
		w.visit(in, event{kind: includeEvent, text: name, span: in.file.Span(0, 0)}, branch{certain: true})
	}
}

func (w *walk) read(h *header) (*outline, error) {
	if w.isSurvey {
		return h.surveyed()
	}
	return h.plain()
}

// A branch is the state of the innermost #if.
type branch struct {
	// skipped says that the pass does not see this code, or that a guard is trusted to keep it out.
	skipped bool
	// dropped says that it is skipped for another reason than a guard on a version that cannot be decided.
	dropped bool
	// ruledOut says that the pass is known not to see it.
	ruledOut bool
	// certain says that the pass is known to see it.
	certain bool
	// byArch says that the architecture has a part in the choice.
	byArch bool
	// byVersion says that the choice hangs on a version that is not known.
	byVersion bool
}

// A conditional is an #if with its #elif and #else.
type conditional struct {
	outer branch
	// taken says whether an earlier branch applied.
	taken  value
	byArch bool
}

// enter returns the state of the next branch.
func (c *conditional) enter(condition value, trustsVersions bool) branch {
	c.byArch = c.byArch || condition.testsArch
	applies := and(not(c.taken), condition)
	c.taken = or(c.taken, condition)
	isGuarded := !applies.known && condition.testsArch
	dropped := c.outer.dropped || applies.isFalse() || isGuarded
	return branch{
		skipped: c.outer.skipped || dropped || trustsVersions && applies.hangsOnVersion(),
		dropped: dropped,
		certain: c.outer.certain && applies.isTrue(),
		byArch:  c.outer.byArch || c.byArch,

		ruledOut:  c.outer.ruledOut || applies.isFalse(),
		byVersion: c.outer.byVersion || applies.hangsOnVersion(),
	}
}

// enterFile reads most files once, which stands in for their include guards.
func (w *walk) enterFile(h *header, state branch) {
	before := w.entered.get(h.number)
	if before.isEntered && !before.mayShowMore {
		return
	}
	*w.entered.at(h.number) = entry{isEntered: true}
	w.entries++
	if err := limits.Headers.Check(w.entries); err != nil {
		w.giveUp(source.Blame(h.path, err))
		return
	}
	file, err := w.read(h)
	if err != nil {
		w.giveUp(err)
		return
	}
	if !before.isEntered {
		w.files = append(w.files, file)
	}
	for _, word := range file.aliased {
		w.aliased = appendNew(w.aliased, word)
	}
	w.stack = append(w.stack, h)
	hasSkipped := w.follow(h, file, state)
	w.entered.at(h.number).mayShowMore = hasSkipped && !file.isOnce
	w.stack = w.stack[:len(w.stack)-1]
}

// follow goes through the marks of a file, and reports whether it passed over any code.
func (w *walk) follow(h *header, file *outline, state branch) (hasSkipped bool) {
	outside := len(w.open)
	includes := 0
	w.current = file
	for i := range file.marks {
		m := &file.marks[i]
		switch m.kind {
		case ifEvent:
			w.open = append(w.open, conditional{outer: state, taken: truthValue(false)})
			state = w.enterBranch(file, m)
		case elseEvent:
			if len(w.open) > outside {
				state = w.enterBranch(file, m)
			}
		case endifEvent:
			if last := len(w.open) - 1; last >= outside {
				state = w.open[last].outer
				w.open = w.open[:last]
			}
		case defineEvent, undefEvent:
			w.define(file, m, state)
		case includeEvent:
			if !state.skipped {
				w.include(h, m, &file.links[includes], state)
				w.current = file
			}
			includes++
			hasSkipped = hasSkipped || state.skipped
		default:
			if m.kind == deviceEvent && !w.wantsDeviceWords {
				continue
			}
			if !state.skipped {
				w.visit(file, file.event(m), state)
			}
			hasSkipped = hasSkipped || state.skipped
		}
		if w.reach != nil {
			w.reach.trace(file, m, state)
		}
	}
	w.open = w.open[:outside]
	return hasSkipped
}

func (w *walk) enterBranch(file *outline, m *mark) branch {
	condition := w.evaluateTerms(file.span(m.at), file.termsOf(m))
	if m.isGuard && !condition.known {
		condition = truthValue(true)
	}
	return w.open[len(w.open)-1].enter(condition, w.isSurvey)
}

// include follows a mark of the current file.
func (w *walk) include(from *header, m *mark, link *link, state branch) {
	name := w.current.headerOf(m)
	link.seeking.Do(func() { link.beside = w.index.fileIn(from.dir, name) })
	found := w.searchPath.choose(link.beside, name, m.isAngled)
	if found == nil && !m.isAngled {
		found = w.besideIncluders(name)
	}
	if found != nil {
		w.enterFile(found, state)
	} else {
		w.visit(w.current, w.current.event(m), state)
	}
}

// besideIncluders seeks a header in quotes as cl.exe does, in the folders of all files that are open.
func (w *walk) besideIncluders(name string) *header {
	tried := w.stack[len(w.stack)-1].dir
	for _, includer := range slices.Backward(w.stack) {
		if includer.dir == tried {
			continue
		}
		if found := w.index.fileIn(includer.dir, name); found != nil {
			return found
		}
		tried = includer.dir
	}
	return nil
}

// hasSeen reports whether the current file names a type, be it by way of a typedef or macro in a header.
func (w *walk) hasSeen(word string) bool {
	return slices.Contains(w.current.companions, word) || slices.Contains(w.aliased, word)
}
