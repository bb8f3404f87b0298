package show_test

import (
	"math"

	"github.com/cribbook/crib/pkg/show"
)

func ExampleFigure() {
	p := show.NewPlot("The Monte Carlo rate", "draws", "error").LogX().LogY()
	p.Curve("1/√N", func(N float64) float64 { return 1 / math.Sqrt(N) }, 1, 1e4).Dashed()
	p.Points("observed", []float64{10, 100, 1000}, []float64{0.3, 0.12, 0})
	show.Figure("The error falls as the square root of the number of draws.", p)
	// Output:
	// Figure: The error falls as the square root of the number of draws.
	// Points not drawn: 1 (NaN, infinite, or not positive on a logarithmic axis).
}

func ExampleTable() {
	show.Table([]string{"N", "error"}, []any{10, 1 / math.Sqrt(10)}, []any{1000, 1 / math.Sqrt(1000)})
	// Output:
	// N     error
	// 10    0.3162
	// 1000  0.03162
}
