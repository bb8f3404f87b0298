// Package derive checks a derivation line by line on random instances.
//
// Each line has its LaTeX, its reason, and a function that evaluates the line
// as written. Agreement on many instances is evidence, not proof; one
// disagreement is a counterexample. The LaTeX is checked too, where its symbols
// are known. Package formula checks LaTeX alone, and needs no functions.
package derive

import "math/rand/v2"

// Relation says how a line stands to the line above it.
type Relation int

// The relations. Start is that of the first line, which has nothing above it.
const (
	Start Relation = iota
	Equal
	AtMost
	AtLeast
	UpToConstant
)

// A Derivation is a chain of expressions in an instance of type I. Their values
// have type V, which is float64, []float64 or an implementation of mat.Matrix.
type Derivation[I, V any] struct {
	// Instances is the number of random instances that Check tries.
	Instances int
	// Tolerance is the disagreement put down to rounding, relative to the
	// largest number on either side, or to 1 if that is larger. Raise it for a
	// line that uses finite differences or quadrature.
	Tolerance float64
	// Notation is a let block for the symbols in the LaTeX. Without it, they are
	// taken for the instance's fields of the same names, where that makes sense.
	Notation string

	draw  func(rng *rand.Rand, size int) I
	lines []line[I, V]
}

type line[I, V any] struct {
	Step
	value func(I) V
	vary  func(*rand.Rand, I) I
}

// MaxSize is the largest size that a derivation asks its instances to have.
const MaxSize = 5

// From starts a derivation at the expression tex. The function draw makes a
// random instance; its size runs from 1 up to MaxSize, so that the first
// counterexample found is a small one.
func From[I, V any](draw func(rng *rand.Rand, size int) I, tex string, value func(I) V) *Derivation[I, V] {
	d := &Derivation[I, V]{Instances: 200, Tolerance: 1e-9, draw: draw}
	d.add(Start, tex, "", value, nil)
	return d
}

// Equal adds a line that equals the one above, for the reason why.
func (d *Derivation[I, V]) Equal(tex, why string, value func(I) V) {
	d.add(Equal, tex, why, value, nil)
}

// AtMost adds the claim that the line above is ≤ this one, element by element.
func (d *Derivation[I, V]) AtMost(tex, why string, value func(I) V) {
	d.add(AtMost, tex, why, value, nil)
}

// AtLeast adds the claim that the line above is ≥ this one, element by element.
func (d *Derivation[I, V]) AtLeast(tex, why string, value func(I) V) {
	d.add(AtLeast, tex, why, value, nil)
}

// UpToConstant adds a line that differs from the one above by an added
// constant. The function vary says what "constant" means: it returns a copy of
// an instance with the variable drawn afresh and the parameters left alone.
func (d *Derivation[I, V]) UpToConstant(tex, why string, value func(I) V, vary func(*rand.Rand, I) I) {
	d.add(UpToConstant, tex, why, value, vary)
}

func (d *Derivation[I, V]) add(r Relation, tex, why string, value func(I) V, vary func(*rand.Rand, I) I) {
	d.lines = append(d.lines, line[I, V]{Step{r, tex, why}, value, vary})
}
