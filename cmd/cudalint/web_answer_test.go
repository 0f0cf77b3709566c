//go:build browser

package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/cudalint/cudalint/internal/fixture"
	"github.com/cudalint/cudalint/internal/limits"
)

// answerSubjects are about what the page answers, and what it says that it could not see.
var answerSubjects = []subject{
	{"examples", pageAnswersExamples},
	{"one-banner", pageHasOneBanner},
	{"view", pageMovesToAnswer},
	{"built-file", pageReadsBuiltFile},
	{"bad-input", pageRefusesBadInput},
	{"large-wheel", pageSaysWhatToDoWithLargeWheel},
	{"unseen", pageSaysWhatItCouldNotSee},
	{"loose-files", pageTakesLooseFiles},
}

const soundCommand = "/usr/local/cuda-12.4/bin/nvcc -g -G -arch=sm_75 -c a.cu"

var projectWithoutG = fixture.Project{Settings: fixture.Definition("Debug", "GPUDebugInfo=false")}.String()

func pageAnswersExamples(p tab) {
	p.example("build-error.txt")
	p.Logf("the first answer came %.0f ms after the page was opened", evaluate[float64](p, "performance.now()"))
	p.has(".cause", "older than CUDA 12.8")
	p.agreesWith("../web/page/examples/build-error.txt")
	p.has("#doctor details:not([open]) li", "")
	p.picture("error")
	p.example("command.txt")
	if text := evaluate[string](p, `byId("results").textContent`); strings.Contains(text, "<text>") {
		p.Errorf("something is called <text>: %s", text)
	}
	p.has(".coverage th", "RTX 3080")
	p.has(".coverage td.chosen", "none")
	p.has(".help code", "-G")
	p.has(".help code", "-gencode arch=compute_86,code=sm_86")
	p.picture("command")
	p.example("post.txt")
	p.has("#doctor details[open]", "To paste into a forum post")
	p.picture("post")
	p.example("blur.vcxproj")
	p.has(".download", "Download example/blur.vcxproj")
	p.has("#patch .added", "compute_61,sm_61")
	p.picture("project")
}

func pageHasOneBanner(p tab) {
	p.picture("empty")
	p.paste("I have a GTX 1050 Ti on Windows 7, with CUDA 9.0 and Nsight 5.4. My breakpoint is not hit. I build with\n" +
		`"C:\CUDA\v9.0\bin\nvcc.exe" -g -G -arch=sm_61 -c a.cu`)
	p.click("#check")
	p.waitFor("")
	p.lacks(".banner.clean")
	p.inView(".banner")
	p.inView("#doctor li")
	if banners := p.texts("#results .notice"); len(banners) != 1 {
		p.Errorf("want one banner, got %q", banners)
	}
	p.picture("sound-post")

	p.addGPU("7.5")
	p.paste("/usr/local/cuda-12.4/bin/nvcc -O3 -arch=sm_75 -c a.cu")
	p.waitFor("No problems")
	p.has(".banner.clean", "No problems")
	if text := evaluate[string](p, `byId("results").innerText`); strings.Contains(text, "flags are wrong") {
		p.Errorf("a clean command is also called wrong: %s", text)
	}
	p.picture("clean")
}

func pageMovesToAnswer(p tab) {
	p.do(chromedp.EmulateViewport(narrow, screenHeight))
	p.click("#more summary")
	p.paste("nvcc -g -arch=sm_75 a.cu")
	p.waitFor("missing-device-debug")
	p.inView("#text")
	p.click("#check")
	p.waitFor("missing-device-debug")
	p.inView(".banner")
	p.inView(".cause")

	p.addGPU("RTX 5090")
	p.waitFor("RTX 5090")
	if right := evaluate[float64](p, `document.querySelector(".chosen").getBoundingClientRect().right`); right > narrow {
		p.Errorf("the chosen card's column ends off the screen, at %.0f", right)
	}
}

func pageReadsBuiltFile(p tab) {
	built, err := filepath.Abs("../../testdata/built/mixed.a")
	p.check(err)
	p.addGPU("7.5")
	p.drop(built)
	p.waitFor("partial")
	p.agreesWith(built, "--gpu", "7.5")
	p.picture("built")
}

func pageRefusesBadInput(p tab) {
	p.paste(`nvcc -g -arch=sm_75 "<img src=x onerror=undefinedName>.cu"`)
	p.waitFor("<img src=x")
	p.lacks("#results img")
	const markup = "<img src=x onerror=undefinedName>"
	project := fixture.Project{Settings: fixture.Definition("Debug", "GPUDebugInfo=false") + "<!-- " + markup + " -->"}
	p.run(fmt.Sprintf(`chooseFiles([{ path: %q, file: new File([%q], "a") }])`, markup+"/"+markup+".vcxproj", project.String()))
	p.waitFor("Download")
	for _, selector := range []string{"#chosen", ".place", ".download", ".diff", "#settings"} {
		p.has(selector, markup)
	}
	p.lacks("img")
	p.paste("hello")
	p.waitFor("shows no nvcc command")
	p.picture("wrong")
	p.paste("")
	p.click("#check")
	p.waitFor("nothing to check yet")
	p.run(`chooseFiles([{ path: "big.vcxproj", file: new File([new Uint8Array(40 << 20)], "big.vcxproj") }])`)
	p.waitFor("over the limit")
}

func pageSaysWhatToDoWithLargeWheel(p tab) {
	var wheel bytes.Buffer
	archive := zip.NewWriter(&wheel)
	member, err := archive.Create("big/kernels.so")
	p.check(err)
	library := make([]byte, limits.SpoolInMemory.Max+1)
	copy(library, "\x7fELF\x02\x01\x01")
	_, err = member.Write(library)
	p.check(errors.Join(err, archive.Close()))
	p.pick("files", filepath.Join(fixture.Files{"big.whl": wheel.String()}.Write(p), "big.whl"))
	p.waitFor("Unpack it")
	p.has(`.failure [data-action="folder"]`, "")
	p.lacks(".banner.clean")
	p.picture("wheel")
}

func pageSaysWhatItCouldNotSee(p tab) {
	const project = "../../testdata/cases/cmake/visual-studio"
	dir, err := filepath.Abs(project)
	p.check(err)
	p.pick("files", filepath.Join(dir, "CMakeLists.txt"))
	p.waitFor("")
	p.lacks(".banner.clean")
	p.has(`#answer [data-action="folder"]`, "")
	p.picture("only-cmakelists")
	p.pick("folder", filepath.Join(dir, "build"))
	p.waitFor("")
	p.has(".unseen", "CMakeLists.txt")
	p.picture("only-build")

	// The line to blame is in sub/CMakeLists.txt, which is left out.
	p.addGPU("RTX 5090")
	part := fixture.BuildOfSubfolder()
	part["CMakeLists.txt"] = "project(a CUDA)\nset(CMAKE_CUDA_ARCHITECTURES 75)\nadd_subdirectory(sub)\n"
	p.pick("folder", part.Write(p))
	p.waitFor("it is not here")
	p.has(".cause .place", "build.ninja")
	p.lacks(".download")
	p.picture("part-of-source")
}

func pageTakesLooseFiles(p tab) {
	dir := fixture.Files{
		"app/app.vcxproj": fixture.Project{Settings: `<Import Project="..\sheets\gpu.props" />`}.String(),
		"app/kernel.cu":   "",
		"app/README.md":   "# App\n\nIt blurs pictures.\n",
		"sheets/gpu.props": "<Project>\n" + fixture.Definition("Debug", "GPUDebugInfo=false") +
			"</Project>\n",
	}.Write(p)
	in := func(path string) string { return filepath.Join(dir, path) }
	p.pick("files", in("app/app.vcxproj"), in("app/kernel.cu"), in("app/README.md"))
	p.waitFor("gpu.props")
	p.lacks(".failure")
	p.has(".unseen", "")
	p.has(".cause .message", "is not among the files that were given")
	p.picture("lacks-sheet")
	p.drop(in("app/app.vcxproj"), in("sheets/gpu.props"))
	p.waitFor("missing-device-debug")
	p.has(".cause .place", "gpu.props")

	dir = twoProjects(projectWithoutG).Write(p)
	p.pick("files", in("a/kernels.vcxproj"), in("b/kernels.vcxproj"))
	p.waitFor("two of the files are called kernels.vcxproj")
	// In a drop, Chromium gives the second a name of its own.
	p.drop(in("a/kernels.vcxproj"), in("b/kernels.vcxproj"))
	p.waitFor("Download 2 files")
	p.has(".downloads", "The page does not know these files' folders")
}
