package cudasource

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/fixture"
	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/vfs"
)

const probe = "__nanosleep(1);\n"

var cuda132 = cuda.Toolkit{Major: 13, Minor: 2}

func searcherOf(files fixture.Files) Searcher {
	tree := vfs.TreeOf(files.FS())
	root, _ := tree.Getwd()
	return Searcher{Index: &Index{Files: tree}, Dir: root}
}

// seesProbe walks kernel.cu, with the include folder inc.
func seesProbe(s Searcher, w *walk, defines ...unknown.Text) bool {
	file := model.HostFile{Source: model.Source{Path: "kernel.cu"}, IncludeDirs: []unknown.Text{"inc"}, Defines: defines}
	return seesProbeIn(s.hostUnitOf(file), w)
}

func seesProbeIn(unit unitInput, w *walk) bool {
	isSeen := false
	w.visit = func(_ *outline, e event, _ branch) { isSeen = isSeen || e.text == "__nanosleep" }
	return ask(w, unit, struct{}{}, func() bool { return isSeen })
}

func TestWhatASurveyTakesForGuarded(t *testing.T) {
	const atLeast = "#define AT_LEAST(major) (CUDART_VERSION >= major * 1000)\n"
	for guard, want := range map[string]bool{
		"#if CUDART_VERSION < 13000":                                   false,
		"#if CUDA_VERSION / 1000 == 13 && CUDA_VERSION % 1000 == 20":   true,
		"#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ > 1301": true,
		"#if THRUST_VERSION < 300000":                                  false,
		"#if defined(CUB_VERSION) && CUB_VERSION >= 300000\n#else":     false,
		"#if CCCL_MAJOR_VERSION == 3 && CCCL_VERSION >= 3002000":       true,
		"#if CUFFT_VERSION < 12000 || CUBLAS_VER_MAJOR < 13":           false,
		"#if CUSPARSE_VERSION >= 12000 && NPP_VERSION_MAJOR >= 13":     true,
		"#if CUSOLVER_VERSION < 11000":                                 false,
		"#if CUDART_VERSION < LIMIT":                                   false,
		"#if CUDART_VERSION >= MAKE(13, 0)\n#else":                     false,
		"#if CUDART_VERSION >= 9000 && defined(FAST)":                  true,
		"#if CUDART_VERSION < 9000 || defined(FAST)":                   true,
		"#if CUDART_VERSION / 0":                                       false,
		atLeast + "#if !AT_LEAST(13)":                                  false,
		atLeast + "#if AT_LEAST(13)\n#define NEW\n#endif\n#ifndef NEW": false,
		"#if __has_include(<cuda_runtime.h>)\n#else":                   false,
		"#if __has_include(\"own.h\")\n#else":                          false,
		"#if __has_include(<other/library.h>)\n#else":                  true,
	} {
		s := searcherOf(fixture.Files{"kernel.cu": guard + "\n" + probe, "inc/own.h": ""})
		if got := seesProbe(s, s.newSurveyWalk(86, cuda132)); got != want {
			t.Errorf("%s: seen is %v", guard, got)
		}
	}
}

func TestAFixTrustsNoGuardThatIsUndecided(t *testing.T) {
	for _, guard := range []string{"#if CUDART_VERSION < LIMIT", "#if CUB_VERSION < 300000", "#ifndef THRUST_VERSION"} {
		s := searcherOf(fixture.Files{"kernel.cu": guard + "\n" + probe})
		if !seesProbe(s, s.newWalk(86, cuda132)) {
			t.Errorf("%s hides the code", guard)
		}
	}
}

func TestAnAnswerIsSharedOnlyWhereTheMacrosAgree(t *testing.T) {
	s := searcherOf(fixture.Files{"kernel.cu": "#if LEVEL > 1\n" + probe})
	for _, c := range []struct {
		defines          []unknown.Text
		isSeen, isWalked bool
	}{
		{[]unknown.Text{"LEVEL", "_DEBUG"}, false, true},
		{[]unknown.Text{"LEVEL=1", "NDEBUG"}, false, false},
		{[]unknown.Text{"LEVEL=2", "NDEBUG"}, true, true},
		{nil, true, true},
	} {
		w := s.newWalk(86, cuda132)
		if isSeen := seesProbe(s, w, c.defines...); isSeen != c.isSeen || len(w.files) > 0 != c.isWalked {
			t.Errorf("%v: seen is %v, after %d files", c.defines, isSeen, len(w.files))
		}
	}
}

func TestAnAnswerIsSharedOnlyWhereTheFoldersAgree(t *testing.T) {
	s := searcherOf(fixture.Files{
		"src/kernel.cu":                "#include <a.h>",
		"one/inc/a.h":                  probe,
		"one/forced.h":                 probe,
		"two/inc/a.h":                  "",
		"two/forced.h":                 "",
		"cuda-12.0/include/a.h":        probe,
		"cuda-12.0/samples/common/a.h": probe,
	})
	for _, c := range []struct {
		dir              string
		folders, forced  []unknown.Text
		isSeen, isWalked bool
	}{
		{dir: "one", isWalked: true},
		{dir: "two"},
		{dir: "one", folders: []unknown.Text{"inc"}, isSeen: true, isWalked: true},
		{dir: "two", folders: []unknown.Text{"inc"}, isWalked: true},
		{dir: "two", folders: []unknown.Text{"../one/inc"}, isSeen: true},
		{dir: "two", folders: []unknown.Text{"../one/", "inc"}, isWalked: true},
		{dir: "one", forced: []unknown.Text{"forced.h"}, isSeen: true, isWalked: true},
		{dir: "two", forced: []unknown.Text{"forced.h"}, isWalked: true},
		{dir: "one", folders: []unknown.Text{"../cuda-12.0/include"}},
		{dir: "one", folders: []unknown.Text{"../cuda-12.0/samples/common"}, isSeen: true, isWalked: true},
	} {
		project := Searcher{Index: s.Index, Dir: filepath.Join(s.Dir, c.dir)}
		file := model.HostFile{Source: model.Source{Path: "../src/kernel.cu"}, IncludeDirs: c.folders, Forced: c.forced}
		w := s.newWalk(86, cuda132)
		if isSeen := seesProbeIn(project.hostUnitOf(file), w); isSeen != c.isSeen || len(w.files) > 0 != c.isWalked {
			t.Errorf("%+v: seen is %v, after %d files", c, isSeen, len(w.files))
		}
	}
}

func TestAnObstacleIsSharedOnlyWhereTheArchitecturesAgree(t *testing.T) {
	s := searcherOf(fixture.Files{"kernel.cu": "__shfl(x, 1);\n" + probe})
	for _, c := range []struct {
		oldest, newest, added int
		want                  string
	}{
		{50, 52, 86, "__shfl"},
		{50, 75, 86, ""},
		{70, 75, 61, "__nanosleep"},
		{50, 75, 61, ""},
	} {
		built := []cuda.Arch{{Capability: model.CapabilityOf(c.oldest)}, {Capability: model.CapabilityOf(c.newest)}}
		compile := &model.Compile{Settings: &model.Settings{}, Config: &model.Config{}}
		compile.Code = &cuda.Code{SASS: built}
		found, err := s.Obstacle(compile, model.Source{Path: "kernel.cu"}, model.CapabilityOf(c.added))
		if found.Name != c.want || err != nil {
			t.Errorf("%+v: got %q, with the error %v", c, found.Name, err)
		}
	}
}

func TestAMacroKeepsANumberOfAnySize(t *testing.T) {
	for _, number := range []string{"0", "-1", "0xFFFFFFFE", "0xFFFFFFFF", "0x100000000"} {
		text := fmt.Sprintf("#define N -7\n#undef N\n#define N %s\n#if N != %[1]s\n", number)
		if s := searcherOf(fixture.Files{"kernel.cu": text + probe}); seesProbe(s, s.newWalk(86, cuda132)) {
			t.Errorf("%s is not kept", number)
		}
	}
}

func TestWhichHeaderAnIncludeLeadsTo(t *testing.T) {
	for name, files := range map[string]fixture.Files{
		"<> takes the folders first":         {"kernel.cu": "#include <a.h>", "a.h": "", "inc/a.h": probe},
		"quotes take its own first":          {"kernel.cu": `#include "a.h"`, "a.h": probe, "inc/a.h": ""},
		"beside an includer":                 {"kernel.cu": `#include "sub/a.h"`, "sub/a.h": `#include "b.h"`, "b.h": probe},
		"through a folder that is not there": {"kernel.cu": "#include <none/../a.h>", "inc/a.h": probe},
		"from the folder itself":             {"kernel.cu": "#include <./a.h>", "inc/a.h": probe},
		"as Windows spells it":               {"kernel.cu": `#include <Sub\A.h>`, "inc/sub/a.h": probe},
		"by its whole path":                  {"kernel.cu": "#include <" + filepath.Join(searcherOf(nil).Dir, "far", "a.h") + ">", "far/a.h": probe},
		"a cycle":                            {"kernel.cu": "#include <a.h>\n" + probe, "a.h": "#include <kernel.cu>\n#include <a.h>"},
		"once for each value": {
			"kernel.cu": "#define N 1\n#include <a.h>\n#undef N\n#define N 2\n#include <a.h>",
			"a.h":       "#if N == 2\n" + probe + "#endif",
		},
	} {
		if s := searcherOf(files); !seesProbe(s, s.newWalk(86, cuda132)) {
			t.Errorf("%s: the code is not reached", name)
		}
	}
}

func TestAStatementLeavesOutItsDirectives(t *testing.T) {
	s := searcherOf(fixture.Files{"kernel.cu": "int i;\nf(\n#ifdef A\n#define B ;\n__nanosleep\n#endif\n); int j;"})
	var got []string
	w := s.newWalk(86, cuda132)
	w.visit = func(_ *outline, e event, _ branch) {
		for _, t := range e.statement() {
			got = append(got, t.text)
		}
	}
	w.enterUnit(s.hostUnitOf(model.HostFile{Source: model.Source{Path: "kernel.cu"}}))
	if !slices.Equal(got, []string{"f", "(", "__nanosleep", ")", ";"}) {
		t.Errorf("got %q", got)
	}
}

func TestEachEntryOfAnUnguardedHeaderCounts(t *testing.T) {
	for header, isPastLimit := range map[string]bool{
		"#if 0\n" + probe + "#endif":               true,
		"#pragma once\n#if 0\n" + probe + "#endif": false,
		probe: false,
	} {
		includes := strings.Repeat("#include <a.h>\n", limits.Headers.Max)
		s := searcherOf(fixture.Files{"kernel.cu": includes, "a.h": header})
		w := s.newWalk(86, cuda132)
		seesProbe(s, w)
		if w.unread != nil != isPastLimit {
			t.Errorf("%q: the error is %v", header, w.unread)
		}
	}
}

func FuzzShortenedTermsKeepTheirValue(f *testing.F) {
	for _, body := range []string{
		"(1 | 2) * 3", "-1", "1 2", "1 / 0", "1 << 4", `"a" "b"`, `"a" && 0`, `"a" (x, x) __CUDA_ARCH__ + x`,
		"~ (CUDA_VERSION)", "~ defined(__CUDA_ARCH__)", "(__CUDA_ARCH__ > 1)", strings.Repeat("(", 200),
		"F(x, CUDA_VERSION)", "__CUDA_ARCH__(x", "F(x) && 0", "F((x)) || 1",
	} {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		s := searcherOf(nil)
		whole, short := s.newWalk(86, cuda132), s.newWalk(86, cuda132)
		l := lexer{text: body}
		var tokens []token
		for t := l.next(); t.kind != endOfFile && t.text != hasInclude; t = l.next() {
			tokens = append(tokens, t)
		}
		terms := s.symbols.appendTerms(nil, tokens)
		want := whole.evaluateTerms(source.Span{}, terms)
		got := short.evaluateTerms(source.Span{}, shorten(terms))
		if got != want || (short.unread == nil) != (whole.unread == nil) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func BenchmarkOutline(b *testing.B) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "#define N%d %d\n__device__ int f%d(int* p) { return p[threadIdx.x] + N%d; } // f\n", i, i, i, i)
	}
	files := fixture.Files{"kernel.cu": text.String()}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		s := searcherOf(files)
		seesProbe(s, s.newWalk(86, cuda132))
	}
}
