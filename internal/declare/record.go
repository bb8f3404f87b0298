package declare

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/declare/serve"
	"github.com/cribbook/crib/pkg/check/cases"
)

// How many cases a criterion has, and how many draws each may take.
const (
	publicCases = 20
	freshCases  = 30
	maxDraws    = 2000
	// A criterion with large inputs stops at this many bytes of them, once it has leastCases.
	enoughBytes = 12 << 10
	leastCases  = 6
)

// Public returns the records that students get, which lack whatever is hidden. They are the same each time.
func (r *Reference) Public(ctx context.Context) ([]*Record, error) { return r.records(ctx, true, 0) }

// Fresh returns records of every criterion, on inputs made from seed.
func (r *Reference) Fresh(ctx context.Context, seed uint64) ([]*Record, error) {
	return r.records(ctx, false, seed)
}

func (r *Reference) records(ctx context.Context, public bool, seed uint64) (all []*Record, err error) {
	err = r.run(ctx, func(ask oracle) error {
		for _, spec := range r.Specs {
			record := spec.blank(public)
			for i, c := range spec.Criteria {
				if public && c.Hidden {
					continue
				}
				// The stream is one that a student cannot work back from, to the seed or to another criterion's inputs.
				rng := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, public, seed, spec.ID, c.Name))))
				if err := (&recorder{Record: record, c: c, number: i, public: public, rng: rng, ask: ask}).record(); err != nil {
					return err
				}
			}
			all = append(all, record)
		}
		return nil
	})
	return all, err
}

func (s *Spec) blank(public bool) *Record {
	r := &Record{Spec: s, Info: s.Info(), Record: cases.Record{Format: cases.Format, Func: s.name, Params: s.paramNames()}}
	if public {
		r.Info = r.Info.Public()
	}
	for _, v := range s.results {
		r.Results = append(r.Results, v.name)
	}
	for _, step := range s.made() {
		r.Made = append(r.Made, step.name+" = "+strings.Join(strings.Fields(step.Text), " "))
	}
	for i, w := range s.Wrong {
		if !public || !w.Hidden {
			r.Mistakes, r.wrong = append(r.Mistakes, w.Message), append(r.wrong, i)
		}
	}
	return r
}

// A recorder adds one criterion to a record.
type recorder struct {
	*Record
	c      *Criterion
	number int
	public bool
	rng    *rand.Rand
	ask    oracle

	recorded cases.Criterion
}

func (r *recorder) record() error {
	r.recorded = cases.Criterion{Tolerance: r.c.tolerance, Relative: r.c.relative, MayChange: r.c.mayChange, Alone: r.c.alone, Broken: r.c.broken}
	for _, c := range r.c.compare {
		r.recorded.Compare = append(r.recorded.Compare, c.Comparison)
	}
	for i := 0; r.c.compare == nil && i < len(r.Spec.results); i++ {
		r.recorded.Compare = append(r.recorded.Compare, cases.Comparison{Result: i})
	}
	for mistake, i := range r.wrong {
		if only := r.Spec.Wrong[i].Only; only != nil && only != r.c {
			r.recorded.Ignores = append(r.recorded.Ignores, mistake)
		}
	}
	total, size, warned := freshCases, 0, false
	if r.public {
		total = publicCases
	}
	for i := 0; i < total && (i < leastCases || size < enoughBytes); i++ {
		// Sizes grow, so that the first case to fail is a small one. They are 1 in the fifth, if the worked answer allows.
		reach, trouble := float64(i)/float64(total-1), ""
		for try := 0; ; try++ {
			d := &drawing{rng: r.rng, kinds: r.c.kinds, reach: min(1, max(reach, float64(try)/20, float64(2*size)/enoughBytes)), values: map[string]drawn{}}
			if i == 4 && try == 0 {
				d.reach = -1
			}
			group, unfit, err := r.group(d)
			if err != nil && d.reach >= 0 {
				return err
			}
			if group != nil {
				r.recorded.Cases, size = append(r.recorded.Cases, group...), size+len(fmt.Sprint(group[0].In, group[0].Want))*len(group)
				break
			}
			if trouble = cmp.Or(unfit, trouble); try == maxDraws {
				return r.c.errorf("no inputs could be found for this criterion: %s", cmp.Or(trouble, "its conditions are almost never met"))
			}
			if strings.HasPrefix(unfit, "the worked answer") && d.reach >= 0 && !warned {
				r.Warnings, warned = append(r.Warnings, r.c.errorf("%s. Such inputs are left out: narrow the kinds, or mend it", unfit).Error()), true
			}
		}
	}
	r.Criteria = append(r.Criteria, r.recorded)
	return nil
}

// group draws a case, or a pair. If it returns none, unfit may say why.
func (r *recorder) group(d *drawing) (group []cases.Case, unfit string, err error) {
	for len(group) == 0 || len(group) == 1 && r.c.varied() != nil {
		for _, name := range r.c.varied() {
			delete(d.values, name)
		}
		one, unfit, err := r.one(d)
		if one.In == nil || len(group) == 1 && maps.Equal(one.In, group[0].In) {
			return nil, unfit, err
		}
		group = append(group, one)
	}
	return group, "", nil
}

func (r *recorder) one(d *drawing) (none cases.Case, unfit string, err error) {
	in := d.inputs(func(x float64) float64 { return x })
	if d.err != nil {
		return none, "", d.err
	}
	reply, err := r.ask(serve.Request{ID: r.Spec.ID, Criterion: r.number, In: in, Wrong: true})
	switch {
	case err != nil:
		return none, "", r.Spec.Answer.errorf("%w", err)
	case reply.Fault != "" && len(reply.Outputs) > 0:
		return none, "", r.Spec.Wrong[len(reply.Outputs)-1].errorf("this wrong answer cannot be recorded: %s", reply.Fault)
	case reply.Fault != "" && reply.In != nil:
		return none, "", r.Spec.Answer.errorf("the worked answer fails at %s: %s", r.Call(reply.In), reply.Fault)
	case reply.Fault != "":
		return none, "", r.c.errorf("a definition or condition of this criterion fails: %s", reply.Fault)
	case reply.In == nil:
		return none, "", nil
	}
	worked := reply.Outputs[0]
	switch results := fmt.Sprint(worked.Results); {
	case r.recorded.Forbidden(worked) != "":
		return none, "", r.Spec.Answer.errorf("the worked answer changes %s: work on a copy, or add \"- may change %[1]s\" to the check", r.recorded.Forbidden(worked))
	case worked.Panic != "":
		return none, fmt.Sprintf("the worked answer fails at %s: %s", r.Call(reply.In), worked.Panic), nil
	case strings.Contains(results, "NaN") || strings.Contains(results, "+Inf"):
		return none, fmt.Sprintf("the worked answer gives NaN or +Inf at %s", r.Call(reply.In)), nil
	}
	one := cases.Case{In: reply.In, Want: worked.Results}
	if steady, err := r.steady(d, one); !steady {
		return none, "rounding decides the result, or else the worked answer is random, at " + r.Call(reply.In), err
	}
	return r.withWrong(one, reply.Outputs[1:]), "", nil
}

// steady reports whether the worked answer gives much the same when its inputs move in their last digits.
// If it does not, a right answer that rounds differently could differ from it.
func (r *recorder) steady(d *drawing, one cases.Case) (bool, error) {
	strict := cases.Criterion{Tolerance: r.c.tolerance / 10, Relative: r.c.relative, MayChange: r.c.mayChange, Cases: []cases.Case{one}}
	for _, c := range r.recorded.Compare {
		strict.Compare = append(strict.Compare, cases.Comparison{Result: c.Result})
	}
	for _, sign := range []float64{-1, 1} {
		// Equal numbers move alike, which keeps ties and symmetry.
		in := d.inputs(func(x float64) float64 {
			share := float64(math.Float64bits(x)*0x9e3779b97f4a7c15>>11)/(1<<53) + 0.5
			return x * (1 + sign*share*math.Copysign(min(1e-13, max(1e-15, r.c.tolerance*1e-9)), math.Sin(1e4*x)))
		})
		reply, err := r.ask(serve.Request{ID: r.Spec.ID, Criterion: r.number, In: in})
		if err != nil {
			return false, r.Spec.Answer.errorf("%w", err)
		}
		judge := r.Record.Record
		judge.Criteria, judge.Mistakes = []cases.Criterion{strict}, nil
		// A condition that is met exactly may fail after the move, which then shows nothing.
		if reply.In != nil && !judge.Judge(0, reply.Outputs).Right {
			return false, nil
		}
	}
	return true, nil
}

// withWrong adds the wrong answers' results to a case, and rounds what students get.
func (r *recorder) withWrong(one cases.Case, wrong []cases.Output) cases.Case {
	round := func(results []cases.Value) []cases.Value {
		rounded := append([]cases.Value{}, results...)
		for i := 0; r.public && i < len(rounded); i++ {
			rounded[i] = rounded[i].Round(6 - int(math.Floor(math.Log10(r.c.tolerance))))
		}
		return rounded
	}
	one.Want, one.Wrong = round(one.Want), map[int][]cases.Value{}
	for mistake, i := range r.wrong {
		if results := round(wrong[i].Results); !slices.Equal(results, one.Want) && !slices.Contains(r.recorded.Ignores, mistake) {
			one.Wrong[mistake] = results
		}
	}
	return one
}
