package patch

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/cudalint/cudalint/internal/model"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/vfs"
	"github.com/cudalint/cudalint/internal/words"
)

// A Revision is some files with new text, by their path. It is never changed, so trials can share one.
type Revision map[string]revisedFile

type revisedFile struct {
	// original is the file as it was read, and revised as it will be.
	original, revised *source.File
	// stored is revised in the encoding of the original. Where that is UTF-8, the two share their memory.
	stored []byte
}

// With returns the revision after some more edits, which may lie in several files.
// It fails if two of them overlap, or if a file's encoding cannot hold the new text.
func (r Revision) With(edits []Edit) (Revision, bool) {
	// Each project has its own reading of a sheet, so the edits of one file are gathered by its path.
	byFile := map[string][]Edit{}
	for _, change := range edits {
		path := change.At.File.Path
		if earlier := byFile[path]; earlier != nil {
			change.At.File = earlier[0].At.File
		}
		byFile[path] = append(byFile[path], change)
	}
	next := make(Revision, len(r)+len(byFile))
	maps.Copy(next, r)
	for _, edits := range byFile {
		file := edits[0].At.File
		text, ok := Splice(file.Span(0, len(file.Text)), edits)
		if !ok {
			return nil, false
		}
		stored, err := file.WithText(text).Bytes()
		if err != nil {
			return nil, false
		}
		revised, err := source.Decode(file.Path, stored)
		if err != nil {
			return nil, false
		}
		next[file.Path] = revisedFile{original: cmp.Or(r[file.Path].original, file), revised: revised, stored: stored}
	}
	return next, true
}

// Then returns the revision after another, which was made from its result.
func (r Revision) Then(later Revision) Revision {
	next := maps.Clone(r)
	for path, file := range later {
		file.original = cmp.Or(r[path].original, file.original)
		next[path] = file
	}
	return next
}

// Paths lists the files, sorted.
func (r Revision) Paths() []string { return slices.Sorted(maps.Keys(r)) }

// Contents returns the bytes that each file will have.
func (r Revision) Contents() map[string][]byte {
	contents := make(map[string][]byte, len(r))
	for path, file := range r {
		contents[path] = bytes.Clone(file.stored)
	}
	return contents
}

// Over returns a tree that reads as if the revision had been written.
func (r Revision) Over(files *vfs.Tree) *vfs.Tree {
	contents := make(map[string][]byte, len(r))
	for path, file := range r {
		contents[path] = file.stored
	}
	return files.Overlay(contents)
}

// Diff writes a unified diff. name spells each file's path. A byte-order mark of UTF-8 is kept, since git compares
// the first line with it.
func (r Revision) Diff(name func(path string) string) string {
	var diffs []string
	for _, path := range r.Paths() {
		shown := name(path)
		diffs = append(diffs, unified("a/"+shown, "b/"+shown, r[path].original.WithMark(), r[path].revised.WithMark()))
	}
	return strings.Join(diffs, "")
}

// unified is udiff.Unified, which spends most of its time on splitting texts into lines. So it is given the changes
// ready made, and a text in which the lines that it will not show are empty.
func unified(oldName, newName, before, after string) string {
	const context = udiff.DefaultContextLines
	olds, news := linesOf(before), linesOf(after)
	var text strings.Builder
	var edits []udiff.Edit
	done := 0
	copyUpTo := func(end int) {
		for ; done < min(end, len(olds)); done++ {
			text.WriteString(olds[done])
		}
	}
	for i, change := range lcs.DiffLines(olds, news) {
		if i > 0 {
			copyUpTo(min(done+context, change.Start))
		}
		for ; done < change.Start-context; done++ {
			text.WriteByte('\n')
		}
		copyUpTo(change.Start)
		start := text.Len()
		copyUpTo(change.End)
		edits = append(edits, udiff.Edit{
			Start: start, End: text.Len(), New: strings.Join(news[change.ReplStart:change.ReplEnd], ""),
		})
	}
	copyUpTo(done + context)
	diff, _ := udiff.ToUnified(oldName, newName, text.String(), edits, context) // the edits are in order, and inside it
	return diff
}

func linesOf(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// Write replaces the files, unless one has changed since it was read. The error says what became of them.
func (r Revision) Write(files *vfs.Tree) error {
	var changes []vfs.Change
	for _, path := range r.Paths() {
		old, err := r[path].original.Bytes()
		if err != nil {
			return source.Blame(path, err)
		}
		changes = append(changes, vfs.Change{Path: path, Old: old, New: r[path].stored})
	}
	err := files.Write(changes...)
	failure, failed := errors.AsType[*vfs.WriteError](err)
	if !failed {
		return err
	}
	message := "not fixed, and unchanged: " + failure.Err.Error()
	if errors.Is(err, vfs.ErrReadOnly) {
		message = "not fixed: " + failure.Err.Error()
	}
	if len(failure.Replaced) > 0 {
		replaced := make([]string, len(failure.Replaced))
		for i, path := range failure.Replaced {
			replaced[i] = pathname.Display(filepath.Dir(failure.Path), path)
		}
		message += ". Already changed: " + words.List(replaced)
	}
	return &source.Error{Path: failure.Path, Message: message}
}

// Touches reports whether a project reads some file of the revision.
func (r Revision) Touches(project *model.Input) bool {
	for _, document := range project.Documents {
		if _, isEdited := r[document.File.Path]; isEdited {
			return true
		}
	}
	return false
}

// IsAllOf reports whether the revision is all that a project reads of a larger one.
func (r Revision) IsAllOf(larger Revision, project *model.Input) bool {
	for _, document := range project.Documents {
		if path := document.File.Path; r[path].revised != larger[path].revised {
			return false
		}
	}
	return true
}
