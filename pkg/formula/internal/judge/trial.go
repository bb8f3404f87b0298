package judge

import (
	"math"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/eval"
	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/resolve"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

// The limits on the work of one relation, in steps of evaluation.
const (
	instanceWork = 1_500_000
	relationWork = 12_000_000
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

// indices returns the free indices of the trial.
func (t *trial) indices() []*expr.Symbol { return resolve.FreeIndices(t.l, t.r) }

// A setting makes the instances on which some expressions are evaluated.
type setting struct {
	scope   *resolve.Scope
	reading *expr.Reading
	nodes   []*expr.Node
	replace []expr.Replacement
	work    *int

	free  []*expr.Symbol
	sizes []*expr.Symbol
	// The conditions: on the instance, on the free indices alone, and on both.
	general, filters, particular []*expr.Node
}

func newSetting(scope *resolve.Scope, reading *expr.Reading, c expr.Case, work *int, nodes ...*expr.Node) *setting {
	s := &setting{scope: scope, reading: reading, nodes: nodes, replace: c.Replace, work: work, free: resolve.FreeIndices(nodes...)}
	involved := slices.Concat(nodes, c.Conditions)
	for _, r := range c.Replace {
		involved = append(involved, r.New.Body)
	}
	s.general = scope.Givens(involved...)
	for _, condition := range c.Conditions {
		kept := s.free
		if condition.Op == expr.Compare && condition.Args[0].Root() != nil && condition.Args[0].Root() == condition.Args[1].Root() && condition.Args[0].Op != expr.Ref {
			kept = nil // a symmetry is of all the entries
		}
		onIndices := !slices.ContainsFunc(condition.Uses, func(u *expr.Symbol) bool { return u.Kind != expr.Bound && u.Kind != expr.Size })
		own := resolve.FreeIndices(condition)
		switch {
		case onIndices && len(own) > 0:
			if !slices.ContainsFunc(own, func(u *expr.Symbol) bool { return !slices.Contains(s.free, u) }) {
				s.filters = append(s.filters, condition)
			}
		case len(resolve.FreeIndices(resolve.ForAll(condition, kept))) > 0:
			s.particular = append(s.particular, resolve.ForAll(condition, kept))
		default:
			s.general = append(s.general, resolve.ForAll(condition, kept))
		}
	}
	for _, n := range nodes {
		for _, u := range n.Uses {
			if u.Kind == expr.Size && u.Scalar() && !slices.Contains(s.sizes, u) {
				s.sizes = append(s.sizes, u)
			}
		}
	}
	if len(s.sizes) == 0 {
		s.sizes = scope.Sizes
	}
	return s
}

func (s *setting) unknowns() (syms []*expr.Symbol) {
	for _, v := range s.scope.Variables {
		syms = append(syms, v.Root())
	}
	return syms
}

func (s *setting) machine(in eval.Instance, budget *int) (*eval.Machine, *eval.Error) {
	m := &eval.Machine{Instance: in, Reading: s.reading, Sizes: s.sizes, Budget: budget}
	for _, r := range s.replace {
		m.Replace(r)
	}
	return m, m.Meet(s.general, s.unknowns())
}

// visit calls f for each value of the free indices on one instance, until it returns false.
func (s *setting) visit(in eval.Instance, f func(m *eval.Machine, indices []int) bool) *eval.Error {
	budget := min(instanceWork, *s.work)
	defer func(start int) { *s.work -= start - budget + 50 }(budget)
	m, err := s.machine(in, &budget)
	if err != nil {
		return err
	}
	sides, err := m.Ranges(s.free, s.nodes...)
	if err != nil {
		return err
	}
	total := 1.0
	for _, side := range sides {
		total *= float64(side)
	}
	for k := range int(min(total, maxTuples)) {
		if total > maxTuples {
			k = int(math.Mod(float64(k*7919+in.Number*31), total))
		}
		indices := make([]int, len(sides))
		for i, side := range slices.Backward(sides) {
			indices[i], k = k%side+1, k/side
		}
		here := m
		if len(s.particular) > 0 {
			if here, err = s.machine(in, &budget); err != nil {
				return err
			}
		}
		here.SetIndices(s.free, indices)
		if !here.Meets(s.filters) || len(s.particular) > 0 && here.Meet(slices.Concat(s.general, s.particular), s.unknowns()) != nil {
			continue
		}
		if !f(here, indices) {
			break
		}
	}
	return nil
}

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
	constant := !slices.ContainsFunc(slices.Concat(t.l.Uses, t.r.Uses), (*expr.Symbol).Drawn) && len(s.free) == 0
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
		goOn = test(eval.Instance{Number: k}) && !(constant && k == 0)
		if count[differs] == 0 && (count[agrees] >= enough || count[agrees] >= fewest+2 && start-*t.work > ampleWork || count[agrees] >= fewest && start-*t.work > 40*ampleWork) {
			break
		}
	}
	// An inequality or a branch may turn only far from where the numbers are moderate.
	numerical := features&expr.HasIntegral != 0 && t.scope.States() == nil ||
		slices.ContainsFunc(slices.Concat(t.l.Uses, t.r.Uses), func(s *expr.Symbol) bool { return s.Law != nil && s.Law.Kind == expr.Gaussian })
	if wide := 24; (isOrder(t.sign) || features&expr.HasBranch != 0) && !numerical && count[agrees] > 0 {
		if isOrder(t.sign) {
			wide = 80
		}
		for k := 0; goOn && k < wide && (start-*t.work < 20*ampleWork || k < 8); k++ {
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

// compare tests the claim on the machine as it stands.
func (t *trial) compare(m *eval.Machine, s *setting) (status, *eval.Error) {
	sides, err := m.Sides(t.l, t.r)
	if err != nil {
		return undecided, err
	}
	if t.upTo != nil {
		return t.compareUpTo(m, s, sides)
	}
	if slices.ContainsFunc(sides.L, func(x float64) bool { return math.Abs(x) > 1e-9 }) {
		t.vanishes = false
	}
	if isOrder(t.sign) && len(sides.L) > 1 {
		t.doubt.Raise(expr.Doubt{Why: "an inequality between arrays has more than one meaning", Grave: true})
	}
	if t.sign == "=" && (sides.Near() || t.rounds(sides)) || t.sign == "≈" && t.rounds(sides) {
		return agrees, nil
	}
	safe := isOrder(t.sign)
	for i := range sides.L {
		gap := sides.L[i] - sides.R[i]
		safe = safe && eval.Satisfies(t.sign, gap) && math.Abs(gap) > 1e-7*(1+math.Abs(sides.L[i]))
	}
	if safe {
		return agrees, nil
	}
	if t.hasty && t.sign == "=" && farApart(sides) {
		return differs, nil
	}
	if err := m.Shake(t.l, t.r, &sides); err != nil {
		return undecided, err
	}
	result, apart := agrees, false
	for i := range sides.L {
		gap, clear := sides.Gap(i)
		apart = apart || gap != 0
		switch {
		case !clear:
			result = undecided
		case t.sign == "≠" || eval.Satisfies(t.sign, gap):
		case gap != 0:
			return differs, nil
		case m.Instance.Style == eval.Moderate || sides.L[i] == sides.R[i] && sides.L[i] == math.Floor(sides.L[i]) && !slices.ContainsFunc(slices.Concat(t.l.Uses, t.r.Uses), (*expr.Symbol).Continuous):
			t.touches = true
		}
	}
	if t.sign == "≠" && result == agrees && !apart {
		return differs, nil
	}
	return result, nil
}

// farApart reports whether some entry differs by more than rounding is at all likely to explain.
func farApart(s eval.Sides) bool {
	for i := range s.L {
		if math.Abs(s.L[i]-s.R[i]) > 1e-3*(1+math.Abs(s.L[i])) {
			return true
		}
	}
	return false
}

// rounds reports whether one side is the other, written to so many decimal places.
func (t *trial) rounds(sides eval.Sides) bool {
	for _, n := range [...]*expr.Node{t.r, t.l} {
		if n.Op == expr.Neg {
			n = n.Args[0]
		}
		if _, decimals, ok := strings.Cut(n.Name, "."); ok && n.Op == expr.Const && len(sides.L) == 1 && len(t.l.Uses)+len(t.r.Uses) == 0 && (t.sign == "≈" || len(decimals) > 1) {
			return math.Abs(sides.L[0]-sides.R[0]) < math.Pow(10, -float64(len(decimals)))*0.5000001
		}
	}
	return false
}

// compareUpTo moves the variables, and sees whether the difference of the sides stays put, or for ∝ their ratio.
func (t *trial) compareUpTo(m *eval.Machine, s *setting, before eval.Sides) (status, *eval.Error) {
	for _, v := range t.upTo {
		if err := m.Move(v); err != nil {
			return undecided, err
		}
	}
	if !m.Meets(s.general) {
		return undecided, nil
	}
	after, err := m.Sides(t.l, t.r)
	if err != nil || len(after.L) != len(before.L) {
		return undecided, err
	}
	t.vanishes = false
	if len(before.L) == 1 && math.Abs(after.L[0]-before.L[0])+math.Abs(after.R[0]-before.R[0]) < 1e-9*(math.Abs(after.L[0])+math.Abs(after.R[0])) {
		return undecided, &eval.Error{Trouble: eval.Undefined, Why: "neither side changes with the variable"}
	}
	worst := 0.0
	for i := range after.L {
		a, b := after.L[i]-after.R[i], before.L[i]-before.R[i]
		size := math.Abs(after.L[i]) + math.Abs(after.R[i]) + math.Abs(before.L[i]) + math.Abs(before.R[i])
		if t.sign == "∝" {
			a, b = after.L[i]*before.R[0], after.R[i]*before.L[0]
			size = math.Abs(a) + math.Abs(b)
		}
		worst = max(worst, math.Abs(a-b)/size)
	}
	switch {
	case worst < 1e-8:
		return agrees, nil
	case worst > 1e-5:
		return differs, nil
	}
	return undecided, nil
}
