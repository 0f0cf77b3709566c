package cudasource

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/facts"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/names"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
)

// Survey implements model.SourceCode.
func (s Searcher) Survey(c *model.Compile, file model.Source, toolkit cuda.Toolkit) model.Survey {
	return s.survey(s.unitOf(c, file), newestArch(c, toolkit), toolkit)
}

// SurveyHost implements model.SourceCode.
func (s Searcher) SurveyHost(file model.HostFile, toolkit cuda.Toolkit) model.Survey {
	return s.survey(s.hostUnitOf(file), 0, toolkit)
}

func (s Searcher) survey(u unitInput, arch int, toolkit cuda.Toolkit) model.Survey {
	type aboutUpgrade struct{}
	surveyor := &surveyor{toolkit: toolkit, arch: arch, walk: s.newSurveyWalk(arch, toolkit)}
	surveyor.walk.visit = surveyor.visit
	surveyor.walk.macros.set(driverVersionSymbol, notIncluded)
	return ask(surveyor.walk, u, aboutUpgrade{}, surveyor.finish)
}

// CCCLInclude implements model.SourceCode. It needs no table of names.
func (s Searcher) CCCLInclude(c *model.Compile, file model.Source) (model.CCCLInclude, error) {
	var found model.CCCLInclude
	w := s.newWalk(newestArch(c, c.Toolkit), c.Toolkit)
	w.visit = func(_ *outline, e event, state branch) {
		if e.kind == includeEvent {
			noteCCCL(&found, w, e, state)
		}
	}
	type aboutCCCL struct{}
	type result struct {
		include model.CCCLInclude
		err     error
	}
	answer := ask(w, s.unitOf(c, file), aboutCCCL{}, func() result { return result{found, w.unread} })
	return answer.include, answer.err
}

// oldestArchOf13 stands in for that of a toolkit that is too new to be known.
const oldestArchOf13 = 75

func newestArch(c *model.Compile, toolkit cuda.Toolkit) int {
	arch := oldestArchOf13
	if targets := toolkit.Targets(); len(targets) > 0 {
		arch = model.ArchNumber(targets[0].Capability)
	}
	if c.Code != nil {
		_, highest := compiledRange(c)
		arch = max(arch, highest)
	}
	return arch
}

// noteCCCL keeps the first include that is certain, or else the first. It is given only the headers that
// the project does not have itself.
func noteCCCL(found *model.CCCLInclude, w *walk, e event, state branch) {
	header := headerOf(e)
	bringsCCCL := isCCCL(header) || strings.HasPrefix(header, "cooperative_groups")
	if !bringsCCCL || found.IsCertain || found.Span.Exists() && !state.certain {
		return
	}
	*found = model.CCCLInclude{
		Span:                 e.span,
		IsCertain:            state.certain,
		TakesAnyPreprocessor: w.isMacro(model.AnyPreprocessorMacro),
		TakesAnyStandard:     w.isMacro(model.AnyStandardMacro),
	}
}

func headerOf(include event) string { return strings.ReplaceAll(include.text, `\`, "/") }

func isCCCL(header string) bool {
	folder, _, isInFolder := strings.Cut(header, "/")
	// A project's own folder may be called cuda too. Its headers have an extension, and those of libcu++ have none.
	isLibcu := folder == "cuda" && pathname.Ext(header) == ""
	return isInFolder && (folder == "thrust" || folder == "cub" || isLibcu)
}

// surveyWords are the identifiers that a survey is shown.
func surveyWords() (words []string) {
	for _, name := range names.All() {
		if name.Kind == names.Call || name.Went.Known() && name.Kind != names.Header {
			words = append(words, name.Word())
		}
	}
	return slices.AppendSeq(words, maps.Keys(goneFeatures()))
}

// A surveyor gathers the names from the table as the walk meets them. It judges them at the end, when all that
// the headers declare is in view.
type surveyor struct {
	model.Survey
	toolkit cuda.Toolkit
	// arch is the newest that the file is compiled for, or 0 for a file of the host compiler's.
	arch     int
	walk     *walk
	suspects []suspect
	// included are the headers that were not found in the project.
	included []*outsideHeader
	// lacksHeader says that one of them is in quotes, and neither the toolkit's nor the system's.
	lacksHeader bool
	// usualShims says of the macros that may be defined whether the usual build has them.
	usualShims map[symbol]bool
}

// A suspect is a word that is a break if it is CUDA's name.
type suspect struct {
	in   *outline
	at   extent
	name *names.Name
	// isCertain says that no #if of unknown outcome stands around it.
	isCertain bool
	// followsVoidGuard says that CUDA_VERSION was tested ahead of it, and is not defined.
	followsVoidGuard bool
}

func (s *surveyor) visit(in *outline, e event, state branch) {
	switch e.kind {
	case includeEvent:
		noteCCCL(&s.CCCL, s.walk, e, state)
		s.noteHeader(e)
	case surveyEvent:
		if !s.isShimmed(e.macro, state) {
			s.noteWord(in, e, state)
			s.noteFeature(e)
		}
	case wordEvent:
		s.noteClash(in, e, state)
	case errorEvent:
		if state.byArch && state.certain && s.arch > 0 {
			s.addObstacle(e, fmt.Sprintf("this #error stops the compile for sm_%d; make the code serve it", s.arch))
		}
	default:
	}
}

// isShimmed reports whether a macro of the project's takes the place of a word.
// One that only some switch defines, such as USE_HIP, leaves the word to CUDA in the usual build.
func (s *surveyor) isShimmed(word symbol, state branch) bool {
	m := s.walk.macro(word)
	if m.defined != maybeDefined {
		return m.defined == surelyDefined
	}
	// A word that hangs on a switch itself may well hang on the same one.
	if m.testsVersion || !state.certain {
		return true
	}
	if s.usualShims == nil {
		s.usualShims = map[symbol]bool{}
	}
	if _, isKnown := s.usualShims[word]; !isKnown {
		s.usualShims[word] = slices.ContainsFunc(s.walk.files, func(file *outline) bool {
			return s.walk.definesUsually(file, word)
		})
	}
	return s.usualShims[word]
}

// headersWithoutDriver are the toolkit's that are known not to bring cuda.h.
var headersWithoutDriver = []string{"cuda_runtime.h", "cuda_runtime_api.h", "device_launch_parameters.h"}

// mayBringDriver allows for libraries such as Eigen, and for the helpers of NVIDIA's samples.
func mayBringDriver(header string) bool {
	isPlain := facts.IsSystemHeader(header) && !strings.Contains(header, "/") && !strings.Contains(header, "cuda")
	return !isPlain && !slices.Contains(headersWithoutDriver, header)
}

func (s *surveyor) lacksDriverVersion() bool {
	return s.walk.macros.get(driverVersionSymbol) == notIncluded
}

// An outsideHeader is what the name of a header that is not the project's tells a survey.
type outsideHeader struct {
	lowerCase string
	// isKnown says that it is the toolkit's or the system's.
	isKnown, mayBringDriver, isCCCL bool
	// name is its row in the table, if it has one.
	name *names.Name
}

func outsideHeaderOf(include event) *outsideHeader {
	header := strings.ToLower(headerOf(include)) // as Windows takes it
	return &outsideHeader{
		lowerCase:      header,
		isKnown:        names.IsToolkitHeader(header) || facts.IsSystemHeader(header),
		mayBringDriver: mayBringDriver(header),
		isCCCL:         isCCCL(header),
		name:           cmp.Or(names.Lookup(headerOf(include)), names.Lookup(header)),
	}
}

func (s *surveyor) noteHeader(e event) {
	header := s.walk.index.outside.Get(e.text, func() *outsideHeader { return outsideHeaderOf(e) })
	s.included = append(s.included, header)
	s.lacksHeader = s.lacksHeader || !e.isAngled && !header.isKnown
	if header.mayBringDriver && s.lacksDriverVersion() {
		s.walk.macros.set(driverVersionSymbol, macro{}) // the builtin applies
	}
	if header.isCCCL {
		s.DirectCCCL = s.DirectCCCL.Or(e.span)
	}
	if name := header.name; name != nil && name.Kind == names.Header && name.GoneFrom(s.toolkit) {
		s.add(name, e.span)
	}
}

func (s *surveyor) noteWord(in *outline, e event, state branch) {
	for _, name := range names.WithWord(e.text) {
		hasLostForm := slices.ContainsFunc(name.Forms, func(f names.Form) bool { return f.GoneFrom(s.toolkit) })
		isGone := name.GoneFrom(s.toolkit) && name.Kind != names.Header
		if (isGone || hasLostForm) && s.mayBe(name, e.span) {
			followsVoidGuard := s.lacksDriverVersion() && s.walk.consulted.get(uint32(driverVersionSymbol))
			at := extentOf(e.span.Start, e.span.End)
			s.suspects = append(s.suspects, suspect{in, at, name, state.certain, followsVoidGuard})
		}
	}
}

// mayBe passes over the common words that need no closer look, so that their file is not read again.
func (s *surveyor) mayBe(name *names.Name, word source.Span) bool {
	const blanks = " \t\r\n"
	text := word.File.Text
	switch name.Kind {
	case names.Template:
		after := strings.TrimLeft(text[word.End:], blanks)
		return strings.HasPrefix(after, "<") || strings.HasPrefix(after, "/")
	case names.Member, names.Moved:
		ahead, isQualified := strings.CutSuffix(strings.TrimRight(text[:word.Start], blanks), "::")
		if name.Text == thrustSwap { // a bare swap may be found by its arguments, or be std's
			return isQualified && !strings.HasSuffix(ahead, "std")
		}
		return s.CCCL.Span.Exists() || isQualified
	default:
		return true
	}
}

// goneFeatures has the functions that new architectures lack, by name.
var goneFeatures = sync.OnceValue(func() map[string]facts.Feature {
	gone := map[string]facts.Feature{}
	for _, row := range facts.Features() {
		if row.GoneFrom == 0 {
			continue
		}
		if feature, isFunction := facts.FeatureNamed(row.Name); isFunction && feature.GoneFrom != 0 {
			gone[feature.Name] = feature
		}
	}
	return gone
})

// noteFeature is for the functions that no toolkit has for a new GPU, where a new toolkit has no other.
func (s *surveyor) noteFeature(e event) {
	feature, isGone := goneFeatures()[e.text]
	if !isGone || s.arch < feature.GoneFrom {
		return
	}
	s.walk.giveUp(e.span.Wrap(e.cut))
	if !isDeviceFunctionHead(e) {
		message := fmt.Sprintf("%s no longer compiles: sm_%d and later have only %[1]s_sync", e.text, feature.GoneFrom)
		s.Removed = append(s.Removed, model.RemovedUse{Message: message, Topic: message, Span: e.span})
	}
}

// noteClash is for a function of the code's own that the toolkit has too for a new GPU, as is usual with atomicAdd.
// One in a namespace or for another type is no clash.
func (s *surveyor) noteClash(in *outline, e event, state branch) {
	for _, feature := range featuresByName()[e.text] {
		if feature.Kind != facts.Definition || s.arch < feature.GoneFrom || !state.certain || !isDeviceFunctionHead(e) {
			continue
		}
		name := codeOf(in).placeAt(e.span.Start)
		parameter := name.next().next()
		isGlobal := !name.bracket().exists() && !name.previous().is("::")
		if isGlobal && parameter.is(feature.With...) && parameter.next().is("*") {
			s.addObstacle(e, fmt.Sprintf("CUDA has this %s itself from sm_%d on; remove yours, or put it under "+
				"#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < %[2]d0", e.text, feature.GoneFrom))
		}
	}
}

func (s *surveyor) addObstacle(e event, message string) {
	s.Obstacles = append(s.Obstacles, model.RemovedUse{Message: message, Topic: message, Span: e.span})
}

func (s *surveyor) finish() model.Survey {
	u := newUnitCode(s.walk.files)
	for _, word := range s.suspects {
		if word.name.Kind == names.Moved && s.mayInclude(word.name) {
			continue
		}
		// Helpers that serve every library keep each behind that header's own guard, such as _CUFFT_H_.
		if !word.isCertain && s.lacksLibrary(word.name.Library) {
			continue
		}
		span := word.in.span(word.at)
		if u.mayName(word.name) && u.breaks(codeOf(word.in).placeAt(span.Start), word.name, s.toolkit) {
			s.add(word.name, span)
			if word.followsVoidGuard {
				s.Removed[len(s.Removed)-1].Message += ". A test of CUDA_VERSION is no guard without <cuda.h>"
			}
		}
	}
	s.Unread = s.walk.unread
	return s.Survey
}

// mayInclude reports whether the unit may have the header of a name that moved. A header of the project's
// that is not on disk may include anything.
func (s *surveyor) mayInclude(moved *names.Name) bool {
	// The table knows only the public headers.
	mayBringIt := func(header *outsideHeader) bool {
		return slices.Contains(moved.BroughtBy, header.lowerCase) || strings.Contains(header.lowerCase, "/detail/")
	}
	return !s.DirectCCCL.Exists() || s.lacksHeader || slices.ContainsFunc(s.included, mayBringIt)
}

// libraryHeaders has the starts of the headers that declare a library's names.
var libraryHeaders = map[names.Library][]string{
	names.CuBLAS:   {"cublas", "cusolver"},
	names.CuFFT:    {"cufft"},
	names.CuRAND:   {"curand"},
	names.CuSOLVER: {"cusolver"},
	names.CuSPARSE: {"cusparse", "cusolver"},
	names.NPP:      {"npp"},
}

// lacksLibrary reports whether the unit is known to include no header of a library.
func (s *surveyor) lacksLibrary(library names.Library) bool {
	starts := libraryHeaders[library]
	isItsHeader := func(header *outsideHeader) bool {
		return slices.ContainsFunc(starts, func(start string) bool {
			return strings.HasPrefix(pathname.Base(header.lowerCase), start)
		})
	}
	return len(starts) > 0 && !s.lacksHeader && !slices.ContainsFunc(s.included, isItsHeader)
}

func (s *surveyor) add(name *names.Name, span source.Span) {
	use := model.RemovedUse{Message: describeLoss(name), Topic: name.Text, Span: span}
	if name.Kind == names.Call && !name.GoneFrom(s.toolkit) {
		use.Message = describeChange(name, s.toolkit)
	}
	if name.Kind == names.Moved {
		use.LacksInclude = true
		use.Topic = name.Instead
		use.Message = fmt.Sprintf("from CUDA %s on, %s needs its own header; %s", name.Went.By, name.Text, name.Cure())
	}
	if name.Library == names.NPP && strings.HasPrefix(name.Instead, name.Text) {
		use.Topic = string(names.NPP) // thousands of functions have the one cure
	}
	s.Removed = append(s.Removed, use)
}

func describeLoss(name *names.Name) string {
	subject := name.Text
	switch name.Kind {
	case names.Template:
		subject = "the " + subject + " reference"
	case names.Header:
		subject = "the header " + subject
	default:
	}
	message := fmt.Sprintf("%s is gone from CUDA %s on", subject, name.Went.By)
	if cure := name.Cure(); cure != "" {
		return message + "; " + cure
	}
	return message
}

// describeChange spells the newest form, with the types of the parameters that the old one lacks.
func describeChange(name *names.Name, toolkit cuda.Toolkit) string {
	old := name.Forms[slices.IndexFunc(name.Forms, func(form names.Form) bool { return form.GoneFrom(toolkit) })]
	message := fmt.Sprintf("this form of %s is gone from CUDA %s on", name.Text, old.Went.By)
	forms := name.FormsIn(toolkit)
	if len(forms) == 0 {
		return message
	}
	var list []string
	for _, parameter := range forms[len(forms)-1].Parameters {
		isSame := func(p names.Parameter) bool { return p.Name == parameter.Name && p.Type == parameter.Type }
		if slices.ContainsFunc(old.Parameters, isSame) {
			list = append(list, parameter.Name)
		} else {
			list = append(list, parameter.Type+" "+parameter.Name)
		}
	}
	return fmt.Sprintf("%s; call %s(%s)", message, name.Text, strings.Join(list, ", "))
}
