package msbuild

import (
	"path/filepath"
	"strings"

	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/internal/xmltree"
)

// Property returns a property's current value, or nil if it is undefined.
func (e *Evaluation) Property(name string) *Value {
	if value := e.GivenProperty(name); value != nil {
		return value
	}
	return e.Host.Default(name)
}

// GivenProperty is Property without the host's defaults.
func (e *Evaluation) GivenProperty(name string) *Value {
	// A project can set a global property only where that is allowed, so what it has set comes first.
	if value := e.properties.get(name); value != nil {
		return value
	}
	if value := e.global(name); value != nil {
		return value
	}
	return e.Host.Variable(name)
}

// SetProperty sets a property for the host, even a global one.
func (e *Evaluation) SetProperty(value *Value) { e.properties.put(tableEntry{value: value}) }

// readProperty expands a property at once, so it keeps what the others held at this point of the file.
func (e *Evaluation) readProperty(n *xmltree.Node, outer Guard) error {
	if _, isReserved := e.reservedProperty(n.Tag, n.Span.File); isReserved {
		return errorAt(n, "the property %s is reserved and cannot be set (MSB4004)", n.Tag)
	}
	// MSBuild ignores an attempt to set a global property, without a word.
	if e.global(n.Tag) != nil && !words.OneOf(n.Tag, e.localNames...) {
		return nil
	}
	s := e.scopeOf(n)
	guard, err := s.guard(outer)
	if err != nil || guard.IsNever() {
		return err
	}
	s.defining = n.Tag
	entry, err := s.entryOf(n, guard)
	if err != nil {
		return err
	}
	if guard.Doubt.Exists() {
		guard.qualify(entry.value, e.Property(n.Tag))
	}
	e.properties.put(entry)
	return nil
}

func (e *Evaluation) global(name string) *Value {
	if value := e.Configuration.Get(name); value != nil {
		return value
	}
	if value := e.Globals.Get(name); value != nil {
		return value
	}
	return e.Host.Global(name)
}

// readLocalNames reads <Project TreatAsLocalProperty="A;B">.
func (e *Evaluation) readLocalNames(root *xmltree.Node) error {
	written := attributeText(root, "TreatAsLocalProperty")
	if written == "" {
		return nil
	}
	names, err := e.scopeOf(root).expand(written)
	if err != nil {
		return root.Span.Wrap(err)
	}
	for name := range strings.SplitSeq(names.Known(), ";") {
		e.localNames = append(e.localNames, strings.TrimSpace(name))
	}
	return nil
}

// reservedProperty returns a property that MSBuild derives from the project, or from the file being read.
// The folder of the project has no separator at its end, while that of "this file" has one.
func (e *Evaluation) reservedProperty(name string, thisFile *source.File) (value string, isReserved bool) {
	const prefix = "MSBuild"
	if !words.HasPrefix(name, prefix) {
		return "", false
	}
	project := e.project().File.Path
	switch strings.ToLower(name[len(prefix):]) {
	case "projectdirectory":
		return e.Dir, true
	case "projectdirectorynoroot":
		return withoutRoot(e.Dir), true
	case "projectfile":
		return filepath.Base(project), true
	case "projectname":
		return stem(project), true
	case "projectextension":
		return filepath.Ext(project), true
	case "projectfullpath":
		return project, true
	case "thisfile":
		return filepath.Base(thisFile.Path), true
	case "thisfilename":
		return stem(thisFile.Path), true
	case "thisfileextension":
		return filepath.Ext(thisFile.Path), true
	case "thisfilefullpath":
		return thisFile.Path, true
	case "thisfiledirectory":
		return folderOf(thisFile.Path), true
	case "thisfiledirectorynoroot":
		return withoutRoot(folderOf(thisFile.Path)), true
	}
	return "", false
}
