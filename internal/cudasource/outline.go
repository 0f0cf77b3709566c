package cudasource

import (
	"slices"
	"strings"

	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/parallel"
	"github.com/cudalint/cudalint/internal/source"
)

// An outline is the few parts of a source file that matter here, in order. It does not depend on
// the architecture or on who includes the file, so each file is read once.
type outline struct {
	file  *source.File
	marks []mark
	// firstTraced is the first mark that every walk heeds, and so tells that the file is entered.
	firstTraced *mark
	// terms holds the conditions and the values of macros, one after another.
	terms []term
	// links has an element for each mark that is an include.
	links []link
	// isOnce says that the file has an include guard or "#pragma once".
	isOnce bool
	// companions holds the words of the file that some feature must be seen together with.
	companions []string
	// aliased are those among them that get another name, as in "typedef double real".
	aliased []string
	// code is what a survey has worked out about the file.
	code lazyCode
	// spelled has the identifiers of the code, and wordCount says about how many it has.
	spelled   sieve
	wordCount int
	// mentioned holds the answers of mentions, which each unit that includes the file asks for.
	mentioned parallel.Map[string, bool]
}

// mentions is true if the code has an identifier. It may be so too for one in a comment or a string.
func (o *outline) mentions(word string) bool {
	return word != "" && o.spelled.mayHave(hashOf(word)) &&
		o.mentioned.Get(word, func() bool { return nextWord(o.file.Text, word, 0) != nowhere })
}

type eventKind uint8

const (
	wordEvent    eventKind = iota // a watched identifier
	surveyEvent                   // one that a survey must judge
	deviceEvent                   // one of deviceWords or kernelWords
	asmEvent                      // the text of a string in an asm statement
	includeEvent                  // the text is the header's name
	ifEvent                       // also #ifdef and #ifndef
	elseEvent                     // also #elif, which has a condition
	endifEvent
	defineEvent
	undefEvent
	errorEvent
)

// An extent is a range of a file's bytes, or of an outline's terms.
type extent struct{ start, end int32 }

func extentOf(start, end int) extent { return extent{int32(start), int32(end)} }

// A mark is how an outline keeps an event. There are very many, so it is small and holds no pointer.
type mark struct {
	kind eventKind
	// isCut says that a word's statement is too long, and isGuard that an #ifndef is an include guard.
	isCut, isGuard bool
	// isAngled says that an include has its name in <>, and not in quotes.
	isAngled bool
	at       extent
	// context is the bytes of a word's statement or of a header's name, or the terms of a condition or of a macro's value.
	context extent
	// macro is the name that is defined or undefined, or the word of a surveyEvent.
	macro symbol
}

// An event is a mark as a search sees it.
type event struct {
	kind eventKind
	text string
	span source.Span
	// cut says why the statement is not whole, if it is not.
	cut error
	// These are the mark's.
	isAngled bool
	context  extent
	macro    symbol
}

func (o *outline) span(at extent) source.Span { return o.file.Span(int(at.start), int(at.end)) }

func (o *outline) event(m *mark) event {
	e := event{kind: m.kind, span: o.span(m.at), isAngled: m.isAngled, context: m.context, macro: m.macro}
	e.text = e.span.Text()
	switch {
	case m.kind == includeEvent:
		e.text = o.headerOf(m)
	case m.kind == errorEvent:
		e.text = "#error"
	case m.isCut:
		e.cut = limits.Statement.Check(limits.Statement.Max + 1)
	}
	return e
}

func (o *outline) headerOf(include *mark) string {
	return o.file.Text[include.context.start:include.context.end]
}

func headerName(written string) (name string, isAngled bool) {
	return strings.Trim(written, `"<>`), strings.HasPrefix(written, "<")
}

// statement lexes the statement around a word again. Few words need that, so no tokens are kept.
func (e event) statement() []token { return statementIn(e.span.File.Text, e.context) }

// statementIn stops at the first token past the limit.
func statementIn(text string, statement extent) []token {
	l := lexer{text: text[:statement.end], at: int(statement.start), midLine: true}
	var tokens []token
	for t := l.nextOfCode(); t.kind != endOfFile && len(tokens) <= limits.Statement.Max; t = l.nextOfCode() {
		tokens = append(tokens, t)
	}
	return tokens
}

const staticAssert = "static_assert"

// kernelWords show that only nvcc can compile a file, even where they are in one of its headers.
var kernelWords = []string{launch, "threadIdx", "blockIdx"}

// deviceWords show that only where they are in the file itself. A header that declares a kernel or marks
// a function __device__ is made for cl.exe too.
var deviceWords = []string{"__global__", "__device__", "__constant__", "__shared__", "device_vector"}

// outliner makes an outline in one pass over the text.
type outliner struct {
	lexer
	*outline
	words   *vocabulary
	symbols *symbols
	open    openStatement
	// shown is what the marks have shown of device code since the last conditional. Once is enough.
	shown wordRole
	// directive is room for the tokens of one.
	directive []token
}

// An openStatement is the code since the last ; or brace.
type openStatement struct {
	start int
	// first is its first token, once that has been asked for.
	first token
	// words are the indices of its marks.
	words          []int
	inAsm, inMacro bool
}

func newOutliner(file *source.File, words *vocabulary, symbols *symbols) *outliner {
	const bytesForABit = 4 // which leaves about one bit in twenty set
	// Most marks are directives, and most of those have a term.
	const shortDirective = 16
	directives := min(strings.Count(file.Text, "#"), len(file.Text)/shortDirective)
	return &outliner{
		lexer: lexer{text: file.Text},
		outline: &outline{
			file:    file,
			marks:   make([]mark, 0, directives),
			terms:   make([]term, 0, directives),
			spelled: newSieve(len(file.Text) / bytesForABit),
		},
		words:   words,
		symbols: symbols,
	}
}

func outlineOf(file *source.File, words *vocabulary, symbols *symbols) *outline {
	o := newOutliner(file, words, symbols)
	for o.at < len(o.text) {
		o.skipPlain()
		o.readNext()
	}
	o.endStatement(len(o.text))
	if i := slices.IndexFunc(o.marks, func(m mark) bool { return m.kind != deviceEvent }); i >= 0 {
		o.firstTraced = &o.marks[i]
	}
	return o.outline
}

func (o *outliner) readNext() {
	if t := o.next(); t.kind == directiveStart {
		o.readDirective()
	} else {
		o.readCode(t)
	}
}

func (o *outliner) add(kind eventKind, at token) *mark {
	o.marks = append(o.marks, mark{kind: kind, at: extentOf(at.start, at.end())})
	return &o.marks[len(o.marks)-1]
}

// skipPlain passes over code that leaves no mark, as nearly all code does, without making tokens of it.
// It stops ahead of anything that takes the lexer to understand.
func (o *outliner) skipPlain() {
	text, at := o.text, o.at
	for {
		for at < len(text) && startKinds[text[at]] <= digitByte {
			at++
		}
		length := wordLength(text[at:])
		if length == 0 {
			if at == len(text) || startKinds[text[at]] != endByte || len(o.open.words) > 0 {
				break
			}
			at++
			o.open.restart(at)
			continue
		}
		if isInNumber := at > o.at && startKinds[text[at-1]] == digitByte; !isInNumber {
			word := text[at : at+length]
			hash := hashOf(word)
			if o.words.sieve.mayHave(hash) || o.words.isNPP(word) {
				break
			}
			o.spelled.add(hash)
		}
		o.wordCount++
		at += length
	}
	// A quote may go on with a word, as in R"(text)" and 1'000.
	for at > o.at && isWordByte(text[at-1]) {
		at--
	}
	o.skipTo(at)
}

func (o *outliner) readCode(t token) {
	switch {
	case t.kind == identifier || t.text == launch:
		o.spelled.add(hashOf(t.text))
		o.wordCount++
		if role := o.words.roleOf(t.text); role != 0 {
			o.readWord(t, role)
		}
	case t.text == ";" || t.text == "{" || t.text == "}":
		o.endStatement(t.end())
	case t.kind == stringLiteral && o.open.inAsm:
		o.add(asmEvent, t)
	}
}

func (o *outliner) readWord(t token, role wordRole) {
	if role&companion != 0 {
		o.companions = appendNew(o.companions, t.text)
		first := o.firstOfStatement().text
		if first == "typedef" || first == "using" || first == t.text && o.open.inMacro {
			o.aliased = appendNew(o.aliased, t.text)
		}
	}
	if role&startsAsm != 0 {
		o.open.inAsm = true
	}
	if shows := role & (showsDevice | showsKernel); shows&^o.shown != 0 {
		o.shown |= shows
		o.add(deviceEvent, t)
	}
	if role&watched != 0 {
		o.open.words = append(o.open.words, len(o.marks))
		word := o.add(wordEvent, t)
		if role&surveyed != 0 {
			word.kind, word.macro = surveyEvent, o.symbols.of(t.text)
		}
	}
}

func appendNew(words []string, word string) []string {
	if slices.Contains(words, word) {
		return words
	}
	return append(words, word)
}

// firstOfStatement is for a statement that has a token.
func (o *outliner) firstOfStatement() token {
	if o.open.first.text == "" {
		l := lexer{text: o.text, at: o.open.start, midLine: o.open.start > 0}
		o.open.first = l.nextOfCode()
	}
	return o.open.first
}

// endStatement tells the words of the statement where it is.
func (o *outliner) endStatement(end int) {
	if len(o.open.words) > 0 {
		start := o.firstOfStatement().start
		statement := extentOf(start, end)
		isCut := end-start > limits.Statement.Max && len(statementIn(o.text, statement)) > limits.Statement.Max
		for _, i := range o.open.words {
			o.marks[i].context = statement
			o.marks[i].isCut = isCut
		}
		o.open.words = o.open.words[:0]
	}
	o.open.restart(end)
}

func (s *openStatement) restart(at int) {
	s.start = at
	s.first = token{}
	s.inAsm = false
}

func (o *outliner) readDirective() {
	name := o.next()
	if name.endsDirective() {
		return
	}
	if name.text == "define" {
		o.readDefine()
		return
	}
	o.directive = o.appendDirective(o.directive[:0])
	rest := o.directive
	switch name.text {
	case "if":
		o.addCondition(ifEvent, name, rest)
	case "ifdef":
		o.addCondition(ifEvent, name, rest, term{kind: definedTerm})
	case "ifndef":
		o.addCondition(ifEvent, name, rest, term{kind: notTerm}, term{kind: definedTerm})
	case "elif":
		o.addCondition(elseEvent, name, rest)
	case "else":
		o.addCondition(elseEvent, name, nil, term{kind: numberTerm, number: 1})
	case "endif":
		o.addCondition(endifEvent, name, nil)
	case "error":
		o.add(errorEvent, name)
	}
	if len(rest) > 0 {
		o.readDirectiveWithName(name.text, rest)
	}
}

// addCondition takes a condition that consists of some leading terms and then the tokens.
func (o *outliner) addCondition(kind eventKind, at token, tokens []token, leading ...term) {
	start := len(o.terms)
	o.terms = o.symbols.appendTerms(append(o.terms, leading...), tokens)
	o.add(kind, at).context = extentOf(start, len(o.terms))
	o.shown = 0
}

func (o *outliner) readDirectiveWithName(directive string, rest []token) {
	first := rest[0]
	switch directive {
	case "include":
		first.text = o.text[first.start:rest[len(rest)-1].end()]
		name, isAngled := headerName(first.text)
		start := first.start + strings.Index(first.text, name)
		include := o.add(includeEvent, first)
		include.context, include.isAngled = extentOf(start, start+len(name)), isAngled
		o.links = append(o.links, link{})
	case "pragma":
		o.isOnce = o.isOnce || first.text == "once"
	case "undef":
		o.add(undefEvent, first).macro = o.symbols.of(first.text)
	}
}

func (o *outliner) readDefine() {
	name := o.next()
	if name.endsDirective() {
		return
	}
	if name.kind == identifier {
		o.spelled.add(hashOf(name.text))
	}
	macro := o.symbols.of(name.text)
	o.noteGuard(macro)
	defined := len(o.marks)
	o.add(defineEvent, name).macro = macro

	start := len(o.terms)
	body, hasParameters := o.readMacroBody(name)
	if hasParameters {
		o.terms = append(o.terms, term{kind: otherTerm})
	}
	o.terms = o.symbols.appendTerms(o.terms, body)
	o.terms = o.terms[:start+len(shorten(o.terms[start:]))]
	o.marks[defined].context = extentOf(start, len(o.terms))
}

// readMacroBody reads it as code, since a macro is taken to be used. It returns no tokens for one that holds
// statements or a table, which no #if could take.
func (o *outliner) readMacroBody(name token) (body []token, hasParameters bool) {
	outer := o.open
	o.open = openStatement{start: name.end(), inMacro: true}
	o.directive = o.directive[:0]
	mayBeCondition := true
	end := name.end()
	for t := o.next(); !t.endsDirective(); t = o.next() {
		o.readCode(t)
		end = t.end()
		switch t.text {
		case "(":
			hasParameters = hasParameters || t.start == name.end()
		case ";", "{", "[", "=", "#":
			mayBeCondition = false
			o.directive = o.directive[:0]
		}
		if mayBeCondition {
			o.directive = append(o.directive, t)
		}
	}
	o.endStatement(end)
	o.open = outer
	return o.directive, hasParameters
}

// noteGuard recognises "#ifndef NAME" followed by "#define NAME".
func (o *outliner) noteGuard(macro symbol) {
	if len(o.marks) == 0 || o.marks[len(o.marks)-1].kind != ifEvent {
		return
	}
	last := &o.marks[len(o.marks)-1]
	tested, isNegated, isThatAlone := testedName(o.termsOf(last))
	last.isGuard = isThatAlone && isNegated && tested == macro
	o.isOnce = o.isOnce || last.isGuard && len(o.marks) == 1
}

func (o *outline) termsOf(m *mark) []term { return o.terms[m.context.start:m.context.end] }
