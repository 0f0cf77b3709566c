package cudasource

import (
	"slices"
	"testing"

	"github.com/cudalint/cudalint/internal/source"
)

var trickyCode = []string{
	"int a = 1; typedef double real; half h; f(x, __shfl(y)); asm(\"mma.\"); puts(\"mma.\");",
	"a = 1'000; __shfl(b); c = 0xAB'CD; __ldg(d); e = 1__shfl + x1__shfl + 1.__shfl;",
	"R\"x( \" __shfl )x\" __ldg FOR\"( __shfl )\" ' __any",
	"a # if B\n  # if C\nd /* \n */ #endif\n\t/* e */ #else\n\f#endif\nf \\\n#if G",
	"k<<<1, 1>>>(); a <<<= b;\n#if 1\nk << <1, 1>> >(); a >=<<< b",
	"#define BODY { own(); }\n;\nusing real = double; nppiAdd(1) // __shfl\n{ max",
}

func FuzzSkippingPlainCodeChangesNoMark(f *testing.F) {
	for _, text := range trickyCode {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, names := &source.File{Text: text}, &symbols{}
		want := newOutliner(file, surveyVocabulary(), names)
		for want.at < len(text) {
			want.readNext()
		}
		want.endStatement(len(text))
		got := outlineOf(file, surveyVocabulary(), names)
		if !slices.Equal(got.marks, want.marks) || !slices.Equal(got.aliased, want.aliased) {
			t.Errorf("got %v and %q, want %v and %q", got.marks, got.aliased, want.marks, want.aliased)
		}
	})
}

func FuzzAFileMentionsEachOfItsIdentifiers(f *testing.F) {
	for _, text := range trickyCode {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		in := outlineOf(&source.File{Text: text}, plainVocabulary(), &symbols{})
		for p := (place{codeOf(in), 0}); p.exists(); p = p.next() {
			if isWhole := nextWord(text, p.text(), 0) != nowhere; p.isWord() && isWhole && !in.mentions(p.text()) {
				t.Errorf("%q is not mentioned", p.text())
			}
		}
	})
}
