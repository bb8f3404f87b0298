package checks

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check"
)

// samples tries the answers in solutions/samples.
func (v *vetting) samples(ctx context.Context) error {
	for _, batch := range Batches(v.chapter) {
		report, err := v.marker.Check(ctx, v.chapter, Answered(v.chapter, batch), seeds[1])
		if err != nil {
			return err
		}
		for _, r := range report.Results {
			if sample, ok := batch[r.ID]; ok {
				if fault := Disagreement(sample, r); fault != "" {
					v.refuse(sample.At, "%s\n%s", fault, r.Details())
				}
			}
		}
	}
	return nil
}

// Disagreement says how a result is not the one that a sample should get, or returns "".
func Disagreement(sample course.Sample, r check.Result) string {
	// Only the first line is the diagnosis, so a sample that expects the evidence there fails if a cause is named.
	says := func(c check.Outcome) bool {
		first, _, _ := strings.Cut(c.Message, "\n")
		return !c.Passed && strings.Contains(first, sample.Diagnosis)
	}
	switch earned, _ := r.Marks(); {
	case sample.Right && (r.Status != check.Passed || r.Message != ""):
		return "this right answer does not pass"
	case sample.Right:
	case r.Status == check.Passed:
		return "this wrong answer passes"
	case sample.Worthless && earned > 0:
		return "this answer should earn nothing"
	case r.Status != check.Failed || !slices.ContainsFunc(r.Criteria, says):
		return "the check does not say \"" + sample.Diagnosis + "\" of this wrong answer"
	}
	return ""
}

// Batches packs a chapter's samples into few notebooks, as maps from an exercise's id to its
// answer. A sample that calls another exercise's function goes alone, so that it meets the worked version.
func Batches(chapter *course.Chapter) []map[string]course.Sample {
	var shared, alone []map[string]course.Sample
	for _, e := range chapter.Exercises {
		next := 0
		for _, sample := range e.Samples {
			if slices.ContainsFunc(chapter.Exercises, func(other *course.Exercise) bool {
				return other != e && regexp.MustCompile(`\b`+other.Func+`\b`).MatchString(sample.Code)
			}) {
				alone = append(alone, map[string]course.Sample{e.ID: sample})
				continue
			}
			if next == len(shared) {
				shared = append(shared, map[string]course.Sample{})
			}
			shared[next][e.ID] = sample
			next++
		}
	}
	return slices.Concat(shared, alone)
}
