package rkhs_test

import (
	"fmt"
	"log"

	"github.com/cribbook/crib/pkg/rkhs"
	"gonum.org/v1/gonum/floats"
)

func ExamplePoisson_Fit() {
	xs, y := rkhs.Points([]float64{0, 1, 2, 3, 4}), []float64{1, 0, 3, 7, 4}
	model, err := rkhs.Poisson{Kernel: rkhs.RBF(1), Lambda: 0.5}.Fit(xs, y)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("among the data %.3f, far away %.3f\n", model.Mean([]float64{2.5}), model.Mean([]float64{20}))
	// Output: among the data 4.897, far away 1.000
}

func ExamplePivotedCholesky() {
	// The RKHS of this kernel is the cubics, which have four coefficients.
	xs := rkhs.Points(floats.Span(make([]float64, 1000), -1, 1))
	L := rkhs.PivotedCholesky(rkhs.Polynomial(3, 1), xs, 1e-12, len(xs))
	fmt.Println("rank", len(L.Columns))
	// Output: rank 4
}
