package expr

// A Site is a place where a formula can be read in more than one way.
type Site struct {
	What string // the kind of ambiguity
	At   int    // its offset in the page, or 0 if it is settled once for the whole relation
}

// A Fork is a site that was met, with words for each way to read it.
type Fork struct {
	Site
	Ways []string
}

// A Reading is a choice at each site. It takes the first way, unless told
// otherwise, and notes the sites that it meets so that the other ways can be
// tried. A nil Reading always takes the first.
type Reading struct {
	Taken map[Site]int
	Met   []Fork
}

// Choose returns which of the ways to take at a site.
func (r *Reading) Choose(what string, at int, ways ...string) int {
	if r == nil || len(ways) < 2 {
		return 0
	}
	site := Site{what, at}
	for _, f := range r.Met {
		if f.Site == site {
			return min(r.Taken[site], len(ways)-1)
		}
	}
	r.Met = append(r.Met, Fork{site, append([]string(nil), ways...)})
	return min(r.Taken[site], len(ways)-1)
}

// Words says how r differs from the first reading.
func (r *Reading) Words() string {
	words := ""
	for _, f := range r.Met {
		if way := r.Taken[f.Site]; way > 0 && way < len(f.Ways) {
			if words != "" {
				words += ", and "
			}
			words += f.Ways[way]
		}
	}
	return words
}

// Next returns the readings that differ from r at one more site, and those that
// differ at every site of one kind, since a writer keeps to a habit.
func (r *Reading) Next() []*Reading {
	var next []*Reading
	with := func(way int, sites ...Site) {
		taken := map[Site]int{}
		for site, way := range r.Taken {
			taken[site] = way
		}
		for _, site := range sites {
			taken[site] = way
		}
		next = append(next, &Reading{Taken: taken})
	}
	last := -1
	for i, f := range r.Met {
		if r.Taken[f.Site] > 0 {
			last = i
		}
	}
	alike := map[string][]Site{}
	for _, f := range r.Met[last+1:] {
		alike[f.What] = append(alike[f.What], f.Site)
	}
	for _, f := range r.Met[last+1:] {
		for way := 1; way < len(f.Ways); way++ {
			with(way, f.Site)
			if sites := alike[f.What]; last < 0 && len(sites) > 2 && sites[0] == f.Site {
				with(way, sites...)
			}
		}
	}
	return next
}

// A Doubt is a reason to think that a relation may mean something other than
// what was evaluated. It never stands in the way of a tick.
type Doubt struct {
	Why string
	// Grave forbids a cross. Otherwise a cross needs more evidence, such as a
	// small edit that mends the relation.
	Grave bool
}

// Raise records another doubt, unless d already holds one as grave.
func (d *Doubt) Raise(other Doubt) {
	if other.Why != "" && (d.Why == "" || other.Grave && !d.Grave) {
		*d = other
	}
}
