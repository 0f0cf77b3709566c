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
		before, after := r[path].original.WithMark(), r[path].revised.WithMark()
		shown := name(path)
		// It fails only for edits that overlap, or lie outside the text.
		diff, _ := udiff.ToUnified("a/"+shown, "b/"+shown, before, changedLines(before, after), udiff.DefaultContextLines)
		diffs = append(diffs, diff)
	}
	return strings.Join(diffs, "")
}

// changedLines is udiff.Lines, which takes several times as long to split the texts as to compare them.
func changedLines(before, after string) (edits []udiff.Edit) {
	olds, news := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	line, offset := 0, 0
	startOf := func(later int) int {
		for ; line < later; line++ {
			offset += len(olds[line])
		}
		return offset
	}
	for _, change := range lcs.DiffLines(olds, news) {
		text := strings.Join(news[change.ReplStart:change.ReplEnd], "")
		edits = append(edits, udiff.Edit{Start: startOf(change.Start), End: startOf(change.End), New: text})
	}
	return edits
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
