package show

import (
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestPlotsOfMachines(t *testing.T) {
	layers := mat.NewSymDense(3, []float64{0, 0, 1, 0, 0, 1, 1, 1, 0})
	for name, plots := range map[string][2]*Plot{
		"Spins": {
			Spins("a", [][]float64{{-1, 1, 0, 0.5}}, 2, 1),
			NewPlot("a", "", "").Image([][]float64{{0, 1, 0.5, 0.75}}, 2, 1).Shades(0, 1),
		},
		"Wiring": {
			Wiring("a", 2, 1, func(i, j int) bool { return i < 2 && j >= 2 }),
			NewPlot("a", "", "").Network(2, layers),
		},
	} {
		got, _ := drawn(t, plots[0])
		if want, _ := drawn(t, plots[1]); !reflect.DeepEqual(got, want) {
			t.Errorf("%s drew another picture", name)
		}
	}
}
