package cudasource

import (
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	identifier
	number
	stringLiteral
	punctuation
	// lineEnd is only given inside a directive, which it ends.
	lineEnd
	// directiveStart is a # at the start of a line.
	directiveStart
)

type token struct {
	kind  tokenKind
	text  string
	start int
}

func (t token) end() int { return t.start + len(t.text) }

func (t token) endsDirective() bool { return t.kind == lineEnd || t.kind == endOfFile }

// lexer splits C++ into tokens, and passes over blanks and comments. It is lenient: no text is an error.
type lexer struct {
	text string
	at   int
	// midLine says that a token has been seen on this line, and inDirective that the line began with a #.
	midLine, inDirective bool
}

func (l *lexer) next() token {
	// Most tokens are a word or one plain character, after a few spaces at most.
	text, start := l.text, l.at
	for start < len(text) && startKinds[text[start]] == blankByte {
		start++
	}
	if start < len(text) {
		switch startKinds[text[start]] {
		case letterByte:
			l.at = start + wordLength(text[start:])
			l.midLine = true
			return token{kind: identifier, text: text[start:l.at], start: start}
		case loneByte, endByte:
			l.at = start + 1
			l.midLine = true
			return token{kind: punctuation, text: text[start:l.at], start: start}
		default:
		}
	}
	l.at = start
	return l.nextOfAnyKind()
}

// appendDirective reads the rest of a line that a directiveStart has begun.
func (l *lexer) appendDirective(line []token) []token {
	for t := l.next(); !t.endsDirective(); t = l.next() {
		line = append(line, t)
	}
	return line
}

// nextOfCode passes over directives.
func (l *lexer) nextOfCode() token {
	for {
		if t := l.next(); t.kind == endOfFile || !l.inDirective && t.kind != lineEnd {
			return t
		}
	}
}

// skipTo moves past text outside a directive that has no comment, and no backslash.
func (l *lexer) skipTo(end int) {
	last := end - 1
	for last >= l.at && startKinds[l.text[last]] == blankByte {
		last--
	}
	if last >= l.at {
		l.midLine = l.text[last] != '\n'
	}
	l.at = end
}

// A startKind is what a byte is at the start of a token. The kinds up to digitByte mean nothing to an outline.
type startKind uint8

const (
	blankByte    startKind = iota // but no line's end
	newlineByte                   // which ends a directive
	loneByte                      // a token by itself, whatever follows
	operatorByte                  // which may take a second character
	digitByte
	endByte    // a lone byte that ends a statement
	letterByte // but no R, which may start a raw string
	otherByte
)

var startKinds = func() (kinds [256]startKind) {
	for c := range kinds {
		kinds[c] = otherByte
		if wordBytes[c] && c != 'R' {
			kinds[c] = letterByte
		}
	}
	for kind, bytes := range [...]string{
		blankByte: " \t\r", newlineByte: "\n", loneByte: "()[],.:+-*^~?%", operatorByte: ">=!&|", endByte: ";{}",
		digitByte: "0123456789",
	} {
		for _, c := range bytes {
			kinds[c] = startKind(kind)
		}
	}
	return kinds
}()

func (l *lexer) nextOfAnyKind() token {
	if l.skipBlanks() {
		return token{kind: lineEnd, start: l.at}
	}
	if l.at >= len(l.text) {
		return token{kind: endOfFile, start: len(l.text)}
	}
	start := l.at
	kind := l.advance()
	l.midLine = true
	text := l.text[start:l.at]
	if text == formattedLaunch {
		text = launch
	}
	return token{kind: kind, text: text, start: start}
}

// skipBlanks reports whether it stopped at the end of a directive.
func (l *lexer) skipBlanks() bool {
	for l.at < len(l.text) {
		rest := l.text[l.at:]
		switch {
		case rest[0] > ' ' && rest[0] != '/' && rest[0] != '\\':
			return false
		case rest[0] == '\n':
			l.at++
			l.midLine = false
			if l.inDirective {
				l.inDirective = false
				return true
			}
		case rest[0] <= ' ':
			l.at++
		case rest[0] == '\\' && (strings.HasPrefix(rest[1:], "\n") || strings.HasPrefix(rest[1:], "\r\n")):
			l.at += strings.IndexByte(rest, '\n') + 1 // the line goes on
		case strings.HasPrefix(rest, "//"):
			l.at += lengthUpTo(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			l.at += min(len("/*")+lengthUpTo(rest[len("/*"):], "*/")+len("*/"), len(rest))
		default:
			return false
		}
	}
	return false
}

// lengthUpTo returns the offset of end in text, or the length of text if it is not there.
func lengthUpTo(text, end string) int {
	before, _, _ := strings.Cut(text, end)
	return len(before)
}

var wordBytes = func() (is [256]bool) {
	for c := range is {
		is[c] = 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c >= utf8.RuneSelf
	}
	return is
}()

func isWordByte(c byte) bool { return wordBytes[c] }

func wordLength(text string) int {
	for i := range len(text) {
		if !isWordByte(text[i]) {
			return i
		}
	}
	return len(text)
}

// nextWord returns the first offset, from some offset on, at which a word is no part of a longer one.
func nextWord(text, word string, from int) int {
	for word != "" {
		distance := strings.Index(text[from:], word)
		if distance < 0 {
			break
		}
		start := from + distance
		from = start + len(word)
		if (start == 0 || !isWordByte(text[start-1])) && (from == len(text) || !isWordByte(text[from])) {
			return start
		}
	}
	return nowhere
}

// operators are the tokens of several characters that matter: those of conditions, and a kernel's launch.
var operators = [...]string{launch, formattedLaunch, "&&", "||", "==", "!=", "<=", ">="}

const (
	launch = "<<<"
	// formattedLaunch is what Visual Studio's formatter makes of it.
	formattedLaunch = "<< <"
)

// advance moves past one token.
func (l *lexer) advance() tokenKind {
	rest := l.text[l.at:]
	switch first := rest[0]; {
	case first == '#' && !l.midLine:
		l.at++
		l.inDirective = true
		return directiveStart
	case first == '"' || first == '\'':
		l.at += quotedLength(rest)
		return stringLiteral
	case strings.HasPrefix(rest, `R"`):
		l.at += rawStringLength(rest)
		return stringLiteral
	case '0' <= first && first <= '9':
		l.at += wordLength(rest)
		for l.at < len(l.text) && l.text[l.at] == '\'' { // as in 1'000
			l.at += 1 + wordLength(l.text[l.at+1:])
		}
		return number
	case isWordByte(first):
		l.at += wordLength(rest)
		return identifier
	case first == '<' || first == '>' || first == '=' || first == '!' || first == '&' || first == '|':
		for _, operator := range operators {
			if operator[0] == first && strings.HasPrefix(rest, operator) {
				l.at += len(operator)
				return punctuation
			}
		}
	}
	l.at++
	return punctuation
}

// quotedLength measures a literal. One that is not closed ends with its line, like the apostrophe in an #error.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
			if strings.HasPrefix(text[min(i, len(text)):], "\r\n") {
				i++
			}
		case '\n':
			return i
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}

// rawStringLength measures R"delimiter(...)delimiter".
func rawStringLength(text string) int {
	// C++ itself allows a delimiter no more than 16 characters.
	const longestOpening = len(`R"`) + 16 + len("(")
	opening, _, found := strings.Cut(text[:min(len(text), longestOpening)], "(")
	if !found {
		return len("R")
	}
	closing := ")" + opening[len(`R"`):] + `"`
	return min(lengthUpTo(text, closing)+len(closing), len(text))
}
