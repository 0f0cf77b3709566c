package names

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/cudalint/cudalint/cuda"
)

var (
	//go:embed names.tsv
	namesText string
	//go:embed headers.txt
	headersText string
	//go:embed staples.txt
	staplesText string
)

// ContextSuffix ends each function of NPP that takes a stream context.
const ContextSuffix = "_Ctx"

// Family returns the pattern that stands for a function of NPP with every type of data: nppiResize_* for
// nppiResize_8u_C1R, and nppiResize_*_Ctx for nppiResize_8u_C1R_Ctx. It is empty for any other word.
func Family(word string) string {
	if !strings.HasPrefix(word, "npp") {
		return ""
	}
	for at := 1; at < len(word); at++ {
		if word[at-1] != '_' || word[at] < '0' || word[at] > '9' {
			continue
		}
		if strings.HasSuffix(word, ContextSuffix) {
			return word[:at] + "*" + ContextSuffix
		}
		return word[:at] + "*"
	}
	return ""
}

type table struct {
	all    []*Name
	byWord map[string][]*Name
}

var load = sync.OnceValue(parseTable)

func parseTable() table {
	rows := strings.Count(namesText, "\n")
	t := table{all: make([]*Name, 0, rows), byWord: make(map[string][]*Name, rows)}
	spans := map[[2]string]Span{} // thousands of rows share a few dozen
	var last *Name
	for line := range strings.Lines(namesText) {
		if line[0] == '#' {
			continue
		}
		var cells [7]string // empty ones at the end of a line are left out
		line = strings.TrimSpace(line)
		for i := range cells {
			cells[i], line, _ = strings.Cut(line, "\t")
		}
		text, kind, library, cameAndWent, rest := cells[0], cells[1], cells[2], [2]string(cells[3:5]), cells[5]
		span, isParsed := spans[cameAndWent]
		if !isParsed {
			span = Span{Came: parseChange(cameAndWent[0]), Went: parseChange(cameAndWent[1])}
			spans[cameAndWent] = span
		}
		if kind == "form" {
			last.Forms = append(last.Forms, Form{Span: span, Symbol: text, Parameters: parseParameters(rest)})
			continue
		}
		name := &Name{Text: text, Kind: Kind(kind), Library: Library(library), Span: span, Instead: rest}
		name.BroughtBy = strings.Fields(cells[6])
		last = name
		if !strings.Contains(text, "*") {
			t.all = append(t.all, name)
		}
		t.byWord[name.Word()] = append(t.byWord[name.Word()], name)
	}
	return t
}

// parseChange reads "12.9-13.0". An empty cell gives unknown toolkits, which is the zero Change.
func parseChange(cell string) (change Change) {
	if before, by, ok := strings.Cut(cell, "-"); ok {
		change.Before, _ = cuda.ParseToolkit(before)
		change.By, _ = cuda.ParseToolkit(by)
	}
	return change
}

// parseParameters reads "const void* devPtr, cudaStream_t stream=".
func parseParameters(cell string) (parameters []Parameter) {
	for text := range strings.SplitSeq(cell, ", ") {
		text, optional := strings.CutSuffix(text, "=")
		if blank := strings.LastIndexByte(text, ' '); blank >= 0 {
			parameters = append(parameters, Parameter{Type: text[:blank], Name: text[blank+1:], Optional: optional})
		}
	}
	return parameters
}

// All lists the table, without the families of NPP that take one row.
// Callers must not change what any function of this package returns.
func All() []*Name { return load().all }

// WithWord returns the names whose Word this is, in whatever scope.
func WithWord(word string) []*Name {
	byWord := load().byWord
	var family []*Name
	if pattern := Family(word); pattern != "" {
		family = byWord[pattern]
	}
	if family == nil {
		return byWord[word]
	}
	member := *family[0]
	member.Text, member.Instead = word, strings.Replace(member.Instead, member.Text, word, 1)
	member.Forms = slices.Clone(member.Forms)
	for i := range member.Forms {
		member.Forms[i].Symbol = word
	}
	return []*Name{&member}
}

// Lookup finds a name by its Text. It returns nil for one that never came or went.
func Lookup(text string) *Name {
	for _, name := range WithWord((&Name{Text: text}).Word()) {
		if name.Text == text {
			return name
		}
	}
	return nil
}

// WithSymbol finds a name by what a compiler prints for it: cuCtxCreate for cuCtxCreate_v4 as well as for itself.
func WithSymbol(symbol string) *Name {
	if at := strings.LastIndex(symbol, "_v"); at > 0 {
		name := Lookup(symbol[:at])
		if name != nil && slices.ContainsFunc(name.Forms, func(f Form) bool { return f.Symbol == symbol }) {
			return name
		}
	}
	return Lookup(symbol)
}

// IsToolkitHeader reports whether some toolkit has a header that is included by this path.
func IsToolkitHeader(path string) bool {
	path = strings.ToLower(strings.ReplaceAll(path, `\`, "/")) // as Windows takes it
	if folder, _, ok := strings.Cut(path, "/"); ok {
		path = folder + "/"
	}
	return toolkitHeaders()[path]
}

var toolkitHeaders = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(headersText) {
		if line[0] != '#' {
			set[strings.ToLower(strings.TrimSpace(line))] = true
		}
	}
	return set
})

// Staples gives the header for each name that every toolkit is known to have.
// A compiler that does not find one of them lacks that header, whatever the version.
var Staples = sync.OnceValue(func() map[string]string {
	headerOf := map[string]string{}
	var header string
	for line := range strings.Lines(staplesText) {
		switch line[0] {
		case '#':
		case '<':
			header = strings.Trim(line, "<>\r\n")
		default:
			for name := range strings.FieldsSeq(line) {
				headerOf[name] = header
			}
		}
	}
	return headerOf
})
