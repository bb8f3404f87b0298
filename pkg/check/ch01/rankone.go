package ch01

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/draw"
)

type solveFunc = func(d, u, b []float64) []float64

// RankOneSolve checks the solution of (D + uuᵀ)x = b.
var RankOneSolve = check.Exercise[solveFunc]{
	ID: "01-rank-one-solve", Func: "RankOneSolve", Avoid: library,
	Criteria: []check.Criterion[solveFunc]{
		{Name: "solves the system", Marks: 6, Test: solves},
		{Name: "memory grows only as N", Marks: 4, Test: solvesWithoutMatrix},
	},
}

// corrected returns D⁻¹b − D⁻¹u·t/denominator(s), where s = uᵀD⁻¹u and t = uᵀD⁻¹b.
func corrected(d, u, b []float64, denominator func(s float64) float64) []float64 {
	x := floats.DivTo(make([]float64, len(d)), b, d)
	z := floats.DivTo(make([]float64, len(d)), u, d)
	floats.AddScaled(x, -floats.Dot(u, x)/denominator(floats.Dot(u, z)), z)
	return x
}

func onePlus(s float64) float64 { return 1 + s }

func solves(rng *rand.Rand, answer solveFunc) error {
	return check.Repeat(trials, func(i int) error {
		d, u, b := draw.Vector(rng, size(i), 0.5, 4), draw.Vector(rng, size(i), -2, 2), draw.Vector(rng, size(i), -3, 3)
		overD := floats.DivTo(make([]float64, len(d)), b, d)
		undivided := corrected(d, u, b, onePlus)
		for n := range undivided {
			undivided[n] = overD[n] + d[n]*(undivided[n]-overD[n])
		}
		var in check.Inputs
		got := answer(in.Slice(d), in.Slice(u), in.Slice(b))
		return in.Or(check.Vector(fmt.Sprintf("RankOneSolve(%v, %v, %v)", d, u, b), got, corrected(d, u, b, onePlus), check.Tolerance,
			check.If(corrected(d, u, b, func(s float64) float64 { return s }), "the denominator has lost its 1: it is 1 + uᵀD⁻¹u"),
			check.If(corrected(d, u, b, func(s float64) float64 { return -1 - s }), "the correction is subtracted, not added"),
			check.If(corrected(d, u, b, func(float64) float64 { return 1 + floats.Dot(u, u) }), "the denominator needs D⁻¹ between uᵀ and u"),
			check.If(undivided, "the correction is a multiple of D⁻¹u, not of u: divide it by dₙ too"),
			check.If(overD, "this solves Dx = b, without the term uuᵀ")))
	})
}

// solvesWithoutMatrix counts the bytes allocated, which is steadier than timing.
func solvesWithoutMatrix(rng *rand.Rand, answer solveFunc) error {
	const N = 400
	// With u small and b leaning along it, every term of the formula still matters at this size.
	d, u, b := draw.Vector(rng, N, 0.5, 4), draw.Vector(rng, N, -0.2, 0.2), draw.Vector(rng, N, -3, 3)
	floats.AddScaled(b, 20, u)
	want := corrected(d, u, b, onePlus)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := answer(d, u, b)
	runtime.ReadMemStats(&after)
	if !slices.EqualFunc(got, want, func(x, y float64) bool { return check.Close(x, y, check.Tolerance) }) {
		return fmt.Errorf("it does not solve a system of size %d", N)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 8*N*N/3 {
		return check.Diagnosis("the answer is right, but it takes the memory of an N×N matrix. Apply the formula to b from the right, so that every product is a vector or a number",
			"At N = %d it allocated %d kB; a vector takes %d kB", N, used/1000, 8*N/1000)
	}
	return nil
}
