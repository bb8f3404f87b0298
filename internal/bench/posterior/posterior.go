// Package posterior holds four of posteriordb's models, with gradients written by
// hand. Their data and reference values are read from a file.
package posterior

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/pkg/hmc"
)

// A Posterior is a model with its data.
type Posterior struct {
	Name      string
	Data      json.RawMessage
	Reference []Moments
	Model     `json:"-"`
}

// Moments are the mean and standard deviation of one quantity.
type Moments struct {
	Parameter string
	Mean, SD  float64
}

// A Model is a density in free coordinates, so that it needs no options.
type Model struct {
	Dim  int
	LogP hmc.Density
	// Quantities returns the values that the reference describes, in its order.
	Quantities func(u []float64) []float64
	Rows       int // of data
}

var models = map[string]func(data) Model{
	"eight_schools": eightSchools, "kidiq": kidIQ, "arK": autoregression, "gp_pois_regr": poissonProcess,
}

// data has a field for each that any model reads.
type data struct {
	Y, Sigma, X []float64
	Order       int       `json:"K"`
	Counts      []float64 `json:"k"`
	KidScore    []float64 `json:"kid_score"`
	MomIQ       []float64 `json:"mom_iq"`
}

// Read returns the posteriors in a JSON file. Each is named by its data set.
func Read(path string) ([]Posterior, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var all []Posterior
	if err := json.Unmarshal(text, &all); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i := range all {
		p := &all[i]
		p.Name, _, _ = strings.Cut(p.Name, "-")
		build, ok := models[p.Name]
		if !ok {
			return nil, fmt.Errorf("%s: there is no model for %q", path, p.Name)
		}
		var d data
		if err := json.Unmarshal(p.Data, &d); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", path, p.Name, err)
		}
		p.Model = build(d)
	}
	return all, nil
}

// Traces returns the quantities of a fit, as traces[quantity][chain][draw].
func (p Posterior) Traces(fit *hmc.Fit) [][][]float64 {
	traces := make([][][]float64, len(p.Reference))
	for i := range traces {
		traces[i] = make([][]float64, len(fit.Draws))
	}
	for c, draws := range fit.Draws {
		for _, u := range draws {
			for i, value := range p.Quantities(u) {
				traces[i][c] = append(traces[i][c], value)
			}
		}
	}
	return traces
}

// Compare returns an error unless every mean is within 0.15 reference standard
// deviations of the reference, and every standard deviation within 15%.
func (p Posterior) Compare(traces [][][]float64) error {
	for i, want := range p.Reference {
		mean, sd := stat.MeanStdDev(slices.Concat(traces[i]...), nil)
		if !(math.Abs(mean-want.Mean) <= 0.15*want.SD && math.Abs(sd/want.SD-1) <= 0.15) {
			return fmt.Errorf("%s: %s is %.4g ± %.4g, and the reference is %.4g ± %.4g", p.Name, want.Parameter, mean, sd, want.Mean, want.SD)
		}
	}
	return nil
}
