package hmc

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/cribbook/crib/internal/testkit/need"
	"github.com/cribbook/crib/pkg/mcmc"
	"github.com/cribbook/crib/pkg/mcmctest"
	"github.com/cribbook/crib/pkg/target"
)

var banana = target.Banana{Bend: 1}

func bent(x, grad []float64) float64 {
	copy(grad, banana.Score(x))
	return banana.LogDensity(x)
}

func onBanana(step func(*rand.Rand, Point) Point) mcmctest.Sampler[[]float64] {
	s := mcmctest.Vector(2, banana.Draw, func(rng *rand.Rand, x []float64) []float64 { return step(rng, At(bent, x)).X })
	s.Chains = 40_000
	return s
}

func TestTransitionsAreInvariantAndReversible(t *testing.T) {
	need.Time(t)
	for name, move := range map[string]mcmc.Transition[Point]{
		"MALA": HMC{bent, 0.7, 1}, "HMC": HMC{bent, 0.5, 4}, "NUTS": NUTS{bent, 0.7, 0}, "shallow NUTS": NUTS{bent, 0.3, 2},
	} {
		s := onBanana(func(rng *rand.Rand, x Point) Point { y, _ := move.Step(rng, x); return y })
		for _, test := range []func(*rand.Rand) error{s.Invariant, s.Reversible, s.Moves} {
			if err := test(seeded(1)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	s := onBanana(func(rng *rand.Rand, x Point) Point { y, _ := HMC{bent, 0.7, 2}.Move(rng, x); return y })
	if err := s.Invariant(seeded(1)); err != nil {
		t.Errorf("HMC.Move: %v", err)
	}
}

func TestALeapfrogThatIsNotReversibleIsCaught(t *testing.T) {
	s := onBanana(func(rng *rand.Rand, x Point) Point {
		start := Launch(rng, x)
		z := start
		for range 2 { // a whole kick and a drift preserve volume, but cannot be retraced
			p := plus(z.P, 0.9, z.Score)
			z = Particle{At(bent, plus(z.X, 0.9, p)), p}
		}
		if mcmc.Accept(rng, start.Energy()-z.Energy()) {
			return z.Point
		}
		return x
	})
	if drift, flow := s.Invariant(seeded(1)), s.Reversible(seeded(1)); drift == nil || flow == nil {
		t.Errorf("the errors were %v and %v", drift, flow)
	}
}

func TestATreeSampledWithBiasIsCaught(t *testing.T) {
	for _, c := range []struct{ forwards, newest bool }{{false, false}, {true, false}, {false, true}} {
		s := onBanana(func(rng *rand.Rand, x Point) Point {
			z := Launch(rng, x)
			b := builder{rng: rng, logp: bent, eps: 0.7, energy: z.Energy()}
			whole, going := leaf(&z, 0), true
			for depth := 0; going; depth++ {
				if !c.forwards && rng.IntN(2) == 0 {
					whole.first, whole.last, b.eps = whole.last, whole.first, -b.eps
				}
				half, ok := b.grow(whole.last, depth)
				if !ok {
					break
				}
				if c.newest || mcmc.Accept(rng, half.logWeight-whole.logWeight) {
					whole.chosen = half.chosen
				}
				whole, going = join(whole, half)
			}
			return whole.chosen.Point
		})
		if err := s.Invariant(seeded(1)); (err != nil) != (c.forwards || c.newest) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestLeapfrogRetracesItsPathAndPreservesVolume(t *testing.T) {
	rng, h := seeded(1), HMC{bent, 0.1, 7}
	flow := func(to, from []float64) {
		z := h.Follow(Particle{At(bent, slices.Clone(from[:2])), from[2:]})
		copy(to, slices.Concat(z.X, floats.ScaleTo(z.P, -1, z.P)))
	}
	for range 20 {
		z := Launch(rng, At(bent, banana.Draw(rng)))
		start, end, jacobian := slices.Concat(z.X, z.P), make([]float64, 4), mat.NewDense(4, 4, nil)
		flow(end, start)
		flow(end, end)
		fd.Jacobian(jacobian, flow, start, &fd.JacobianSettings{Formula: fd.Central})
		if det := mat.Det(jacobian); !floats.EqualApprox(start, end, 1e-10) || math.Abs(det-1) > 1e-6 {
			t.Fatalf("%v came back as %v, with determinant %v", start, end, det)
		}
	}
}

func TestOneStepIsMALA(t *testing.T) {
	const eps = 0.6
	rng, mala := seeded(1), mcmc.MALA(mcmc.NewLangevinVec(banana.LogDensity, banana.Score, eps*eps/2))
	for range 20 {
		z := Launch(rng, At(bent, banana.Draw(rng)))
		y := Leapfrog(bent, eps, z)
		if got, want := z.Energy()-y.Energy(), mala.LogRatio(z.Point, y.Point); math.Abs(got-want) > 1e-9 {
			t.Fatalf("the energy fell by %v, and MALA's log ratio is %v", got, want)
		}
	}
}

func TestAGaussianIsMeasuredFromAnyPoints(t *testing.T) {
	k, rng := autoregressive("", []float64{5, -7, 0}, []float64{1e-3, 1, 1e4}, 0.9999), seeded(1)
	var window []Point
	for range 80 { // these are nothing like draws of the target
		window = append(window, At(k.logp, []float64{rng.Float64() / 1e3, rng.Float64(), 1e4 * rng.Float64()}))
	}
	m := LearnMetric(window)
	white := m.Whiten(k.logp)
	hessian := mat.NewDense(3, 3, nil)
	fd.Jacobian(hessian, func(g, y []float64) { floats.ScaleTo(g, -1, At(white, y).Score) }, make([]float64, 3), &fd.JacobianSettings{Step: 1})
	if c := mat.Cond(hessian, 2); c > 3 { // it was 1e18, and an axis that is nearly right is left alone
		t.Errorf("the whitened target has condition number %v", c)
	}
	y := At(white, []float64{1, 2, 3})
	if got, want := m.restore(y).Score, At(k.logp, m.Position(y.X)).Score; !floats.EqualApprox(got, want, 1e-8) {
		t.Errorf("the gradient was restored as %v, not %v", got, want)
	}
}
