package nbgrader

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/class/mark"
	"github.com/cribbook/crib/internal/class/submission"
	"github.com/cribbook/crib/internal/course"
)

// recordsDir holds a Record for each of nbgrader's assignments that is from a lecturer's course. The config looks there.
const recordsDir = "crib"

// recordFormat is the version of a Record.
const recordFormat = 1

// A Record has Crib mark an assignment in place of nbgrader's kernel, which
// would run only the public cases, and would let answers read the course's folder.
type Record struct {
	Format     int               `json:"format"`
	Course     string            `json:"course"` // its folder
	Assignment string            `json:"assignment,omitempty"`
	Notebooks  map[string]string `json:"notebooks"` // the label of each one's chapter
	Seed       uint64            `json:"seed,string"`
	Unconfined bool              `json:"unconfined,omitempty"`
}

// ReadRecord reads what [Write] stored.
func ReadRecord(path string) (r Record, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(data, &r); err != nil {
		return r, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if r.Format > recordFormat {
		return r, fmt.Errorf("%s has format %d: update crib", path, r.Format)
	}
	return r, nil
}

// A Verdict is what a check cell earns and shows.
type Verdict struct {
	Points float64 `json:"points"`
	Of     float64 `json:"of"`
	Text   string  `json:"text"`
}

// Verdicts marks the notebook in file, and returns the verdict for each check cell by its id.
func Verdicts(ctx context.Context, g mark.Checker, s gradebook.Syllabus, ch *course.Chapter, file string, seed uint64) (map[string]Verdict, error) {
	found, err := submission.Open(file, submission.Options{})
	if err != nil {
		return nil, err
	}
	defer found.Close()
	nb, _, _, err := mark.ChooseOne(s, ch, found)
	if err != nil {
		return nil, err
	}
	report, err := g.Check(ctx, ch, nb, seed)
	if err != nil {
		return nil, err
	}
	verdicts := map[string]Verdict{}
	for _, result := range report.Results {
		if weight := s.Weight(ch, result.ID); weight > 0 {
			earned, available := result.Marks()
			verdicts[result.ID+"-check"] = Verdict{weight * float64(earned), weight * float64(available), result.Verdict() + "\n" + result.Details()}
		}
	}
	return verdicts, nil
}
