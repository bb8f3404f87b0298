package hmc

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// statNames are Stan's names for the statistics, which other tools know.
var statNames = []string{"lp__", "accept_stat__", "stepsize__", "treedepth__", "n_leapfrog__", "divergent__", "energy__"}

// WriteCSV writes every draw on a row: its chain and its number, both counted
// from 0, its statistics under Stan's names, and then the parameters. For ArviZ:
//
//	draws = pandas.read_csv("draws.csv", index_col=["chain", "draw"]).to_xarray()
//	arviz.summary(draws)
func (f *Fit) WriteCSV(w io.Writer) error {
	rows := [][]string{slices.Concat([]string{"chain", "draw"}, statNames, f.Names)}
	for c, draws := range f.Draws {
		for k := range draws {
			rows = append(rows, append([]string{strconv.Itoa(c), strconv.Itoa(k)}, f.row(c, k)...))
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// WriteStanCSV writes one chain as CmdStan would, for arviz.from_cmdstan. That
// format writes x[2] as x.3, since it counts from 1. So if any name has the index
// 0, the indices of all the names with its stem are raised by one.
func (f *Fit) WriteStanCSV(w io.Writer, chain int) error {
	if chain < 0 || chain >= len(f.Draws) {
		return fmt.Errorf("hmc: there is no chain %d among %d", chain, len(f.Draws))
	}
	if _, err := fmt.Fprintf(w, "# num_samples = %d\n# num_warmup = 0\n# save_warmup = 0\n# thin = 1\n", len(f.Draws[chain])); err != nil {
		return err
	}
	rows := [][]string{slices.Clone(statNames)}
	for _, name := range f.Names {
		stem, index, _ := strings.Cut(strings.TrimSuffix(name, "]"), "[")
		if i, err := strconv.Atoi(index); err == nil {
			if slices.Contains(f.Names, stem+"[0]") {
				i++
			}
			name = stem + "." + strconv.Itoa(i)
		}
		rows[0] = append(rows[0], name)
	}
	for k := range f.Draws[chain] {
		rows = append(rows, f.row(chain, k))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (f *Fit) row(chain, draw int) (cells []string) {
	s, divergent := f.Stats[chain][draw], 0.0
	if s.Divergent {
		divergent = 1
	}
	stats := []float64{s.LogP, s.Accept, s.StepSize, float64(s.Depth), float64(s.Steps), divergent, s.Energy}
	for _, value := range append(stats, f.Draws[chain][draw]...) {
		cells = append(cells, strconv.FormatFloat(value, 'g', -1, 64))
	}
	return cells
}
