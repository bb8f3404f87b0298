package submission

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
)

// A Known is work that an earlier run gave to a student.
type Known struct {
	ID, Name  string
	File, Sum string // as a [File] has them
	Told      bool   // the instructor said whose it is
}

// An Unclaimed is work that waits for the instructor to say whose it is.
type Unclaimed struct {
	File string // the first of its files
	// ID and KnownAs are set if the file's name gives the id of someone else.
	ID, KnownAs string
}

// A register is what is known of the class before its files are read.
type register struct {
	Options
	byID map[string][]Known
}

func newRegister(options Options) register {
	r := register{options, map[string][]Known{}}
	for _, k := range options.Known {
		r.byID[k.ID] = append(r.byID[k.ID], k)
	}
	return r
}

func (r register) calls(id, name string) bool {
	return slices.ContainsFunc(r.byID[id], func(k Known) bool { return k.Name == name })
}

// name returns what Canvas or Moodle has called a student, or "".
func (r register) name(id string) string {
	for _, k := range r.byID[id] {
		if k.Name != "" {
			return k.Name
		}
	}
	return ""
}

func (r register) canvasOwners() (owners []owner) {
	for _, k := range r.Known {
		readings := canvasReadings(split(k.File))
		for _, o := range readings {
			if o.id == k.ID && o.name == k.Name && (len(readings) == 1 || k.Sum != "") { // format 1 never read a name as a group's
				owners = append(owners, o)
			}
		}
	}
	return owners
}

// isChapter reports whether a file, less its extension, is named for a chapter.
func (r register) isChapter(title string) bool {
	return slices.ContainsFunc(r.Chapters, func(chapter string) bool {
		rest, ok := strings.CutPrefix(title, chapter)
		return ok && copySuffix.ReplaceAllString(rest, "") == ""
	})
}

// layout returns how most of the known work was laid out, with Canvas standing for Moodle too.
func (r register) layout() Layout {
	counts := map[Layout]int{}
	for _, k := range r.Known {
		switch {
		case k.Name != "" || canvasAnon.MatchString(path.Base(k.File)):
			counts[Canvas]++
		case k.Told || k.File == "":
		case fileOwner(path.Base(k.File)) == k.ID:
			counts[Files]++
		default:
			counts[Folders]++
		}
	}
	var most Layout
	for _, l := range []Layout{Canvas, Folders, Files} {
		if counts[l] > counts[most] {
			most = l
		}
	}
	return most
}

// told returns the owner of each entry whose owner the instructor has given, now or before, by its index.
func (r register) told(entries []entry) (map[int]owner, error) {
	owners := map[int]owner{}
	give := func(i int, id string, rest []string) {
		owners[i] = owner{id: id, name: r.name(id), layout: Told, rest: rest}
	}
	earlier := map[string][]Known{}
	for _, k := range r.Known {
		if k.Told {
			earlier[path.Base(k.File)] = append(earlier[path.Base(k.File)], k)
		}
	}
	for i, e := range entries {
		if same := slices.Clone(earlier[e.name()]); len(same) > 0 {
			sum := (&File{entry: e, Size: e.size}).Sum()
			same = slices.DeleteFunc(same, func(k Known) bool { return k.Sum != sum })
			if len(same) > 0 && !slices.ContainsFunc(same, func(k Known) bool { return k.ID != same[0].ID }) && len(e.path) == len(split(same[0].File)) {
				give(i, same[0].ID, e.path[len(e.path)-1:])
			}
		}
	}
	// A file's own path comes after its folder's, and so has the last word.
	for _, name := range slices.Sorted(maps.Keys(r.Told)) {
		id, parts, places := r.identify(r.Told[name]), split(name), map[string]bool{}
		for i, e := range entries {
			if at := find(parts, e.path); at >= 0 {
				places[path.Join(e.path[:at]...)] = true
				give(i, id, e.path[min(at+len(parts), len(e.path)-1):])
			}
		}
		switch {
		case len(places) == 0 && name != "":
			return nil, fmt.Errorf("it holds no file or folder %q", name)
		case len(places) > 1:
			return nil, fmt.Errorf("it holds %q in %d places: give its folder too", name, len(places))
		}
	}
	return owners, nil
}

// identify returns the id of the one known student who has this name, or else the name itself.
func (r register) identify(name string) string {
	var ids []string
	for id := range r.byID {
		if r.calls(id, name) {
			ids = append(ids, id)
		}
	}
	if r.byID[name] == nil && len(ids) == 1 {
		return ids[0]
	}
	return name
}

// find returns where parts first stand in a path, or -1.
func find(parts, in []string) int {
	for at := 0; at+len(parts) <= len(in); at++ {
		if slices.Equal(in[at:at+len(parts)], parts) {
			return at
		}
	}
	return -1
}

// question sets aside the students whose files' names would invent someone, or replace someone else.
func (c *Class) question(known register) {
	usual, named, namesakes := known.layout(), 0, map[string]map[string]bool{}
	note := func(id, name string) {
		if namesakes[name] == nil {
			namesakes[name] = map[string]bool{}
		}
		namesakes[name][id] = true
	}
	for _, k := range known.Known {
		note(k.ID, k.Name)
	}
	for _, s := range c.Students {
		if note(s.ID, s.Name); s.Layout.named() {
			named++
		}
	}
	// Blind marking gives everyone one name, in the site's language.
	blind := func(name string) bool { return name == "" || name == "Participant" || len(namesakes[name]) > 2 }
	byService := usual == Canvas || usual == "" && 2*named > len(c.Students)
	c.Students = slices.DeleteFunc(c.Students, func(s *Student) bool {
		u, isNew := Unclaimed{File: slices.Concat(s.Files, s.Others, []*File{{Name: s.ID}})[0].Name}, known.byID[s.ID] == nil
		name, doubt := known.name(s.ID), false
		switch {
		case s.Layout == Told:
		case s.Layout.named():
			// A Canvas user keeps their id in a group, but a Moodle group's number may be a participant's too.
			doubt = !blind(name) && !blind(s.Name) && !known.calls(s.ID, s.Name) && (s.Layout == Moodle || named == 1)
		case isNew:
			doubt = usual == Canvas || s.Layout == Files && (usual == Folders || usual == Files && known.isChapter(s.ID))
		default:
			doubt = name != "" && len(s.ID) <= 2 // 1.ipynb is named for its chapter
		}
		if doubt {
			if name != "" {
				u.ID, u.KnownAs = s.ID, name
			}
			c.Unclaimed = append(c.Unclaimed, u)
			return true
		}
		if s.Name == "" {
			s.Name = name
		}
		s.New = isNew && len(known.Known) > 0
		s.Stray = byService && s.Name == "" && !s.Layout.named() && s.Layout != Told
		return false
	})
}

// Sum identifies the file's contents. It is "" if they cannot be read.
func (f *File) Sum() string {
	r, err := f.Open()
	if err != nil {
		return ""
	}
	defer r.Close()
	h := sha256.New()
	if _, err := io.Copy(h, r); err != nil {
		return ""
	}
	return fmt.Sprintf("%.16x", h.Sum(nil))
}
