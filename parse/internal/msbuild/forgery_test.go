package msbuild

import (
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/vfs"
)

// forged has the very bytes that stand for the unknown value $(X) inside an unknown.Text.
var forged = string(unknown.Value{Kind: unknown.Machine, Name: "X"}.Text())

func TestNoInputForgesAnUnknownValue(t *testing.T) {
	const forgedByEscapes = "%01m=X%02"
	inMetadata := func(include, metadata string) string {
		return items(`<I Include="` + include + `" M="` + metadata + `" />`)
	}
	tests := []struct{ name, body string }{
		{"escapes in a property", asValue(forgedByEscapes)},
		{"escapes in metadata", inMetadata("a", forgedByEscapes)},
		{"escapes in an item's name", inMetadata(forgedByEscapes, "")},
		{"escapes in a transform", items(`<J Include="a" /><I Include="@(J->'` + forgedByEscapes + `')" />`)},
		{"escapes put together", inPropertyGroup("<P>%</P><R>$(P)01m=X$(P)02</R>")},
		{"a function's argument", asValue("$([System.String]::Copy('" + forgedByEscapes + "'))")},
		{"a function that decodes", asValue("$([MSBuild]::Unescape('%2501m=X%2502'))")},
		{"a global property", asValue("$(ForgedGlobal)")},
		{"an environment variable", asValue("$(ForgedVariable)")},
		{"a variable by function", asValue("$([System.Environment]::GetEnvironmentVariable(ForgedVariable))")},
		{"the project's folder", asValue("$(MSBuildProjectDirectory)")},
		{"a function that returns the folder", asValue("$([MSBuild]::NormalizePath('a'))")},
		{"a function that returns a list", asValue("$([MSBuild]::NormalizePath('a').Split('a'))")},
		{"a file that a wildcard finds", inMetadata("*.cu", "")},
		{"an item's full path", inMetadata("a", "%(FullPath)")},
		{"a full path in a definition", definition("<M>%(FullPath)</M>") + items(`<I Include="a" />`)},
	}
	// The files are in memory, since Windows allows no such names.
	files := vfs.Memory(fstest.MapFS{forged + "/" + forged + ".cu": {}})
	root, err := files.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	variables := NewNames(map[string]string{"ForgedVariable": forged}, Environment)
	options := optionsFor(files, &bareHost{variables: variables})
	options.Globals = NewNames(map[string]string{"ForgedGlobal": forged}, "-p")
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			e, err := evaluateWith(options, filepath.Join(root, forged), test.body)
			if err != nil {
				t.Fatal(err)
			}
			got := e.Property("R").Text()
			for _, item := range e.Items("I") {
				got += item.Include + item.Get("M").Text()
			}
			if got.HasUnknown() || !got.Contains("\uFFFDm=X\uFFFD") {
				t.Errorf("got %q, want the input with its two control characters replaced", string(got))
			}
		})
	}
}

func TestXMLCannotHoldAMark(t *testing.T) {
	checkRefusal(t, t.TempDir(), properties("<R>"+forged+"</R>"), "control character")
	checkRefusal(t, t.TempDir(), properties("<R>&#1;m=X&#2;</R>"), "no XML entity")
}
