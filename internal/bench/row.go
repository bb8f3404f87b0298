package main

import (
	"fmt"
	"io"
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
	var ourTimes, peerTimes []float64
	var agreement string
	for turn := range r.warmUps + r.runs {
		counts := turn >= r.warmUps
		time.Sleep(settle)
		mine, err := ours(turn)
		if err != nil {
			return err
		}
		if counts {
			ourTimes = append(ourTimes, mine.Seconds)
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
			peerTimes = append(peerTimes, theirs.Seconds)
		}
		if len(mine.Values) == 0 || len(mine.Values) != len(theirs.Values) {
			return fmt.Errorf("we have %d results and %s has %d", len(mine.Values), r.peerName, len(theirs.Values))
		}
		if agreement, err = r.agree(mine.Values, theirs.Values); err != nil {
			return fmt.Errorf("the results disagree: %w", err)
		}
	}
	mine, theirs := median(ourTimes), median(peerTimes)
	_, err = fmt.Fprintf(out, "%-15s  crib %8s  %-12s %8s  (%d %s; %s)  ratio %.2f\n",
		r.name, duration(mine), r.peerName, duration(theirs), r.size, r.unit, agreement, theirs/mine)
	return err
}

// alone prints the median time of our side, in seconds.
func (b *bench) alone(r row) error {
	ours, err := r.ours(b, r.size)
	if err != nil {
		return err
	}
	var times []float64
	for turn := range r.warmUps + 3 {
		mine, err := ours(turn)
		if err != nil {
			return err
		}
		times = append(times, mine.Seconds)
	}
	fmt.Println(median(times[r.warmUps:]))
	return nil
}

func median(xs []float64) float64 {
	sorted := slices.Sorted(slices.Values(xs))
	return (sorted[(len(xs)-1)/2] + sorted[len(xs)/2]) / 2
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
