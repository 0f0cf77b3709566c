package msbuild

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/words"
)

var (
	// errUnsupported makes the value unknown, since MSBuild may well know the function or the overload.
	errUnsupported = errors.New("unsupported")
	errRange       = errors.New("an index or length is out of range")
	errSyntax      = errors.New("malformed property function")
)

// invocation is a chain of property functions being evaluated, such as $(Name.Trim().ToLower()).
//
// The functions themselves work on plain strings, and get their names in lower case. The unknown
// values are taken out of what goes into the chain, and are put back beside its result.
type invocation struct {
	*scope
	unknowns []unknown.Value
	// current is the function being called, as a message would name it.
	current string
}

// callFunctions evaluates the body of $(Name.Method(...)) or $([Type]::Function(...)).
func (s *scope) callFunctions(body unknown.Text) (unknown.Text, error) {
	// The invocation points to a copy, so that the scopes of all other expansions can stay on the stack.
	own := *s
	call := invocation{scope: &own}
	value, err := call.run(body)
	s.inputs = own.inputs
	s.outside = own.outside
	// A spent budget must stop the evaluation, and not pass for an unknown value.
	if err := s.checkExpandedBytes(); err != nil {
		return "", err
	}
	if err != nil {
		return call.explainFailure(body, err)
	}
	escaped := call.withUnknowns(value)
	return escaped, s.charge(len(escaped), len(escaped))
}

// explainFailure returns an unknown value where a real build may succeed, and otherwise MSBuild's error.
func (c *invocation) explainFailure(body unknown.Text, err error) (unknown.Text, error) {
	if errors.Is(err, errUnsupported) {
		return unknown.Value{Kind: unknown.Function, Name: unknown.Name(c.current)}.Text(), nil
	}
	failure := fmt.Errorf("cannot evaluate $(%s): %w (MSB4184)", words.Clip(string(body)), err)
	if len(c.unknowns) > 0 {
		cause := c.unknowns[0]
		if cause.Kind != unknown.Undefined || c.Host.Lenient() {
			return cause.Text(), nil
		}
		return "", &unknown.Error{Err: failure, Value: cause}
	}
	// Where chains are nested, only the outermost is quoted.
	if c.depth > 1 {
		return "", err
	}
	return "", failure
}

// withUnknowns returns the escaped result, with the unknown values that it rests on.
func (c *invocation) withUnknowns(value result) unknown.Text {
	escaped := value.escaped()
	for _, input := range c.unknowns {
		if input.Kind != unknown.Undefined {
			return input.Text() + escaped
		}
		// To ask a question about an undefined property is ordinary MSBuild, and the answer is certain.
		if value.kind != boolResult {
			escaped += input.Text()
		}
	}
	return escaped
}

// takeApart notes the unknown values in an input of the chain, and returns the rest as a plain string.
func (c *invocation) takeApart(escaped unknown.Text) string {
	for _, value := range escaped.All() {
		if c.isWorthNoting(value) {
			c.unknowns = append(c.unknowns, value)
		}
	}
	c.expandedBytes += len(escaped)
	return unescapeKnown(escaped)
}

// isWorthNoting keeps the list short: a few undefined properties, and at most one value of another kind.
// One undefined property has the same effect as many, so the others are only missing from the caveats.
func (c *invocation) isWorthNoting(value unknown.Value) bool {
	const mostUndefined = 9
	count := len(c.unknowns)
	switch {
	case count > 0 && c.unknowns[count-1].Kind != unknown.Undefined:
		// That one makes the whole result unknown already.
		return false
	case value.Kind != unknown.Undefined:
		return true
	}
	return count < mostUndefined && !slices.Contains(c.unknowns, value)
}

// run evaluates the chain from left to right.
func (c *invocation) run(body unknown.Text) (result, error) {
	value, rest, err := c.start(body)
	if err != nil {
		return result{}, err
	}
	for rest.TrimSpace() != "" {
		if err := c.charge(len(value.text), len(value.text)); err != nil {
			return result{}, err
		}
		value, rest, err = c.callMethod(value, rest.TrimSpace())
		if err != nil {
			return result{}, err
		}
	}
	return value, nil
}

// start evaluates what a chain begins with: a property, or [Type]::Function(...).
func (c *invocation) start(body unknown.Text) (value result, rest unknown.Text, err error) {
	if afterBracket, isStatic := body.CutPrefix("["); isStatic {
		return c.callStatic(afterBracket)
	}
	name, rest := cutName(body)
	if name == "" {
		return result{}, "", errSyntax
	}
	text := c.takeApart(c.lookUp(name))
	return result{kind: textResult, text: text}, rest, nil
}

// callStatic evaluates the Type]::Function(...) that follows a [.
func (c *invocation) callStatic(text unknown.Text) (value result, rest unknown.Text, err error) {
	writtenType, afterType, _ := text.Cut("]::")
	function, rest, ok := cutMember(afterType)
	if !ok {
		return result{}, "", errSyntax
	}
	args, err := c.arguments(function.args)
	if err != nil {
		return result{}, "", err
	}
	// A type with an unknown value in it must fit none of those below, so its mark stays in.
	typeName := string(writtenType)
	c.current = "[" + typeName + "]::" + function.name
	name := strings.ToLower(function.name)
	switch strings.ToLower(typeName) {
	case "msbuild":
		value, err = c.intrinsicFunction(name, args)
	case "system.string":
		value, err = stringFunction(name, args)
	case "system.io.path":
		value, err = c.pathFunction(name, args)
	case "system.io.file":
		value, err = c.existsFunction(name, args, isFile)
	case "system.io.directory":
		value, err = c.existsFunction(name, args, isFolder)
	case "system.environment":
		value, err = c.environmentFunction(name, args)
	case "system.version":
		value, err = versionFunction(name, args)
	case "system.math":
		value, err = mathFunction(name, args)
	default:
		err = errUnsupported
	}
	return value, rest, err
}

// callMethod applies the .Method(...) or [index] that text starts with.
func (c *invocation) callMethod(receiver result, text unknown.Text) (value result, rest unknown.Text, err error) {
	method, rest, ok := cutMethod(text)
	if !ok {
		return result{}, "", errSyntax
	}
	args, err := c.arguments(method.args)
	if err != nil {
		return result{}, "", err
	}
	c.current = method.name + "()"
	name := strings.ToLower(method.name)
	switch receiver.kind {
	case listResult:
		value, err = listMethod(receiver.list, name, args)
	case versionResult:
		value, err = versionMethod(receiver.version, name, args)
	default:
		value, err = stringMethod(receiver.text, name, args)
	}
	return value, rest, err
}

// cutMethod reads .Method(...) or [index] from the start of text. To .NET, an index is a call of get_Item.
func cutMethod(text unknown.Text) (method member, rest unknown.Text, ok bool) {
	if afterDot, isMember := text.CutPrefix("."); isMember {
		return cutMember(afterDot)
	}
	if afterBracket, isIndex := text.CutPrefix("["); isIndex {
		position, rest, closed := afterBracket.Cut("]")
		return member{name: "get_Item", args: []unknown.Text{position}}, rest, closed
	}
	return member{}, "", false
}

// arguments expands the arguments of one call. Together they may be no larger than one value.
func (c *invocation) arguments(written []unknown.Text) ([]string, error) {
	args := make([]string, len(written))
	size := 0
	for i, text := range written {
		expanded, err := c.expandProperties(unquote(text))
		if err != nil {
			return nil, err
		}
		size += len(expanded)
		if err := c.charge(0, size); err != nil {
			return nil, err
		}
		args[i] = c.takeApart(expanded)
	}
	return args, nil
}

// resultKind decides which methods a result has, and how it becomes text.
type resultKind uint8

const (
	textResult resultKind = iota
	boolResult
	listResult
	versionResult
	// escapedResult is text that must not be escaped again.
	escapedResult
)

// result is what a property function returns. Every kind but a list has a text.
type result struct {
	kind    resultKind
	text    string
	list    []string
	version version
}

// These return a nil error too, so that a function can end in "return ofText(...)".

func ofText(text string) (result, error) { return result{kind: textResult, text: text}, nil }

func ofInt(number int) (result, error) { return ofText(strconv.Itoa(number)) }

func ofBool(value bool) (result, error) {
	return result{kind: boolResult, text: formatBool(value)}, nil
}

// escaped turns the result into text of the project. A semicolon that a function returns separates
// nothing, unlike those between the entries of a list.
func (r result) escaped() unknown.Text {
	switch r.kind {
	case escapedResult:
		return unknown.Literal(r.text)
	case listResult:
		var out textBuilder
		for _, entry := range r.list {
			// As in MSBuild, empty entries at the start leave no trace.
			if out.size() > 0 {
				out.write(";")
			}
			out.write(escapeLiteral(entry))
		}
		return out.text()
	default:
		return escapeLiteral(r.text)
	}
}

// integers reads arguments as ints of .NET. Any other text may be meant for an overload that is not supported.
func integers(args []string) ([]int, error) {
	numbers := make([]int, len(args))
	for i, arg := range args {
		number, err := strconv.ParseInt(strings.TrimSpace(arg), 10, 32)
		if err != nil {
			return nil, errUnsupported
		}
		numbers[i] = int(number)
	}
	return numbers, nil
}

// intrinsicFunction calls a function of [MSBuild]. The build is taken to run on Windows.
func (c *invocation) intrinsicFunction(name string, args []string) (result, error) {
	switch {
	case name == "valueordefault" && len(args) == 2:
		return c.valueOrDefault(args[0], args[1])
	// These two choose for themselves which characters are special, so their results are not escaped again.
	case name == "escape" && len(args) == 1:
		return result{kind: escapedResult, text: escapeLiteral(args[0]).Known()}, nil
	case name == "unescape" && len(args) == 1:
		return result{kind: escapedResult, text: unescapeKnown(unknown.Literal(args[0]))}, nil
	case name == "isosplatform" && len(args) == 1:
		return ofBool(words.Equal(args[0], "Windows"))
	case name == "isosunixlike":
		return ofBool(false)
	case strings.HasPrefix(name, "version") && len(args) == 2:
		return compareVersions(name, args[0], args[1])
	case operation(name).exists() && len(args) == 2:
		return arithmetic(operation(name), args[0], args[1])
	case strings.HasPrefix(name, "bitwise") || strings.HasSuffix(name, "shift"):
		return bitwise(name, args)
	}
	return c.intrinsicPathFunction(name, args)
}

// valueOrDefault evaluates $([MSBuild]::ValueOrDefault('$(Arch)', 'sm_86')).
func (c *invocation) valueOrDefault(value, fallback string) (result, error) {
	if value != "" {
		return ofText(value)
	}
	// The project has provided for an undefined property, so that is no longer worth a mention.
	if fallback != "" {
		isUndefined := func(input unknown.Value) bool { return input.Kind == unknown.Undefined }
		c.unknowns = slices.DeleteFunc(c.unknowns, isUndefined)
	}
	return ofText(fallback)
}

// environmentFunction calls a function of System.Environment. It sees no property, only the variables themselves.
func (c *invocation) environmentFunction(name string, args []string) (result, error) {
	if name != "getenvironmentvariable" || len(args) != 1 {
		return result{}, errUnsupported
	}
	value := c.Host.Variable(args[0])
	if value == nil {
		c.unknowns = append(c.unknowns, c.Host.Absent(unknown.Name(args[0])))
		return ofText("")
	}
	// Escaped is the variable as it was given, in which this function decodes nothing.
	return ofText(value.Escaped.Known())
}
