package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"
)

// A row is one piece of work that Crib and a peer both do.
type row struct {
	name, peerName string
	size           int    // the usual amount of work
	unit           string // what size counts
	warmUps, runs  int
	slowPeer       bool // the peer takes minutes, so it has no warm-up and one run

	ours, peer func(b *bench, size int) (side, error)
	// agree says how the two sides' results compare, or that they are too far apart.
	agree func(ours, peer []float64) (string, error)
	// remark, if set, has more to say about the results.
	remark func(size int) (string, error)
	// cost, if set, writes an outcome whose Seconds are some other cost than time.
	cost func(float64) string
}

// A side does the work afresh. Both sides get the same number for the same turn.
type side func(turn int) (outcome, error)

// An outcome is the time that the work took, and what it found.
type outcome struct {
	Seconds float64
	Values  []float64
}

// settle lets one side's idle threads go to sleep before the other is timed.
const settle = 50 * time.Millisecond

// compare times the two sides in turn, and prints the row's line.
func (b *bench) compare(r row, out io.Writer) error {
	ours, err := r.ours(b, r.size)
	if err != nil {
		return err
	}
	peer, err := r.peer(b, r.size)
	if err != nil {
		return fmt.Errorf("%s: %w", r.peerName, err)
	}
	var ourRuns, peerRuns []outcome
	for turn := range r.warmUps + r.runs {
		counts := turn >= r.warmUps
		time.Sleep(settle)
		mine, err := ours(turn)
		if err != nil {
			return err
		}
		if counts {
			ourRuns = append(ourRuns, mine)
		}
		if r.slowPeer && turn != r.warmUps+r.runs/2 {
			continue
		}
		time.Sleep(settle)
		theirs, err := peer(turn)
		if err != nil {
			return fmt.Errorf("%s: %w", r.peerName, err)
		}
		if counts {
			peerRuns = append(peerRuns, theirs)
		}
		if len(mine.Values) == 0 || len(mine.Values) != len(theirs.Values) {
			return fmt.Errorf("we have %d results and %s has %d", len(mine.Values), r.peerName, len(theirs.Values))
		}
		if _, err := r.agree(mine.Values, theirs.Values); err != nil {
			return fmt.Errorf("the results disagree: %w", err)
		}
	}
	mine, theirs := medians(ourRuns), medians(peerRuns)
	agreement, err := r.agree(mine.Values, theirs.Values)
	if err != nil {
		return fmt.Errorf("the median results disagree: %w", err)
	}
	if r.remark != nil {
		more, err := r.remark(r.size)
		if err != nil {
			return err
		}
		agreement += "; " + more
	}
	cost := duration
	if r.cost != nil {
		cost = r.cost
	}
	_, err = fmt.Fprintf(out, "%-15s  crib %8s  %-12s %8s  (%d %s; %s)  ratio %.2f\n",
		r.name, cost(mine.Seconds), r.peerName, cost(theirs.Seconds), r.size, r.unit, agreement, theirs.Seconds/mine.Seconds)
	return err
}

// alone prints the median time of our side, in seconds.
func (b *bench) alone(r row) error {
	ours, err := r.ours(b, r.size)
	if err != nil {
		return err
	}
	var runs []outcome
	for turn := range r.warmUps + 3 {
		runtime.GC() // so that the peak memory is that of one turn
		mine, err := ours(turn)
		if err != nil {
			return err
		}
		runs = append(runs, mine)
	}
	fmt.Println(medians(runs[r.warmUps:]).Seconds)
	return nil
}

// medians returns the median time, and the median of each value.
func medians(runs []outcome) outcome {
	median := func(of func(outcome) float64) float64 {
		xs := make([]float64, len(runs))
		for i, run := range runs {
			xs[i] = of(run)
		}
		slices.Sort(xs)
		return (xs[(len(xs)-1)/2] + xs[len(xs)/2]) / 2
	}
	middle := outcome{Seconds: median(func(o outcome) float64 { return o.Seconds })}
	for i := range runs[0].Values {
		middle.Values = append(middle.Values, median(func(o outcome) float64 { return o.Values[i] }))
	}
	return middle
}

// duration writes a time to three figures.
func duration(seconds float64) string {
	if seconds < 0.9995 {
		return fmt.Sprintf("%.3g ms", 1000*seconds)
	}
	if seconds < 100 {
		return fmt.Sprintf("%.3g s", seconds)
	}
	return fmt.Sprintf("%.0f s", seconds)
}
