package hmc

// A Fit is the result of [Sample].
type Fit struct {
	Names   []string
	Draws   [][][]float64 // Draws[chain][draw][i] is parameter i
	Stats   [][]Stats     // Stats[chain][draw] describes the transitions that led to it
	Metrics []Metric      // each chain's, for the free coordinates

	EBFMI     []float64 // each chain's
	Thin      int       // transitions for each draw
	Gradients int       // calls of logp, warm-up included
	NaNs      int       // calls of logp after the warm-up that gave NaN or +Inf
	// Rescued lists the chains that were stranded early in the warm-up, in a region
	// with next to no probability, and went on from another chain's position.
	Rescued []int
}

// Traces returns the values of parameter i, with a slice for each chain.
func (f *Fit) Traces(i int) [][]float64 {
	return f.TracesOf(func(x []float64) float64 { return x[i] })
}

// TracesOf returns the values of any function of the parameters, with a slice for each chain.
func (f *Fit) TracesOf(g func(x []float64) float64) [][]float64 {
	traces := make([][]float64, len(f.Draws))
	for c, draws := range f.Draws {
		traces[c] = make([]float64, len(draws))
		for k, x := range draws {
			traces[c][k] = g(x)
		}
	}
	return traces
}

// Divergent returns the draws whose trajectories diverged. They lie near the trouble.
func (f *Fit) Divergent() (draws [][]float64) {
	for c, stats := range f.Stats {
		for k, s := range stats {
			if s.Divergent {
				draws = append(draws, f.Draws[c][k])
			}
		}
	}
	return draws
}
