// Package patch changes the text of files in memory. An edit replaces a range of a file, and a revision is some
// files after their edits. It also pairs the units of a project before and after, for the proofs.
package patch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/describe"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/source"
)

// An Edit replaces a range of a file's text.
type Edit struct {
	At   source.Span
	Text string
	// EndTag is set where the edit turns <a /> into <a>text</a>. The range is then the "/>".
	// Several such edits may fill the same element, which gets one end tag after all of them.
	EndTag string
	// Element is the one whose value changes, if the edit changes a value in place.
	Element source.Span
}

// Insertion adds text at an offset.
func Insertion(file *source.File, offset int, text string) Edit {
	return Edit{At: file.Span(offset, offset), Text: text}
}

// inOrder sorts the edits of a file, and lists each once.
func inOrder(edits []Edit) []Edit {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.At.Start-b.At.Start, a.At.End-b.At.End) })
	return slices.Compact(edits)
}

// OffsetAfter returns where an offset lies after some edits of its file, none of which has an EndTag.
func OffsetAfter(edits []Edit, offset int) int {
	after := offset
	for _, change := range inOrder(edits) {
		if change.At.End <= offset {
			after += len(change.Text) - len(change.At.Text())
		}
	}
	return after
}

// Splice returns the text of a span after the edits. It fails if two of them overlap.
func Splice(span source.Span, edits []Edit) (string, bool) {
	edits = inOrder(edits)
	const usualGrowth = 256
	var out strings.Builder
	out.Grow(span.End - span.Start + usualGrowth)
	done := span.Start
	for len(edits) > 0 {
		first := edits[0]
		if first.At.Start < done || first.At.End > span.End {
			return "", false
		}
		out.WriteString(span.File.Text[done:first.At.Start])
		count := 1
		if first.EndTag != "" {
			out.WriteByte('>')
			for count < len(edits) && edits[count].EndTag != "" && edits[count].At == first.At {
				count++
			}
		}
		for _, change := range edits[:count] {
			out.WriteString(change.Text)
		}
		out.WriteString(edits[count-1].EndTag)
		done = first.At.End
		edits = edits[count:]
	}
	out.WriteString(span.File.Text[done:span.End])
	return out.String(), true
}

// SeparatorsOf returns the characters that stand between the words of a setting.
func SeparatorsOf(word *source.Origin) string {
	if word.Setting == model.CodeGeneration {
		return "; \t\r\n"
	}
	return " \t"
}

// ValueAround returns the text between the tags that hold a word.
func ValueAround(word source.Span) source.Span {
	text := word.File.Text
	start := strings.LastIndexByte(text[:word.Start], '>') + 1
	end := word.End + max(strings.IndexByte(text[word.End:], '<'), 0)
	return word.File.Span(start, end)
}

// WithSeparators widens each removal so that no stray blank or semicolon stays behind.
// A word takes the separators after it along, and the last word of a value those before it.
func WithSeparators(edits []Edit, separators string) []Edit {
	slices.SortFunc(edits, func(a, b Edit) int { return a.At.Start - b.At.Start })
	var widened []Edit
	for _, next := range slices.Compact(edits) {
		if next.Text != "" {
			widened = append(widened, next)
			continue
		}
		text := next.At.File.Text
		wordEnd := next.At.End
		next.At.End = len(text) - len(strings.TrimLeft(text[wordEnd:], separators))
		if last := len(widened) - 1; last >= 0 && widened[last].Text == "" && widened[last].At.End == next.At.Start {
			next.At.Start = widened[last].At.Start
			widened = widened[:last]
		}
		if strings.HasPrefix(text[next.At.End:], "</") {
			next.At.Start = len(strings.TrimRight(text[:next.At.Start], separators))
			if lineEnd := strings.IndexAny(text[wordEnd:next.At.End], "\r\n"); lineEnd >= 0 {
				next.At.End = wordEnd + lineEnd // the end tag keeps its own line
			}
		}
		widened = append(widened, next)
	}
	return widened
}

// EscapeXML makes a word XML text. It leaves & alone, since the words were read from XML with their entities.
var EscapeXML = strings.NewReplacer("<", "&lt;").Replace

// CodeGenerationList writes machine code as a value of CodeGeneration.
func CodeGenerationList(archs []cuda.Arch) string {
	entries := make([]string, len(archs))
	for i, arch := range archs {
		entries[i] = describe.CodeGenerationEntry(arch)
	}
	return strings.Join(entries, ";")
}
