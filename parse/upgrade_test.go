package parse_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/fixture"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/parse"
)

func TestReadingForAnUpgradeLeadsBackToWhatWasAsked(t *testing.T) {
	files := fixture.Around("{B}.Debug|x64.ActiveCfg = Release|x64")
	for name, options := range map[string]parse.Options{
		"nothing":         {},
		"a configuration": {Properties: map[string]string{"Configuration": "Release"}},
		"a toolkit":       {Toolkit: cuda.Toolkit{Major: 11, Minor: 8}},
	} {
		t.Run(name, func(t *testing.T) {
			options.FS = files.FS()
			want := loadProject(t, options)
			extras := opaque.Get(options.Box)
			extras.IsForUpgrade = true
			options.Box = opaque.Put(extras)
			got, err := opaque.Get(loadProject(t, options).Box).LoadAsAsked()
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want.Units(), got.Units()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			wanted, mappings := opaque.Get(want.Box).Model.Mappings, opaque.Get(got.Box).Model.Mappings
			if len(mappings) != len(wanted) {
				t.Errorf("want the mappings %v, got %v", wanted, mappings)
			}
		})
	}
}

// loadProject returns the one project in a folder.
func loadProject(t *testing.T, options parse.Options) *parse.Input {
	t.Helper()
	inputs, err := parse.Load(options, ".")
	for _, input := range inputs {
		if opaque.Get(input.Box).Model.Document != nil {
			return input
		}
	}
	t.Fatalf("no project: %v", err)
	return nil
}

func TestPortableReadingAsksForNoOtherProject(t *testing.T) {
	files := fixture.Files{
		"app.vcxproj":     `<Project><ItemGroup><ProjectReference Include="lib\lib.vcxproj" /></ItemGroup></Project>`,
		"lib/lib.vcxproj": fixture.Project{}.String(),
	}
	for portable, want := range map[bool]int{false: 1, true: 0} {
		inputs, err := parse.Load(parse.Options{FS: files.FS(), Portable: portable}, "app.vcxproj")
		if err != nil {
			t.Fatal(err)
		}
		if got := opaque.Get(inputs[0].Box).Model.Unchecked; len(got) != want {
			t.Errorf("portable %t: want %d unchecked, got %v", portable, want, got)
		}
	}
}
