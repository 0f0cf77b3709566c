package describe

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/parallel"
	"github.com/cudalint/cudalint/internal/words"
)

// A GPUGroup is GPUs that the user gave under one name: a card, or the capabilities of a series, generation or range.
type GPUGroup []cuda.GPU

// Groups keeps the order of the GPUs.
func Groups(gpus []cuda.GPU) []GPUGroup {
	var groups []GPUGroup
	for _, gpu := range gpus {
		i := slices.IndexFunc(groups, func(group GPUGroup) bool { return group.Name() == gpu.Name })
		if i < 0 {
			groups = append(groups, GPUGroup{gpu})
		} else {
			groups[i] = append(groups[i], gpu)
		}
	}
	return groups
}

// Name is the one that all the members have.
func (g GPUGroup) Name() string { return g[0].Name }

// isRange recognises the names "7.5-8.9" and "8.6+".
func (g GPUGroup) isRange() bool {
	return strings.ContainsAny(g.Name(), "+-") && strings.Trim(g.Name(), "0123456789.+-") == ""
}

// String reads like "Pascal (6.0 and 6.1)" or "compute capabilities 7.5 to 8.9".
func (g GPUGroup) String() string {
	switch {
	case g.isRange() && len(CapabilitiesOf(g)) > 1:
		return "compute capabilities " + Capabilities(CapabilitiesOf(g))
	case g.isRange():
		return "compute capability " + Capabilities(CapabilitiesOf(g))
	case len(g) == 1:
		return g[0].String()
	}
	return g.Name() + " (" + Capabilities(CapabilitiesOf(g)) + ")"
}

// Spellings returns what to give --gpu, so that it reads the same capabilities back.
func (g GPUGroup) Spellings() []string {
	// A name from nvidia-smi may be one that the tables lack.
	found, err := cuda.FindGPUGroup(g.Name())
	if err == nil && slices.Equal(CapabilitiesOf(found), CapabilitiesOf(g)) {
		return []string{g.Name()}
	}
	return words.Strings(CapabilitiesOf(g))
}

// GPUs names each card, and each group once.
func GPUs(gpus []cuda.GPU) []string { return words.Strings(Groups(gpus)) }

// CapabilitiesOf lists each once, oldest first.
func CapabilitiesOf(gpus []cuda.GPU) []cuda.Capability {
	capabilities := make([]cuda.Capability, len(gpus))
	for i, gpu := range gpus {
		capabilities[i] = gpu.Capability
	}
	slices.SortFunc(capabilities, cuda.Capability.Compare)
	return slices.Compact(capabilities)
}

// Capabilities lists sorted capabilities briefly: "5.0 to 7.0 and 8.0".
func Capabilities(capabilities []cuda.Capability) string {
	const shortestRun = 3
	var parts []string
	for len(capabilities) > 0 {
		run := capabilities[:runLength(capabilities)]
		capabilities = capabilities[len(run):]
		if len(run) < shortestRun {
			parts = append(parts, words.Strings(run)...)
		} else {
			parts = append(parts, run[0].String()+" to "+run[len(run)-1].String())
		}
	}
	return words.List(parts)
}

// runLength counts the leading capabilities between which no other card lies.
func runLength(capabilities []cuda.Capability) int {
	length := 1
	for length < len(capabilities) {
		previous := slices.Index(CardCapabilities(), capabilities[length-1])
		if previous < 0 || slices.Index(CardCapabilities(), capabilities[length]) != previous+1 {
			break
		}
		length++
	}
	return length
}

// CardCapabilities lists the capabilities that some desktop, laptop or data-centre card has, oldest first.
var CardCapabilities = sync.OnceValue(func() []cuda.Capability {
	all, _ := cuda.FindGPUGroup("1.0+") // the tables are not empty
	return CapabilitiesOf(all)
})

// knownCards gives each capability a card that people know.
var knownCards = map[string]string{
	"1.0": "8800 GTX", "1.1": "9800 GT", "1.2": "GT 240", "1.3": "GTX 280", "2.0": "GTX 580", "2.1": "GTX 560",
	"3.0": "GTX 680", "3.5": "GTX 780", "3.7": "K80", "5.0": "GTX 750", "5.2": "GTX 980", "6.0": "P100", "6.1": "GTX 1080",
	"7.0": "V100", "7.5": "RTX 2080", "8.0": "A100", "8.6": "RTX 3080", "8.9": "RTX 4090", "9.0": "H100",
	"10.0": "B200", "10.3": "B300", "12.0": "RTX 5090", "12.1": "GB10",
}

// KnownCard names a card of a capability, briefly.
func KnownCard(capability cuda.Capability) string {
	if name, found := knownCards[capability.String()]; found {
		return name
	}
	if cards := cuda.GPUs(capability.String()); len(cards) > 0 {
		return cards[0].Name
	}
	return ""
}

// Generation returns a name such as "Pascal", or nothing for a capability that no listed card has.
func Generation(capability cuda.Capability) string {
	return cuda.GPU{Capability: capability}.Architecture()
}

// Generations names those of some capabilities, each with a card: "Maxwell (GTX 980) and Pascal (GTX 1080)".
func Generations(capabilities []cuda.Capability) string {
	var names []string
	for i, capability := range capabilities {
		isLastOfGeneration := i+1 == len(capabilities) || Generation(capabilities[i+1]) != Generation(capability)
		if isLastOfGeneration {
			names = append(names, fmt.Sprintf("%s (%s)", Generation(capability), KnownCard(capability)))
		}
	}
	return words.List(names)
}

// ToolkitsFor names the toolkits that build an architecture: "CUDA 9.0 to 12.9". It is empty if none is known to.
func ToolkitsFor(arch cuda.Arch) string {
	return toolkitsByArch.Get(arch, func() string { return ToolkitRange(ToolkitsBuilding(arch), "and") })
}

// toolkitsByArch spares each project the search of every toolkit for the same few architectures.
var toolkitsByArch parallel.Map[cuda.Arch, string]

// ToolkitsBuilding lists the toolkits that are known to build an architecture, oldest first. It is the history of
// that name, and no advice: sysinfo.Demands chooses a toolkit.
func ToolkitsBuilding(arch cuda.Arch) []cuda.Toolkit {
	return slices.DeleteFunc(cuda.Toolkits(), func(toolkit cuda.Toolkit) bool { return toolkit.Builds(arch) != cuda.Yes })
}

// ToolkitRange names a run of toolkits: "CUDA 12.8 or later". The conjunction is "and" or "or".
func ToolkitRange(run []cuda.Toolkit, conjunction string) string {
	if len(run) == 0 {
		return ""
	}
	all := cuda.Toolkits()
	first := run[0].String()
	last := run[len(run)-1].String()
	switch {
	case run[len(run)-1] == all[len(all)-1]:
		return "CUDA " + first + " " + conjunction + " later"
	case run[0] == all[0]:
		return "CUDA up to " + last
	case len(run) == 1:
		return "CUDA " + first
	case len(run) == 2:
		return "CUDA " + first + " " + conjunction + " " + last
	}
	return "CUDA " + first + " to " + last
}
