package upgrade

import (
	"cmp"
	"strings"
	"testing"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/fixture"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/parse"
)

// A trial offers the proof a project and a second version of it, as if an upgrade had made that.
// The real edits make few of these mistakes, so the proof cannot be tried through them.
type trial struct {
	// from and to are the toolkits, 12.4 and 13.0 unless they are given.
	from, to string
	// archs and newArchs are the Code Generation before and after. Each is compute_86,sm_86 unless it is given.
	archs, newArchs string
	// settings follow the Code Generation in both versions.
	settings string
	// edits are pairs of an old and a new text, which are replaced in the second version.
	edits []string
	// stays leaves the whole project on its toolkit, and keeps each of its configurations.
	stays, keeps bool
	gpu          string
	// flaw is what the refusal must say. It is empty for a sound move.
	flaw string
}

func (c trial) prove(t *testing.T) error {
	t.Helper()
	text := func(toolkit, archs string) string {
		list := fixture.Definition("", "CodeGeneration="+cmp.Or(archs, "compute_86,sm_86"))
		return fixture.Project{Toolkit: toolkit, Settings: list + c.settings}.String()
	}
	from, to := cmp.Or(c.from, "12.4"), cmp.Or(c.to, "13.0")
	toolkit := to
	if c.stays || c.keeps {
		toolkit = from
	}
	p := &movingProject{kept: map[model.ConfigKey]bool{}}
	p.before = loadText(t, text(from, c.archs))
	p.now = loadText(t, strings.NewReplacer(c.edits...).Replace(text(toolkit, c.newArchs)))
	if c.stays {
		p.staysFor = &ManualStep{Kind: chosenToolkit}
	}
	for _, config := range modelOf(p.before).Configs {
		p.kept[config.Key()] = c.keeps
	}
	u := &upgrader{projects: []*movingProject{p}}
	// The GPU is another project's, which may share a sheet with this one.
	if gpu, err := cuda.FindGPU(c.gpu); err == nil {
		u.gpus = []cuda.GPU{gpu}
	}
	u.Toolkit, _ = cuda.ParseToolkit(to)
	return u.prove()
}

func loadText(t *testing.T, project string) *parse.Input {
	t.Helper()
	inputs, err := parse.Load(parse.Options{FS: fixture.Files{"app.vcxproj": project}.FS()}, "app.vcxproj")
	if err != nil {
		t.Fatal(err)
	}
	contents := opaque.Get(inputs[0].Box)
	input, err := contents.LoadForUpgrade(contents.Files)
	if err != nil {
		t.Fatal(err)
	}
	return input
}

func runTrials(t *testing.T, trials map[string]trial) {
	t.Helper()
	for name, c := range trials {
		t.Run(name, func(t *testing.T) {
			err := c.prove(t)
			if c.flaw == "" && err != nil {
				t.Errorf("a sound move is refused: %v", err)
			}
			if c.flaw != "" && (err == nil || !strings.Contains(err.Error(), c.flaw)) {
				t.Errorf("want a refusal that says %q, got %v", c.flaw, err)
			}
		})
	}
}

// withXML is the edit that adds XML at the end of a project.
func withXML(xml string) []string { return []string{"</Project>", xml + "</Project>"} }

func TestProofKeepsConfigurationsAndFiles(t *testing.T) {
	const changes = "its configurations or its imports would change"
	runTrials(t, map[string]trial{
		"nothing but the toolkit changes": {},
		"a configuration is renamed":      {edits: []string{"Release|x64", "Release|ARM64"}, flaw: changes},
		"a sheet goes missing":            {edits: withXML(`<Import Project="gone.props" />`), flaw: changes},
		"CUDA is not imported": {
			edits: []string{`13.0.props"`, `13.0.props" Condition="false"`, `13.0.targets"`, `13.0.targets" Condition="false"`},
			flaw:  changes,
		},
		"a file is added": {
			edits: withXML(`<ItemGroup><CudaCompile Include="more.cu" /></ItemGroup>`),
			flaw:  "other files would be compiled",
		},
		"a file takes the place of another": {edits: []string{"kernel.cu", "other.cu"}, flaw: "would no longer compile kernel.cu"},
	})
}

func TestProofWantsTheRightToolkitAndFlags(t *testing.T) {
	moves := []string{"CUDA 12.4", "CUDA 13.0"}
	runTrials(t, map[string]trial{
		"a project stays":                  {stays: true},
		"a configuration is kept":          {keeps: true},
		"a project that should stay moves": {stays: true, edits: moves, flaw: "would not keep its toolkit"},
		"a kept configuration moves":       {keeps: true, edits: moves, flaw: "would not keep its toolkit"},
		"the old toolkit is left":          {edits: []string{"CUDA 13.0", "CUDA 12.4"}, flaw: "would not get CUDA 13.0"},
		"another toolkit comes":            {edits: []string{"CUDA 13.0", "CUDA 13.1"}, flaw: "would not get CUDA 13.0"},
		// Debug has its -G by default, so no flag that the user wrote shows the loss.
		"-G is lost":      {edits: withXML(fixture.Definition("Debug", "GPUDebugInfo=false")), flaw: "would not keep its -G"},
		"a flag is added": {edits: withXML(fixture.Definition("", "Defines=NEW")), flaw: "would get other flags"},
	})
}

func TestProofKeepsArchitectures(t *testing.T) {
	const sm61, sm75, sm86, sm90 = "compute_61,sm_61;", "compute_75,sm_75;", "compute_86,sm_86;", "compute_90,sm_90;"
	const inherited = "%(CodeGeneration)"
	runTrials(t, map[string]trial{
		"they were never known": {settings: fixture.Definition("", "AdditionalOptions=-arch=native")},

		"a dropped one goes": {archs: sm61 + sm86, newArchs: sm86},
		"a dropped -arch goes with its PTX": {
			settings: fixture.Definition("", "AdditionalOptions=-arch=sm_61"), edits: []string{"-arch=sm_61", ""},
		},
		// CUDA 11.0 still builds for the default of 10.1, and has another itself.
		"the inherited default moves":       {from: "10.1", to: "11.0", archs: inherited, newArchs: inherited},
		"nvcc's default moves":              {from: "10.1", to: "11.0", archs: ";", newArchs: ";"},
		"a pair goes with its dropped half": {archs: "compute_61,sm_90;" + sm86, newArchs: sm86},
		"nvcc's default goes too soon":      {to: "12.8", archs: ";", newArchs: sm75, flaw: "would lose sm_52"},
		"a supported one goes":              {archs: sm86 + sm90, newArchs: sm86, flaw: "would lose sm_90"},
		"one goes beside a dropped one":     {archs: sm61 + sm86 + sm90, newArchs: sm86, flaw: "would lose sm_90"},
		"PTX goes": {
			archs: sm86 + "compute_90,compute_90", newArchs: sm86, flaw: "would lose compute_90",
		},
		"a project that stays loses a dropped one": {stays: true, archs: sm61 + sm86, newArchs: sm86, flaw: "would lose sm_61"},

		"the oldest comes":                  {from: "11.0", to: "11.8", newArchs: sm86 + "compute_35,sm_35"},
		"the oldest replaces a dropped one": {archs: sm61, newArchs: sm75},
		"machine code joins its PTX":        {archs: "compute_90,compute_90", newArchs: sm90},
		"a target GPU comes":                {newArchs: sm86 + sm90, gpu: "9.0"},
		"one comes that no GPU needs":       {newArchs: sm86 + sm90, gpu: "8.9", flaw: "would gain sm_90"},
		"a project that stays gains one":    {stays: true, newArchs: sm86 + sm75, flaw: "would gain sm_75"},
	})
}

// A flag that hides the architectures is refused as a new flag first, so this clause is tried by itself.
func TestProofWantsArchitecturesThatCanBeRead(t *testing.T) {
	compile := func(options string) *model.Compile {
		project := fixture.Project{Settings: fixture.Definition("", "AdditionalOptions="+options)}
		return modelOf(loadText(t, project.String())).Compiles[0]
	}
	u := &upgrader{}
	u.Toolkit = cuda.Toolkit{Major: 13}
	if u.flawInCode(compile("-arch=sm_86"), compile("-arch=native"), false) == nil {
		t.Error("architectures that become unknown are accepted")
	}
}
