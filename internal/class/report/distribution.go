package report

import (
	"math"
	"slices"

	"github.com/cribbook/crib/internal/class/gradebook"
)

// A Distribution is the marks that a class has for one thing.
type Distribution struct {
	Most    float64
	Marks   []float64
	Waiting int // have no mark yet, and are in no figure
}

func (d *Distribution) add(points *float64) {
	if points == nil {
		d.Waiting++
	} else {
		d.Marks = append(d.Marks, *points)
	}
}

// Mean needs at least one mark.
func (d Distribution) Mean() float64 {
	sum := 0.0
	for _, m := range d.Marks {
		sum += m
	}
	return sum / float64(len(d.Marks))
}

// Median needs at least one mark.
func (d Distribution) Median() float64 {
	sorted, n := slices.Sorted(slices.Values(d.Marks)), len(d.Marks)
	return (sorted[(n-1)/2] + sorted[n/2]) / 2
}

// A Bar counts the marks from its own up to, but not including, the next bar's.
type Bar struct {
	From   float64
	N      int
	Height int // in hundredths of the tallest's
}

// Bars returns a histogram of at most 11 bars with round widths. The last holds full marks alone.
func (d Distribution) Bars() (bars []Bar) {
	const rounding = 1e-9 // of weighted sums
	width := 1.0
	for i := 0; d.Most/width > 10+rounding; i++ {
		width *= []float64{2, 2.5, 2}[i%3]
	}
	for from := 0.0; from < d.Most-rounding; from += width {
		bars = append(bars, Bar{From: from})
	}
	bars = append(bars, Bar{From: d.Most})
	tallest := 1
	for _, m := range d.Marks {
		i := len(bars) - 1
		for i > 0 && m < bars[i].From-rounding {
			i--
		}
		bars[i].N++
		tallest = max(tallest, bars[i].N)
	}
	for i, b := range bars {
		bars[i].Height = int(math.Ceil(100 * float64(b.N) / float64(tallest)))
	}
	return bars
}

func number(x float64) string { return gradebook.Number(&x) }
