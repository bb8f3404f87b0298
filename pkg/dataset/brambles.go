package dataset

import (
	_ "embed"
	"strings"
)

//go:embed data/brambles.csv
var bramblesCSV string

// Brambles returns the (x, y) of all 823 living bramble canes in a plot 9 m
// square, and the age of each: 0, 1 or 2 years. The unit of length is the side
// of the plot, so the points lie in the unit square.
//
// The data are from Hutchings (1979) and Diggle (1983), through the R package
// boot, whose licence is "Unlimited".
func Brambles() (points [][]float64, ages []int) {
	for _, row := range rows(strings.NewReader(bramblesCSV))[1:] {
		points = append(points, []float64{number(row[0]), number(row[1])})
		ages = append(ages, int(number(row[2])))
	}
	return points, ages
}
