package answer

import (
	"go/types"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/check/decls"
)

// salvage returns readings of an attempt d that the kernel never holds. The fault may lie elsewhere
// in its cell, or in another cell, so it is given what it needs from wherever that can be found.
// If no reading compiles, the result is the one that comes nearest.
func (s *sheet) salvage(t *task, d *decls.Decl) []reading {
	home, k := s.home[d], s.kernel
	before, end, givens := k.after[home].source(), k.end.source(), declarationsOf(s.givens)
	before.Decls, end.Decls = slices.DeleteFunc(slices.Clone(before.Decls), s.blank), slices.DeleteFunc(slices.Clone(end.Decls), s.blank)

	// In each of these lists the later has precedence.
	var prose, code []*cell
	for _, c := range s.cells {
		if c.Prose {
			prose = append(prose, c)
		} else {
			code = append(code, c)
		}
	}
	written := slices.DeleteFunc(declarationsOf(slices.Concat(prose, code)), s.blank)
	whole := slices.DeleteFunc(slices.Clone(written), func(d *decls.Decl) bool { return d.Broken })
	pool := slices.Concat(declarationsOf(s.starters), written, whole, givens, end.Decls)

	anywhere, theirs := importsOf(slices.Concat(prose, code)), slices.Concat(before.Imports, home.Imports)
	named := slices.DeleteFunc(slices.Clone(anywhere), func(i decls.Import) bool { return i.Name == "." || s.packages.Guesses[i.Name] != nil })
	importLists := [][]decls.Import{slices.Concat(named, theirs, importsOf(s.givens)), slices.Concat(named, theirs), slices.Concat(anywhere, theirs)}

	var (
		sound   []reading
		nearest reading
		fewest  int
	)
	for _, base := range [][]*decls.Decl{
		slices.Concat(before.Decls, home.Decls),
		slices.Concat(home.Decls, end.Decls), // something in its cell is mended further down
		slices.Concat(home.Decls, givens),    // something above is in its way
	} {
		base = s.supply(lastOfEach(append(base, d)), pool, d)
		for _, imports := range importLists {
			r := reading{Program: s.resolve(t, d, decls.Source{Imports: imports, Decls: base})}
			if !home.Prose && t.Worked == nil {
				r.flags = Flags{{Kind: Salvaged, Name: t.Func, Cell: home.Number}}
			}
			errors := r.Errors(r.Reach(t.Func))
			if errors == 0 {
				sound = append(sound, r)
				break
			}
			if nearest.Program == nil || errors < fewest {
				nearest, fewest = reading{Program: r.Program}, errors
			}
		}
	}
	if sound == nil {
		return []reading{nearest}
	}
	return sound
}

// supply returns base, and before it whatever the roots need that only the pool declares.
// Nothing joins unasked: not by hiding max or a package, nor as a method that is never called.
func (s *sheet) supply(base, pool []*decls.Decl, roots ...*decls.Decl) []*decls.Decl {
	pool = lastOfEach(pool)
	for {
		held, mentioned, bare := decls.Source{Decls: base}.Scope(), map[string]bool{}, map[string]bool{}
		for _, d := range s.needed(base, roots...) {
			for _, word := range s.words(d) {
				mentioned[word] = true
			}
			for _, use := range d.Uses {
				bare[use.Name] = bare[use.Name] || use.Member == ""
			}
		}
		var found []*decls.Decl
		for _, d := range pool {
			if !d.IsInit() && slices.ContainsFunc(d.Names, func(name string) bool {
				if receiver, method, ok := strings.Cut(name, "."); ok {
					owner := held[receiver]
					return held[name] == nil && mentioned[receiver] && owner != nil && (mentioned[method] || s.home[owner] == s.home[d])
				}
				hides := types.Universe.Lookup(name) != nil || s.packages.Guesses[name] != nil && !bare[name]
				return held[name] == nil && mentioned[name] && !hides && name != "_" && name != "main"
			}) {
				found = append(found, d)
			}
		}
		if found == nil {
			return base
		}
		base = append(found, base...)
	}
}

// lastOfEach drops each declaration of one name that a later one replaces, and any repeat.
func lastOfEach(ds []*decls.Decl) (kept []*decls.Decl) {
	last, seen := decls.Source{Decls: ds}.Scope(), map[*decls.Decl]bool{}
	for _, d := range slices.Backward(ds) {
		if other := last[d.Names[0]]; !seen[d] && d.Names[0] != "main" && (other == d || other == nil || len(d.Names) > 1) {
			seen[d], kept = true, append(kept, d)
		}
	}
	slices.Reverse(kept)
	return kept
}

func declarationsOf(cells []*cell) (all []*decls.Decl) {
	for _, c := range cells {
		all = append(all, c.Decls...)
	}
	return all
}

func importsOf(cells []*cell) (all []decls.Import) {
	for _, c := range cells {
		all = append(all, c.Imports...)
	}
	return all
}
