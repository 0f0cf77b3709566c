package cudasource_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/cudasource"
	"github.com/cudalint/cudalint/internal/fixture"
	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/internal/vfs"
	"github.com/cudalint/cudalint/parse"
)

// obstacle searches kernel.cu, as built for one architecture, for what another lacks.
func obstacle(t *testing.T, files fixture.Files, built, added string, flags ...string) string {
	t.Helper()
	options := parse.Options{FS: files.FS(), Toolkit: cuda.Toolkit{Major: 12, Minor: 0}}
	input, err := parse.Command(append([]string{"nvcc", "-arch=" + built, "-c", "kernel.cu"}, flags...), options)
	if err != nil {
		t.Fatal(err)
	}
	read := opaque.Get(input.Box).Model
	arch, _ := cuda.ParseArch(added)
	feature, err := read.Sources.Obstacle(read.Compiles[0], read.Compiles[0].Sources[0], arch.Capability)
	switch {
	case err != nil:
		return err.Error()
	case feature.Exists():
		return fmt.Sprintf("%s:%d %s", filepath.Base(feature.Span.File.Path), feature.Span.Position().Line, feature.Name)
	}
	return ""
}

func TestWhatCountsAgainstAnOlderArchitecture(t *testing.T) {
	const use, found = "__nanosleep(1);\n", "__nanosleep"
	for text, want := range map[string]string{
		use:                                      "kernel.cu:1 " + found,
		"// " + use + "/* " + use + "*/":         "",
		`puts("__nanosleep"); my__nanosleep();`:  "",
		"R\"x(\n" + use + ")x\";":                "",
		"int n = 1'000;\n" + use:                 "kernel.cu:2 " + found,
		"#define NAP \\\r\n" + use:               "kernel.cu:2 " + found,
		"#if 0\n" + use + "#endif":               "",
		"#ifdef FAST\n" + use + "#endif":         "kernel.cu:2 " + found,
		"#ifdef __CUDA_ARCH__\n" + use:           "kernel.cu:2 " + found,
		"#if __CUDA_ARCH__ >= 700\n" + use:       "",
		"#if __CUDA_ARCH__ >= 600\n" + use:       "kernel.cu:2 " + found,
		"#if __CUDA_ARCH__ / 10 > 69\n" + use:    "",
		"#if __CUDA_ARCH__ < 700\n#else\n" + use: "",

		"#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ >= 700)\n#endif\n" + use:              "kernel.cu:3 " + found,
		"#if __CUDA_ARCH__ >= 700\n#define NAPS\n#endif\n#ifdef NAPS\n" + use:               "",
		"#if __CUDA_ARCH__ < 700\n#define __nanosleep(n)\n#endif\n" + use:                   "",
		"#if __CUDA_ARCH__ < 700\n#error it's too old\n#endif":                              "kernel.cu:2 an #error for that architecture",
		"#if __CUDA_ARCH__ < 600\n#error too old\n#endif\n#ifndef X\n#error no X\n#endif\n": "",

		"#ifdef __CUDA_ARCH__\n#define ON_GPU 1\n#endif\n#if ON_GPU && FAST\n" + use: "kernel.cu:5 " + found,

		"#if defined(__CUDA_ARCH__) && defined(FAST)\n" + use: "kernel.cu:2 " + found,
		`static_assert(__CUDA_ARCH__ >= 700, "");`:            "kernel.cu:1 a static_assert against that architecture",
		`static_assert(__CUDA_ARCH__ >= 600);`:                "",

		"#include <cuda/barrier>":                  "kernel.cu:1 <cuda/barrier>",
		`asm volatile("cp.async.wait_all;");`:      "kernel.cu:1 the PTX cp.async",
		`asm("mov.b32"); puts("cp.async.");`:       "",
		"cooperative_groups::this_cluster();":      "", // sm_86 lacks it too, so it is out of reach
		"fragment<matrix_a, 8, 8, 4, double> f;\n": "kernel.cu:1 a wmma fragment of double",
	} {
		if got := obstacle(t, fixture.Files{"kernel.cu": text}, "sm_86", "sm_61"); got != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestAtomicAddOfADouble(t *testing.T) {
	const use = "double* sum;\nvoid f() { atomicAdd(sum, 1); }\n"
	const own = "#if __CUDA_ARCH__ < 600\n__device__ double atomicAdd(double* a, double b) {}\n#endif\n"
	for text, want := range map[string]string{
		use:       "kernel.cu:2 atomicAdd, perhaps of a double",
		own + use: "",
		"int* sum; void f() { atomicAdd(sum, 1); }": "",
	} {
		if got := obstacle(t, fixture.Files{"kernel.cu": text}, "sm_60", "sm_52"); got != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestWhatCountsAgainstANewerArchitecture(t *testing.T) {
	for text, want := range map[string]string{
		"__shfl(x, 1);": "kernel.cu:1 __shfl",
		"#if CUDA_VERSION >= 9000\n__shfl_sync(~0, x, 1);\n#else\n__shfl(x, 1);\n#endif": "",
	} {
		if got := obstacle(t, fixture.Files{"kernel.cu": text}, "sm_52", "sm_86"); got != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestOwnHeadersAreFollowed(t *testing.T) {
	files := fixture.Files{
		"kernel.cu":                   "#include \"kernel.cu\"\n#include <mma.h>\n#include \"sub\\A.cuh\"\n",
		"sub/a.cuh":                   "#ifndef A\n#define A\n#include <b.cuh>\n#endif",
		"inc/b.cuh":                   "\n__reduce_add_sync(1, 2);",
		"opt/cuda-12.0/include/mma.h": "namespace wmma {}",
	}
	if got := obstacle(t, files, "sm_86", "sm_61", "-Iopt/cuda-12.0/include", "-I", "inc"); got != "b.cuh:2 __reduce_add_sync" {
		t.Errorf("got %q", got)
	}
}

func TestTypeReachesAFileUnderAnotherName(t *testing.T) {
	for header, want := range map[string]string{
		"typedef __half real;":   "kernel.cu:2 atomicAdd, perhaps of a __half",
		"#define real __half":    "kernel.cu:2 atomicAdd, perhaps of a __half",
		"struct s { __half h; }": "kernel.cu:2 atomicAdd, perhaps of a __half",
		"void other(int half);":  "",
	} {
		files := fixture.Files{"kernel.cu": "#include <real.h>\nvoid f(real* p) { atomicAdd(p, 1); }", "inc/real.h": header}
		if got := obstacle(t, files, "sm_86", "sm_61", "--include-path", "inc"); got != want {
			t.Errorf("%s: got %q, want %q", header, got, want)
		}
	}
}

func TestSearchIsBounded(t *testing.T) {
	files := fixture.Files{"kernel.cu": `#include "0/h"`}
	for i := range limits.Headers.Max {
		files[fmt.Sprintf("%d/h", i)] = fmt.Sprintf(`#include "../%d/h"`, i+1)
	}
	tree := files.Write(t)
	t.Chdir(tree)
	input, err := parse.Command([]string{"nvcc", "-arch=sm_86", "-c", "kernel.cu"}, parse.Options{})
	if err != nil {
		t.Fatal(err)
	}
	read := opaque.Get(input.Box).Model
	_, err = read.Sources.Obstacle(read.Compiles[0], read.Compiles[0].Sources[0], cuda.Capability{Major: 6})
	if err == nil || !strings.Contains(err.Error(), limits.Headers.String()) {
		t.Errorf("got %v", err)
	}
	huge := fixture.Files{"kernel.cu": strings.Repeat(" ", limits.SourceSize.Max+1)}
	if got := obstacle(t, huge, "sm_86", "sm_61"); !strings.Contains(got, limits.SourceSize.String()) {
		t.Errorf("got %q", got)
	}
}

func TestWhatALimitHidesIsReported(t *testing.T) {
	fragment := func(terms int) string {
		return "fragment<matrix_a, 8" + strings.Repeat("+0", terms) + ", 8, 4, double> f;"
	}
	guarded := func(levels int) string {
		return "#if " + strings.Repeat("(", levels) + "__CUDA_ARCH__ >= 600" + strings.Repeat(")", levels) + "\n__nanosleep(1);"
	}
	table := "int table[] = {" + strings.Repeat("0,", limits.Statement.Max) + "};\n"
	for name, c := range map[string]struct{ text, want string }{
		"a long statement":      {fragment(limits.Statement.Max / 4), "a wmma fragment of double"},
		"one that is too long":  {fragment(limits.Statement.Max), limits.Statement.String()},
		"a long comment":        {"atomicAdd(/*" + table + "*/ p, 1);", ""},
		"a table hides nothing": {table + "int i = threadIdx.x;", ""},
		"a deep condition":      {guarded(limits.Nesting.Max), "__nanosleep"},
		"one that is too deep":  {guarded(limits.Nesting.Max + 1), limits.Nesting.String()},
	} {
		got := obstacle(t, fixture.Files{"kernel.cu": c.text}, "sm_86", "sm_61")
		if !strings.HasSuffix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestHasDeviceCode(t *testing.T) {
	for text, want := range map[string]cuda.Truth{
		"int main() {} // __global__":                     cuda.No,
		"#include \"both.h\"":                             cuda.No,
		"#ifdef __CUDACC__\n__device__\n#endif\nint f();": cuda.No,
		"__global__ void k() {}":                          cuda.Yes,
		"void f() { k << <1, 1 >> > (); }":                cuda.Yes,
		"void f() { k<<<1, 1>>>(); }":                     cuda.Yes,
	} {
		tree := vfs.TreeOf(fixture.Files{"a.cu": text, "both.h": "__host__ __device__ int f();"}.FS())
		root, _ := tree.Getwd()
		searcher := cudasource.Searcher{Index: &cudasource.Index{Files: tree}, Dir: root}
		if got := searcher.HasDeviceCode(model.Source{Path: "a.cu"}); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
		if searcher.HasDeviceCode(model.Source{Path: "absent.cu"}) != cuda.Unknown {
			t.Error("a file that is not there is judged")
		}
	}
}

func FuzzSearch(f *testing.F) {
	f.Add("#if __CUDA_ARCH__ >= (700) && !defined(A)\n#define B R\"(x)\"\n#elif 1\n#include <a>\nasm(\"mma.\\\n\");/*")
	f.Fuzz(func(t *testing.T, text string) {
		if got := obstacle(t, fixture.Files{"kernel.cu": text}, "sm_86", "sm_86"); got != "" {
			t.Errorf("an architecture that is built already has the obstacle %s", got)
		}
		obstacle(t, fixture.Files{"kernel.cu": text}, "sm_86", "sm_52")
	})
}
