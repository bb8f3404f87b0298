package posterior

import (
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"testing"

	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/hmc"
)

func TestZeroOptionsMatchTheReference(t *testing.T) {
	need.Time(t)
	all, err := Read("../../../../shared/cases/posteriors.json")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip(err)
	} else if err != nil || len(all) != 4 {
		t.Fatalf("read %d posteriors, with the error %v", len(all), err)
	}
	for _, p := range all {
		fit, err := hmc.Sample(rand.New(rand.NewPCG(1, 2)), p.Dim, p.LogP, hmc.Options{Progress: io.Discard})
		if err != nil {
			t.Fatal(err)
		}
		traces := p.Traces(fit)
		if err := p.Compare(traces); err != nil {
			t.Error(err)
		}
		if p.Reference[0].Mean += p.Reference[0].SD / 3; p.Compare(traces) == nil {
			t.Errorf("%s matches a wrong reference", p.Name)
		}
	}
}
