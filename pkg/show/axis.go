package show

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

type axis struct {
	label      string
	log, fixed bool
	lo, hi     float64
	names      []plot.Tick // shown in place of numbers
}

func (a *axis) fix(method string, lo, hi float64) {
	requireRange(method, lo, hi)
	a.lo, a.hi, a.fixed = lo, hi, true
}

// holds reports whether v has a place on the axis, were it long enough.
func (a *axis) holds(v float64) bool { return finite(v) && (v > 0 || !a.log) }

// warp maps a value to the scale on which the axis is even, and unwarp maps it back.
func (a *axis) warp(v float64) float64 {
	if a.log {
		return math.Log10(v)
	}
	return v
}

func (a *axis) unwarp(v float64) float64 {
	if a.log {
		return math.Pow(10, v)
	}
	return v
}

// fraction returns how far along the axis v lies, and value is its inverse.
func (a *axis) fraction(v float64) float64 {
	return (a.warp(v) - a.warp(a.lo)) / (a.warp(a.hi) - a.warp(a.lo))
}

func (a *axis) value(fraction float64) float64 {
	return a.unwarp(a.warp(a.lo) + fraction*(a.warp(a.hi)-a.warp(a.lo)))
}

// fit sets the ends of an axis that has none, so that it reaches every value
// with a margin. The function reach says what each series needs.
func (a *axis) fit(all []*series, reach func(*series) (values []float64, zero bool)) {
	require(!a.log || a.names == nil, "an axis that names bars or cells cannot be logarithmic")
	if a.fixed {
		require(a.holds(a.lo), "a logarithmic axis cannot start at %v", a.lo)
		return
	}
	lo, hi, margin, grounded := math.Inf(1), math.Inf(-1), 0.04, false
	for _, s := range all {
		values, zero := reach(s)
		grounded = grounded || zero && !a.log
		if s.tight {
			margin = 0
		}
		for _, v := range values {
			if a.holds(v) {
				lo, hi = min(lo, a.warp(v)), max(hi, a.warp(v))
			}
		}
	}
	if grounded {
		lo, hi = min(lo, 0), max(hi, 0)
	}
	// The limit keeps the length of the axis finite, however far a chain has diverged.
	limit := a.warp(1e300)
	if lo > hi {
		lo, hi = 0, 1
	}
	lo, hi = min(max(lo, -limit), limit), min(max(hi, -limit), limit)
	pad := margin * (hi - lo)
	if size := math.Abs(hi); hi-lo <= max(1e-12*size, 1e-300) {
		pad = max(0.5, 0.05*size)
	}
	if !grounded || lo < 0 {
		lo -= pad
	}
	a.lo, a.hi = a.unwarp(lo), a.unwarp(min(hi+pad, a.warp(1e305)))
	if a.log {
		a.lo = max(a.lo, 1e-305)
	}
}

// ticks returns at most about n round values on the axis.
func (a *axis) ticks(n int) []plot.Tick {
	if a.names != nil {
		return slices.DeleteFunc(slices.Clone(a.names), func(t plot.Tick) bool { return t.Value < a.lo || t.Value > a.hi })
	}
	if a.log {
		if ticks := logTicks(a.lo, a.hi, n); len(ticks) >= 2 {
			return ticks
		}
	}
	step := roundUp((a.hi - a.lo) / float64(n))
	first, size := math.Ceil(a.lo/step-1e-9), max(math.Abs(a.lo), math.Abs(a.hi))
	var ticks []plot.Tick
	for i := 0; i <= n && (first+float64(i))*step <= a.hi+1e-9*step; i++ {
		v := (first + float64(i)) * step
		label := strconv.FormatFloat(v, 'f', max(0, -exponent(step)), 64)
		if size >= 1e6 || size < 1e-3 {
			label = scientific(v, exponent(size)-exponent(step))
		}
		if v == 0 {
			label = "0"
		}
		ticks = append(ticks, plot.Tick{Value: min(max(v, a.lo), a.hi), Label: strings.ReplaceAll(label, "-", "−")})
	}
	return ticks
}

func logTicks(lo, hi float64, n int) []plot.Tick {
	decades := math.Log10(hi) - math.Log10(lo)
	multiples, stride := []float64{1}, 1
	switch {
	case 3*decades <= float64(n)+1:
		multiples = []float64{1, 2, 5}
	case decades < 2.5:
		multiples = []float64{1, 3}
	case decades > float64(n)+1:
		stride = int(roundUp(decades / float64(n+1)))
	}
	var ticks []plot.Tick
	for e := exponent(lo); e <= exponent(hi); e++ {
		for _, m := range multiples {
			v := m * math.Pow10(e)
			if e%stride != 0 || v < lo*(1-1e-9) || v > hi*(1+1e-9) {
				continue
			}
			label := scientific(v, 0)
			if lo > 2e-4 && hi < 5e4 {
				label = strconv.FormatFloat(v, 'f', max(0, -e), 64)
			}
			ticks = append(ticks, plot.Tick{Value: min(max(v, lo), hi), Label: label})
		}
	}
	return ticks
}

func exponent(v float64) int { return int(math.Floor(math.Log10(v) + 1e-9)) }

// roundUp returns the least of 1, 2 or 5 times a power of ten that is at least v.
func roundUp(v float64) float64 {
	unit := math.Pow10(exponent(v))
	for _, m := range []float64{1, 2, 5} {
		if m*unit >= v*(1-1e-9) {
			return m * unit
		}
	}
	return 10 * unit
}

// spacedTicks returns at most about n ticks, whose labels stay apart on an axis of the
// given length. The function extent says how much of that length a label takes.
func (a *axis) spacedTicks(n int, length vg.Length, extent func(label string) vg.Length) []plot.Tick {
	ticks := a.ticks(n)
	crowded := func() bool {
		for i := 1; i < len(ticks) && a.names == nil; i++ {
			room := length * vg.Length(a.fraction(ticks[i].Value)-a.fraction(ticks[i-1].Value))
			if (extent(ticks[i].Label)+extent(ticks[i-1].Label))/2+5 > room {
				return true
			}
		}
		return false
	}
	for ; n > 2 && crowded(); n-- {
		ticks = a.ticks(n - 1)
	}
	if crowded() {
		ticks = []plot.Tick{ticks[0], ticks[len(ticks)-1]}
	}
	if crowded() {
		return ticks[1:]
	}
	return ticks
}

func labelWidth(label string) vg.Length { return legendStyle().Width(label) }
func labelHeight(string) vg.Length      { return tickSize }

// style makes one of gonum's axes look like a, with about n ticks along its length. It is given
// warped values, since on its own log scale gonum leaves room for the label in the wrong place.
func (a *axis) style(to *plot.Axis, n int, length vg.Length, extent func(string) vg.Length) {
	to.Min, to.Max = a.warp(a.lo), a.warp(a.hi)
	to.Padding = 0
	to.Color, to.Width = axisInk, 0.75
	to.Label.TextStyle = textStyle(labelSize, ink, text.XCenter, to.Label.TextStyle.YAlign)
	to.Label.Text, to.Label.Padding = strings.Join(wrap(to.Label.TextStyle, a.label, max(length+10, 100)), "\n"), 4
	to.Tick.Label = textStyle(tickSize, axisInk, to.Tick.Label.XAlign, to.Tick.Label.YAlign)
	to.Tick.Color, to.Tick.Width, to.Tick.Length = axisInk, 0.75, 3
	to.Tick.Marker = plot.ConstantTicks(Map(a.spacedTicks(n, length, extent), func(t plot.Tick) plot.Tick {
		return plot.Tick{Value: a.warp(t.Value), Label: t.Label}
	}))
}

// spaceNames keeps the names along a horizontal axis from running into each other. It
// breaks them into lines; failing that it slants a few, or shows only some of many.
func (a *axis) spaceNames(to *plot.Axis, length vg.Length) {
	if len(a.names) < 2 {
		return
	}
	room := length * vg.Length((a.names[1].Value-a.names[0].Value)/(a.hi-a.lo))
	crowding := func(ticks []plot.Tick) (most float64) {
		for _, t := range ticks {
			most = max(most, float64((to.Tick.Label.Width(t.Label)+6)/room))
		}
		return most
	}
	ticks := a.ticks(0)
	broken := Map(ticks, func(t plot.Tick) plot.Tick {
		return plot.Tick{Value: t.Value, Label: strings.ReplaceAll(t.Label, " ", "\n")}
	})
	switch {
	case crowding(ticks) <= 1:
	case crowding(broken) <= 1:
		ticks, to.Tick.Label.YAlign = broken, text.YTop
	case len(ticks) <= 16:
		to.Tick.Label.Rotation, to.Tick.Label.XAlign, to.Tick.Label.YAlign = 1, text.XRight-0.08, text.YCenter
	default:
		stride := int(roundUp(crowding(ticks)))
		ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return int(t.Value)%stride != 0 })
	}
	to.Tick.Marker = plot.ConstantTicks(ticks)
}
