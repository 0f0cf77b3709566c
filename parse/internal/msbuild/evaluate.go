// Package msbuild evaluates MSBuild projects. It runs no target, and every value keeps its origin.
//
// Like MSBuild, it makes three passes, each over the project and all that it imports:
//
//  1. Properties and imports. A property sees only those that were set above it.
//  2. Item definitions, which hold the metadata that all items of a type start from.
//  3. Items. The last two passes see the final value of every property.
//
// Text is "escaped" while it is being worked on: %3B stands for a semicolon that separates nothing.
// It is an unknown.Text, because something that cannot be known, such as an undefined property, stays
// in its place. A plain string holds no unknown value, and becomes a Text only through unknown.Literal.
package msbuild

import (
	"cmp"

	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/vfs"
	"github.com/cudalint/cudalint/internal/xmltree"
)

// Options are what an evaluation starts from.
type Options struct {
	Cache *Cache
	Host  Host
	// Configuration holds the global properties that differ between the evaluations of a project.
	Configuration Table
	// Globals beat what a project sets.
	Globals Names
	// ItemTypes are the items to evaluate, beside any that the project itself refers to.
	ItemTypes []string
	// MoreItemTypes, if set, is asked for further ones once all imports have been read.
	MoreItemTypes func() []string
	// EarlierWork is the Work of the project's other configurations, since one limit holds for them all.
	EarlierWork int
}

// Evaluation is a project evaluated with one set of global properties.
type Evaluation struct {
	Options
	// Dir is the project's folder.
	Dir string
	// Documents are the project and its imports, in the order in which they were read.
	Documents []*xmltree.Document
	// Targets are the Target elements, which are not run.
	Targets []*xmltree.Node

	properties propertyTable
	// localNames are the global properties that TreatAsLocalProperty lets the project set.
	localNames  []string
	importDepth int
	imported    map[string]bool
	lists       []*itemList
	budget

	// The property pass collects these for the later passes.
	definitionSteps []definitionStep
	itemGroups      []guarded
}

// guarded is an element that waits for a later pass, with the outcome of the conditions around it.
type guarded struct {
	node  *xmltree.Node
	guard Guard
}

// New prepares an evaluation, so that a host can refer to it before it runs.
func New(project *xmltree.Document, options Options) *Evaluation {
	// These sizes fit a project from Visual Studio's template, which then never has to grow them.
	const usualProperties, usualDefinitionSteps = 24, 6
	return &Evaluation{
		Options:         options,
		Dir:             pathname.Parent(project.File.Path),
		Documents:       []*xmltree.Document{project},
		properties:      propertyTable{few: make(Table, 0, usualProperties)},
		lists:           make([]*itemList, 0, len(options.ItemTypes)),
		definitionSteps: make([]definitionStep, 0, usualDefinitionSteps),
	}
}

// Run makes the three passes over the project.
func (e *Evaluation) Run() error {
	if err := e.readDocument(e.project(), Always); err != nil {
		return err
	}
	if err := e.evaluateDefinitions(); err != nil {
		return err
	}
	return e.evaluateItems()
}

func (e *Evaluation) project() *xmltree.Document { return e.Documents[0] }

// readDocument is the first pass over the project, or over a file that it imports.
func (e *Evaluation) readDocument(document *xmltree.Document, guard Guard) error {
	if err := e.chargeWork(len(document.File.Text)); err != nil {
		return err
	}
	if err := e.readLocalNames(document.Root); err != nil {
		return err
	}
	return e.readChildren(document.Root, guard)
}

// readChildren reads the properties and imports in a file, or in a branch of a Choose, and puts the rest aside.
func (e *Evaluation) readChildren(parent *xmltree.Node, guard Guard) error {
	for n := range parent.Children() {
		var err error
		switch n.Tag {
		case "PropertyGroup":
			err = e.readGroup(n, guard, e.readProperty)
		case "ImportGroup":
			err = e.readGroup(n, guard, e.readImport)
		case "Import":
			err = e.readImport(n, guard)
		case "Choose":
			err = e.readChoose(n, guard)
		case "ItemDefinitionGroup":
			e.definitionSteps = append(e.definitionSteps, definitionStep{group: guarded{n, guard}})
		case "ItemGroup":
			e.itemGroups = append(e.itemGroups, guarded{n, guard})
		case "Target":
			e.Targets = append(e.Targets, n)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readGroup reads each child of a group, unless the group's condition rules that out.
func (e *Evaluation) readGroup(group *xmltree.Node, outer Guard, read func(*xmltree.Node, Guard) error) error {
	guard, err := e.scopeOf(group).guard(outer)
	if err != nil || guard.IsNever() {
		return err
	}
	for n := range group.Children() {
		if err := read(n, guard); err != nil {
			return err
		}
	}
	return nil
}

// readChoose reads the first branch whose condition holds. After an undecided one, it reads the next as well.
func (e *Evaluation) readChoose(choose *xmltree.Node, outer Guard) error {
	noneTaken := outer
	for branch := range choose.Children() {
		own, err := e.scopeOf(branch).guard(Always)
		if err != nil {
			return err
		}
		if taken := noneTaken.and(own); !taken.IsNever() {
			if err := e.readChildren(branch, taken); err != nil {
				return err
			}
		}
		noneTaken = noneTaken.and(own.not())
		if noneTaken.IsNever() {
			break
		}
	}
	return nil
}

// Host stands in for the files and properties that an installed Visual Studio would supply.
// The paths that it is given have their escapes decoded.
type Host interface {
	// Import reports whether the host took care of an import.
	Import(path unknown.Text, at *xmltree.Node, guard Guard) (handled bool, err error)
	// Missing is told of an import that could not be read.
	Missing(path unknown.Text, cause MissingCause, at *xmltree.Node)
	// Exists reports whether the host knows about a path, and if so whether it exists.
	Exists(path unknown.Text, in *source.File) (answer Guard, handled bool)
	// Global returns a global property that is looked up only when it is used, or nil.
	Global(name string) *Value
	// Variable returns one of the environment, or nil. It only fills in what a project does not set.
	Variable(name string) *Value
	// Default returns what Visual Studio would have put in a property that is not set, or nil.
	Default(name string) *Value
	// Absent returns the unknown value for a property that nothing defines.
	Absent(name string) unknown.Value
	// Lenient reports whether an undefined property may be defined in a real build. A condition
	// that MSBuild refuses because of it is then undecided, and no error.
	Lenient() bool
}

// MissingCause says why an import could not be read. It completes a sentence that starts with the path.
type MissingCause string

// The causes. A host tells only the exported ones from the others.
const (
	doesNotExist   MissingCause = "does not exist"
	NotGiven       MissingCause = "is not among the files that were given"
	notRegular     MissingCause = "is not a regular file"
	OnNetworkShare MissingCause = "is on a network share, which cudalint does not open"
	notUTF8        MissingCause = "cannot be found: MSBuild reads its name as UTF-8, " +
		"and the file that imports it is saved otherwise"
)

// budget counts the work of an evaluation, since a small file can ask for any amount of it.
// Thirty lines of <A>$(A)$(A)</A> would make a gigabyte of text.
type budget struct{ expandedBytes, values, wildcardTests, otherWork int }

// These say how many bytes of text take as long to read as another kind of work does.
const (
	// stepCost is for a condition, an item, a value or a name that is compared with a wildcard.
	stepCost = 64
	// comparisonCost is for each name that is passed in the search of a Table, or of the item types.
	comparisonCost = 2
)

// charge counts bytes that were read or written, for a value that has grown to valueSize.
func (b *budget) charge(bytes, valueSize int) error {
	b.expandedBytes += bytes
	if err := limits.ValueSize.Check(valueSize); err != nil {
		return err
	}
	return b.checkExpandedBytes()
}

func (b *budget) checkExpandedBytes() error { return limits.ExpandedSize.Check(b.expandedBytes) }

// chargeValue counts a property or metadata. One element makes as many of them as it has items.
func (e *Evaluation) chargeValue() error {
	e.values++
	return cmp.Or(limits.Values.Check(e.values), e.chargeWork(stepCost))
}

func (e *Evaluation) chargeWildcards(tests int) error {
	e.wildcardTests += tests
	return cmp.Or(limits.WildcardTests.Check(e.wildcardTests), e.chargeWork(tests*stepCost))
}

// expandWildcard lists the files that fit a pattern, and charges for each name that it looked at.
func (e *Evaluation) expandWildcard(dir, pattern string) ([]vfs.Match, error) {
	matches, tests, err := e.Cache.Files.Expand(vfs.NewWildcard(dir, pattern))
	if err != nil {
		return nil, err
	}
	return matches, e.chargeWildcards(tests)
}

// Work measures what the evaluation has cost, in bytes read and expanded. It starts at Options.EarlierWork.
func (e *Evaluation) Work() int { return e.EarlierWork + e.expandedBytes + e.otherWork }

// chargeWork counts work that expands no text.
func (e *Evaluation) chargeWork(bytes int) error {
	e.otherWork += bytes
	return limits.ProjectWork.Check(e.Work())
}
