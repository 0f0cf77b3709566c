package upgrade

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cudalint/cudalint/fixes/internal/patch"
	"github.com/cudalint/cudalint/internal/limits"
	"github.com/cudalint/cudalint/internal/opaque"
	"github.com/cudalint/cudalint/internal/pathname"
	"github.com/cudalint/cudalint/internal/source"
	"github.com/cudalint/cudalint/internal/words"
	"github.com/cudalint/cudalint/internal/xmltree"
	"github.com/cudalint/cudalint/parse"
)

// checkImporters refuses to change a sheet under a project that is not among those asked for.
func (u *upgrader) checkImporters() error {
	asked := map[string]bool{}
	for _, p := range u.projects {
		asked[u.files.Real(p.before.Path())] = true
	}
	var errs []error
	for _, sheet := range u.edited.Paths() {
		if !asked[u.files.Real(sheet)] {
			errs = append(errs, u.checkImportersOf(sheet, asked))
		}
	}
	return errors.Join(errs...)
}

func (u *upgrader) checkImportersOf(sheet string, asked map[string]bool) error {
	reader := u.projects[slices.IndexFunc(u.projects, func(p *movingProject) bool {
		return patch.Revision{sheet: {}}.Touches(modelOf(p.before))
	})]
	options := opaque.Get(reader.before.Box).Options()
	extras := opaque.Get(options.Box)
	extras.WantsOnlyProjects = true
	extras.IsForUpgrade = false // a project may import the sheet by way of the environment
	options.Box = opaque.Put(extras)
	search, err := extras.Search(u.files, reader.root)
	if err != nil {
		return err
	}
	options.Configurations = nil
	options.Platforms = nil
	var others []string
	for _, candidate := range search.Next() {
		if !pathname.IsProject(candidate.Path()) || asked[u.files.Real(candidate.Path())] {
			continue
		}
		imports, err := u.mayImport(candidate, options, sheet)
		if err != nil {
			return err
		}
		if imports {
			others = append(others, pathname.Display(filepath.Dir(sheet), candidate.Path()))
		}
	}
	if len(others) == 0 {
		return nil
	}
	return source.Blame(sheet, fmt.Errorf("this sheet must change, and %s would change with it. "+
		"Upgrade them together, by naming them all or their folder", words.List(others)))
}

// mayImport counts a project that cannot be loaded, if its text names the sheet. It fails where not even
// the text can be read, since nothing then shows that the change would spare the project.
func (u *upgrader) mayImport(candidate *parse.Target, options parse.Options, sheet string) (bool, error) {
	input, err := candidate.Load(options)
	if err != nil {
		file, err := u.files.ReadText(candidate.Path(), limits.FileSize)
		if err != nil {
			failure := *source.Blame(candidate.Path(), err)
			failure.Message += ". So it is not known whether it imports " + pathname.Base(sheet) + ", which must change"
			return false, &failure
		}
		return words.Contains(file.Text, strings.ToLower(pathname.Base(sheet))), nil
	}
	return slices.ContainsFunc(modelOf(input).Documents, func(document *xmltree.Document) bool {
		return u.files.Real(document.File.Path) == u.files.Real(sheet)
	}), nil
}
