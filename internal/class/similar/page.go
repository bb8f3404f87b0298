package similar

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/markup"
)

// File is the name of the page in a marking folder.
const File = "similar.html"

// pairsShown is how many of a group's pairs the page sets side by side. It names the rest.
const pairsShown = 12

//go:embed page.html
var pageSource string

var page = template.Must(template.New("").Funcs(template.FuncMap{
	"course": markup.Course,
	"inc":    func(i int) int { return i + 1 },
	"shown":  func(g *Group) []*Pair { return g.Pairs[:min(len(g.Pairs), pairsShown)] },
	"rest":   func(g *Group) []*Pair { return g.Pairs[min(len(g.Pairs), pairsShown):] },
	"sides":  (*Finding).sides,
	"item":   func(f *Finding, m Match) Item { return f.items[m.Item] },
}).Parse(pageSource))

// WritePage writes one self-contained page, with each pair side by side as they typed it.
func WritePage(w io.Writer, findings []*Finding) error {
	var body strings.Builder
	if err := page.Execute(&body, map[string]any{"Findings": findings, "Script": markup.ScriptSource()}); err != nil {
		return err
	}
	_, err := io.WriteString(w, body.String()+string(markup.Standalone(body.String())))
	return err
}

// Who returns the student's name and id.
func (w *Work) Who() string {
	if w.Name == "" || w.Name == w.Student {
		return w.Student
	}
	return w.Name + " (" + w.Student + ")"
}

// A shade says what a piece of an answer has to do with the other side.
type shade int

const (
	unshared shade = iota
	usual          // both have it, but so does the course or much of the class
	telling
)

type piece struct {
	Text  string
	Shade shade
}

type side struct {
	Who    string
	Pieces []piece
	More   bool // it has pictures or files
}

func (f *Finding) sides(p *Pair, m Match) []side {
	a, b := p.A.Answers[m.Item], p.B.Answers[m.Item]
	return []side{
		{p.A.Who(), f.pieces(m.Item, a.Text, b.Text), a.More != ""},
		{p.B.Who(), f.pieces(m.Item, b.Text, a.Text), b.More != ""},
	}
}

// pieces cuts a text where its likeness to the other changes.
func (f *Finding) pieces(item int, text, other string) (pieces []piece) {
	kind, theirs := f.items[item].Kind, set{}
	theirs.add(kind, other)
	x, shades := f.indices[kind], make([]shade, len(text))
	grams := kind.grams(text)
	tells := func(g gram) bool {
		h := fingerprint{item, g.hash}
		return g.kept && theirs[g.hash] && x.count[h] >= 2 && x.weight(h, 2, 2) > 0
	}
	for n, g := range grams {
		if !theirs[g.hash] {
			continue
		}
		// A gram that winnowing passed over goes with its neighbours.
		s, beside := usual, grams[max(n-1, 0):min(n+2, len(grams))]
		if tells(g) || !g.kept && !f.given[kind][g.hash] && slices.ContainsFunc(beside, tells) {
			s = telling
		}
		for i := g.start; i < g.end; i++ {
			shades[i] = max(shades[i], s)
		}
	}
	start := 0
	for i := range len(text) {
		if i+1 == len(text) || shades[i+1] != shades[i] {
			pieces, start = append(pieces, piece{text[start : i+1], shades[i]}), i+1
		}
	}
	return pieces
}
