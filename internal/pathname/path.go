// Package pathname works on paths as projects and logs spell them, in the style of Windows or of POSIX.
// It touches no file.
package pathname

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// Native turns the separators of a path from a project into this system's.
func Native(path string) string {
	return filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
}

// HasDrive reports whether a path starts with a drive letter.
func HasDrive(path string) bool {
	return len(path) >= 2 && path[1] == ':' && isLetter(path[0])
}

func isLetter(c byte) bool { return ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z') }

func isSeparator(c byte) bool { return c == '/' || c == '\\' }

// IsRooted reports whether a path is absolute on Windows or on POSIX systems.
func IsRooted(path string) bool { return HasDrive(path) || (path != "" && isSeparator(path[0])) }

// IsNetwork reports whether Windows could contact a server, or a device, to open a path.
// Such a path looks like \\server\share, \\.\pipe\name or \??\UNC\server\share.
func IsNetwork(path string) bool {
	if len(path) <= 2 || !isSeparator(path[0]) {
		return false
	}
	return isSeparator(path[1]) || strings.HasPrefix(path[1:], "??")
}

// Join resolves a path from a project against a folder. A path that only Windows can hold stays as
// it is elsewhere, where it names no file.
func Join(dir, path string) string {
	native := Native(path)
	switch {
	case IsNetwork(path), HasDrive(path) && !filepath.IsAbs(native):
		return native
	case filepath.IsAbs(native):
		return filepath.Clean(native)
	case IsRooted(path):
		// On Windows, \src is on the drive of the folder.
		return filepath.Join(filepath.VolumeName(dir), native)
	}
	return filepath.Join(dir, native)
}

// Parent is filepath.Dir for a path that is clean already, which spares cleaning it again.
func Parent(clean string) string {
	last := strings.LastIndexByte(clean, filepath.Separator)
	if last <= len(filepath.VolumeName(clean)) {
		return filepath.Dir(clean) // a root keeps its separator
	}
	return clean[:last]
}

// Below is filepath.Join for a clean folder and the name of one of its entries.
func Below(clean, name string) string {
	if clean == "" || os.IsPathSeparator(clean[len(clean)-1]) {
		return clean + name
	}
	return clean + string(filepath.Separator) + name
}

// Base returns the last element of a path in either style.
func Base(path string) string {
	start := len(path)
	for start > 0 && path[start-1] != '/' && path[start-1] != '\\' {
		start--
	}
	return path[start:]
}

// Ext returns the extension of a path in either style, in lower case.
func Ext(path string) string { return strings.ToLower(filepath.Ext(Base(path))) }

// IsWithin reports whether path lies inside dir.
func IsWithin(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Display spells a path for output: relative to dir, with forward slashes.
func Display(dir, path string) string {
	// Nearly every path lies below dir, and to cut that off is much quicker than filepath.Rel.
	rest, hasPrefix := strings.CutPrefix(path, dir)
	if hasPrefix && len(rest) > 1 && os.IsPathSeparator(rest[0]) {
		return filepath.ToSlash(rest[1:])
	}
	isLocal := filepath.IsAbs(path) && !IsNetwork(path)
	if isLocal || IsNetwork(dir) {
		if relative, err := filepath.Rel(dir, path); err == nil {
			path = relative
		}
	}
	return strings.ReplaceAll(path, `\`, "/")
}

// Readable is Display for a person, who cannot tell where ../../.. leads. Such a path is given in full.
func Readable(dir, path string) string {
	relative := Display(dir, path)
	if strings.HasPrefix(relative+"/", "../../") {
		return strings.ReplaceAll(path, `\`, "/")
	}
	return relative
}

// Plain removes the prefix that lets Windows take a long path, so that \\?\C:\src becomes C:\src.
// Go adds it back where it is needed.
func Plain(path string) string {
	if share, found := strings.CutPrefix(path, `\\?\UNC\`); found {
		return `\\` + share
	}
	if rest, found := strings.CutPrefix(path, `\\?\`); found && HasDrive(rest) {
		return rest
	}
	return path
}

// Upwards yields a folder and then each folder above it, up to the root.
func Upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for parent := filepath.Dir(dir); yield(dir) && parent != dir; parent = Parent(dir) {
			dir = parent
		}
	}
}

// JoinClean is Join for a folder that is clean. It is quicker for a bare name, which needs no cleaning.
func JoinClean(clean, path string) string {
	isBareName := path != "" && path[0] != '.' && !strings.ContainsAny(path, `/\:`)
	if isBareName && filepath.IsAbs(clean) {
		return Below(clean, path)
	}
	return Join(clean, path)
}

// Shortest names each path by its last element, with as many folders as tell it from the others.
func Shortest(paths []string) []string {
	names := make([]string, len(paths))
	byName := map[string][]int{}
	for i, path := range paths {
		names[i] = Base(path)
		byName[names[i]] = append(byName[names[i]], i)
	}
	for _, namesakes := range byName {
		// More folders would make a name too long to help. The names are only shown.
		const mostElements = 4
		for elements := 2; elements <= mostElements && hasTwins(names, paths, namesakes); elements++ {
			for _, i := range namesakes {
				names[i] = lastElements(paths[i], elements)
			}
		}
	}
	return names
}

// hasTwins reports whether two different paths among some still have the same name.
func hasTwins(names, paths []string, among []int) bool {
	pathOf := map[string]string{}
	for _, i := range among {
		if other, isTaken := pathOf[names[i]]; isTaken && other != paths[i] {
			return true
		}
		pathOf[names[i]] = paths[i]
	}
	return false
}

func lastElements(path string, count int) string {
	elements := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
	return strings.Join(elements[max(len(elements)-count, 0):], "/")
}
