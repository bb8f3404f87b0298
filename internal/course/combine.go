package course

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"
	"time"
)

// InMemory returns files, which are given by their paths, as a file system.
func InMemory(files map[string][]byte) fs.FS {
	memory := fstest.MapFS{}
	for name, data := range files {
		memory[name] = &fstest.MapFile{Data: data}
	}
	return memory
}

// ReleasedAt returns when a release was made.
func (c *Course) ReleasedAt() time.Time { return cmp.Or(c.description.Released, &released{}).At }

// Combine makes one course of some releases of it, so that this week's sheet does not take away last week's. Of each chapter,
// package, data file and assignment it has the latest. It also returns those releases that still have a part in it.
func Combine(releases []*Course) (*Course, []*Course, error) {
	releases = slices.Clone(releases)
	slices.SortStableFunc(releases, func(a, b *Course) int { return b.ReleasedAt().Compare(a.ReleasedAt()) })
	var (
		files, d    = map[string][]byte{}, *releases[0].description
		taken       = map[string]bool{}
		assignments []describedAssignment
		used        []*Course
		whole       bool // a later release has listed every assignment
	)
	for _, r := range releases {
		its, err := ReadTree(r.Files, "notebooks", "exercises", "solutions", "pkg", DataDir)
		if err != nil {
			return nil, nil, err
		}
		maps.DeleteFunc(its, func(name string, _ []byte) bool { return taken[partOf(name)] })
		for name, data := range its {
			files[name], taken[partOf(name)] = data, true
		}
		earlier := slices.DeleteFunc(slices.Clone(r.description.Assignments), func(a describedAssignment) bool {
			return whole || slices.ContainsFunc(assignments, func(b describedAssignment) bool { return strings.EqualFold(a.ID, b.ID) })
		})
		if len(its)+len(earlier) > 0 || r == releases[0] {
			used = append(used, r)
		}
		assignments, whole = append(earlier, assignments...), whole || !r.description.Released.Partial
	}
	// An earlier assignment goes if a later release has taken away one of its items.
	c, err := newCourse(&d, InMemory(files), releases[0].BuiltIn, false)
	if err != nil {
		return nil, nil, err
	}
	for _, a := range assignments {
		_ = c.readAssignments(&description{Assignments: []describedAssignment{a}})
	}
	return c, used, nil
}

// partOf names what a release's file belongs to: a chapter by its number, a package, or itself.
func partOf(name string) string {
	if rest, ok := strings.CutPrefix(name, "pkg/check/ch"); ok {
		number, _, _ := strings.Cut(rest, "/")
		return number
	}
	switch top, _, _ := strings.Cut(name, "/"); top {
	case "pkg":
		return path.Dir(name)
	case DataDir:
		return name
	}
	number, _, _ := strings.Cut(path.Base(name), "-")
	return number
}
