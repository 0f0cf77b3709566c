// Package xmltree reads XML into etree elements that remember where their text lies.
//
// The tree is only for reading. A file is changed by splicing its text at these offsets.
package xmltree

import (
	"iter"
	"slices"
	"sort"

	"github.com/beevik/etree"

	"github.com/cudalint/cudalint/internal/source"
)

// Document is a parsed file.
type Document struct {
	File     *source.File
	Root     *Node
	Comments []Comment
}

// Comment is an XML comment and the element that follows it, if its parent has another.
type Comment struct {
	Span source.Span
	Text string
	Next *Node
}

// Node is an element of the tree, with its offsets beside it. Text that is only blanks is left out.
type Node struct {
	etree.Element
	// Span runs from the < of the start tag to the > of the end tag.
	Span source.Span
	// OpenEnd follows the start tag, and CloseStart begins the end tag. In <a/> both are Span.End.
	OpenEnd, CloseStart int

	// etree links only its own elements, and an element does not lead to its offsets. These link the nodes.
	parent, firstChild, next *Node
}

// Up returns the parent element, or nil for the root.
func (n *Node) Up() *Node { return n.parent }

// Children yields the child elements.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for child := n.firstChild; child != nil; child = child.next {
			if !yield(child) {
				return
			}
		}
	}
}

// All yields the element and all that are inside it, in the order of their start tags.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.yieldAll(yield) }
}

func (n *Node) yieldAll(yield func(*Node) bool) bool {
	goesOn := yield(n)
	for child := n.firstChild; goesOn && child != nil; child = child.next {
		goesOn = child.yieldAll(yield)
	}
	return goesOn
}

// HasChildren reports whether the element has a child element.
func (n *Node) HasChildren() bool { return n.firstChild != nil }

// IsSelfClosing reports whether the element is written <a/>.
func (n *Node) IsSelfClosing() bool { return n.OpenEnd == n.Span.End }

// Inner returns the range between the tags.
func (n *Node) Inner() source.Span { return n.Span.File.Span(n.OpenEnd, n.CloseStart) }

// Attribute returns an attribute's value, or nothing.
func (n *Node) Attribute(key string) string {
	value, _ := n.LookUp(key)
	return value
}

// LookUp returns an attribute's value and whether it is there.
func (n *Node) LookUp(key string) (string, bool) {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return n.Attr[i].Value, true
		}
	}
	return "", false
}

// AttributeSpans locates an attribute: all of it, and its value between the quotes.
// It reads the start tag again, since few attributes are ever asked for, and to keep all offsets would cost more.
func (n *Node) AttributeSpans(key string) (whole, value source.Span) {
	s := scanner{file: n.Span.File, text: n.Span.File.Text, at: n.Span.Start + len("<") + len(n.Tag)}
	for {
		s.skipBlanks()
		start := s.at
		name, valueStart, err := s.attribute()
		if err != nil {
			return source.Span{}, source.Span{}
		}
		if name == key {
			return s.file.Span(start, s.at), s.file.Span(valueStart, s.at-1)
		}
	}
}

// Index finds the elements of a document by offset.
type Index []*Node

// NewIndex lists the elements in the order of their start tags.
func NewIndex(root *Node) Index { return slices.Collect(root.All()) }

// At returns the innermost element that holds an offset, or nil.
func (x Index) At(offset int) *Node {
	next := sort.Search(len(x), func(i int) bool { return x[i].Span.Start > offset })
	if next == 0 {
		return nil
	}
	// The last element to start may have ended already. One of those around it then holds the offset.
	n := x[next-1]
	for n != nil && offset >= n.Span.End {
		n = n.Up()
	}
	return n
}
