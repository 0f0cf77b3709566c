package cudasource

import (
	"maps"
	"slices"
	"strings"

	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/words"
)

// A lossSearch looks for live code that names what only the pass for a present architecture defines.
type lossSearch struct {
	added, present *reach
	// lost has the declarations of each such name. A macro, or a name from a toolkit's header, is seen
	// everywhere, and is in everywhere instead.
	lost       map[string][]place
	everywhere map[string]bool
	// isUsed remembers the answers of isMacroUsed.
	isUsed map[string]bool
}

// lostName returns the first use of a name whose definition the added architecture drops.
func lostName(added, present *reach) model.Feature {
	s := lossSearch{
		added:      added,
		present:    present,
		lost:       map[string][]place{},
		everywhere: map[string]bool{},
		isUsed:     map[string]bool{},
	}
	s.gatherMacros()
	s.gatherHeaders()
	for _, file := range present.walk.files {
		s.gatherDeclarations(file)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.lost)), maps.Keys(s.everywhere))
	slices.Sort(names)
	for _, name := range names {
		if found := s.firstUse(name); found.Exists() {
			return found
		}
	}
	return model.Feature{}
}

func (s *lossSearch) gatherMacros() {
	for _, macro := range s.present.guardedMacros {
		if !s.added.macros.get(uint32(macro)) {
			s.everywhere[s.added.walk.index.symbols.name(macro)] = true
		}
	}
}

// guardedHeaders are the toolkit's headers that code puts under a guard, with the names that show their use.
// Each is given by the start of its name, together with other headers that bring it along.
var guardedHeaders = []struct{ starts, names []string }{
	{
		starts: []string{"cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h", "mma.h", "cublas"},
		names:  []string{"__half", "__half2", "half2", "__float2half", "__half2float"},
	},
	{
		starts: []string{"cuda_bf16.h", "cuda_fp8.h", "cublas"},
		names: []string{
			"__nv_bfloat16", "__nv_bfloat162", "nv_bfloat16", "nv_bfloat162", "__float2bfloat16", "__bfloat162float",
		},
	},
	{starts: []string{"cuda_fp8.h"}, names: []string{"__nv_fp8_e4m3", "__nv_fp8_e5m2", "__nv_fp8_storage_t"}},
	{starts: []string{"mma.h", "cuda_pipeline.h", "cuda_awbarrier.h"}, names: []string{"nvcuda"}},
	{starts: []string{"cuda_pipeline"}, names: []string{"__pipeline_memcpy_async", "__pipeline_commit"}},
	{starts: []string{"cooperative_groups"}, names: []string{"cooperative_groups"}},
	{starts: []string{"curand_kernel.h"}, names: []string{"curandState", "curand_init"}},
	{starts: []string{"cuda/barrier", "cuda/std/barrier", "cuda/pipeline"}, names: []string{"barrier"}},
	{starts: []string{"cuda/pipeline"}, names: []string{"make_pipeline"}},
	{starts: []string{"cub/", "thrust/"}, names: []string{"cub", "thrust"}},
}

func (s *lossSearch) gatherHeaders() {
	for _, header := range guardedHeaders {
		bringsIt := func(included string) bool {
			return slices.ContainsFunc(header.starts, func(start string) bool {
				return strings.HasPrefix(included, start)
			})
		}
		if slices.ContainsFunc(s.present.headers, bringsIt) && !slices.ContainsFunc(s.added.headers, bringsIt) {
			for _, name := range header.names {
				s.everywhere[name] = true
			}
		}
	}
}

// gatherDeclarations reads the tokens of a file only if the added architecture drops some of it.
func (s *lossSearch) gatherDeclarations(in *outline) {
	for _, stretch := range s.droppedIn(in) {
		for p := codeOf(in).placeAt(int(stretch.start)); p.exists() && offsetOf(p) < int(stretch.end); p = p.next() {
			if p.is("(", "{") && p.across().exists() && offsetOf(p.across()) < int(stretch.end) && !isOpenScope(p) {
				p = p.across() // Nothing outside can name what it declares.
			} else if p.isWord() && declares(p) && s.present.mayReach(in, offsetOf(p)) {
				s.lost[p.text()] = append(s.lost[p.text()], p)
			}
		}
	}
}

// droppedIn returns the stretches of a file that a guard on the architecture rules out for the added one alone.
func (s *lossSearch) droppedIn(in *outline) (stretches []extent) {
	file := s.added.files[in]
	if file == nil {
		if slices.Contains(s.added.walk.files, in) {
			return nil
		}
		return []extent{extentOf(0, len(in.file.Text))}
	}
	for _, g := range file.gaps {
		isAlike := s.present.files[in] != nil && slices.Contains(s.present.files[in].gaps, g)
		if g.ruledOut && g.byArch && !isAlike {
			stretches = append(stretches, g.extent)
		}
	}
	return stretches
}

// isOpenScope reports whether what a block declares can be named without the block's own name.
func isOpenScope(open place) bool {
	return open.is("{") && (open.isEnum() || open.statementStart().is("namespace", "extern", "inline") &&
		!open.next().isLocal())
}

func offsetOf(p place) int { return int(p.tokens[p.at].start) }

// declares is isDeclaration, but takes in a namespace, and is not misled by the product in "f(n * TILE)".
func declares(p place) bool {
	if p.previous().is("namespace") {
		return p.next().is("=", "{")
	}
	isOperand := p.previous().is("*", "&", "&&", ">") && !p.next().is("=", ":")
	if isOperand && p.bracket().is("(") && p.bracket().isLocal() {
		return false
	}
	return isDeclaration(p)
}

// A sighting is a place in a file of the added architecture's pass.
type sighting struct {
	place
	in *outline
}

// sightings returns the tokens of a word that the added architecture may see, but for the name in a #define.
func (s *lossSearch) sightings(word string) (all []sighting) {
	for _, in := range s.added.walk.files {
		if !in.mentions(word) {
			continue
		}
		c := codeOf(in)
		for _, at := range c.placesOf(word) {
			if p := (place{c, int(at)}); !p.previous().is("#define") && s.added.mayReach(in, offsetOf(p)) {
				all = append(all, sighting{p, in})
			}
		}
	}
	return all
}

func (s *lossSearch) firstUse(name string) model.Feature {
	if s.isSupplied(name) {
		return model.Feature{}
	}
	// A device function needs its body, so a prototype is no substitute.
	needsBody := slices.ContainsFunc(s.lost[name], func(p place) bool { return isDeviceFunction(p) && !isPrototype(p) })
	var kept []place
	var uses []sighting
	for _, seen := range s.sightings(name) {
		switch {
		case !declares(seen.place):
			uses = append(uses, seen)
		case needsBody && isPrototype(seen.place):
		case !seen.isLocal():
			return model.Feature{}
		default:
			kept = append(kept, seen.place)
		}
	}
	for _, use := range uses {
		isMeant := func(declaration place) bool { return mayMean(use.place, declaration) }
		isLost := s.everywhere[name] || slices.ContainsFunc(s.lost[name], isMeant)
		mayServe := func(declaration place) bool {
			return isMeant(declaration) || isScopeCut(declaration) && declaration.code == use.code
		}
		if isLost && !slices.ContainsFunc(kept, mayServe) && s.isCompiled(use) {
			start := offsetOf(use.place)
			return model.Feature{
				Name: "a use of " + words.Clip(name) + ", whose definition is left out for that architecture",
				Span: use.in.file.Span(start, start+len(name)),
			}
		}
	}
	return model.Feature{}
}

// isSupplied reports whether a macro or the toolkit takes the place of a lost definition. What code defines
// for old architectures alone under a name such as __ldg, newer ones have built in.
func (s *lossSearch) isSupplied(name string) bool {
	w := s.added.walk
	macro := w.index.symbols.of(name)
	if s.added.macros.get(uint32(macro)) || w.macro(macro).defined == surelyDefined {
		return true
	}
	if w.arch > s.present.walk.arch && (strings.HasPrefix(name, "__") || strings.HasPrefix(name, "atomic")) {
		return true
	}
	return isBuiltIn(name, w.arch)
}

// mayMean reports whether a declaration is in scope at a use.
func mayMean(use, declaration place) bool {
	if declaration.isLocal() {
		return !use.isMember() && declaration.reaches(use)
	}
	return !use.isMember() || declaration.bracket().exists() && !isOpenScope(declaration.bracket())
}

// isScopeCut reports whether an #else comes before the end of a local's block, as where each branch has its own
// head for one loop. That block's end is then not known.
func isScopeCut(declaration place) bool {
	block := declaration.bracket()
	if block.is("(") {
		block = block.across().next()
	}
	return block.is("{") && block.across().across() != block
}

func isPrototype(name place) bool { return name.next().is("(") && name.next().across().next().is(";") }

func isDeviceFunction(name place) bool {
	for p := name.statementStart(); name.next().is("(") && p.at < name.at; p = p.next() {
		if p.is("__device__") {
			return true
		}
	}
	return false
}

// isCompiled reports whether a word is in live code, or in a macro that live code uses.
func (s *lossSearch) isCompiled(use sighting) bool {
	if !s.added.isLive(use.in, offsetOf(use.place)) {
		return false
	}
	macro := macroAround(use.place)
	return !macro.exists() || !hasParameter(macro, use.text()) && s.isMacroUsed(macro.text())
}

func (s *lossSearch) isMacroUsed(name string) bool {
	if _, isKnown := s.isUsed[name]; !isKnown {
		s.isUsed[name] = false // Macros may go in a circle.
		s.isUsed[name] = slices.ContainsFunc(s.sightings(name), s.isCompiled)
	}
	return s.isUsed[name]
}

// macroAround returns the name of the macro whose body a token is in, or a place that does not exist.
func macroAround(p place) place {
	for p = p.bracket(); p.exists(); p = p.bracket() {
		if name := p.previous(); name.previous().is("#define") {
			return name
		}
	}
	return p
}

func hasParameter(macro place, word string) bool {
	open := macro.next().next() // past the start of the body
	if !open.is("(") || offsetOf(open) != offsetOf(macro)+len(macro.text()) {
		return false
	}
	for p := open; p.at < open.across().at; p = p.next() {
		if p.is(word) {
			return true
		}
	}
	return false
}
