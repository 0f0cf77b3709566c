package cudasource

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/source"
)

// A value is the outcome of a preprocessor expression. Most macros come from headers or flags that
// are not in view, so it is often not known.
type value struct {
	number int64
	known  bool
	// testsArch says that __CUDA_ARCH__ has a part in it.
	testsArch bool
	// testsVersion says that the version of the toolkit or of one of its libraries has. Of a value that is
	// not known, it says that this is one of the open questions.
	testsVersion bool
}

func numberValue(number int) value { return value{number: int64(number), known: true} }

func truthValue(holds bool) value {
	if holds {
		return numberValue(1)
	}
	return numberValue(0)
}

func (v value) isTrue() bool  { return v.known && v.number != 0 }
func (v value) isFalse() bool { return v.known && v.number == 0 }

func (v value) hangsOnVersion() bool { return !v.known && v.testsVersion }

func not(v value) value {
	var result value
	if v.known {
		result = truthValue(v.number == 0)
	}
	result.testsVersion = v.testsVersion
	return result
}

func and(a, b value) value {
	switch {
	case a.isFalse() || b.isFalse():
		return truthValue(false)
	case a.known && b.known:
		return truthValue(true)
	}
	return value{testsVersion: a.hangsOnVersion() || b.hangsOnVersion()}
}

func or(a, b value) value { return not(and(not(a), not(b))) }

// A term is a token of a condition, in a form that is quick to evaluate again for each unit.
type term struct {
	kind termKind
	// number is the value of a number, or the symbol of a name or of a header as it is written.
	number int64
}

type termKind uint8

const (
	otherTerm termKind = iota
	numberTerm
	nameTerm
	headerTerm   // the whole of __has_include(<name>)
	noNumberTerm // the start of a value that is no number, whose names follow
	definedTerm
	notTerm
	openTerm
	closeTerm
	orTerm
	andTerm
	bitOrTerm
	bitAndTerm
	equalTerm
	unequalTerm
	lessTerm
	atMostTerm
	greaterTerm
	atLeastTerm
	plusTerm
	minusTerm
	timesTerm
	divideTerm
	remainderTerm
	termKinds
)

var termsByText = map[string]termKind{
	"!": notTerm, "(": openTerm, ")": closeTerm,
	"||": orTerm, "&&": andTerm, "|": bitOrTerm, "&": bitAndTerm,
	"==": equalTerm, "!=": unequalTerm, "<": lessTerm, "<=": atMostTerm, ">": greaterTerm, ">=": atLeastTerm,
	"+": plusTerm, "-": minusTerm, "*": timesTerm, "/": divideTerm, "%": remainderTerm,
}

// precedence is 0 for a term that is no binary operator.
var precedence = [termKinds]int{
	orTerm:     1,
	andTerm:    2,
	bitOrTerm:  3,
	bitAndTerm: 4,
	equalTerm:  5, unequalTerm: 5,
	lessTerm: 6, atMostTerm: 6, greaterTerm: 6, atLeastTerm: 6,
	plusTerm: 7, minusTerm: 7,
	timesTerm: 8, divideTerm: 8, remainderTerm: 8,
}

const hasInclude = "__has_include"

func (s *symbols) appendTerms(terms []term, tokens []token) []term {
	for len(tokens) > 0 {
		t := tokens[0]
		tokens = tokens[1:]
		next := term{}
		switch {
		case t.kind == number:
			if parsed := parseNumber(t.text); parsed.known {
				next = term{kind: numberTerm, number: parsed.number}
			}
		case t.kind != identifier:
			next.kind = termsByText[t.text]
		case t.text == "defined":
			next.kind = definedTerm
		case t.text == hasInclude && len(tokens) > 0 && tokens[0].text == "(":
			var header string
			header, tokens = joinUpToBracket(tokens[1:])
			next = term{kind: headerTerm, number: int64(s.of(header))}
		default:
			next = term{kind: nameTerm, number: int64(s.of(t.text))}
		}
		terms = append(terms, next)
	}
	return terms
}

func parseNumber(text string) value {
	parsed, err := strconv.ParseInt(strings.TrimRight(text, "uUlL"), 0, 64)
	if err != nil {
		return value{}
	}
	return value{number: parsed, known: true}
}

// joinUpToBracket returns the text ahead of the first ")", and the tokens after that.
func joinUpToBracket(tokens []token) (string, []token) {
	var text strings.Builder
	for i, t := range tokens {
		if t.text == ")" {
			return text.String(), tokens[i+1:]
		}
		text.WriteString(t.text)
	}
	return text.String(), nil
}

// shorten rewrites the terms of a macro's value in place, to fewer that have the same outcome in every walk.
// Each unit that includes a header evaluates all of its macros.
func shorten(terms []term) []term {
	switch {
	case len(terms) <= 1 || hasTerm(terms, definedTerm) || hasTerm(terms, headerTerm):
		return terms
	case isNoNumber(terms):
		// What is left to know is whether a name hangs on the architecture or on a version.
		const lately = 16 // names that are compared, which keeps a huge macro quick
		short := terms[:0]
		for _, t := range terms {
			if t.kind == nameTerm && !slices.Contains(short[max(0, len(short)-lately):], t) {
				short = append(short, t)
			}
		}
		return slices.Insert(short, 0, term{kind: noNumberTerm})
	case hasTerm(terms, nameTerm):
		return terms
	}
	e := evaluator{terms: terms}
	constant := e.expression(1)
	switch {
	case e.err != nil:
		return terms
	case constant.known && len(e.terms) == 0:
		return append(terms[:0], term{kind: numberTerm, number: constant.number})
	}
	return terms[:0]
}

// isNoNumber takes two terms or more. It is true of most code, and of the call of a macro, which is not expanded.
func isNoNumber(terms []term) bool {
	if terms[0].kind == nameTerm && terms[1].kind == openTerm {
		return !hasTerm(terms[:len(terms)-1], closeTerm)
	}
	return terms[0].kind == otherTerm && precedence[terms[1].kind] == 0
}

func hasTerm(terms []term, kind termKind) bool {
	return slices.ContainsFunc(terms, func(t term) bool { return t.kind == kind })
}

// evaluator reads the terms of an #if.
type evaluator struct {
	terms []term
	walk  *walk
	depth int
	// err says that the nesting has passed its limit.
	err error
}

// evaluate reads some tokens of an event as a condition.
func (w *walk) evaluate(in event, tokens []token) value {
	return w.evaluateTerms(in.span, w.index.symbols.appendTerms(nil, tokens))
}

// evaluateTerms gives an unknown value for nesting past the limit. That may hide code from the search,
// so the file then counts as unread.
func (w *walk) evaluateTerms(at source.Span, terms []term) value {
	if len(terms) == 1 && terms[0].kind == numberTerm { // as most macros are
		return value{number: terms[0].number, known: true}
	}
	if len(terms) == 0 || len(terms) == 1 && terms[0].kind == otherTerm { // such as a string
		return value{}
	}
	if terms[0].kind == noNumberTerm {
		var result value
		for _, name := range terms[1:] {
			m := w.macro(symbol(name.number))
			result.testsArch = result.testsArch || m.testsArch
			result.testsVersion = result.testsVersion || m.testsVersion
			if result.testsArch && result.testsVersion {
				break
			}
		}
		return result
	}
	if name, isNegated, isThatAlone := testedName(terms); isThatAlone { // as most conditions are
		m := w.macro(name)
		result := m.isDefined()
		if isNegated {
			result = not(result)
		}
		result.testsArch = m.testsArch && name != archSymbol
		return result
	}
	e := evaluator{terms: terms, walk: w}
	result := e.expression(1)
	if e.err != nil {
		w.giveUp(at.Wrap(e.err))
	}
	if len(e.terms) > 0 { // an operator that no guard is made of, or no expression at all
		result = value{testsVersion: w.testsVersion(terms)}
	}
	result.testsArch = w.testsArch(terms)
	return result
}

// testedName reads the terms of an #ifdef or an #ifndef. It reports false for any others.
func testedName(terms []term) (name symbol, isNegated, isThatAlone bool) {
	if isNegated = len(terms) > 0 && terms[0].kind == notTerm; isNegated {
		terms = terms[1:]
	}
	if len(terms) != 2 || terms[0].kind != definedTerm || terms[1].kind != nameTerm {
		return 0, false, false
	}
	return symbol(terms[1].number), isNegated, true
}

// testsArch passes over "defined(__CUDA_ARCH__)", which is true of every architecture.
func (w *walk) testsArch(terms []term) bool {
	afterDefined := false
	for _, t := range terms {
		holdsForAll := afterDefined && symbol(t.number) == archSymbol
		if t.kind == nameTerm && !holdsForAll && w.macro(symbol(t.number)).testsArch {
			return true
		}
		afterDefined = t.kind == definedTerm || afterDefined && t.kind == openTerm
	}
	return false
}

func (w *walk) testsVersion(terms []term) bool {
	for _, t := range terms {
		if t.kind == nameTerm && w.macro(symbol(t.number)).testsVersion {
			return true
		}
	}
	return false
}

func (e *evaluator) take(kind termKind) bool {
	if len(e.terms) == 0 || e.terms[0].kind != kind {
		return false
	}
	e.terms = e.terms[1:]
	return true
}

// expression reads operands for as long as the operators between them have at least some precedence.
func (e *evaluator) expression(least int) value {
	left := e.operand()
	for len(e.terms) > 0 && precedence[e.terms[0].kind] >= least {
		operator := e.terms[0].kind
		e.terms = e.terms[1:]
		left = operate(left, operator, e.expression(precedence[operator]+1))
	}
	return left
}

func operate(left value, operator termKind, right value) value {
	switch operator {
	case orTerm:
		return or(left, right)
	case andTerm:
		return and(left, right)
	default:
	}
	result := value{testsVersion: left.testsVersion || right.testsVersion}
	dividesByZero := right.number == 0 && (operator == divideTerm || operator == remainderTerm)
	if left.known && right.known && !dividesByZero {
		result.known = true
		result.number = calculate(left.number, operator, right.number)
	}
	return result
}

func calculate(a int64, operator termKind, b int64) int64 {
	var holds bool
	switch operator {
	case bitOrTerm:
		return a | b
	case bitAndTerm:
		return a & b
	case plusTerm:
		return a + b
	case minusTerm:
		return a - b
	case timesTerm:
		return a * b
	case divideTerm:
		return a / b
	case remainderTerm:
		return a % b
	case equalTerm:
		holds = a == b
	case unequalTerm:
		holds = a != b
	case lessTerm:
		holds = a < b
	case atMostTerm:
		holds = a <= b
	case greaterTerm:
		holds = a > b
	default:
		holds = a >= b
	}
	return truthValue(holds).number
}

func (e *evaluator) operand() value {
	if e.err == nil && e.depth > limits.Nesting.Max {
		e.err = limits.Nesting.Check(e.depth)
	}
	if len(e.terms) == 0 || e.err != nil {
		return value{}
	}
	first := e.terms[0]
	e.terms = e.terms[1:]
	e.depth++
	result := e.operandFrom(first)
	e.depth--
	return result
}

func (e *evaluator) operandFrom(first term) value {
	switch first.kind {
	case notTerm:
		return not(e.operand())
	case minusTerm:
		return operate(numberValue(0), minusTerm, e.operand())
	case openTerm:
		inner := e.expression(1)
		if !e.take(closeTerm) {
			return value{testsVersion: inner.testsVersion}
		}
		return inner
	case definedTerm:
		return e.isDefined()
	case numberTerm:
		return value{number: first.number, known: true}
	case headerTerm:
		return e.walk.hasHeader(e.walk.index.symbols.name(symbol(first.number)))
	case nameTerm:
		return e.name(e.walk.macro(symbol(first.number)))
	default:
		return value{}
	}
}

// name passes over the arguments of a macro, if it has any. Such a macro is not expanded.
func (e *evaluator) name(m macro) value {
	arguments := e.terms
	if !e.take(openTerm) {
		return m.value
	}
	for open := 1; open > 0 && len(e.terms) > 0; e.terms = e.terms[1:] {
		switch e.terms[0].kind {
		case openTerm:
			open++
		case closeTerm:
			open--
		default:
		}
	}
	arguments = arguments[:len(arguments)-len(e.terms)]
	return value{testsVersion: m.testsVersion || e.walk.testsVersion(arguments)}
}

// isDefined reads the NAME or (NAME) that follows "defined".
func (e *evaluator) isDefined() value {
	inParentheses := e.take(openTerm)
	rest := e.terms
	if !e.take(nameTerm) || inParentheses && !e.take(closeTerm) {
		return value{}
	}
	return e.walk.macro(symbol(rest[0].number)).isDefined()
}
