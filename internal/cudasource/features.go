package cudasource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/cmdline"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/names"
)

// Obstacle implements model.SourceCode.
func (s Searcher) Obstacle(c *model.Compile, file model.Source, arch cuda.Capability) (model.Feature, error) {
	search := newFeatureSearch(c, arch)
	w := s.newWalk(search.arch, c.Toolkit)
	search.walk = w
	w.visit = search.visit
	search.reach = newReach(w)
	unit := s.unitOf(c, file)
	outcome := ask(w, unit, search.present, func() searchOutcome { return search.outcome(unit) })
	if outcome.err != nil && !search.isBelowLowest() && !slices.ContainsFunc(facts.Features(), search.isObstacle) {
		return model.Feature{}, nil // No feature is lost, so code that is not in view is trusted.
	}
	return outcome.found, outcome.err
}

// compiledRange returns the oldest and the newest architecture that the source is compiled for.
func compiledRange(c *model.Compile) (lowest, highest int) {
	include := func(archs []cuda.Arch) {
		for _, arch := range archs {
			number := model.ArchNumber(arch.Capability)
			lowest, highest = min(cmp.Or(lowest, number), number), max(highest, number)
		}
	}
	include(c.Code.SASS)
	include(c.Code.PTX)
	include(c.LTO)
	for _, flag := range c.ArchFlags {
		include(flag.Archs)
	}
	return lowest, highest
}

// featuresByName has the rows for each word and header.
var featuresByName = sync.OnceValue(func() map[string][]facts.Feature {
	rows := map[string][]facts.Feature{}
	for _, feature := range facts.Features() {
		if feature.Kind != facts.Instruction {
			rows[feature.Name] = append(rows[feature.Name], feature)
		}
	}
	return rows
})

// present is what a search needs to know of the compile as it stands.
type present struct {
	lowest, highest int
	// isAllSpecific says that each architecture has a suffix, as sm_90a has.
	isAllSpecific bool
	isOnWindows   bool
	toolkit       cuda.Toolkit
}

// featureSearch keeps the first feature that arch lacks.
type featureSearch struct {
	present
	arch int

	walk  *walk
	reach *reach
	found model.Feature
	// ownHeads are the functions that the code defines for old architectures, as is usual with atomicAdd.
	ownHeads []event
	// operands are the toolkit's number types that the unit names.
	operands map[string]bool
	calls    []typedCall
	// lackedInstructions are the rows for PTX that are obstacles.
	lackedInstructions func() []facts.Feature
	// mayHaveHalf says that some header so far may declare the toolkit's half.
	mayHaveHalf bool
	// missingHeader is for the first header that is neither on disk nor known by name.
	missingHeader error
}

// A typedCall is one that the architecture lacks for some type. It is judged once the unit is in view.
type typedCall struct {
	feature facts.Feature
	in      *outline
	use     event
	// isTypeNear says that its file names that type.
	isTypeNear bool
}

func newFeatureSearch(c *model.Compile, arch cuda.Capability) *featureSearch {
	search := &featureSearch{arch: model.ArchNumber(arch), operands: map[string]bool{}}
	search.toolkit = c.Toolkit
	search.isOnWindows = c.Style == cmdline.Windows
	search.lowest, search.highest = compiledRange(c)
	// Above them all only the newest has a say, so compiles that differ in older ones share their answers.
	if search.arch > search.highest {
		search.lowest = search.highest
	}
	// The shorthand -arch=sm_90a makes plain PTX too, but only machine code is assembled.
	isPlain := func(arch cuda.Arch) bool { return arch.Scope == cuda.Baseline }
	search.isAllSpecific = len(c.Code.SASS) > 0 && !slices.ContainsFunc(c.Code.SASS, isPlain)
	search.lackedInstructions = sync.OnceValue(func() (lacked []facts.Feature) {
		for _, feature := range facts.Features() {
			if feature.Kind == facts.Instruction && search.isObstacle(feature) {
				lacked = append(lacked, feature)
			}
		}
		return lacked
	})
	return search
}

func (f *featureSearch) isBelowLowest() bool { return f.arch < f.lowest }

func (f *featureSearch) visit(in *outline, e event, state branch) {
	f.walk.giveUp(e.span.Wrap(e.cut))
	switch {
	case f.found.Exists():
	case e.kind == asmEvent:
		f.matchInstructions(in, e)
	case e.kind == includeEvent:
		f.noteMissing(e)
		f.mayHaveHalf = f.mayHaveHalf || mayDeclareHalf(headerOf(e))
		f.match(featuresByName()[e.text], in, e, state)
	case e.kind == wordEvent:
		f.match(featuresByName()[e.text], in, e, state)
	}
}

// noteMissing minds a header only on the way down. Little is taken from newer architectures, and a
// library that is not in view has mostly been brought up to date.
func (f *featureSearch) noteMissing(include event) {
	if f.missingHeader != nil || !f.isBelowLowest() {
		return
	}
	if !names.IsToolkitHeader(include.text) && !facts.IsSystemHeader(include.text) {
		f.missingHeader = &model.MissingFileError{Name: include.text, IncludedAt: include.span}
	}
}

// headersWithoutHalf are the usual ones of the toolkit's that do not include cuda_fp16.h.
var headersWithoutHalf = []string{
	"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "device_launch_parameters.h", "device_functions.h",
	"vector_types.h", "curand.h", "curand_kernel.h",
}

// mayDeclareHalf is for a header that is not the project's. A library in a folder, such as Eigen, may.
func mayDeclareHalf(header string) bool {
	isStandard := facts.IsSystemHeader(header) && !strings.Contains(header, "/")
	return !isStandard && !slices.Contains(headersWithoutHalf, header)
}

// seesType reports whether the current file names a type. Without its header, half is a word like any other.
func (f *featureSearch) seesType(word string) bool {
	return f.walk.hasSeen(word) && (word != "half" || f.mayHaveHalf || f.operands["__half"])
}

// matchInstructions tries the few that the architecture lacks on the text of an asm statement.
func (f *featureSearch) matchInstructions(in *outline, e event) {
	for _, feature := range f.lackedInstructions() {
		if strings.Contains(e.text, feature.Name) && !f.isOwn(feature) && !f.reach.isOffTarget(in, e.span.Start) {
			f.found = f.describe(feature, e)
			return
		}
	}
}

// match tries the rows that an event may stand for.
func (f *featureSearch) match(rows []facts.Feature, in *outline, e event, state branch) {
	for _, feature := range rows {
		if feature.Kind == facts.Operand && feature.With == nil {
			f.operands[feature.Name] = true
		}
		switch {
		case !f.isObstacle(feature) || f.isOwn(feature) || f.reach.isOffTarget(in, e.span.Start):
		case feature.Kind != facts.Operand && e.kind == wordEvent && state.byArch && isDeviceFunctionHead(e):
			f.ownHeads = append(f.ownHeads, e)
			return
		case feature.Kind == facts.Word && feature.With != nil && e.kind == wordEvent:
			f.calls = append(f.calls, typedCall{feature, in, e, slices.ContainsFunc(feature.With, f.seesType)})
		case f.shows(feature, e):
			f.found = f.describe(feature, e)
			return
		}
	}
}

type searchOutcome struct {
	found model.Feature
	err   error
}

// outcome sums up a finished walk. A use says more than a file that was not searched.
func (f *featureSearch) outcome(unit unitInput) searchOutcome {
	if !f.found.Exists() {
		f.found = f.firstTypedCall()
	}
	if !f.found.Exists() {
		f.found = f.firstOwnObstacle(unit)
	}
	switch {
	case f.found.Exists():
		return searchOutcome{found: f.found}
	case f.walk.lacksSource:
		return searchOutcome{err: &model.MissingFileError{Name: unit.path}}
	}
	return searchOutcome{err: cmp.Or(f.walk.unread, f.missingHeader)}
}

// firstTypedCall returns the first call that may be one for a type that the architecture lacks.
func (f *featureSearch) firstTypedCall() model.Feature {
	code := newUnitCode(f.walk.files)
	// A type reaches a call in another file as a template's argument or a struct's field.
	isInUnit := func(word string) bool { return f.operands[word] }
	for _, call := range f.calls {
		hasType := call.isTypeNear || slices.ContainsFunc(call.feature.With, isInUnit)
		if hasType && !f.isForOtherType(call, code) {
			return f.describe(call.feature, call.use)
		}
	}
	return model.Feature{}
}

// isForOtherType goes by the first argument of an atomic function, which alone picks the overload.
func (f *featureSearch) isForOtherType(call typedCall, code *unitCode) bool {
	if !strings.HasPrefix(call.feature.Name, "atomic") {
		return false
	}
	pointee := code.plainPointee(codeOf(call.in).placeAt(call.use.span.Start))
	mayBeLacked := func(word string) bool { return slices.Contains(call.feature.With, word) || f.walk.isMacro(word) }
	return len(pointee) > 0 && !slices.ContainsFunc(pointee, mayBeLacked)
}

// firstOwnObstacle returns what the code's own guards hold against the architecture. Where that is not
// plain, it walks the unit again for the nearest architecture that builds today.
func (f *featureSearch) firstOwnObstacle(unit unitInput) model.Feature {
	if f.arch == f.lowest || f.arch == f.highest {
		return model.Feature{}
	}
	for _, refusal := range f.reach.refusals {
		if refusal.isCertain {
			return refusal.Feature
		}
	}
	if f.highest == 0 || len(f.reach.refusals) == 0 && !f.reach.dropsCode {
		return model.Feature{}
	}
	nearest := f.lowest
	if f.arch > f.highest {
		nearest = f.highest
	}
	w := f.walk.index.newWalk(nearest, f.toolkit)
	w.visit = func(*outline, event, branch) {}
	today := newReach(w)
	// The answer holds only for flags that agree in the macros of both walks.
	w.consulted = f.walk.consulted
	w.enterUnit(unit)
	f.walk.consulted = w.consulted
	f.walk.giveUp(w.unread)
	if refusal := f.reach.refusalBeyond(today); refusal.Exists() {
		return refusal
	}
	return lostName(f.reach, today)
}

// isBuiltIn reports whether the table shows that an architecture has a function of that name.
func isBuiltIn(name string, arch int) bool {
	return slices.ContainsFunc(featuresByName()[name], func(feature facts.Feature) bool {
		isGone := feature.GoneFrom != 0 && feature.GoneFrom <= arch
		return feature.Kind == facts.Word && feature.Needs <= arch && !isGone
	})
}

// isOwn reports whether the code supplies a feature itself. An overload for one type does nothing for another.
func (f *featureSearch) isOwn(feature facts.Feature) bool {
	return f.reach.hasShim(feature.Name) || slices.ContainsFunc(f.ownHeads, func(head event) bool {
		return head.text == feature.Name && (feature.With == nil || statementHas(head, feature.With...))
	})
}

// isObstacle reports whether the new architecture lacks a feature that all the present ones have. One that
// some of those lack too must be out of reach in some way, or nothing would compile today.
func (f *featureSearch) isObstacle(feature facts.Feature) bool {
	if feature.IsSpecific {
		return f.isAllSpecific
	}
	if feature.GoneFrom != 0 {
		return f.highest < feature.GoneFrom && feature.GoneFrom <= f.arch
	}
	if !f.isBelowLowest() {
		return false
	}
	needs := f.needs(feature)
	return f.arch < needs && needs <= f.lowest
}

// needs returns the first architecture that has a feature with this toolkit, on this system.
func (f *featureSearch) needs(feature facts.Feature) int {
	if feature.EasedFrom != "" {
		from, _ := cuda.ParseToolkit(feature.EasedFrom)
		if f.toolkit.Compare(from) >= 0 {
			return feature.NeedsOnceEased
		}
	}
	if f.isOnWindows {
		return cmp.Or(feature.NeedsOnWindows, feature.Needs)
	}
	return feature.Needs
}

// shows reports whether an event that was looked up by a feature's name is a use of it.
func (f *featureSearch) shows(feature facts.Feature, e event) bool {
	switch feature.Kind {
	case facts.Header:
		return e.kind == includeEvent
	case facts.Definition:
		return isDeviceFunctionHead(e) && statementHas(e, feature.With...)
	case facts.Type:
		return e.kind == wordEvent && statementHas(e, feature.With...)
	default:
		return e.kind == wordEvent && (feature.With == nil || slices.ContainsFunc(feature.With, f.walk.hasSeen))
	}
}

func (f *featureSearch) describe(feature facts.Feature, use event) model.Feature {
	if feature.IsSpecific {
		name := fmt.Sprintf("%s, which needs a target such as sm_%da", nameOf(feature), feature.Needs)
		return model.Feature{Name: name, Span: use.span}
	}
	return model.Feature{
		Name:     nameOf(feature),
		Span:     use.span,
		Clashes:  feature.Kind == facts.Definition,
		Needs:    model.CapabilityOf(f.needs(feature)),
		GoneFrom: model.CapabilityOf(feature.GoneFrom),
	}
}

func nameOf(feature facts.Feature) string {
	switch {
	case feature.Kind == facts.Header:
		return "<" + feature.Name + ">"
	case feature.Kind == facts.Instruction:
		return "the PTX " + strings.Trim(feature.Name, ". ")
	case feature.Kind == facts.Operand:
		return feature.Name + ", perhaps for arithmetic"
	case feature.Kind == facts.Word && feature.With != nil:
		return feature.Name + ", perhaps of a " + feature.With[0]
	case feature.Kind == facts.Definition:
		return "its own " + feature.Name + " of a " + feature.With[0]
	case slices.Contains([]string{"matrix_a", "matrix_b", "accumulator"}, feature.Name):
		return "a wmma fragment of " + feature.With[0]
	}
	return feature.Name
}

// isDeviceFunctionHead recognises the name in "__device__ double atomicAdd(double* address, double value)".
func isDeviceFunctionHead(e event) bool { return statementHas(e, "__device__") }

func statementHas(e event, words ...string) bool {
	return slices.ContainsFunc(e.statement(), func(t token) bool { return slices.Contains(words, t.text) })
}
