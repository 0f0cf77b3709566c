package cudasource

import (
	"slices"
	"strings"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/names"
)

// A unitCode tells CUDA's names from the user's own, by what a source and its headers declare.
type unitCode struct {
	files []*outline
	// found and declared remember the tokens of a word in all the files, and those that declare it.
	found, declared map[string][]place
	// named remembers the answers of mayName.
	named map[string]bool
}

func newUnitCode(files []*outline) *unitCode {
	return &unitCode{
		files:    files,
		found:    map[string][]place{},
		declared: map[string][]place{},
		named:    map[string]bool{},
	}
}

// mayName is false for a name in a namespace or a struct that no file spells out, not even for an alias. That spares
// reading the tokens of all the code that has a "pair" or a "clockRate" of another library's.
func (u *unitCode) mayName(name *names.Name) bool {
	if name.Scope() == "" {
		return true
	}
	root := rootOf(name.Scope())
	isNamed, isKnown := u.named[root]
	if !isKnown {
		isNamed = slices.ContainsFunc(u.files, func(file *outline) bool { return file.mentions(root) })
		u.named[root] = isNamed
	}
	return isNamed
}

func (u *unitCode) placesOf(word string) []place {
	places, isKnown := u.found[word]
	if isKnown {
		return places
	}
	for _, file := range u.files {
		if file.mentions(word) {
			c := codeOf(file)
			for _, at := range c.placesOf(word) {
				places = append(places, place{c, int(at)})
			}
		}
	}
	u.found[word] = places
	return places
}

func isDeclaration(p place) bool {
	_, isDeclared := p.declaredType()
	return isDeclared
}

// sharedDeclarations returns those of a word that are not local to a function.
func (u *unitCode) sharedDeclarations(word string) []place {
	shared, isKnown := u.declared[word]
	if isKnown {
		return shared
	}
	for _, p := range u.placesOf(word) {
		if isDeclaration(p) && !p.isLocal() {
			shared = append(shared, p)
		}
	}
	u.declared[word] = shared
	return shared
}

// declarationsFor returns the declarations that an identifier may refer to.
func (u *unitCode) declarationsFor(use place) []place {
	if !use.isMember() {
		places := use.placesOf(use.text())
		own, _ := slices.BinarySearch(places, int32(use.at))
		for _, at := range slices.Backward(places[:own]) {
			if p := (place{use.code, int(at)}); isDeclaration(p) && p.reaches(use) {
				return []place{p}
			}
		}
	}
	return u.sharedDeclarations(use.text())
}

// breaks reports whether the word at a place is CUDA's name, and is used in a way that the toolkit refuses.
func (u *unitCode) breaks(use place, name *names.Name, toolkit cuda.Toolkit) bool {
	switch {
	case name.Kind == names.Field:
		return u.isFieldOf(use, name.Scope())
	case use.isMember() || isDeclaration(use) && !use.next().is("("):
		return false
	case name.Text == thrustSwap && !u.swapsPlainValues(use):
		return false
	case name.Scope() != "":
		return u.isInNamespace(use, name.Scope())
	case u.isUsersOwn(use):
		return false
	case name.Kind == names.Template:
		return use.previous().is("", ";", "{", "}", "(", ",", "static", "extern", "typedef", "__device__") &&
			use.next().is("<") && (use.previous().is("(", ",") == use.bracket().is("(")) && hasTemplateArguments(use)
	case name.Kind == names.Call && !name.GoneFrom(toolkit):
		return u.isOldCall(use, name, toolkit)
	}
	return true
}

// thrustSwap needs its own header, except for the elements of a device_vector or device_ptr.
const thrustSwap = "thrust::swap"

// swapsPlainValues reports whether a call's first argument is known to be no such element.
func (u *unitCode) swapsPlainValues(function place) bool {
	arguments, _ := argumentsOf(function)
	if len(arguments) == 0 {
		return false
	}
	first := arguments[0]
	words := u.typeOfExpression(first.first, first.last, 0).words
	isWholeVector := func(p place) bool {
		declared, _ := p.declaredType()
		return slices.Contains(declared.words, "device_vector") && !slices.Contains(declared.words, "reference")
	}
	if first.last.isWord() && slices.ContainsFunc(u.declarationsFor(first.last), isWholeVector) {
		return true
	}
	mayBeOnDevice := func(word string) bool {
		return u.isTemplateParameter(word) || slices.ContainsFunc(deviceHandles, func(handle string) bool {
			return u.standsFor(word, handle, 0)
		})
	}
	return len(words) > 0 && !slices.ContainsFunc(words, mayBeOnDevice)
}

var deviceHandles = []string{"device_vector", "device_ptr", "device_reference"}

// hasTemplateArguments tells "texture<float, 2> image" from "texture < count".
func hasTemplateArguments(word place) bool {
	for p := word.next(); p.at < word.at+longestHead && !p.is("", ";", ")", "{", "&&", "||"); p = p.next() {
		if p.is(">") {
			return true
		}
	}
	return false
}

// isUsersOwn is for a name that CUDA has outside any namespace.
func (u *unitCode) isUsersOwn(use place) bool {
	if !use.previous().is("::") {
		return len(u.declarationsFor(use)) > 0
	}
	if len(qualifierOf(use)) > 0 {
		return true
	}
	return slices.ContainsFunc(u.sharedDeclarations(use.text()), func(p place) bool { return !p.bracket().exists() })
}

// qualifierOf returns a and b for the c of "a::b::c". A template among them is given as its closing bracket.
func qualifierOf(p place) (path []string) {
	for p.previous().is("::") {
		p = p.previous().previous()
		if !p.isWord() && !p.is(">") || p.is(statementWords...) || p.is(qualifiers...) {
			break
		}
		path = append(path, p.text())
	}
	slices.Reverse(path)
	return path
}

// pathFrom returns a, b and c for the a of "a::b::c".
func pathFrom(p place) (path []string) {
	for ; p.isWord() || p.is("::"); p = p.next() {
		if p.isWord() {
			path = append(path, p.text())
		}
	}
	return path
}

// alsoInStd are the words that "using namespace std" supplies too.
var alsoInStd = []string{"optional", "nullopt", "nullopt_t", "make_optional", "in_place", "future", "async", "identity"}

// isInNamespace reports whether a word is the one in a library's namespace.
func (u *unitCode) isInNamespace(use place, namespace string) bool {
	return u.leadsToNamespace(use, namespace) && !u.isInOwnCopy(use.text(), rootOf(namespace))
}

func rootOf(namespace string) string {
	root, _, _ := strings.Cut(namespace, "::")
	return root
}

// leadsToNamespace follows aliases, using-directives and using-declarations.
func (u *unitCode) leadsToNamespace(use place, namespace string) bool {
	written := u.spelledOut(qualifierOf(use), use)
	if written == namespace {
		return true
	}
	if written != "" {
		opened, isInside := strings.CutSuffix(namespace, "::"+written)
		return isInside && u.isOpen(opened, use)
	}
	if isDeclaration(use) || len(u.declarationsFor(use)) > 0 {
		return false
	}
	for _, p := range u.placesOf(use.text()) {
		if p.next().is(";") && p.statementStart().is("using") && appliesTo(p, use) {
			return u.spelledOut(qualifierOf(p), p) == namespace
		}
	}
	if slices.Contains(alsoInStd, use.text()) && u.isOpen("std", use) {
		return false
	}
	return u.isOpen(namespace, use)
}

// isInOwnCopy reports whether the project declares the word in the library's namespace or folder itself.
func (u *unitCode) isInOwnCopy(word, library string) bool {
	return slices.ContainsFunc(u.placesOf(word), func(p place) bool {
		block, _ := p.bracket().blockName()
		isInFolder := strings.Contains(strings.ReplaceAll(p.path, `\`, "/"), "/"+library+"/")
		isHeader := !strings.HasSuffix(p.path, ".cu") && !strings.HasSuffix(p.path, ".cpp")
		return (block == library || isInFolder && isHeader) && isDeclaration(p) && !p.isLocal()
	})
}

// appliesTo reports whether a using or an alias is in force. One in a header is, unless it is in a function.
func appliesTo(statement, use place) bool {
	if statement.code == use.code {
		return statement.reaches(use)
	}
	return !statement.isLocal()
}

// spelledOut joins a qualifier, with an alias at its start replaced by what it stands for.
func (u *unitCode) spelledOut(path []string, use place) string {
	if len(path) == 0 {
		return ""
	}
	for _, p := range u.placesOf(path[0]) {
		if p.previous().is("namespace") && p.next().is("=") && appliesTo(p, use) {
			path = append(pathFrom(p.next().next()), path[1:]...)
			break
		}
	}
	return strings.Join(path, "::")
}

// isOpen reports whether a "using namespace" for it is in force.
func (u *unitCode) isOpen(namespace string, use place) bool {
	return slices.ContainsFunc(u.placesOf("namespace"), func(p place) bool {
		return p.previous().is("using") && appliesTo(p, use) && u.spelledOut(pathFrom(p.next()), p) == namespace
	})
}

// isFieldOf goes by the type of what stands ahead of the dot. Where that is not known, as in a macro
// or a template, the field is the struct's if the unit names the struct and has no such field of its own.
func (u *unitCode) isFieldOf(use place, structName string) bool {
	field := use.text()
	if !use.isMember() {
		isBare := !use.previous().is("::") && !isDeclaration(use)
		isHidden := func() bool { return slices.ContainsFunc(u.declarationsFor(use), place.isLocal) }
		return isBare && u.inherits(enclosingStructs(use), structName, field) && !isHidden()
	}
	variable := use.previous().previous()
	if variable.is("this") && u.inherits(enclosingStructs(use), structName, field) {
		return true
	}
	owner := u.typeOf(variable, 0)
	if len(owner.words) > 0 && !slices.ContainsFunc(owner.words, u.isTemplateParameter) {
		return u.inherits(owner.words, structName, field)
	}
	if len(u.placesOf(structName)) == 0 {
		return false
	}
	return len(u.sharedDeclarations(field)) == 0 || slices.ContainsFunc(u.argumentsFor(variable), func(a argument) bool {
		return u.inherits(u.typeOfExpression(a.first, a.last, 0).words, structName, field)
	})
}

// inherits reports whether a type has a field from a struct. One that declares the field itself has its own.
func (u *unitCode) inherits(typeWords []string, structName, field string) bool {
	isA := func(target string) bool {
		return slices.ContainsFunc(typeWords, func(word string) bool { return u.standsFor(word, target, 0) })
	}
	return isA(structName) && !slices.ContainsFunc(u.sharedDeclarations(field), func(p place) bool {
		holder, isInBlock := p.bracket().blockName()
		return isInBlock && isA(holder)
	})
}

// enclosingStructs returns the names of the structs and namespaces that a token is written in.
func enclosingStructs(p place) (all []string) {
	for open := p.bracket(); open.exists(); open = open.bracket() {
		if name, holdsDeclarations := open.blockName(); holdsDeclarations {
			all = append(all, name)
		}
	}
	return all
}

// argumentsFor returns what the unit's calls pass for a parameter.
// It is empty if the function has overloads, since a call may then be another's.
func (u *unitCode) argumentsFor(variable place) (passed []argument) {
	declarations := u.declarationsFor(variable)
	if len(declarations) != 1 || !declarations[0].bracket().is("(") {
		return nil
	}
	function := declarations[0].bracket().previous()
	parameters, _ := argumentsOf(function)
	position := slices.IndexFunc(parameters, func(a argument) bool { return a.last.at >= declarations[0].at })
	if position < 0 || !function.isWord() || len(u.sharedDeclarations(function.text())) != 1 {
		return nil
	}
	for _, call := range u.placesOf(function.text()) {
		if arguments, _ := argumentsOf(call); position < len(arguments) && !isDeclaration(call) {
			passed = append(passed, arguments[position])
		}
	}
	return passed
}

func (u *unitCode) isTemplateParameter(word string) bool {
	return slices.ContainsFunc(u.placesOf(word), func(p place) bool {
		return p.previous().is("typename", "class") && p.next().is(",", ">", "=")
	})
}
