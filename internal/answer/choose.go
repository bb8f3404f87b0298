package answer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/check"
)

// decide reads the notebook, judges every reading, and returns the unit that counts for each exercise attempted, by its id.
func (j *job) decide(ctx context.Context) (map[string]*unit, error) {
	readings, err := j.read(ctx)
	if err != nil {
		return nil, err
	}
	for _, spare := range []bool{false, true} {
		var units []*unit
		for _, e := range j.chapter.Exercises {
			if spare && !slices.ContainsFunc(readings[e.ID], func(u *unit) bool { return u.verdict.died }) {
				readings[e.ID] = slices.DeleteFunc(readings[e.ID], func(u *unit) bool { return u.Spare })
			}
			for _, u := range readings[e.ID] {
				if u.Spare == spare {
					units = append(units, u)
				}
			}
		}
		if err := j.judge(ctx, units); err != nil {
			return nil, err
		}
	}
	chosen := map[string]*unit{}
	for id, units := range readings {
		if len(units) > 0 {
			chosen[id] = choose(units)
		}
	}
	return chosen, nil
}

func (u *unit) earned() int {
	earned, _ := u.verdict.Marks()
	return earned
}

// choose returns the first of the readings that earn most, flagged if another earns less.
func choose(units []*unit) *unit {
	best := slices.MaxFunc(units, func(a, b *unit) int { return a.earned() - b.earned() })
	for _, u := range units {
		if u.verdict.flag == Interrupted && best.verdict.Status != check.Passed {
			return u // it might have done better
		}
		// A choice between attempts has its flag already.
		if u.earned() < best.earned() && u.Parts[0].File == best.Parts[0].File {
			best.Flags.add(difference(u, best))
		}
	}
	return best
}

// difference names the declaration furthest down the notebook that only one of two units has.
func difference(a, b *unit) Flag {
	holders := map[string]int{}
	parts := slices.Concat(a.Parts, b.Parts)
	for _, p := range parts {
		holders[p.File]++
	}
	flag := Flag{Kind: TwoReadings}
	for _, p := range parts {
		if holders[p.File] == 1 && (flag.Name == "" || p.Cell > flag.Cell) {
			flag.Name, flag.Cell = p.Names[0], p.Cell
		}
	}
	return flag
}

// followThrough checks again each failed answer that calls another exercise's
// failed answer, with the worked answer in its place, so that one mistake is
// paid for once.
func (j *job) followThrough(ctx context.Context, chosen map[string]*unit) error {
	passed := func(t *task) bool { return chosen[t.ID] != nil && chosen[t.ID].verdict.Status == check.Passed }
	calls := func(caller, callee *task) bool {
		return caller != callee && chosen[caller.ID] != nil && chosen[caller.ID].meanings()[callee.Func] != ""
	}
	for _, t := range j.query.Tasks {
		for _, other := range j.query.Tasks {
			// Two answers that call each other would each be done by the other's worked answer.
			switch {
			case passed(t) || passed(other) || !calls(t, other) || calls(other, t):
			case other.Solution == "": // a release has no worked answers
				v := &chosen[t.ID].verdict
				v.Message = strings.TrimSpace(fmt.Sprintf("%s\nIt calls your %s, which does not pass yet, so mend that first.", v.Message, other.Func))
			default:
				t.Worked, j.query.Only = append(t.Worked, other.Func), append(j.query.Only, t.ID)
			}
		}
	}
	if j.query.Only == nil {
		return nil
	}
	second, err := j.decide(ctx)
	for _, t := range j.query.Tasks {
		if u := second[t.ID]; u != nil && (u.earned() >= chosen[t.ID].earned() || u.verdict.flag == Interrupted) {
			u.verdict.Message = strings.TrimSpace(fmt.Sprintf("%s\nIt was checked with the worked %s in place of yours, which does not pass yet.",
				u.verdict.Message, strings.Join(t.Worked, " and ")))
			chosen[t.ID] = u
		}
	}
	return err
}
