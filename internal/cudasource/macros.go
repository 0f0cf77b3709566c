package cudasource

import (
	"math"
	"slices"
	"sync"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/names"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/unknown"
)

// A symbol is the number of a macro's name, so that a walk needs no map. The builtins have the first ones.
type symbol uint32

// symbols numbers the names. It is safe for concurrent use.
type symbols struct {
	mutex  sync.Mutex
	byName map[string]symbol
	names  []string
}

func (s *symbols) of(name string) symbol {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byName == nil {
		s.byName = map[string]symbol{}
		for _, builtin := range builtins {
			s.add(builtin.name)
		}
	}
	if known, isKnown := s.byName[name]; isKnown {
		return known
	}
	return s.add(name)
}

func (s *symbols) add(name string) symbol {
	next := symbol(len(s.names))
	s.byName[name] = next
	s.names = append(s.names, name)
	return next
}

func (s *symbols) name(of symbol) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.names[of]
}

// sparse is an array without an end, which takes memory only around the elements that are used.
type sparse[T any] struct{ pages []*[pageSize]T }

const pageSize = 64

func (s *sparse[T]) get(i uint32) (element T) {
	if page := int(i / pageSize); page < len(s.pages) && s.pages[page] != nil {
		return s.pages[page][i%pageSize]
	}
	return element
}

func (s *sparse[T]) at(i uint32) *T {
	page := int(i / pageSize)
	if page >= len(s.pages) {
		s.pages = append(s.pages, make([]*[pageSize]T, page+1-len(s.pages))...)
	}
	if s.pages[page] == nil {
		s.pages[page] = new([pageSize]T)
	}
	return &s.pages[page][i%pageSize]
}

// A macro is what is known of a name: whether it is defined, and as what.
type macro struct {
	value
	defined definition
}

type definition uint8

const (
	neverSeen definition = iota
	maybeDefined
	surelyDefined
	surelyUndefined
)

func (m macro) isDefined() value {
	if m.defined == surelyDefined || m.defined == surelyUndefined {
		return truthValue(m.defined == surelyDefined)
	}
	return value{testsVersion: m.testsVersion}
}

func definedAs(v value) macro { return macro{value: v, defined: surelyDefined} }

// undefined is 0 in a condition.
var undefined = macro{value: numberValue(0), defined: surelyUndefined}

// notIncluded is the macro of a version for as long as no header can have brought it.
var notIncluded = macro{value: value{known: true, testsVersion: true}, defined: surelyUndefined}

// A macroTable has the macros of one walk. Each unit defines the thousands of constants in its headers again,
// so it keeps them small.
type macroTable struct {
	small sparse[smallMacro]
	// large has the numbers that do not fit there.
	large sparse[int64]
}

type smallMacro struct {
	number                         uint32
	known, testsArch, testsVersion bool
	defined                        definition
}

// seeLarge stands for a number that does not fit.
const seeLarge = math.MaxUint32

func (t *macroTable) set(name symbol, m macro) {
	if m.number < 0 || m.number >= seeLarge {
		*t.large.at(uint32(name)) = m.number
		m.number = seeLarge
	}
	*t.small.at(uint32(name)) = smallMacro{uint32(m.number), m.known, m.testsArch, m.testsVersion, m.defined}
}

func (t *macroTable) get(name symbol) macro {
	m := t.small.get(uint32(name))
	number := int64(m.number)
	if number == seeLarge {
		number = t.large.get(uint32(name))
	}
	return macro{value{number, m.known, m.testsArch, m.testsVersion}, m.defined}
}

// macro returns what a name stands for by now.
func (w *walk) macro(name symbol) macro {
	*w.consulted.at(uint32(name)) = true
	m := w.macros.get(name)
	if m.defined == neverSeen && int(name) < len(builtins) {
		return builtins[name].in(w.pass)
	}
	return m
}

// isMacro reports whether the code or its flags may have defined a name by now.
func (w *walk) isMacro(name string) bool {
	defined := w.macro(w.index.symbols.of(name)).defined
	return defined == maybeDefined || defined == surelyDefined
}

// define keeps track of macros, so that "#define HAS_ASYNC" under a guard carries the guard along.
func (w *walk) define(file *outline, m *mark, state branch) {
	isLeftOpen := state.skipped && !state.dropped
	if state.dropped && (!state.byArch || w.macro(m.macro).defined != neverSeen) {
		return
	}
	body := w.evaluateTerms(file.span(m.at), file.termsOf(m))
	next := macro{defined: maybeDefined}
	switch {
	case state.dropped || state.certain && m.kind == undefEvent:
		next = undefined
	case state.certain:
		next = definedAs(body)
	}
	next.testsArch = state.byArch || body.testsArch
	// A project may bring its own copy of Thrust, whose version is then a guard like the toolkit's.
	isVersion := int(m.macro) < len(builtins) && builtins[m.macro].in(w.pass).testsVersion
	next.testsVersion = isLeftOpen || body.testsVersion || isVersion
	w.macros.set(m.macro, next)
}

// definesUsually reports whether a file defines a name under a guard on a version, or in a branch that is taken
// when no switch is set.
func (w *walk) definesUsually(file *outline, name symbol) bool {
	type choice struct{ isByVersion, isDefault bool }
	var open []choice
	for i := range file.marks {
		m := &file.marks[i]
		last := len(open) - 1
		switch {
		case m.kind == ifEvent:
			terms := file.termsOf(m)
			isNegated := len(terms) > 0 && terms[0].kind == notTerm
			open = append(open, choice{isByVersion: w.testsVersion(terms), isDefault: isNegated && !m.isGuard})
		case last < 0:
		case m.kind == elseEvent:
			terms := file.termsOf(m)
			open[last].isByVersion = open[last].isByVersion || w.testsVersion(terms)
			open[last].isDefault = !open[last].isDefault && slices.Equal(terms, []term{{kind: numberTerm, number: 1}})
		case m.kind == endifEvent:
			open = open[:last]
		case m.kind == defineEvent && m.macro == name:
			if open[last].isDefault || slices.ContainsFunc(open, func(c choice) bool { return c.isByVersion }) {
				return true
			}
		}
	}
	return false
}

// A flagMacro is a -D or a -U.
type flagMacro struct {
	name symbol
	macro
}

// flagMacros reads texts such as NAME and NAME=2. A name that is also undefined somewhere is left open.
func (s *symbols) flagMacros(defines, undefines []unknown.Text) []flagMacro {
	macros := make([]flagMacro, 0, len(defines)+len(undefines))
	for _, text := range defines {
		name, written, hasValue := text.Cut("=")
		if name.HasUnknown() {
			continue
		}
		defined := definedAs(numberValue(1))
		if hasValue {
			defined.value = parseNumber(string(written))
		}
		macros = append(macros, flagMacro{s.of(string(name)), defined})
	}
	for _, name := range undefines {
		macros = append(macros, flagMacro{name: s.of(string(name))})
	}
	return macros
}

// hasHeader answers __has_include. What a toolkit has is asked only in a survey: a fix is safe only
// if the code on both sides is.
func (w *walk) hasHeader(written string) value {
	name, isAngled := headerName(written)
	if w.searchPath.find(pathname.Parent(w.current.file.Path), name, isAngled) != nil {
		return truthValue(true)
	}
	if !w.isSurvey {
		return value{}
	}
	for _, header := range names.WithWord(name) {
		if header.Kind != names.Header {
			continue
		}
		if has := header.In(w.toolkit); has != cuda.Unknown {
			return truthValue(has == cuda.Yes)
		}
		return value{testsVersion: true}
	}
	if names.IsToolkitHeader(name) {
		return truthValue(true)
	}
	return value{}
}
