package msbuild

import (
	"fmt"
	"html"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cudalint/cudalint/internal/fixture"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/vfs"
	"github.com/cudalint/cudalint/internal/xmltree"
)

// bareHost supplies nothing, like an MSBuild without Visual Studio. It notes the imports that are missing.
type bareHost struct {
	lenient   bool
	variables Names
	missing   []string
}

func (*bareHost) Import(unknown.Text, *xmltree.Node, Guard) (bool, error) { return false, nil }
func (*bareHost) Exists(unknown.Text, *source.File) (Guard, bool)         { return Never, false }
func (*bareHost) Global(string) *Value                                    { return nil }
func (*bareHost) Default(string) *Value                                   { return nil }
func (h *bareHost) Lenient() bool                                         { return h.lenient }

// Variable has Env in every test.
func (h *bareHost) Variable(name string) *Value {
	if strings.EqualFold(name, "Env") {
		return Builtin("Env", "e", Environment)
	}
	return h.variables.Get(name)
}

func (h *bareHost) Missing(path unknown.Text, cause MissingCause, _ *xmltree.Node) {
	h.missing = append(h.missing, path.String()+" "+string(cause))
}

// Absent takes $(Installed) to depend on the machine, and any other property to be undefined.
func (*bareHost) Absent(name string) unknown.Value {
	if name == "Installed" {
		return unknown.Value{Kind: unknown.Machine, Name: name}
	}
	return unknown.Value{Kind: unknown.Undefined, Name: name}
}

// The tests put their result in the property R, or in items of the type I with the metadata M.
func optionsFor(files vfs.FS, host Host) Options {
	return Options{
		Cache:     &Cache{Files: vfs.NewTree(files)},
		Host:      host,
		Globals:   NewNames(map[string]string{"Global": "g"}, "-p"),
		ItemTypes: []string{"I"},
	}
}

// evaluateWith evaluates a project in dir, of which body is what stands inside <Project>.
func evaluateWith(options Options, dir, body string) (*Evaluation, error) {
	file := &source.File{Path: filepath.Join(dir, "test.proj"), Text: "<Project>" + body + "</Project>"}
	document, err := Parse(file)
	if err != nil {
		return nil, err
	}
	e := New(document, options)
	return e, e.Run()
}

func evaluate(dir, body string) (*Evaluation, error) {
	return evaluateWith(optionsFor(vfs.Disk(), &bareHost{}), dir, body)
}

func mustEvaluate(t *testing.T, dir, body string) *Evaluation {
	t.Helper()
	e, err := evaluate(dir, body)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func checkRefusal(t *testing.T, dir, body, want string) {
	t.Helper()
	_, err := evaluate(dir, body)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

// portable makes a result the same on every system: slashes go forward, and dir reads DIR.
func portable(dir, text string) string {
	text = strings.ReplaceAll(text, dir, "DIR")
	return strings.ReplaceAll(text, `\`, "/")
}

// row is a text to evaluate, and its result or a part of its error.
type row struct{ text, want string }

// inputs are the properties that a row can use. Nope is never defined.
const inputs = "<V>12.10</V><S> Debug_CUDA </S><L>a.cu;b.cu</L>"

func inPropertyGroup(elements string) string {
	return "<PropertyGroup>" + inputs + elements + "</PropertyGroup>"
}

// valueElement sets a property to an expression.
func valueElement(name, expression string) string {
	return fmt.Sprintf("<%s>%s</%s>", name, html.EscapeString(expression), name)
}

// conditionElement sets a property to the outcome of a condition.
func conditionElement(name, condition string) string {
	whenTrue := fmt.Sprintf(`<%s Condition="%s">true</%s>`, name, html.EscapeString(condition), name)
	return valueElement(name, "false") + whenTrue
}

func asValue(expression string) string    { return inPropertyGroup(valueElement("R", expression)) }
func asCondition(condition string) string { return inPropertyGroup(conditionElement("R", condition)) }

// rowFiles lie beside the project of a row.
var rowFiles = fixture.Files{"a.cu": "", "sub/b.cu": "", "sub/deep/c.cu": ""}

func checkResults(t *testing.T, project func(text string) string, rows []row) {
	t.Helper()
	dir := rowFiles.Write(t)
	for _, test := range rows {
		t.Run(test.text, func(t *testing.T) {
			result := mustEvaluate(t, dir, project(test.text)).Property("R")
			if doubt := result.Text().Undecided(); doubt.Exists() {
				t.Errorf("the result is unknown: %s", doubt.Reason())
			}
			if got := portable(dir, result.Plain()); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func checkRefusals(t *testing.T, project func(text string) string, rows []row) {
	t.Helper()
	dir := t.TempDir()
	for _, test := range rows {
		t.Run(test.text, func(t *testing.T) { checkRefusal(t, dir, project(test.text), test.want) })
	}
}
