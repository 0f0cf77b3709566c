package patch

import (
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/cudalint/cudalint/internal/source"
)

func TestEditsThatOverlapMakeNoRevision(t *testing.T) {
	file := &source.File{Path: "app.vcxproj", Text: "one two three"}
	one := Edit{At: file.Span(0, 3), Text: "1"}
	two := Edit{At: file.Span(4, 7), Text: "2"}
	// Two projects that share a sheet each ask for the same edit.
	revision, ok := Revision{}.With([]Edit{two, one, two})
	if got := string(revision.Contents()[file.Path]); !ok || got != "1 2 three" {
		t.Errorf("got %q, %t", got, ok)
	}
	for name, other := range map[string]Edit{
		"the same word in another way": {At: two.At, Text: "II"},
		"a part of the word":           {At: file.Span(6, 9)},
		"the middle of the word":       Insertion(file, 5, "-"),
	} {
		if _, ok := (Revision{}).With([]Edit{two, other}); ok {
			t.Errorf("an edit of %s is taken too", name)
		}
	}
}

func TestDiffIsTheLibrarysOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.SampledFrom([]string{"a\n", "b\n", "c\r\n", "\n", "d"})
		lines := rapid.SliceOfN(line, 0, 40).Draw(t, "lines")
		before := strings.Join(lines, "")
		for range rapid.IntRange(0, 3).Draw(t, "changes") {
			start := rapid.IntRange(0, len(lines)).Draw(t, "start")
			end := min(start+rapid.IntRange(0, 2).Draw(t, "removed"), len(lines))
			lines = slices.Replace(lines, start, end, rapid.SliceOfN(line, 0, 2).Draw(t, "added")...)
		}
		after := strings.Join(lines, "")
		if diff := cmp.Diff(udiff.Unified("a", "b", before, after), unified("a", "b", before, after)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}
