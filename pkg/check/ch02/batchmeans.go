package ch02

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
)

type batchFunc = func(trace []float64, batches int) float64

// BatchMeansError asks for the batch-means standard error of a trace's mean.
var BatchMeansError = check.Exercise[batchFunc]{
	ID: "02-batch-means", Func: "BatchMeansError",
	Criteria: []check.Criterion[batchFunc]{
		{Name: "batches that fit exactly", Marks: 7, Test: batchTest(false)},
		{Name: "values left over", Marks: 3, Test: batchTest(true)},
	},
}

func batchTest(leftOver bool) func(*rand.Rand, batchFunc) error {
	return func(rng *rand.Rand, answer batchFunc) error {
		return check.Repeat(30, func(i int) error {
			batches, size, spare := 3+i/5, 2+i/3, 0
			if i >= 28 { // the fewest batches, and the shortest
				batches, size = 2+3*(i-28), 7-6*(i-28)
			}
			if leftOver {
				spare = 1 + rng.IntN(batches-1)
			}
			trace := randomWeights(rng, spare+batches*size)
			if i%2 == 1 {
				trace = draw.Vector(rng, len(trace), -9, 9)
			}
			spread := func(values []float64, means ...float64) float64 {
				for batch := range slices.Chunk(values, size) {
					means = append(means, stat.Mean(batch, nil))
				}
				return stat.StdDev(means, nil)
			}
			var in check.Inputs
			b := float64(batches)
			want, paddedSpread := spread(trace[spare:])/math.Sqrt(b), spread(trace[spare:], make([]float64, batches)...)
			return in.Or(check.Number(fmt.Sprintf("BatchMeansError(%g, %d)", trace, batches), answer(in.Slice(trace), batches), want, check.Tolerance,
				check.If(stat.StdDev(trace, nil)/math.Sqrt(float64(len(trace))), "this treats the states as independent: use the spread of the batches' means"),
				check.If(want*math.Sqrt(b), "this is the error of one batch's mean: the whole mean averages B of them"),
				check.If(want*math.Sqrt(b/float64(len(trace))), "you divided by the root of the trace's length: there are only B means, so divide by √B"),
				check.If(paddedSpread/math.Sqrt(b), "the means come after B zeros: make([]float64, B) already has length B, so set its entries and do not append"),
				check.If(want*want, "this is a variance: take its square root"),
				check.If(want*math.Sqrt((b-1)/b), "the variance of the means has divisor B, and should have B − 1"),
				check.If(spread(trace[:batches*size])/math.Sqrt(b), "the spare values were dropped from the end: drop the earliest")))
		})
	}
}
