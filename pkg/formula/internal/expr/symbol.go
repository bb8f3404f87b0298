package expr

import "reflect"

// A Kind says how a symbol gets its value.
type Kind uint8

// The kinds. Those from Size to Member are drawn at random, and most may be
// arrays, whose entries are of the kind.
const (
	Size Kind = iota
	Count
	Integer
	Real
	Positive
	Probability
	Sign
	Position // an index, from 1 to Dims[0]
	State    // from 1 to Dims[0]
	Set      // of states
	Simplex  // a probability vector
	StateLaw
	Symmetric
	PositiveDefinite
	Diagonal
	Orthogonal
	Triangular
	Couplings
	Transition
	SymmetricTransition
	Reversible // for the law Of
	Invariant  // for the law Of
	Function
	PositiveFunction
	Kernel
	Member // of the space of the kernel Of

	Random  // by its Law
	Defined // by its Body, which is a function of its Params if it has any
	Go      // by calling Code
	Bound   // by a sum, an integral or a call, or as a free index
	Opaque  // in a way that could not be read; Why says more
)

// A Symbol is something that a name stands for.
type Symbol struct {
	Name string // LaTeX, in the writer's spelling
	Seed string // what its draws depend on
	Kind Kind
	Dims []*Node
	Each *Node // if it is a family, the number of members
	Of   *Node

	Params    []*Symbol
	ParamKeys []string // how they are spelled
	Body      *Node
	Law       *Law
	Code      reflect.Value
	Why       string
	Doubt     Doubt // about how its definition was read

	Own     bool // defined in the text, and not in a let block
	Hidden  bool // the question asks for it
	Usually bool // the question leaves it to the student
	Unseen  bool // it is declared, but in no table that the reader sees

	Summary // of what it is made from
}

// Declare fills in the summary of s from its parts, and returns s.
func Declare(s *Symbol) *Symbol {
	parts := append([]*Node{s.Each, s.Of, s.Body}, s.Dims...)
	s.Summary = Finish(&Node{Op: Tabulate, Vars: s.Params, Args: parts}).Summary
	if s.Kind == Go {
		s.Features |= HasGo
	}
	if s.Law != nil {
		s.Uses, s.Loose = union(s.Uses, s.Law.Given), union(s.Loose, s.Law.Given)
	}
	return s
}

// Drawn reports whether s has a value of its own on each instance.
func (s *Symbol) Drawn() bool { return s.Kind <= Random }

// Callable reports whether s is a function.
func (s *Symbol) Callable() bool {
	return Function <= s.Kind && s.Kind <= Member || s.Kind == Go && s.Code.IsValid() || len(s.Params) > 0
}

// OnStates reports whether s is a law or a transition kernel.
func (s *Symbol) OnStates() bool {
	return s.Kind == StateLaw || Transition <= s.Kind && s.Kind <= Invariant
}

// Scalar reports whether s is known to be one number.
func (s *Symbol) Scalar() bool {
	return s.Each == nil && (s.Kind == Position || s.Kind == State || s.Drawn() && !s.Callable() && len(s.Dims) == 0 && s.Of == nil)
}

// Continuous reports whether s is drawn from a continuum, so that it can be a variable.
func (s *Symbol) Continuous() bool {
	return Real <= s.Kind && s.Kind <= Probability || s.Kind == Simplex || Symmetric <= s.Kind && s.Kind <= Couplings
}

// A LawKind is a kind of law.
type LawKind uint8

// The kinds of law.
const (
	Finite   LawKind = iota // the members take a few values together
	Copies                  // the one member is an independent copy of Source, or a family of them
	Gaussian                // the one member has the Mean and the Covariance
	Weighted                // the members take all their values, in proportion to Weight
)

// A Law is the joint distribution of its Members, which are independent of all other symbols.
type Law struct {
	Kind     LawKind
	Members  []*Symbol
	Positive bool
	Source   *Symbol

	Mean, Covariance, Weight *Node

	Given []*Symbol // the symbols in its parameters
	Summary
}

// Settle fills in the summary of l from its parameters, and returns l.
func Settle(l *Law) *Law {
	l.Summary = Finish(&Node{Op: Tabulate, Vars: l.Members, Args: []*Node{l.Mean, l.Covariance, l.Weight}}).Summary
	if l.Source != nil {
		l.Summary = l.Source.Summary
	}
	l.Given = l.Uses
	return l
}

// A Case is a named situation: some conditions, and other definitions for some symbols.
type Case struct {
	Name       string
	Conditions []*Node
	Replace    []Replacement
	Cues       []string // if there are any, it is tried only near a word that starts with one
}

// A Replacement gives the symbol Old the definition of New.
type Replacement struct{ Old, New *Symbol }
