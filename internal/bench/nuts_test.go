package main

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/bench/posterior"
)

func TestMomentsMustAgreeAndCostsNeedNot(t *testing.T) {
	ours := []float64{1, 10, 4, 1, 4000}
	if said, err := sameMoments(ours, []float64{1, 30, 4.1, 1, 4000}); err != nil || !strings.HasSuffix(said, "ratio 3.0") {
		t.Errorf("said %q, with the error %v", said, err)
	}
	for _, sd := range []float64{1.3, math.NaN()} {
		if _, err := sameMoments(ours, []float64{1, 10, 4, sd, 4000}); err == nil {
			t.Errorf("1 and %v agree", sd)
		}
	}
}

func TestStansWarmUpCountsOnlyForGradients(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chain.csv")
	if err := os.WriteFile(path, []byte("# model\nn_leapfrog__,b.1\n100,9\n# adapted\n3,1.5\n7,2.5\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	got := sampled{traces: make([][][]float64, 1)}
	err := got.addStanChain(path, []posterior.Moments{{Parameter: "b[1]"}}, 2)
	if want := (sampled{traces: [][][]float64{{{1.5, 2.5}}}, gradients: 110}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %v, with the error %v", got, err)
	}
}
