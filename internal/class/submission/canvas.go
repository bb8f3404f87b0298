package submission

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
)

// Canvas names a file NAME_[LATE_]USER_UPLOAD_FILE. NAME is a person's or a group's, and USER is
// then one member's id. Canvas takes any _12_ out of NAME, but NAME may end in a number, as
// team_1 does, and FILE may start with one. People also give files such names by chance.
var (
	canvasName  = regexp.MustCompile(`^(.*?)_((?i:LATE)_)?([1-9]\d{0,17})_(?:([1-9]\d{0,17})_(.+)|((?:text|link)\.html))$`)
	canvasAnon  = regexp.MustCompile(`^(LATE_)?anon_([0-9A-Za-z]+)_(?:(\d{1,18})_(.+)|((?:text|link)\.html))$`)
	numberFirst = regexp.MustCompile(`^(?:([1-9]\d{0,17})_(.+)|((?:text|link)\.html))$`)
	// workName matches what students call a piece of work.
	workName = regexp.MustCompile(`(?i)^(ps|pset|hw|homework|problem_?set|assignment|coursework|sheet|lab|week|exercises?|chapter|ch)(_?\d+)?$`)
)

// canvasReadings returns the ways in which a path fits Canvas's pattern: none, one or two.
func canvasReadings(parts []string) []owner {
	for i, part := range parts {
		if i+1 < len(parts) && !isZip(part) {
			continue // Canvas names files, never folders
		}
		reading := func(name, late, id, upload, file string) owner {
			o := owner{layout: Canvas, name: name, late: late != "", id: id, rest: slices.Concat([]string{file}, parts[i+1:])}
			o.upload, _ = strconv.ParseInt(upload, 10, 64) // a text entry has none
			return o
		}
		if m := canvasAnon.FindStringSubmatch(part); m != nil {
			return []owner{reading("", m[1], m[2], m[3], m[4]+m[5])}
		}
		m := canvasName.FindStringSubmatch(part)
		if m == nil {
			continue
		}
		readings := []owner{reading(m[1], m[2], m[3], m[4], m[5]+m[6])}
		if n := numberFirst.FindStringSubmatch(m[5]); n != nil && m[2] == "" {
			readings = append(readings, reading(m[1]+"_"+m[3], "", m[4], n[1], n[2]+n[3]))
		}
		return readings
	}
	return nil
}

// A scale is the usual size of a class's user ids and upload numbers, in digits. It is zero if nothing says.
type scale struct{ id, upload float64 }

func digits(o owner) scale {
	id, _ := strconv.ParseFloat(o.id, 64) // an anonymous id has no size
	return scale{math.Log10(1 + id), math.Log10(1 + float64(o.upload))}
}

func usualScale(owners []owner) scale {
	var ids, uploads []float64
	for _, o := range owners {
		if o.upload > 0 && !workName.MatchString(o.name) {
			ids, uploads = append(ids, digits(o).id), append(uploads, digits(o).upload)
		}
	}
	if len(ids) == 0 {
		return scale{}
	}
	slices.Sort(ids)
	slices.Sort(uploads)
	return scale{ids[len(ids)/2], uploads[len(ids)/2]}
}

// choose tells the group team_1 from a person whose file starts with a number.
func (usual scale) choose(person, group owner) owner {
	p, g := digits(person), digits(group)
	if usual != (scale{}) {
		// The uploads of one assignment have numbers that are close, while users' ids vary.
		distance := func(s scale) float64 {
			if s.upload == 0 {
				s.upload = usual.upload
			}
			return math.Abs(s.id-usual.id) + 2*math.Abs(s.upload-usual.upload)
		}
		if distance(g) < distance(p) {
			return group
		}
		return person
	}
	if len(person.id) <= 2 && len(group.id) >= len(person.id) && (group.upload == 0 || g.upload >= g.id || g.upload > p.id+1) {
		return group
	}
	return person
}

// fits reports whether Canvas could have given this name in a class of the usual scale.
func (usual scale) fits(o owner) bool {
	if o.late || o.name == "" || o.upload == 0 {
		return true
	}
	s := digits(o)
	short := usual.upload - s.upload
	return !workName.MatchString(o.name) && (usual.upload < 3 || short < 2) && (s.id > 2 || usual.id < 3 || math.Abs(short) < 0.25)
}

// canvasOwners returns the owner of each entry that Canvas named, by its index.
func canvasOwners(entries []entry, known register) map[int]owner {
	readings, sure := map[int][]owner{}, known.canvasOwners()
	for i, e := range entries {
		if readings[i] = canvasReadings(e.path); len(readings[i]) == 1 {
			sure = append(sure, readings[i][0])
		}
	}
	usual := usualScale(sure)
	owners, names := map[int]owner{}, map[string]map[string]bool{}
	for i, all := range readings {
		if len(all) == 0 {
			continue
		}
		o := all[0]
		if len(all) == 2 {
			o = usual.choose(all[0], all[1])
		}
		if usual.fits(o) {
			if owners[i] = o; names[o.id] == nil {
				names[o.id] = map[string]bool{}
			}
			names[o.id][o.name] = true
		}
	}
	for i, o := range owners {
		if len(names[o.id]) > 1 && !known.calls(o.id, o.name) { // an id has one name
			delete(owners, i)
		}
	}
	if !isCanvasClass(entries, owners, known) {
		return nil
	}
	return owners
}

// isCanvasClass reports whether the names that fit Canvas's pattern are too many, or too like Canvas's, for chance.
func isCanvasClass(entries []entry, owners map[int]owner, known register) bool {
	ids, folders, titles := map[string]bool{}, map[string]bool{}, map[string]bool{}
	all, fit, sure := 0, 0, false
	var last owner
	for i, e := range entries {
		if !isNotebook(e.name()) && !isZip(e.name()) {
			continue
		}
		all++
		if o, ok := owners[i]; ok {
			fit, last = fit+1, o
			sure = sure || o.late || o.name == "" || known.calls(o.id, o.name)
			ids[o.id], folders[path.Join(e.path[:len(e.path)-len(o.rest)]...)] = true, true
			if title := stem(o.rest[0]); !known.isChapter(title) {
				titles[copySuffix.ReplaceAllString(title, "")] = true
			}
		}
	}
	switch {
	case all == 0 || len(folders) == 1 && (sure || len(known.canvasOwners()) > 0):
		return true
	case len(ids) > 1:
		return 2*fit > all || len(folders) == 1 && 2*fit == all
	}
	mayStart := !slices.ContainsFunc(known.Known, func(k Known) bool { return k.Name == "" || canvasReadings(split(k.File)) == nil })
	// One id is weak evidence: stats_401_1001_ada and stats_401_1002_bo are two students.
	return mayStart && 2*fit > all && len(folders) == 1 && len(titles) <= 1 && len(last.id) > 1
}
