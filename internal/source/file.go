// Package source holds the text of input files and positions in it.
package source

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// File is the decoded text of a file, or of a piece of a log or a database.
type File struct {
	Path string
	// Text is UTF-8 without a byte-order mark. Bytes of a legacy code page stay as they are.
	Text string
	// LinesBefore counts the lines that precede Text.
	LinesBefore int

	// lineStart is how much of the first line precedes Text, in a piece of a Window.
	lineStart width
	encoding  encoding
	// whole is Text behind its byte-order mark, in a file that was decoded from UTF-8.
	whole string
	// The lines are indexed when a position is first asked for, which for most files is never.
	indexLines sync.Once
	lineStarts []int
}

// Span is a range of bytes in a file's Text. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// Span returns the range from start to end.
func (f *File) Span(start, end int) Span { return Span{File: f, Start: start, End: end} }

// Exists reports whether the span is somewhere.
func (s Span) Exists() bool { return s.File != nil }

// Or returns s, or other where s is nowhere.
func (s Span) Or(other Span) Span {
	if s.Exists() {
		return s
	}
	return other
}

// Text returns the text that the span covers.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Contains reports whether inner starts within s.
func (s Span) Contains(inner Span) bool {
	sameFile := s.File != nil && s.File == inner.File
	return sameFile && s.Start <= inner.Start && inner.Start < s.End
}

// Position is where a span starts. Lines and columns count from 1, and columns count characters.
type Position struct {
	Line, Column int
	// Before, Marked and After are the line: ahead of the span, within it, and behind it.
	// In a piece of a Window, the far ends of a long line are missing.
	Before, Marked, After string
	// WideMissing is how many units of UTF-16 the line has ahead of Before.
	WideMissing int
}

// Position locates the span. Of a span over several lines, only the first is marked.
func (s Span) Position() Position {
	f := s.File
	f.indexLines.Do(func() { f.lineStarts = lineStarts(f.Text) })
	// The number of a line is the count of those that start at or before it.
	line := sort.SearchInts(f.lineStarts, s.Start+1)
	nextLineStart := len(f.Text)
	if line < len(f.lineStarts) {
		nextLineStart = f.lineStarts[line]
	}
	before := f.Text[f.lineStarts[line-1]:s.Start]
	rest := strings.TrimRight(f.Text[s.Start:nextLineStart], "\r\n")
	markedLength := min(s.End-s.Start, len(rest))
	var missing width
	if line == 1 {
		missing = f.lineStart
	}
	return Position{
		Line:        f.LinesBefore + line,
		Column:      missing.characters + utf8.RuneCountInString(before) + 1,
		Before:      before,
		Marked:      rest[:markedLength],
		After:       rest[markedLength:],
		WideMissing: missing.units,
	}
}

// lineStarts takes each of \n, \r\n and a lone \r for the end of a line.
func lineStarts(text string) []int {
	const usualLineLength = 40
	starts := make([]int, 0, len(text)/usualLineLength+1)
	starts = append(starts, 0)
	end := 0
	for line := range strings.Lines(text) {
		for {
			before, after, hasReturn := strings.Cut(line, "\r")
			if !hasReturn || after == "\n" {
				break
			}
			end += len(before) + len("\r")
			starts = append(starts, end)
			line = after
		}
		end += len(line)
		if strings.HasSuffix(line, "\n") {
			starts = append(starts, end)
		}
	}
	return starts
}

// Detached returns a span at the same place that keeps only the nearest text in memory, and not its whole file.
func (s Span) Detached() Span {
	at := s.Position()
	before := at.Before[startOfCharacter(at.Before, len(at.Before)-excerptBytes):]
	marked := at.Marked[:startOfCharacter(at.Marked, excerptBytes)]
	after := at.After[:startOfCharacter(at.After, excerptBytes)]
	if marked != at.Marked {
		after = ""
	}
	file := &File{Path: s.File.Path, Text: strings.Clone(before + marked + after), LinesBefore: at.Line - 1}
	file.lineStart = width{characters: at.Column - 1 - utf8.RuneCountInString(at.Before), units: at.WideMissing}
	file.lineStart.add([]byte(at.Before[:len(at.Before)-len(before)]))
	return file.Span(len(before), len(before)+len(marked))
}

// startOfCharacter moves an offset into the text, and back to where its character starts.
func startOfCharacter(text string, offset int) int {
	offset = max(0, min(offset, len(text)))
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}

// Origin says where a value came from: text that someone wrote, or a default.
type Origin struct {
	// Span is the element or command that last set the value.
	Span Span
	// Word is the very text of the value, where it can be told. It may lie outside Span, in a property.
	Word Span
	// Default names what supplied a value that nobody wrote, such as "CUDA 12.4".
	Default string
	// Setting is the name of the property or metadata.
	Setting string
	// GeneratedFrom is the text that a person wrote, where Span lies in a file that a program made from it.
	GeneratedFrom *Origin
}

// Place returns the narrowest text to point at.
func (o *Origin) Place() Span { return o.Word.Or(o.Span) }

// IsDefault reports whether nobody wrote the value.
func (o *Origin) IsDefault() bool { return o.Default != "" }

// Root returns the origin that a person can edit: the last one behind any generated files.
func (o *Origin) Root() *Origin {
	for o.GeneratedFrom != nil {
		o = o.GeneratedFrom
	}
	return o
}
