package upgrade

import (
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/cudalint/cudalint/cuda"
	"github.com/cudalint/cudalint/internal/lazy"
	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/internal/xmltree"
)

// A patternMatch is a place in a file that fits a pattern. The whole is at index 0, and the groups follow.
type patternMatch []source.Span

// A search is a pattern, and a text in which it is sought.
type search struct {
	pattern *lazy.SievedRegexp
	text    string
}

func (s search) run() [][]int {
	if !s.pattern.MayMatch(strings.ToLower(s.text)) {
		return nil
	}
	return s.pattern.FindAllStringSubmatchIndex(s.text, -1)
}

// matchesIn searches each text once, since the projects of a repository mostly have the same values.
func (u *upgrader) matchesIn(value source.Span, pattern func() *lazy.SievedRegexp) []patternMatch {
	wanted := search{pattern(), value.Text()}
	var all []patternMatch
	for _, bounds := range u.searches.Get(wanted, wanted.run) {
		groups := make(patternMatch, len(bounds)/2)
		for i := range groups {
			if bounds[2*i] >= 0 {
				groups[i] = value.File.Span(value.Start+bounds[2*i], value.Start+bounds[2*i+1])
			}
		}
		all = append(all, groups)
	}
	return all
}

// replaceAll is that of regexp, for a pattern that names the toolkit or a DLL.
func replaceAll(pattern *lazy.SievedRegexp, text, replacement string) string {
	if !mayNameToolkit(text) || !pattern.MayMatch(strings.ToLower(text)) {
		return text
	}
	return pattern.ReplaceAllString(text, replacement)
}

// trimmed leaves out the blanks at both ends.
func trimmed(span source.Span) source.Span {
	text := span.Text()
	span.Start += len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	span.End = span.Start + len(strings.TrimSpace(text))
	return span
}

// toolkitValuesOf returns the values of an element that may name the toolkit, a library or a DLL. Few do,
// and the others are spared a dozen patterns.
func toolkitValuesOf(n *xmltree.Node) []source.Span {
	mayNameIt := func(attribute etree.Attr) bool { return isValue(attribute) && mayNameToolkit(attribute.Value) }
	if !slices.ContainsFunc(n.Attr, mayNameIt) && (n.HasChildren() || !mayNameToolkit(n.Inner().Text())) {
		return nil
	}
	return slices.DeleteFunc(valuesOf(n), func(value source.Span) bool { return !mayNameToolkit(value.Text()) })
}

func mayNameToolkit(text string) bool {
	for i := range len(text) {
		switch text[i] {
		case 'c', 'C':
			if words.HasPrefix(text[i:], "cuda") {
				return true
			}
		case '.':
			if words.HasPrefix(text[i:], ".lib") || words.HasPrefix(text[i:], ".dll") {
				return true
			}
		}
	}
	return false
}

// namesDLL is quicker than a search without case, as it stops only at dots.
func namesDLL(text string) bool {
	for _, rest, found := strings.Cut(text, "."); found; _, rest, found = strings.Cut(rest, ".") {
		if words.HasPrefix(rest, "dll") {
			return true
		}
	}
	return false
}

// valuesOf returns the places of an element's own text and of its attributes, but for conditions and comments.
func valuesOf(n *xmltree.Node) []source.Span {
	var values []source.Span
	for _, attribute := range n.Attr {
		if isValue(attribute) {
			_, value := n.AttributeSpans(attribute.FullKey())
			values = append(values, value)
		}
	}
	if n.HasChildren() || n.IsSelfClosing() {
		return values
	}
	for rest := n.Inner(); rest.Start < rest.End; {
		before, after, _ := strings.Cut(rest.Text(), "<!--")
		_, afterComment, _ := strings.Cut(after, "-->")
		values = append(values, rest.File.Span(rest.Start, rest.Start+len(before)))
		rest.Start = rest.End - len(afterComment)
	}
	return values
}

func isValue(attribute etree.Attr) bool {
	return attribute.Key != "Condition" && attribute.Key != "Label"
}

// conditionAt returns the text of an element's own condition, if it has one.
func conditionAt(n *xmltree.Node) (condition source.Span) {
	if _, hasOne := n.LookUp("Condition"); hasOne {
		_, condition = n.AttributeSpans("Condition")
	}
	return condition
}

// conditionsOf joins the conditions of an element and of those around it.
func conditionsOf(n *xmltree.Node) string {
	var all string
	for ; n != nil; n = n.Up() {
		all += n.Attribute("Condition") + " "
	}
	return all
}

// documentOf returns the elements of a project or of one of its sheets, or nil for any other file.
func documentOf(project *model.Input, file *source.File) *xmltree.Document {
	for _, document := range project.Documents {
		if document.File == file {
			return document
		}
	}
	return nil
}

// toolkitPath fits CUDA_PATH_V12_4 and the usual folder of a toolkit. One of its groups is the version.
var toolkitPath = lazy.Sieved(`(?i)\bCUDA_PATH_V(\d+_\d+)\b|NVIDIA GPU Computing Toolkit[\\/]+CUDA[\\/]+v(\d+\.\d+)\b`)

// toolkitAt reads 12.4 or 12_4. Other text gives an unknown toolkit.
func toolkitAt(version source.Span) cuda.Toolkit {
	toolkit, _ := cuda.ParseToolkit(strings.Replace(version.Text(), "_", ".", 1))
	return toolkit
}

// toolkitsInPaths lists the toolkits whose folders a text names.
func (u *upgrader) toolkitsInPaths(text source.Span) (toolkits []cuda.Toolkit) {
	for _, found := range u.matchesIn(text, toolkitPath) {
		toolkits = append(toolkits, toolkitAt(found[1].Or(found[2])))
	}
	return toolkits
}
