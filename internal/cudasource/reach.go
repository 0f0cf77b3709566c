package cudasource

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/source"
)

// A reach is what the pass for one architecture may see of a unit. Set beside that of an architecture which
// builds today, it shows what the code's own guards hold against a new one.
type reach struct {
	walk  *walk
	files map[*outline]*fileReach
	// last is the state after the last mark, which was one of lastFile.
	last     branch
	lastFile *outline
	// refusals are the #errors and failing static_asserts that the pass may get to.
	refusals []refusal
	// macros are those that the pass may define, and shims those that it can be relied on to define.
	macros, shims sparse[bool]
	// guardedMacros are those that it may define under a guard on the architecture.
	guardedMacros []symbol
	// headers are the includes that it may get to.
	headers []string
	// dropsCode says that a guard on the architecture rules something out.
	dropsCode bool
}

type fileReach struct {
	entries int
	gaps    []gap
}

// A gap is a stretch of a file that the pass skips, on one entry.
type gap struct {
	extent
	branch
}

type refusal struct {
	model.Feature
	isCertain bool
}

func newReach(w *walk) *reach {
	r := &reach{walk: w, files: map[*outline]*fileReach{}}
	w.reach = r
	return r
}

func (r *reach) trace(in *outline, m *mark, state branch) {
	if m == in.firstTraced {
		if r.files[in] == nil {
			r.files[in] = &fileReach{}
		}
		r.files[in].entries++
	}
	if in != r.lastFile || state != r.last {
		r.noteGap(in, m, state)
	}
	if state.ruledOut {
		r.dropsCode = r.dropsCode || state.byArch
		return
	}
	switch m.kind {
	case defineEvent:
		r.noteMacro(m.macro, state)
	case undefEvent:
		*r.shims.at(uint32(m.macro)) = false
	case includeEvent:
		r.headers = append(r.headers, headerOf(in.event(m)))
	case errorEvent:
		if state.byArch {
			r.refuse("an #error for that architecture", in.span(m.at), state)
		}
	case wordEvent:
		if in.span(m.at).Text() == staticAssert && r.failsAssertion(in, in.event(m)) {
			r.refuse("a static_assert against that architecture", in.span(m.at), state)
		}
	default:
	}
}

// noteGap lets a gap run to the end of its file, until a later mark ends it.
func (r *reach) noteGap(in *outline, m *mark, state branch) {
	if in == r.lastFile && r.last.skipped {
		gaps := r.files[in].gaps
		gaps[len(gaps)-1].end = m.at.start
	}
	if state.skipped {
		file := r.files[in]
		file.gaps = append(file.gaps, gap{extentOf(int(m.at.start), len(in.file.Text)), state})
	}
	r.lastFile, r.last = in, state
}

// noteMacro takes no macro for a shim that hangs on an open question such as "#ifdef USE_HIP".
func (r *reach) noteMacro(name symbol, state branch) {
	*r.macros.at(uint32(name)) = true
	if state.byArch {
		r.guardedMacros = append(r.guardedMacros, name)
	}
	if !state.skipped && (state.certain || state.byArch || state.byVersion) {
		*r.shims.at(uint32(name)) = true
	}
}

// hasShim reports whether the code or its flags can be relied on to have defined a macro by now.
func (r *reach) hasShim(name string) bool {
	macro := r.walk.index.symbols.of(name)
	return r.walk.macro(macro).defined == surelyDefined || r.shims.get(uint32(macro))
}

func (r *reach) refuse(name string, at source.Span, state branch) {
	r.refusals = append(r.refusals, refusal{model.Feature{Name: name, Span: at}, state.certain})
}

// failsAssertion evaluates the condition of "static_assert(__CUDA_ARCH__ >= 700, ...)".
func (r *reach) failsAssertion(in *outline, e event) bool {
	e.context.start = int32(e.span.End)
	outcome := r.walk.evaluate(e, firstArgument(e.statement()))
	return outcome.testsArch && outcome.isFalse() && !r.isOffTarget(in, e.span.Start)
}

// firstArgument takes tokens that start with the bracket of a call.
func firstArgument(call []token) []token {
	depth := 0
	for i, t := range call {
		switch {
		case depth == 1 && (t.text == "," || t.text == ")"):
			return call[1:i]
		case t.text == "(":
			depth++
		case t.text == ")":
			depth--
		}
	}
	return nil
}

// refusalBeyond returns the first refusal that the pass for a present architecture does not get to.
// One that both may get to hangs on something else, or nothing would compile today.
func (r *reach) refusalBeyond(present *reach) model.Feature {
	for _, own := range r.refusals {
		if !slices.ContainsFunc(present.refusals, func(other refusal) bool { return other.Span == own.Span }) {
			return own.Feature
		}
	}
	return model.Feature{}
}

// mayReach is false where the pass is known not to see an offset.
func (r *reach) mayReach(in *outline, offset int) bool {
	return r.escapes(in, offset, func(g gap) bool { return g.ruledOut })
}

// isLive is also false where a guard is trusted to keep the pass out.
func (r *reach) isLive(in *outline, offset int) bool {
	return r.escapes(in, offset, func(gap) bool { return true }) && !r.isOffTarget(in, offset)
}

// escapes reports whether an offset lies in none of some gaps, on at least one entry of its file.
func (r *reach) escapes(in *outline, offset int, counts func(gap) bool) bool {
	file := r.files[in]
	if file == nil { // It has no marks, or was not entered.
		return slices.Contains(r.walk.files, in)
	}
	hidden := 0
	for _, g := range file.gaps {
		if int(g.start) <= offset && offset < int(g.end) && counts(g) {
			hidden++
		}
	}
	return hidden < file.entries
}

// The macros of <nv/target> that choose code by the architecture.
const (
	ifTarget       = "NV_IF_TARGET"
	ifElseTarget   = "NV_IF_ELSE_TARGET"
	dispatchTarget = "NV_DISPATCH_TARGET"
)

// isOffTarget reports whether an offset lies in an argument that one of those macros drops.
func (r *reach) isOffTarget(in *outline, offset int) bool {
	if !in.mentions(ifTarget) && !in.mentions(ifElseTarget) && !in.mentions(dispatchTarget) {
		return false
	}
	use := codeOf(in).placeAt(offset)
	for open := use.bracket(); open.exists(); open = open.bracket() {
		if macro := open.previous(); macro.is(ifTarget, ifElseTarget, dispatchTarget) && r.dropsArgument(macro, use) {
			return true
		}
	}
	return false
}

// dropsArgument reads the arguments as pairs of a target and its code. The first that fits wins, and a last
// argument without a target is the else.
func (r *reach) dropsArgument(macro, use place) bool {
	arguments, _ := argumentsOf(macro)
	for ; len(arguments) >= 2; arguments = arguments[2:] {
		fits := r.fitsTarget(arguments[0].first.text())
		if use.at <= arguments[1].last.at {
			return fits.isFalse()
		}
		if fits.isTrue() {
			return true
		}
	}
	return false
}

func (r *reach) fitsTarget(target string) value {
	kind, digits, _ := strings.Cut(target, "_SM_")
	number, err := strconv.Atoi(digits)
	switch {
	case err == nil && kind == "NV_PROVIDES":
		return truthValue(r.walk.arch >= number)
	case err == nil && kind == "NV_IS_EXACTLY":
		return truthValue(r.walk.arch == number)
	}
	return value{}
}
