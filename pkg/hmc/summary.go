package hmc

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/stat"

	"github.com/cribbook/crib/pkg/mcmc"
)

// An Estimate summarises the draws of one quantity.
type Estimate struct {
	Name             string
	Mean, MCSE       float64 // the mean, and its Monte Carlo standard error
	SD               float64
	Q5, Median, Q95  float64
	BulkESS, TailESS float64
	RHat             float64
}

// Summarise returns the estimate from one trace for each chain.
func Summarise(name string, traces ...[]float64) Estimate {
	sorted := slices.Sorted(slices.Values(slices.Concat(traces...)))
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, sorted, nil) }
	mean, sd := stat.MeanStdDev(sorted, nil)
	return Estimate{name, mean, mcmc.MCSE(traces...), sd, quantile(0.05), quantile(0.5), quantile(0.95),
		mcmc.BulkESS(traces...), mcmc.TailESS(traces...), mcmc.RHat(traces...)}
}

// A Summary holds a fit's estimates and diagnostics. Print it to read them.
type Summary struct {
	Parameters  []Estimate
	Divergences int       // draws on the way to which a trajectory diverged
	Saturated   int       // draws on the way to which one was cut short by MaxDepth
	EBFMI       []float64 // of each chain
	// Warnings say in words why not to trust the estimates. To have none is no proof that they are right.
	Warnings []string
	// Notes say what else is worth knowing.
	Notes []string
}

// Summary works out the estimates and diagnostics.
func (f *Fit) Summary() Summary {
	s := Summary{EBFMI: f.EBFMI}
	for i, name := range f.Names {
		s.Parameters = append(s.Parameters, Summarise(name, f.Traces(i)...))
	}
	for _, stats := range f.Stats {
		for _, t := range stats {
			if t.Divergent {
				s.Divergences++
			}
			if t.Saturated {
				s.Saturated++
			}
		}
	}
	s.judge(f)
	return s
}

// EBFMI compares the energy's change in one transition with its spread over the chain:
//
//	Σ (Hₖ − Hₖ₋₁)² / Σ (Hₖ − H̄)².
//
// Below about 0.3, fresh momenta carry the chain between energy levels too slowly.
func EBFMI(energies []float64) float64 {
	var changes float64
	for k := 1; k < len(energies); k++ {
		change := energies[k] - energies[k-1]
		changes += change * change
	}
	return changes / (float64(len(energies)-1) * stat.Variance(energies, nil))
}

// judge writes the warnings and notes. The limits on R-hat and the effective
// sample sizes are those of Vehtari and others (2021).
func (s *Summary) judge(f *Fit) {
	warn := func(format string, args ...any) { s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...)) }
	total, enough := len(f.Draws)*len(f.Draws[0]), 100*float64(max(4, len(f.Draws)))
	if s.Divergences > 0 {
		warn("%d of %d draws had a divergence, so the chains may be missing part of the target. "+
			"Declare any bounds as Constraints, raise Accept towards 1, or write the model in other variables.", s.Divergences, total)
	}
	if f.NaNs > 0 {
		warn("logp was NaN or +Inf at %d points, which were taken to have no probability. Look for an overflow, or the log of a negative number.", f.NaNs)
	}
	if names := s.where(func(e Estimate) bool { return math.IsNaN(e.RHat) }); names != "" {
		warn("There are no diagnostics for %s: the draws are too few, all the same, or not finite.", names)
	}
	if names := s.where(func(e Estimate) bool { return e.RHat > 1.01 }); names != "" {
		warn("R-hat is above 1.01 for %s: the chains disagree. Look at the traces, and run for longer.", names)
	}
	if names := s.where(func(e Estimate) bool {
		return !math.IsNaN(e.RHat) && !(min(e.BulkESS, e.TailESS) >= enough)
	}); names != "" {
		warn("The effective sample size is below %.0f for %s, so even the standard errors are unsure. Take more Draws.", enough, names)
	}
	if least := slices.Min(s.EBFMI); least < 0.3 {
		warn("E-BFMI is as low as %.2f, where 0.3 is wanted: the chains move slowly between the centre and the tails. Write the model in other variables.", least)
	}
	if names := s.where(func(e Estimate) bool { return e.SD > e.Q95-e.Q5 }); names != "" {
		warn("A few far draws rule the mean and sd of %s, which may not even exist. Use the quantiles.", names)
	}
	if s.Saturated > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("%d of %d draws had a trajectory that reached MaxDepth before it turned. That is slow, but not wrong.", s.Saturated, total))
	}
	if f.Thin > 1 {
		s.Notes = append(s.Notes, fmt.Sprintf("Each draw took %d transitions.", f.Thin))
	}
	if len(f.Rescued) > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("Chains %v were stranded early in the warm-up, in a region with next to no probability, "+
			"and went on from another chain's position. The target may have minor modes.", f.Rescued))
	}
}

// where names the first few parameters that are bad.
func (s *Summary) where(bad func(Estimate) bool) string {
	const most = 5
	var names []string
	for _, e := range s.Parameters {
		if bad(e) {
			names = append(names, e.Name)
		}
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// String returns a table of the estimates, followed by the diagnostics and the verdict.
func (s Summary) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	_, _ = fmt.Fprintln(table, "\tmean\tMCSE\tsd\t5%\t50%\t95%\tbulk ESS\ttail ESS\tR-hat\t") // a Builder cannot fail
	for _, e := range s.Parameters {
		// Keep enough digits to show the spread, however far from zero the mean is.
		digits := 4
		if extra := math.Log10(math.Abs(e.Mean) / e.SD); extra > 2 {
			digits += int(min(extra-1, 12))
		}
		_, _ = fmt.Fprintf(table, "%s\t%.*g\t%.2g\t%.3g\t%.*g\t%.*g\t%.*g\t%.0f\t%.0f\t%.3f\t\n", e.Name, digits, e.Mean, e.MCSE, e.SD,
			digits, e.Q5, digits, e.Median, digits, e.Q95, e.BulkESS, e.TailESS, e.RHat)
	}
	_ = table.Flush()
	fmt.Fprintf(&text, "\nDivergences: %d. Saturated trees: %d. E-BFMI: %.2f.\n", s.Divergences, s.Saturated, s.EBFMI)
	for _, note := range s.Notes {
		text.WriteString(note + "\n")
	}
	if len(s.Warnings) == 0 {
		return text.String() + "The diagnostics found no reason to distrust these estimates."
	}
	return text.String() + "Do not trust these estimates yet:\n- " + strings.Join(s.Warnings, "\n- ")
}
