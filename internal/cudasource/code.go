package cudasource

import (
	"slices"
	"strings"
	"sync"

	"github.com/cudalint/cudalint/internal/parallel"
)

// code is the tokens of one file, with its brackets matched. It is made only for a file that has a name
// from the table, or that may declare something near one.
type code struct {
	path, source string
	tokens       []codeToken
	// places holds the answers of placesOf.
	places parallel.Map[string, []int32]
}

// A codeToken is how a code keeps a token. There are very many, so it is small and holds no pointer.
type codeToken struct {
	extent
	// outer is the bracket that is open here, and partner is the other half of a bracket.
	outer, partner int32
	kind           tokenKind
	respelled      respelling
}

// A respelling is the text of a token that is not written so in the file.
type respelling uint8

const (
	asWritten respelling = iota
	asLaunch
	asDefine
	asBodyStart
	asBodyEnd
)

var respellings = [...]string{asLaunch: launch, asDefine: "#define", asBodyStart: "{", asBodyEnd: "}"}

func (c *code) textOf(t *codeToken) string {
	if t.respelled != asWritten {
		return respellings[t.respelled]
	}
	return c.source[t.start:t.end]
}

// placesOf lists the tokens of an identifier.
func (c *code) placesOf(word string) []int32 {
	return c.places.Get(word, func() (places []int32) {
		for at := nextWord(c.source, word, 0); at != nowhere; at = nextWord(c.source, word, at+len(word)) {
			if p := c.placeAt(at); p.isWord() && int(c.tokens[p.at].start) == at && p.text() == word {
				places = append(places, int32(p.at))
			}
		}
		return places
	})
}

// nowhere is the index of a token that is not there.
const nowhere = -1

// lazyCode is the code of an outline, once someone has asked for it.
type lazyCode struct {
	once sync.Once
	*code
}

func codeOf(in *outline) *code {
	in.code.once.Do(func() { in.code.code = readCode(in) })
	return in.code.code
}

// A codeReader keeps the brackets apart that different branches of an #if open.
type codeReader struct {
	*code
	open int32
	// openAtIf has the open bracket at each #if that has not ended.
	openAtIf []int32
}

func readCode(in *outline) *code {
	const tokensForAWord = 3 // at most, in usual code
	r := codeReader{code: &code{path: in.file.Path, source: in.file.Text}, open: nowhere}
	r.tokens = make([]codeToken, 0, in.wordCount*tokensForAWord)
	l := lexer{text: r.source}
	var line []token
	for t := l.next(); t.kind != endOfFile; t = l.next() {
		if t.kind != directiveStart {
			r.add(t)
			continue
		}
		line = l.appendDirective(line[:0])
		if len(line) > 0 {
			r.addDirective(line)
		}
	}
	r.closeUpTo(nowhere)
	return r.code
}

func (r *codeReader) addDirective(line []token) {
	last := len(r.openAtIf) - 1
	switch name := line[0].text; {
	case strings.HasPrefix(name, "if"):
		r.openAtIf = append(r.openAtIf, r.open)
	case strings.HasPrefix(name, "el") && last >= 0:
		r.closeUpTo(r.openAtIf[last])
	case name == "endif" && last >= 0:
		r.openAtIf = r.openAtIf[:last]
	case name == "define" && len(line) > 2:
		// The body becomes a block of its own: "#define NAME { body }".
		open := r.open
		r.insert(asDefine, line[0])
		r.add(line[1])
		r.insert(asBodyStart, line[1])
		body := r.open
		for _, t := range line[2:] {
			if r.open != body || !isCloser(t.text) {
				r.add(t)
			}
		}
		r.closeUpTo(body)
		r.insert(asBodyEnd, line[len(line)-1])
		r.open = open
	}
}

// closeUpTo ends the brackets that were opened after one, and goes on inside that one.
func (r *codeReader) closeUpTo(open int32) {
	for ; r.open > open; r.open = r.tokens[r.open].outer {
		r.tokens[r.open].partner = int32(len(r.tokens))
	}
	r.open = open
}

func isCloser(text string) bool { return text == ")" || text == "]" || text == "}" }

func (r *codeReader) add(t token) {
	if last := len(r.tokens) - 1; last >= 0 && (t.text == ":" || t.text == ">") {
		before := &r.tokens[last]
		joined := r.source[before.start:t.end()]
		if before.respelled == asWritten && (joined == "::" || joined == "->") {
			before.end = int32(t.end())
			return
		}
	}
	kept := codeToken{extent: extentOf(t.start, t.end()), kind: t.kind}
	if t.text == launch {
		kept.respelled = asLaunch
	}
	r.keep(kept, t.text)
}

// insert adds a token that the file lacks, at the offset of another.
func (r *codeReader) insert(text respelling, at token) {
	r.keep(codeToken{extent: extentOf(at.start, at.start), kind: punctuation, respelled: text}, respellings[text])
}

func (r *codeReader) keep(t codeToken, text string) {
	at := int32(len(r.tokens))
	t.partner = nowhere
	if isCloser(text) && r.open != nowhere {
		t.partner = r.open
		r.tokens[r.open].partner = at
		r.open = r.tokens[r.open].outer
	}
	t.outer = r.open
	r.tokens = append(r.tokens, t)
	if text == "(" || text == "[" || text == "{" {
		r.open = at
	}
}

// A place is one token of a file. It may lie outside the file, and then has no text.
type place struct {
	*code
	at int
}

// placeAt returns the token that starts at an offset.
func (c *code) placeAt(offset int) place {
	at, _ := slices.BinarySearchFunc(c.tokens, offset, func(t codeToken, offset int) int {
		return int(t.start) - offset
	})
	return place{c, at}
}

func (p place) exists() bool { return p.at >= 0 && p.at < len(p.tokens) }

func (p place) kind() tokenKind {
	if !p.exists() {
		return endOfFile
	}
	return p.tokens[p.at].kind
}

func (p place) text() string {
	if !p.exists() {
		return ""
	}
	return p.textOf(&p.tokens[p.at])
}

func (p place) is(texts ...string) bool { return slices.Contains(texts, p.text()) }
func (p place) isWord() bool            { return p.kind() == identifier }
func (p place) next() place             { return place{p.code, p.at + 1} }
func (p place) previous() place         { return place{p.code, p.at - 1} }
func (p place) isMember() bool          { return p.previous().is(".", "->") }

// bracket returns the innermost bracket that is open here.
func (p place) bracket() place {
	if !p.exists() {
		return place{p.code, nowhere}
	}
	return place{p.code, int(p.tokens[p.at].outer)}
}

// across returns the other half of a bracket, and any other token itself.
func (p place) across() place {
	if !p.exists() || p.tokens[p.at].partner == nowhere {
		return p
	}
	return place{p.code, int(p.tokens[p.at].partner)}
}

// longestHead bounds the tokens that are read as one type or as the head of one block. A longer run is
// taken for no declaration, which leaves a name as CUDA's.
const longestHead = 200

// statementStart returns the first token of the statement or parameter list that this one is in.
func (p place) statementStart() place {
	for range longestHead {
		before := p.previous()
		if before.is("", ";", "{", "}", "(", "[") {
			break
		}
		p = place{p.code, min(before.at, before.across().at)}
	}
	return p
}

// blockName returns what follows struct, class or namespace in the head of a block. It reports false
// for any other block, such as a function's body.
func (p place) blockName() (name string, holdsDeclarations bool) {
	for word := p.statementStart(); p.is("{") && word.at < p.at; word = word.next() {
		switch {
		case word.is("(", "=") && !word.previous().is("__declspec", "__align__", "alignas"):
			return "", false
		case word.is("struct", "class", "union", "enum", "namespace", "extern"):
			name, holdsDeclarations = word.next().text(), true
		}
	}
	return name, holdsDeclarations
}

// isLocal reports whether a declaration is a parameter, or lies in a function.
func (p place) isLocal() bool {
	_, holdsDeclarations := p.bracket().blockName()
	return p.bracket().exists() && !holdsDeclarations
}

// reaches reports whether what is declared here is in scope at a later token of the same file.
func (p place) reaches(use place) bool {
	open := p.bracket()
	end := open.across()
	if open.is("(") { // a parameter, or the variable of a loop
		for limit := end.at + longestHead; end.at < limit && !end.is("", "{", ";"); {
			end = end.next()
		}
		end = place{p.code, max(end.at, end.across().at)}
	}
	return p.code == use.code && p.at <= use.at && (!open.exists() || use.at <= end.at)
}
