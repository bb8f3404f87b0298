package main

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// scripted returns a row whose sides claim the given times, and note in calls when they are asked.
func scripted(calls *string, ours, peer []float64, peerMean float64) row {
	play := func(mark string, times []float64, mean float64) func(*bench, int) (side, error) {
		return func(*bench, int) (side, error) {
			return func(turn int) (outcome, error) {
				*calls += mark
				return outcome{times[turn], []float64{mean}}, nil
			}, nil
		}
	}
	r := poissonRow("trial", "", "", len(ours)-1)
	r.ours, r.peer = play("o", ours, 1), play("p", peer, peerMean)
	return r
}

func TestALineGivesTheRatioOfMediansAfterTheWarmUp(t *testing.T) {
	for _, c := range []struct {
		slowPeer     bool
		calls, ratio string
	}{{false, "opopopop", " 2.50\n"}, {true, "ooopo", " 20.00\n"}} {
		var calls string
		var line strings.Builder
		r := scripted(&calls, []float64{100, 1, 9, 2}, []float64{100, 5, 40, 4}, 1)
		r.slowPeer = c.slowPeer
		if err := new(bench).compare(r, &line); err != nil {
			t.Fatal(err)
		}
		if got := line.String(); calls != c.calls || !strings.HasPrefix(got, "trial ") || !strings.HasSuffix(got, c.ratio) {
			t.Errorf("the turns were %s and the line %q, want %s and a ratio of%s", calls, got, c.calls, c.ratio)
		}
	}
}

func TestSidesThatDisagreeGetNoRatio(t *testing.T) {
	for _, mean := range []float64{1 + 2e-6, math.NaN()} {
		var line strings.Builder
		err := new(bench).compare(scripted(new(string), []float64{1, 1}, []float64{1, 1}, mean), &line)
		if err == nil || line.Len() > 0 {
			t.Errorf("means of 1 and %v gave %q and the error %v", mean, line.String(), err)
		}
	}
}

func TestEachRowTellsAgreementFromDisagreement(t *testing.T) {
	for _, c := range []struct {
		row             row
		ours, near, far []float64
	}{
		{cellRow, []float64{7}, []float64{7}, []float64{8}},
		{markRow, []float64{1, 0}, []float64{1, 0}, []float64{0, 1}},
		{malaRow, []float64{0.93, 0.637, 1e6}, []float64{0.9305, 0.635, 1e6}, []float64{0.93, 0.62, 1e6}},
		{fieldRow("field", "dense", 1), []float64{0.28, -1450, 2000}, []float64{0.3, -1451, 2000}, []float64{0.45, -1450, 2000}},
		{fieldRow("field", "dense", 1), []float64{0.28, -1450, 2000}, []float64{0.26, -1449, 2000}, []float64{0.28, -1470, 2000}},
		{rbmRow, []float64{-14}, []float64{-17}, []float64{-13.9}},
	} {
		if _, err := c.row.agree(c.ours, c.near); err != nil {
			t.Errorf("%s: %v", c.row.name, err)
		}
		if said, err := c.row.agree(c.ours, c.far); err == nil {
			t.Errorf("%s: %v and %v agree: %s", c.row.name, c.ours, c.far, said)
		}
	}
}

func TestChoose(t *testing.T) {
	chosen, err := choose(rows, []string{"rbm", "poisson"})
	if err != nil || !slices.EqualFunc(chosen, []string{"rbm", "poisson"}, func(r row, name string) bool { return r.name == name }) {
		t.Errorf("chose %v, with the error %v", chosen, err)
	}
	if _, err := choose(rows, []string{"poison"}); err == nil || !strings.Contains(err.Error(), "poisson-dense") {
		t.Errorf("a mistyped row gave the error %v, which should list the rows", err)
	}
}
