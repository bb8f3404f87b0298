// Package expr holds the trees that formulas become once their names are
// resolved, and the symbols at their leaves.
package expr

import "slices"

// An Op says what a node does with its Args.
type Op uint8

// The operations.
const (
	Const      Op = iota // the number Value; Name is how it was written
	Ref                  // the value of Sym
	Add                  // of all Args
	Neg                  //
	PlusMinus            // ±Args[0], or ∓ if Value is -1
	Mul                  // of all Args, in order
	Div                  //
	Pow                  //
	Transpose            //
	Func                 // the built-in function Name
	Call                 // the function Sym
	Index                // Args[0] at the indices that follow; a nil index is a whole row or column
	Others               // the vector Args[0] without its entry Args[1]
	Apply                // the vector or matrix Args[0] at states or sets
	Identity             // of the size Args[0], or of whatever size fits
	Ones                 // a column of the size Args[0], or of whatever size fits
	Block                // a matrix of blocks, Value to a row; with Name "tuple", columns are stacked
	Cases                // pairs of a value and its condition, which is nil for "otherwise"
	Compare              // 1 if the relation Name holds between the two Args, else 0
	Over                 // Name is ∑, ∏, max, min or "list", over Sym. Args: body, from, to, condition; all but the body may be nil
	Tabulate             // the array of Args[0], over the indices Vars
	Integral             // over Sym. Args: body, from, to, condition; all but the body may be nil
	Derivative           // of Args[0] in Sym, or in its entry Args[1:]
	Repeated             // the derivative Args[0], taken Args[1] times
	At                   // Args[0] where Sym is Args[1]
	Expect               // Name is E, Var, Cov or P, of the first Value Args, given the rest
	Observed             // the event that Args[0] has the value that Args[1] has outside the expectation
	Inner                // of the two Args as functions of Vars[0], in the space of the kernel Sym
	Either               // one of Args, which are readings of the same text
)

// A Node is an expression. It does not change once it has been finished.
type Node struct {
	Op    Op
	Value float64
	Name  string
	Sym   *Symbol
	Vars  []*Symbol
	Args  []*Node
	Laws  []*Law // that an Expect averages over

	Start, End int // bytes of the page

	Summary
}

// A Summary says what an expression involves, with its definitions written out.
type Summary struct {
	Uses     []*Symbol // all the symbols that are not bound inside it
	Loose    []*Symbol // those of them that no expectation has averaged out
	Features Feature
	Depth    int
	Size     int // in nodes, without the definitions
}

// A Feature is something that an expression contains.
type Feature uint16

// The features.
const (
	HasDerivative Feature = 1 << iota
	HasIntegral
	HasExpectation
	HasLog
	HasBranch // min, |x|, cases: it may behave otherwise far from 0
	HasPlusMinus
	HasGo
)

// Finish fills in the summary of n from its parts, and returns n.
func Finish(n *Node) *Node {
	s := Summary{Size: 1}
	take := func(from *Summary) {
		s.Uses, s.Loose = union(s.Uses, from.Uses), union(s.Loose, from.Loose)
		s.Features, s.Depth = s.Features|from.Features, max(s.Depth, from.Depth+1)
	}
	for i, arg := range n.Args {
		if arg == nil {
			continue
		}
		part := arg.Summary
		if bound := n.binds(i); len(bound) > 0 {
			part.Uses, part.Loose = without(part.Uses, bound), without(part.Loose, bound)
		}
		take(&part)
		s.Size += arg.Size
	}
	if n.Op == Ref || n.Op == Call || n.Op == Derivative || n.Op == Inner {
		own := []*Symbol{n.Sym}
		take(&Summary{Uses: own, Loose: own})
		take(&n.Sym.Summary)
	}
	for _, law := range n.Laws {
		take(&law.Summary)
	}
	for _, law := range n.Laws {
		if len(n.Args) == int(n.Value) && !slices.ContainsFunc(n.Args, observes) {
			s.Loose = without(s.Loose, law.Members)
		}
	}
	s.Features |= n.feature()
	n.Summary = s
	return n
}

func observes(n *Node) bool { return n.Has(func(n *Node) bool { return n.Op == Observed }) }

// binds returns the symbols that n binds in its ith argument.
func (n *Node) binds(i int) []*Symbol {
	switch {
	case n.Op == Tabulate || n.Op == Inner:
		return n.Vars
	case (n.Op == Over || n.Op == Integral) && (i == 0 || i == 3), n.Op == At && i == 0:
		return []*Symbol{n.Sym}
	}
	return nil
}

func (n *Node) feature() Feature {
	switch {
	case n.Op == Derivative:
		return HasDerivative
	case n.Op == Integral:
		return HasIntegral
	case n.Op == Expect:
		return HasExpectation
	case n.Op == PlusMinus:
		return HasPlusMinus
	case n.Op == Compare:
		return HasBranch
	case n.Op != Func:
	case n.Name == "log":
		return HasLog
	case n.Name == "min" || n.Name == "max" || n.Name == "abs" || n.Name == "sign" || n.Name == "floor" || n.Name == "ceil":
		return HasBranch
	}
	return 0
}

// union never changes what a or b holds, since summaries share their lists.
func union(a, b []*Symbol) []*Symbol {
	if len(a) == 0 {
		return b
	}
	a = slices.Clip(a)
	for _, s := range b {
		if !slices.Contains(a, s) {
			a = append(a, s)
		}
	}
	return a
}

func without(a, b []*Symbol) []*Symbol {
	return slices.DeleteFunc(slices.Clone(a), func(s *Symbol) bool { return slices.Contains(b, s) })
}

// DependsOn reports whether the symbol is involved.
func (s *Summary) DependsOn(sym *Symbol) bool { return slices.Contains(s.Uses, sym) }

// Has reports whether n or a node below it passes the test. It does not look into definitions.
func (n *Node) Has(test func(*Node) bool) bool {
	return n != nil && (test(n) || slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.Has(test) }))
}

// Mentions reports whether the symbol is written in n itself.
func (n *Node) Mentions(sym *Symbol) bool {
	return n.Has(func(n *Node) bool { return n.Sym == sym && (n.Op == Ref || n.Op == Call || n.Op == Either) })
}

// IsConst reports whether n is the number v.
func (n *Node) IsConst(v float64) bool { return n.Op == Const && n.Value == v }

// Root returns the symbol of which n is the value, an entry or a call, or nil.
func (n *Node) Root() *Symbol {
	if n == nil {
		return nil
	}
	switch n.Op {
	case Ref, Call:
		return n.Sym
	case Either:
		if n.Sym != nil { // a call that has been written out
			return n.Sym
		}
		return n.Args[0].Root()
	case Index, Apply, Others, Tabulate:
		return n.Args[0].Root()
	}
	return nil
}

// Same reports whether two trees are the same expression.
func Same(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.SameHead(b) && slices.EqualFunc(a.Args, b.Args, Same)
}

// SameHead reports whether n and b differ at most in their arguments.
func (n *Node) SameHead(b *Node) bool {
	return n.Op == b.Op && n.Value == b.Value && (n.Name == b.Name || n.Op == Const) && n.Sym == b.Sym && len(n.Args) == len(b.Args)
}

// New returns a finished node that covers the text of its arguments.
func New(op Op, args ...*Node) *Node { return Named(op, "", args...) }

// Named is New for a node with a Name.
func Named(op Op, name string, args ...*Node) *Node {
	n := &Node{Op: op, Name: name, Args: args}
	for _, arg := range args {
		if arg != nil && arg.End > 0 {
			if n.End == 0 || arg.Start < n.Start {
				n.Start = arg.Start
			}
			n.End = max(n.End, arg.End)
		}
	}
	return Finish(n)
}

// Number returns the constant v.
func Number(v float64) *Node { return Finish(&Node{Op: Const, Value: v}) }

// Of returns the value of sym.
func Of(sym *Symbol) *Node { return Finish(&Node{Op: Ref, Sym: sym}) }

// On returns a finished node that has a Sym.
func On(op Op, sym *Symbol, args ...*Node) *Node { return Finish(&Node{Op: op, Sym: sym, Args: args}) }
