package cudasource

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cudalint/cudalint/internal/hint"
	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/parallel"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/unknown"
	"github.com/cudalint/cudalint/internal/vfs"
	"github.com/cudalint/cudalint/internal/words"
)

// Index reads each file once, for all units and projects. It is safe for concurrent use.
type Index struct {
	Files   *vfs.Tree
	symbols symbols
	// lookups holds the file that a name has in a folder, or nil. headers has each file once, by its path.
	lookups parallel.Map[lookup, *header]
	headers parallel.Map[string, *header]
	count   atomic.Uint32
	// listed holds the search paths by the folders that the flags name, and distinct by those of them that count.
	listed   parallel.Map[lookup, *searchPath]
	distinct parallel.Map[string, *searchPath]
	// toolkits holds the answers of isToolkits.
	toolkits parallel.Map[string, bool]
	answers  parallel.Map[question, *answers]
	// outside is by the name in an include.
	outside parallel.Map[string, *outsideHeader]
}

// A lookup is a path, or a list of them, with the folder that it starts from.
type lookup struct{ dir, name string }

// A header is a file that is searched. A source file is one too.
type header struct {
	path, dir string
	// number tells it from the others.
	number uint32
	// plain and surveyed return its outline in each vocabulary.
	plain, surveyed func() (*outline, error)
}

func (x *Index) newHeader(path string) *header {
	text := sync.OnceValues(func() (*source.File, error) { return x.Files.ReadText(path, limits.SourceSize) })
	outlineIn := func(words func() *vocabulary) func() (*outline, error) {
		return sync.OnceValues(func() (*outline, error) {
			file, err := text()
			if err != nil {
				return nil, err
			}
			return outlineOf(file, words(), &x.symbols), nil
		})
	}
	return &header{
		path:     path,
		dir:      pathname.Parent(path),
		number:   x.count.Add(1),
		plain:    outlineIn(plainVocabulary),
		surveyed: outlineIn(surveyVocabulary),
	}
}

// fileAt returns the file that a path leads to from a folder, or nil.
func (x *Index) fileAt(dir, name string) *header {
	return x.lookups.Get(lookup{dir, name}, func() *header {
		path, found := x.Files.FindFile(dir, name)
		if !found {
			return nil
		}
		return x.headers.Get(path, func() *header { return x.newHeader(path) })
	})
}

// fileIn is fileAt for a folder that has been found. Most headers are sought in many folders that lack
// even the first part of their name, and the listing tells that at once.
func (x *Index) fileIn(dir, name string) *header {
	first, _, _ := strings.Cut(name, "/")
	isEntry := first != "" && first != "." && !strings.ContainsAny(first, `\:`) && !strings.Contains(name, "..")
	if isEntry {
		if _, found := x.Files.Child(dir, first); !found {
			return nil
		}
	}
	return x.fileAt(dir, name)
}

// A searchPath is a list of include folders, with what it makes of each include. All units that have the list share it.
type searchPath struct {
	index *Index
	dirs  []string
	// inDirs holds the header that a name has in the first folder that has one, or nil.
	inDirs parallel.Map[string, *header]
}

const listSeparator = "\x00"

// searchPath leaves out the toolkit's folders, whose headers guard what they offer in ways of their own.
// Lists that differ only in those, or in folders that are not there, have the same search path.
func (x *Index) searchPath(dir string, lists ...[]unknown.Text) *searchPath {
	const usualLength = 1024
	folders := make([]byte, 0, usualLength)
	for _, list := range lists {
		for _, folder := range list {
			folders = append(append(folders, folder...), listSeparator...)
		}
	}
	return x.listed.Get(lookup{dir, string(folders)}, func() *searchPath {
		var dirs []string
		for _, folder := range slices.Concat(lists...) {
			if folder.HasUnknown() {
				continue
			}
			entry, found := x.Files.Find(pathname.Join(dir, strings.Trim(string(folder), `"`)))
			if found && entry.IsDir && !x.toolkits.Get(entry.Path, func() bool { return x.isToolkits(entry.Path) }) {
				dirs = appendNew(dirs, entry.Path)
			}
		}
		return x.distinct.Get(strings.Join(dirs, listSeparator), func() *searchPath {
			return &searchPath{index: x, dirs: dirs}
		})
	})
}

// isToolkits does not go by a folder's path alone, since a project may lie under a name such as cuda-12.4.
func (x *Index) isToolkits(dir string) bool {
	isUnderToolkit := func(path string) bool {
		return hint.ToolkitIn(path).Known() || words.Contains(path, "/usr/local/cuda")
	}
	if !isUnderToolkit(dir) {
		return false
	}
	if words.Equal(pathname.Base(dir), "include") && !isUnderToolkit(pathname.Parent(pathname.Parent(dir))) {
		return true
	}
	for above := range pathname.Upwards(dir) {
		if _, found := x.Files.Child(above, "cuda_runtime.h"); found {
			return true
		}
	}
	return false
}

// choose resolves an include, given the file that its name has beside the includer, or nil. A name in <> takes
// that one last, since the folder that leads there may be one that is not known.
func (p *searchPath) choose(beside *header, name string, isAngled bool) *header {
	if beside != nil && !isAngled {
		return beside
	}
	listed := p.inDirs.Get(name, func() *header {
		for _, dir := range p.dirs {
			if found := p.index.fileIn(dir, name); found != nil {
				return found
			}
		}
		return nil
	})
	return cmp.Or(listed, beside)
}

// find resolves an include of a file in some folder.
func (p *searchPath) find(dir, name string, isAngled bool) *header {
	return p.choose(p.index.fileIn(dir, name), name, isAngled)
}

// A link is the file that an include names beside its includer, or nil. It is sought when a walk first gets there.
type link struct {
	seeking sync.Once
	beside  *header
}
