// Package field infers a function on a rectangle from observations at some of
// the cells of a grid.
//
// A field is a []float64 with one value for each site of a [Grid]. Its [Prior]
// is Gaussian, and is held as two small matrices, one for each side of the
// grid. [Data] give its likelihood. The two are what mcmc.PCN and
// mcmc.EllipticalSlice ask for.
package field

import (
	"fmt"
	"math"
)

// MaxSide is the most rows, or columns, that a grid may have.
const MaxSide = 1024

// A Grid cuts the rectangle [0, Width] × [0, Height] into equal cells. A site
// is the centre of a cell. Sites are numbered row by row from the bottom left,
// so the one in row i and column j is i·Cols + j.
type Grid struct {
	Rows, Cols    int
	Width, Height float64
}

// Square returns the grid of n × n cells on the unit square.
func Square(n int) Grid { return Grid{Rows: n, Cols: n, Width: 1, Height: 1} }

// Len returns the number of sites.
func (g Grid) Len() int { return g.Rows * g.Cols }

// Point returns the (x, y) of a site.
func (g Grid) Point(site int) []float64 {
	if site < 0 || site >= g.Len() {
		panic(g.noSite(site))
	}
	row, col := float64(site/g.Cols), float64(site%g.Cols)
	return []float64{(col + 0.5) * g.Width / float64(g.Cols), (row + 0.5) * g.Height / float64(g.Rows)}
}

// Sites returns the site whose cell holds each point (x, y). A point on the
// line between two cells goes to the one above or to the right, if there is one.
func (g Grid) Sites(points [][]float64) ([]int, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	sites := make([]int, len(points))
	for n, p := range points {
		if len(p) != 2 || !(p[0] >= 0 && p[0] <= g.Width && p[1] >= 0 && p[1] <= g.Height) {
			return nil, fmt.Errorf("field: point %d is %v, which is not an (x, y) in [0, %v] × [0, %v]", n, p, g.Width, g.Height)
		}
		sites[n] = cell(p[1]/g.Height, g.Rows)*g.Cols + cell(p[0]/g.Width, g.Cols)
	}
	return sites, nil
}

// cell returns which of n equal parts of [0, 1] holds t. The allowance is for a
// point on a line, which rounding may have put just short of it.
func cell(t float64, n int) int { return min(int(t*float64(n)+1e-9), n-1) }

// Count returns the number of points in each cell.
func (g Grid) Count(points [][]float64) ([]float64, error) {
	sites, err := g.Sites(points)
	if err != nil {
		return nil, err
	}
	counts := make([]float64, g.Len())
	for _, site := range sites {
		counts[site]++
	}
	return counts, nil
}

func (g Grid) check() error {
	if min(g.Rows, g.Cols) < 1 || max(g.Rows, g.Cols) > MaxSide {
		return fmt.Errorf("field: the grid has %d rows and %d columns, but each must be from 1 to %d", g.Rows, g.Cols, MaxSide)
	}
	if !positive(g.Width) || !positive(g.Height) {
		return fmt.Errorf("field: the grid's Width is %v and its Height %v, but both must be positive and finite", g.Width, g.Height)
	}
	return nil
}

// holds returns an error unless f has one value for each site.
func (g Grid) holds(f []float64) error {
	if len(f) != g.Len() {
		return fmt.Errorf("field: the field has %d values, but the %d × %d grid has %d sites", len(f), g.Rows, g.Cols, g.Len())
	}
	return nil
}

func (g Grid) noSite(site int) error {
	return fmt.Errorf("field: there is no site %d: those of a %d × %d grid run from 0 to %d", site, g.Rows, g.Cols, g.Len()-1)
}

func finite(v float64) bool   { return !math.IsNaN(v) && !math.IsInf(v, 0) }
func positive(v float64) bool { return v > 0 && finite(v) }
