package checks

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/declare"
	"github.com/cribbook/crib/pkg/check/cases"
)

// declared tries the declared checks on their own records.
func (v *vetting) declared(ctx context.Context) error {
	if v.marker.Sheet(v.chapter).Specs == nil {
		return nil
	}
	reference, err := v.marker.Reference(ctx, v.chapter)
	if err != nil {
		return err
	}
	public, err := reference.Public(ctx)
	if err != nil {
		return err
	}
	fresh := make([][]*declare.Record, len(public))
	for _, seed := range seeds {
		records, err := reference.Fresh(ctx, seed)
		if err != nil {
			return err
		}
		for i, r := range records {
			fresh[i] = append(fresh[i], r)
		}
	}
	for i, records := range fresh {
		v.warnings = append(v.warnings, records[0].Warnings...)
		v.wrongAnswers(records)
		v.freeMarks(public[i], records[0])
	}
	return nil
}

// judge returns the findings on an answer that gives these results, and its marks.
func judge(r *declare.Record, results func(cases.Case) []cases.Value) (findings []cases.Finding, marks int) {
	for i, c := range r.Criteria {
		var outputs []cases.Output
		for _, one := range c.Cases {
			outputs = append(outputs, cases.Output{Results: results(one)})
		}
		if findings = append(findings, r.Judge(i, outputs)); findings[i].Right {
			marks += r.Info.Criteria[i].Marks
		}
	}
	return findings, marks
}

// wrongAnswers tests that each known wrong answer fails, and gets its own message, in the records of one exercise.
func (v *vetting) wrongAnswers(records []*declare.Record) {
	for m, wrong := range records[0].Spec.Wrong {
		var earned []int
		passes, told := false, ""
		for _, r := range records {
			findings, marks := judge(r, func(one cases.Case) []cases.Value { return one.Mistaken(m) })
			i := slices.IndexFunc(findings, func(f cases.Finding) bool { return !f.Right })
			if earned, passes = append(earned, marks), passes || i < 0; i >= 0 &&
				!slices.ContainsFunc(findings, func(f cases.Finding) bool { return strings.HasPrefix(f.Message(findings), wrong.Message+"\n") }) {
				told, _, _ = strings.Cut(findings[i].Message(findings), "\n")
			}
		}
		switch {
		case passes:
			v.refuse(wrong.At(), "this wrong answer passes: add a criterion whose inputs show the mistake")
		case told != "":
			v.warn(wrong.At(), "this wrong answer does not get its message, since it breaks down or agrees with one above. It gets: %s", told)
		case slices.Min(earned) != slices.Max(earned):
			v.warn(wrong.At(), "this wrong answer earns %d marks on one seed and %d on another: choose inputs on which it always shows", slices.Min(earned), slices.Max(earned))
		}
	}
}

var entry = regexp.MustCompile(`[^][ ]+`)

// freeMarks warns of the criteria that can be met without doing the exercise.
func (v *vetting) freeMarks(public, fresh *declare.Record) {
	zeros, _ := judge(fresh, func(one cases.Case) (results []cases.Value) {
		for _, want := range one.Want {
			results = append(results, cases.Value(entry.ReplaceAllStringFunc(string(want), func(word string) string {
				if word == "true" || word == "false" {
					return "false"
				} else if strings.ContainsAny(word, ".eI") {
					return "0."
				}
				return "0"
			})))
		}
		return results
	})
	var table []cases.Inputs
	for _, c := range public.Criteria {
		table = append(table, c.Inputs()...)
	}
	for i, c := range fresh.Spec.Criteria {
		if zeros[i].Right {
			v.warn(c.At(), "an answer that returns zeros meets this criterion. If its results are tiny, add \"- relative tolerance 1e-4\"")
		} else if !slices.ContainsFunc(fresh.Criteria[i].Inputs(), func(in cases.Inputs) bool {
			return !slices.ContainsFunc(table, func(recorded cases.Inputs) bool { return maps.Equal(in, recorded) })
		}) {
			v.warn(c.At(), "this criterion has so few inputs that a table of the recorded cases meets it")
		}
	}
}
