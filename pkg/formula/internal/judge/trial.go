package judge

import (
	"slices"

	"github.com/cribbook/crib/pkg/formula/internal/eval"
	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/resolve"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// The limits on the work of one relation, in steps of evaluation.
const (
	instanceWork = 1_500_000
	relationWork = 12_000_000
	pageWork     = 120_000_000 // once this is spent, each relation has only leanWork
	leanWork     = 200_000
	ampleWork    = 25_000 // after this much, fewer instances will do
	maxReadings  = 32
	maxTuples    = 27 // of free indices, on one instance
)

// A claim is a relation as it was written.
type claim struct {
	scope       *resolve.Scope
	text        string // that the atoms point into
	left, right tex.List
	sign        string
	variable    string // of the last integral
	work        *int
}

// A situation is what is taken for granted, beyond the let block's givens.
type situation struct {
	name   string
	paired bool // it is two together, which may exclude each other
	// supposed says that the writer has asked for it, in the same paragraph.
	supposed bool
	expr.Case
	// upTo, if it is set, lets the sides differ by what does not depend on these variables.
	upTo []*expr.Node
}

// A status is what a trial found.
type status uint8

const (
	unreadable status = iota
	undecided
	misshapen
	differs
	agrees
)

// A trial is a claim under one reading, in one situation.
type trial struct {
	claim
	situation
	reading     *expr.Reading
	l, r        *expr.Node
	constant    bool // the claim has "+ const"
	misnamed    bool
	doubt       expr.Doubt
	unknown     *tex.Atom
	integration string

	hasty bool // it matters only if it agrees

	status    status
	why       string
	instances int
	witness   point // where it differs
	vanishes  bool  // both sides were 0 on every instance
	undefined bool  // a side had no value on some instance
	touches   bool  // a strict inequality was met with equality
}

// A point is an instance, with values for the free indices.
type point struct {
	eval.Instance
	indices []int
	minus   bool
}

// read resolves the claim.
func (c claim) read(reading *expr.Reading, s situation) *trial {
	r := &resolve.Resolver{Scope: c.scope, Text: c.text, Reading: reading, Variable: c.variable}
	t := &trial{claim: c, situation: s, reading: reading, status: undecided, hasty: len(reading.Taken) > 0 || s.name != ""}
	*c.work -= 20 * (len(c.left) + len(c.right))
	nodes, err := r.Sides(c.left, c.right)
	if err != nil {
		t.status, t.why, t.unknown = unreadable, err.Why, err.Unknown
		return t
	}
	t.l, t.r, t.constant, t.misnamed, t.doubt, t.integration = nodes[0], nodes[1], r.Constant, r.Misnamed, r.Doubt, r.Variable
	return t
}

// try tests the claim under each reading until one agrees. Otherwise it returns
// the first that gives both sides values.
func (c claim) try(s situation) *trial {
	queue := []*expr.Reading{{}}
	var best *trial
	for i := 0; i < len(queue) && i < maxReadings; i++ {
		t := c.read(queue[i], s)
		if t.status != unreadable {
			t.run()
		}
		switch {
		case t.status == agrees:
			return t
		case best == nil || t.status == differs && (best.status == misshapen || best.status == undecided && best.instances == 0 && best.undefined):
			best = t
		case best.status == differs && t.status == undecided && *c.work <= 0:
			best.doubt.Raise(expr.Doubt{Why: "not every reading could be tried within the limit of work", Grave: true})
		}
		if *c.work <= 0 {
			break
		}
		if len(queue) < maxReadings {
			queue = append(queue, queue[i].Next()...)
		}
	}
	return best
}

// agreesWith reports whether the relation is true of other sides, under the same reading and in the same situation.
func (t *trial) agreesWith(l, r *expr.Node) bool {
	other := &trial{claim: t.claim, situation: t.situation, reading: t.reading, l: l, r: r, status: undecided}
	other.run()
	return other.status == agrees
}

// indices returns the free indices of the trial.
func (t *trial) indices() []*expr.Symbol { return resolve.FreeIndices(t.l, t.r) }

func (t *trial) setting() *setting { return newSetting(t.scope, t.reading, t.Case, t.work, t.l, t.r) }

func isOrder(sign string) bool { return sign == "<" || sign == "≤" || sign == ">" || sign == "≥" }

// instance tests the claim on one instance.
func (t *trial) instance(s *setting, in eval.Instance) (result status, err *eval.Error) {
	result = undecided
	signs := []bool{false}
	if (t.l.Features|t.r.Features)&expr.HasPlusMinus != 0 {
		signs = append(signs, true)
	}
	visitErr := s.visit(in, func(m *eval.Machine, indices []int) bool {
		for _, m.Minus = range signs {
			found, e := t.compare(m, s)
			t.doubt.Raise(m.Doubt)
			switch {
			case e != nil:
				if err = e; e.Trouble != eval.Undefined {
					return false
				}
			case found == differs:
				if result = differs; t.witness.indices == nil || in.Style == eval.Neat {
					t.witness = point{in, indices, m.Minus}
				}
				return false
			case found == agrees:
				result = agrees
			}
		}
		return true
	})
	switch {
	case visitErr != nil:
		return undecided, visitErr
	case result == differs || result == agrees && (err == nil || err.Trouble == eval.Undefined):
		return result, nil
	}
	return undecided, err
}

// run tests the claim on as many instances as it takes.
func (t *trial) run() {
	const enough, fewest, most = 12, 4, 40
	s := t.setting()
	features := t.l.Features | t.r.Features
	if (t.l.Features^t.r.Features)&expr.HasPlusMinus != 0 {
		t.doubt.Raise(expr.Doubt{Why: "only one side has ±", Grave: true})
	}
	constant := t.isFixed() && len(s.free) == 0
	count := map[status]int{}
	t.vanishes, t.why = true, "no instance was found on which both sides have a value"
	start := *t.work
	test := func(in eval.Instance) (goOn bool) {
		result, err := t.instance(s, in)
		switch {
		case err == nil:
			count[result]++
		case err.Trouble == eval.Misshapen && in.Style == eval.Moderate:
			count[misshapen]++
			t.why = err.Why
		case err.Trouble == eval.Unsupported:
			count[unreadable]++
			t.why = err.Why
		case count[misshapen] == 0 && in.Style == eval.Moderate:
			if t.why, t.undefined = err.Why, err.Trouble == eval.Undefined; err.Trouble == eval.TooMuch {
				count[unreadable]++
			}
		}
		// Another reading than the first matters only if it agrees.
		if t.reading != nil && len(t.reading.Taken) > 0 && count[agrees] == 0 && (in.Number >= 6 && count[differs] == 0 || start-*t.work > instanceWork) {
			return false
		}
		return count[differs] < 2 && (count[differs] == 0 || !t.hasty || count[agrees] > 0) && count[unreadable] < 3+3*count[agrees] && count[misshapen] < 4 && *t.work > 0
	}
	goOn := true
	for k := 0; goOn && k < most; k++ {
		goOn = test(eval.Instance{Number: k}) && (!constant || k != 0)
		if count[differs] == 0 && (count[agrees] >= enough || count[agrees] >= fewest+2 && start-*t.work > ampleWork || count[agrees] >= fewest && start-*t.work > 40*ampleWork) {
			break
		}
	}
	// An inequality or a branch may turn only far from where the numbers are moderate.
	numerical := features&expr.HasIntegral != 0 && t.scope.States() == nil ||
		slices.ContainsFunc(slices.Concat(t.l.Uses, t.r.Uses), func(s *expr.Symbol) bool { return s.Law != nil && s.Law.Kind == expr.Gaussian })
	if wide := 24; (isOrder(t.sign) || features&expr.HasBranch != 0) && !numerical && count[agrees] > 0 {
		least := 8
		if isOrder(t.sign) {
			wide, least = 120, 40
		}
		for k := 0; goOn && k < wide && (start-*t.work < 20*ampleWork || k < least); k++ {
			goOn = test(eval.Instance{Number: k, Style: eval.Wide})
		}
	} else if isOrder(t.sign) {
		for k := most; goOn && k < most+12 && count[agrees] > 0; k++ {
			goOn = test(eval.Instance{Number: k})
		}
	}
	switch t.instances = count[agrees] + count[differs]; {
	case count[differs] >= 2 || count[differs] == 1 && t.hasty && count[agrees] == 0 || count[differs] == 1 && (count[agrees] == 0 && constant || isOrder(t.sign) || features&expr.HasBranch != 0):
		t.status = differs
	case count[misshapen] > 0:
		t.status = misshapen
	case count[differs] == 1:
		t.why = "it is false on one instance only, which may be rounding"
	case t.touches:
		t.why = "the sides can be equal"
	case count[agrees] >= fewest || constant && count[agrees] > 0:
		t.status = agrees
	case count[agrees] > 0:
		t.why = "too few instances could be compared: on most, " + t.why
	}
}
