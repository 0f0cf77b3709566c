package cudasource_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/fixture"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/parse"
)

// survey searches kernel.cu for what CUDA 13.2 refuses.
func survey(t testing.TB, kernel, header string) []model.RemovedUse {
	t.Helper()
	options := parse.Options{FS: fixture.Files{"kernel.cu": kernel, "own.h": header}.FS()}
	input, err := parse.Command([]string{"nvcc", "-arch=sm_86", "-c", "kernel.cu"}, options)
	if err != nil {
		t.Fatal(err)
	}
	read := opaque.Get(input.Box).Model
	c := read.Compiles[0]
	return read.Sources.Survey(c, c.Sources[0], cuda.Toolkit{Major: 13, Minor: 2}).Removed
}

// In each source, the lines that end in "//!" are the breaks.
var surveyed = map[string]struct{ kernel, header string }{
	"fields go by their variable": {kernel: `
struct Board { int clockRate; };
typedef cudaDeviceProp Props;
struct Wide : cudaDeviceProp {};
struct Card { cudaDeviceProp info; };
struct Chip { Board info; };
const cudaDeviceProp& query(int);
void a(Board p) { p.clockRate = 1; }
void b(const cudaDeviceProp* p, Board board, Card card, Chip chip, std::vector<cudaDeviceProp>& all) {
  use(p->clockRate); //!
  use((*p).clockRate); //!
  use(board.clockRate * p->major);
  { Board* p = 0; use(p->clockRate); }
  use(p[0].clockRate); //!
  use(card.info.clockRate); //!
  use(chip.info.clockRate);
  use(query(0).clockRate); //!
  use(all.at(1).clockRate); //!
  for (const auto& one : all) use(one.clockRate); //!
  auto& copy = board; use(copy.clockRate);
  Props first, second; Wide wide;
  use(second.clockRate); //!
  use(wide.clockRate); //!
  int clockRate = 2;
}`},
	"a header declares the variable": {header: "extern cudaDeviceProp cards[4];\nextern Foreign other;", kernel: `
#include "own.h"
int a() { return cards[0].clockRate; } //!
int b() { return other.clockRate; }
#define RATE(x) x.clockRate //!
template <class T> int c(T t) { return t.clockRate; } //!`},
	"branches open their own braces": {kernel: `
struct Board { int clockRate; } p;
void a() {
  cudaDeviceProp p;
#ifdef FAST
  if (fast) {
#else
  if (slow) {
#endif
    use(p.clockRate); //!
  }
}
void b() { use(p.clockRate); }`},
	"functions": {header: "inline int cudaThreadExit() { return 0; }", kernel: `
#include "own.h"
void a(Timer timer) {
  cudaThreadExit();
  timer.cudaThreadSynchronize();
  mine::cudaThreadSynchronize();
  ::cudaThreadSynchronize(); //!
  if (x) return cudaThreadSynchronize(); //!
  CHECK(cudaThreadSynchronize()); //!
  TRACE
  cudaThreadSynchronize(); //!
  // cudaThreadSynchronize();
#if CUDART_VERSION < 13000
  cudaThreadSynchronize();
#endif
}`},
	"calls go by count and type": {kernel: `
void a(float* p, size_t n, int device, cudaStream_t stream, cudaMemLocation where, unsigned flags) {
  cudaMemPrefetchAsync(p, n, device); //!
  cudaMemPrefetchAsync(p, n * sizeof(float), device, 0); //!
  cudaMemPrefetchAsync(p, n, cudaCpuDeviceId, stream); //!
  cudaMemPrefetchAsync(p, n, pick(), stream); //!
  cudaMemPrefetchAsync(p, n, where, flags);
  cudaMemPrefetchAsync(p, n, {cudaMemLocationTypeDevice, device}, 0);
  cudaMemPrefetchAsync(p, n, where, 0, stream);
  cudaMemAdvise(p, n, cudaMemAdviseSetReadMostly, 0); //!
  cudaMemAdvise(p, n, cudaMemAdviseSetReadMostly, pick());
  cuCtxCreate(&context, 0, device); //!
  cuCtxCreate(&context, nullptr, 0, device);
}`},
	"code with no location passes none": {kernel: `
void a() { cudaMemAdvise(p, n, advice, pick()); } //!`},
	"namespaces": {kernel: `
#include <thrust/functional.h>
namespace th = ::thrust;
thrust::identity<int> a; //!
th::identity<int> b; //!
mine::thrust::identity<int> c;
std::identity d;
void e() { identity<int> f; cub::DeviceReduce::Sum(x); Reduce(t).Sum(x); Block<int>::Sum(x); }
void g() {
  using namespace cub;
  reduce(x, Sum()); //!
  int Max = 0; use(Max);
}
void h() { reduce(x, Sum()); }
void i() {
  using thrust::identity; //!
  run(identity<int>()); //!
}
struct Op : public thrust::unary_function<int, int> {}; //!`},
	"a function that new GPUs lack": {kernel: `
void a(int x) { use(__shfl(x, 1)); } //!
void b(int x) { use(__shfl_sync(~0, x, 1)); }`},
	"a header opens the namespace": {header: "using namespace cub;\nstruct Min {};", kernel: `
#include <cub/cub.cuh>
#include "own.h"
void a() { reduce(Sum()); } //!
void b() { reduce(Min()); }
void c() { reduce(cub::Min()); } //!`},
	"the project supplies the name": {header: "namespace cub { struct Sum {}; }", kernel: `
#include "own.h"
void a() { reduce(cub::Sum()); }`},
	"a name needs its own header": {kernel: `
#include <thrust/sort.h>
#include <thrust/pair.h>
int a = thrust::distance(b, c); //!
auto d = thrust::make_pair(thrust::max(1, 2), 3);`},
	"a system header in quotes brings nothing of Thrust": {kernel: `
#include "stdio.h"
#include <thrust/device_vector.h>
thrust::pair<int, int> p; //!`},
	"swap needs its header, but not for elements on the device": {kernel: `
#include <thrust/device_vector.h>
using thrust::swap;
void a(int& b, int& c, thrust::device_vector<int>& d, thrust::device_vector<int>& e, thrust::device_ptr<int> f) {
  thrust::swap(b, c); //!
  thrust::swap(d, e); //!
  thrust::swap(d[0], e[0]);
  thrust::swap(*f, f[1]);
  auto element = d[0]; thrust::swap(element, e[0]);
  std::swap(b, c);
}`},
	"a shim for another platform hides nothing": {
		header: "#ifndef OWN_H\n#define OWN_H\n#define cudaThreadExit hipDeviceReset\n#endif", kernel: `
#ifdef USE_HIP
#include "own.h"
#define cudaThreadSynchronize hipDeviceSynchronize
void a() { cudaThreadSynchronize(); }
#endif
#ifndef ON_NVIDIA
#else
#define cudaThreadGetLimit mine
#endif
void b() { cudaThreadSynchronize(); } //!
void c() { cudaThreadExit(); } //!
void d() { cudaThreadGetLimit(); } //!`},
	"a shim for the usual build hides its name": {kernel: `
#ifdef USE_HIP
#define cudaThreadExit hipDeviceReset
#else
#define cudaThreadExit cudaDeviceReset
#endif
#ifdef USE_CUDA
#if CUDART_VERSION >= 13000
#define cudaThreadSynchronize cudaDeviceSynchronize
#endif
#endif
#ifndef NO_SHIMS
#define cudaThreadGetLimit cudaDeviceGetLimit
#endif
#define cudaThreadSetLimit cudaDeviceSetLimit
void a() { cudaThreadExit(); cudaThreadSynchronize(); cudaThreadGetLimit(); cudaThreadSetLimit(); }`},
	"CUDA_VERSION is 0 until a header brings it": {kernel: `
#include <stdio.h>
#include <cuda_runtime.h>
#if CUDA_VERSION < 13000
void a() { cudaThreadExit(); } //!
#endif
#include <Eigen/Core>
#if CUDA_VERSION < 13000
void b() { cudaThreadExit(); }
#endif`},
	"a struct's own field wins": {kernel: `
struct Wide : cudaDeviceProp { int clockRate; int a() { return clockRate + this->clockRate; } };
template <class T> struct Card { T raw; int clockRate; };
int b(Wide wide, Card<cudaDeviceProp>& card) { return wide.clockRate + card.clockRate; }
int c(Wide wide) { return wide.computeMode; } //!
int d(Card<cudaDeviceProp>& card, cudaDeviceProp p) { return p.clockRate; } //!`},
	"fields by inheritance, iterators and templates": {kernel: `
struct Board { int clockRate; int a() { return clockRate; } };
struct Wide : cudaDeviceProp {
  int b() { return clockRate; } //!
  int c() { return this->clockRate; } //!
  int d(int clockRate) { return clockRate; }
};
template <class P> int e(int n, const P& p) { return p.clockRate; } //!
template <class P> int f(const P& p, cudaDeviceProp) { return p.clockRate; }
template <class P> int g(const P& p) { return p.clockRate; }
int g(const cudaDeviceProp& p) { return 0; }
void h(std::map<int, cudaDeviceProp> cards, std::map<int, Board> boards, cudaDeviceProp card, Board board) {
  e(1, card); f(board, card); g(card);
  auto it = cards.begin(); use(it->second.clockRate); //!
  use(boards.find(0)->second.clockRate);
}`},
	"a helper serves a library that is not included": {kernel: `
#ifdef _CUFFT_H_
int a = CUFFT_PARSE_ERROR;
#endif`},
	"a helper serves a library that is included": {kernel: `
#include <cufft.h>
#ifdef _CUFFT_H_
int a = CUFFT_PARSE_ERROR; //!
#endif`},
	"headers, constants and templates": {kernel: `
#include <texture_fetch_functions.h> //!
#include <cuda_runtime.h>
texture<float, 2> image; //!
bool a(int texture) { return texture < 3; }
void b(cufftResult r) { switch (r) { case CUFFT_PARSE_ERROR: break; } } //!
enum Mine { CUFFT_LICENSE_ERROR };
int c = CUFFT_LICENSE_ERROR;`},
}

func TestSurveyTellsCUDAsNamesFromNamesakes(t *testing.T) {
	for name, c := range surveyed {
		var want, got []string
		lines := strings.Split(c.kernel, "\n")
		for _, line := range lines {
			if strings.HasSuffix(line, "//!") {
				want = append(want, line)
			}
		}
		uses := survey(t, c.kernel, c.header)
		slices.SortFunc(uses, func(a, b model.RemovedUse) int { return a.Span.Start - b.Span.Start })
		for _, use := range uses {
			got = append(got, lines[use.Span.Position().Line-1])
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestSurveySaysWhyAGuardIsVoid(t *testing.T) {
	const use = "void a() { cudaThreadExit(); }\n"
	for kernel, want := range map[string]bool{"#if CUDA_VERSION < 13000\n" + use + "#endif": true, use: false} {
		uses := survey(t, kernel, "")
		if len(uses) != 1 || strings.Contains(uses[0].Message, "<cuda.h>") != want {
			t.Errorf("%q gives %+v", kernel, uses)
		}
	}
}

func FuzzSurvey(f *testing.F) {
	for _, c := range surveyed {
		f.Add(c.kernel, c.header)
	}
	f.Fuzz(func(t *testing.T, kernel, header string) {
		for _, use := range survey(t, kernel, header) {
			if use.Span.Text() == "" {
				t.Errorf("%q points at nothing", use.Message)
			}
		}
	})
}
