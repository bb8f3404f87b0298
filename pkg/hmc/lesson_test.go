package hmc

import (
	"math"
	"testing"

	"github.com/cribbook/crib/pkg/dataset"
)

// Chapter 08 says that the 90% interval for the halving time includes 38 years.
// Most random starts overflow here, or nearly do.
func TestTheCoalTask(t *testing.T) {
	years, counts := dataset.Coal()
	fit := mustSample(t, 2, func(x, grad []float64) (logP float64) {
		for n, year := range years {
			logMean := x[0] + x[1]*year
			miss := counts[n] - math.Exp(logMean)
			logP += counts[n]*logMean - math.Exp(logMean)
			grad[0], grad[1] = grad[0]+miss, grad[1]+miss*year
		}
		return logP
	}, Options{})
	e := Summarise("halving", fit.TracesOf(func(x []float64) float64 { return -math.Ln2 / x[1] })...)
	if s := fit.Summary(); math.Abs(e.Median-38) > 1 || len(s.Warnings) > 0 {
		t.Errorf("the halving time is %+v, and the summary\n%v", e, s)
	}
}
