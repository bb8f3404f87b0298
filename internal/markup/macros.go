package markup

import (
	"regexp"
	"slices"
)

var (
	definition = regexp.MustCompile(`\\(?:(?:re)?new(?:command|environment|tagform)|newextarrow|Declare[A-Za-z]+|definecolor|label)\*?\s*\{?\s*(\\[A-Za-z]+|\\.|[^{}\s\\][^{}\\]*)` +
		`|\\(?:def|let)\s*(\\[A-Za-z]+|\\.)`)
	mention = regexp.MustCompile(`\\[A-Za-z]+|\\.|\{[^{}\\]+\}`)
)

// The longest cell that is searched for definitions, and the most formulas that one text is given.
const maxSearched, maxNeeded = 1 << 20, 200

// Macros are the formulas of a notebook that define something: a command, an
// environment, a colour or an equation's label. JupyterLab keeps such
// definitions from one cell to the next.
type Macros struct {
	formulas []defining
	byName   map[string][]int
}

type defining struct {
	cell int
	tex  string
}

// Add takes in the Markdown of a cell. Cells are added in order.
func (m *Macros) Add(cell int, text string) {
	if m.byName == nil {
		m.byName = map[string][]int{}
	}
	if text = inlinePicture.ReplaceAllString(text, ""); len(text) > maxSearched || !definition.MatchString(text) {
		return
	}
	for _, f := range Formulas(text) {
		found := definition.FindAllStringSubmatch(f.TeX, -1)
		for _, d := range found {
			name := d[1] + d[2]
			if name[0] != '\\' {
				name = "{" + name + "}"
			}
			m.byName[name] = append(m.byName[name], len(m.formulas))
		}
		if found != nil {
			m.formulas = append(m.formulas, defining{cell, f.TeX})
		}
	}
}

// For returns the formulas whose definitions text needs, where text starts in
// the given cell. Those of later cells come first, and so give way: they reach
// the text only if its author ran it again.
func (m *Macros) For(cell int, text string) []string {
	var needed []int
	named, taken := map[string]bool{}, map[int]bool{}
	for texts := []string{text}; len(texts) > 0; texts = texts[1:] {
		for _, name := range mention.FindAllString(texts[0], -1) {
			if named[name] {
				continue
			}
			named[name] = true
			for _, i := range m.byName[name] {
				if len(needed) == maxNeeded {
					break
				}
				if f := m.formulas[i]; !taken[i] && f.cell != cell {
					taken[i], needed, texts = true, append(needed, i), append(texts, f.tex)
				}
			}
		}
	}
	slices.Sort(needed)
	var earlier, later []string
	for _, i := range needed {
		if f := m.formulas[i]; f.cell < cell {
			earlier = append(earlier, f.tex)
		} else {
			later = append(later, f.tex)
		}
	}
	return append(later, earlier...)
}
