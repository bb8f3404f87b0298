package show

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestLabels(t *testing.T) {
	for want, values := range map[string][]float64{
		"0.0014 0.001":              {0.0014, 0.001},
		"0.0123 0.000123 1.23×10⁻⁵": {0.012345, 0.00012345, 0.000012345},
		"0.9995 1 0.5":              {0.9995, 1, 0.5},
		"1851 1852 1000 −12345":     {1851, 1852, 999.7, -12345},
		"1851.2 1851.4":             {1851.23, 1851.37},
		"1.0001×10⁹ 10⁹":            {1.0001e9, 1e9},
		"0.3 0.3":                   {0.3, math.Nextafter(0.3, 1)},
		"0 10⁻³⁰⁰ ∞ −∞ NaN":         {math.Copysign(0, -1), 1e-300, math.Inf(1), math.Inf(-1), math.NaN()},
	} {
		if got := strings.Join(Map(values, labels(values...)), " "); got != want {
			t.Errorf("%v are labelled %q, want %q", values, got, want)
		}
	}
}

func TestNumbersKeepTheirOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		centre, step := rng.NormFloat64()*math.Pow10(rng.IntN(24)-12), math.Pow10(-1-rng.IntN(8))
		values := Map(rng.Perm(9)[:4], func(k int) float64 { return centre * (1 + step*float64(k)) })
		slices.Sort(values)
		texts := Map(values, numbers(values...))
		read := Map(texts, func(s string) float64 { return Must(strconv.ParseFloat(s, 64)) })
		if !slices.IsSorted(read) || len(slices.Compact(slices.Clone(read))) < 4 || math.Abs(read[0]/values[0]-1) > 5e-4 {
			t.Fatalf("%v are written as %v", values, texts)
		}
	}
}

func TestCloseValuesAreToldApartEverywhere(t *testing.T) {
	m := mat.NewDense(2, 2, []float64{0.50001, 0.50002, 0.0014, 0.001})
	wantAll(t, capture(t, func() { Matrix("", m) }).plain, "[0.50001 0.50002] [0.0014 0.001]")
	wantAll(t, capture(t, func() { Table([]string{"a", "b"}, []any{2000.1, []float64{2000.2}}) }).plain, "2000.1  [2000.2]")
	wantAll(t, capture(t, func() { Figure("a", NewPlot("", "", "").HLine("", 2004).YRange(1999, 2000)) }).plain, "up to 2004.")
	wantAll(t, capture(t, func() { Figure("a", NewPlot("", "", "").HLine("", 1.0003).YRange(0.99, 1)) }).plain, "up to 1.0003.")
	for _, p := range []*Plot{NewPlot("", "", "").Flow([]string{"a", "b"}, m), NewPlot("", "", "").Cells("", m)} {
		wantAll(t, proved(p, phoneSize).words(), "|0.50001|", "|0.50002|", "|0.0014|", "|0.001|")
	}
	wantAll(t, proved(NewPlot("", "", "").Field("", []float64{7.0001, 7.0003}, 2, 0, 1, 0, 1), phoneSize).words(), "|7.0001|", "|7.0003|")
}
