package answer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/answer/sandbox"
	"github.com/cribbook/crib/pkg/check/decls"
)

// A few lines of Go can take go/types any amount of time and memory. So a notebook is read by
// a second copy of this program, under the compiler's limits. This variable names the file for its reply.
const readerVariable = "CRIB_READ_NOTEBOOK"

// A query is what the reader is given.
type query struct {
	Cells    []*cell
	HasRoles bool
	Given    []string
	Tasks    []*task
	Only     []string // if set, the ids of the only tasks to be answered
	Packages *shelf
	Private  []string // the packages that only a worked answer may import
}

func init() {
	if reply := os.Getenv(readerVariable); reply != "" {
		if err := answerQuery(reply); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// answerQuery writes the units of each task. It reports on descriptor 3 the cell that it is working on.
func answerQuery(reply string) error {
	var q query
	if err := json.NewDecoder(os.Stdin).Decode(&q); err != nil {
		return err
	}
	q.Packages.Importer = decls.Compiled(q.Packages.Exports)
	if _, err := q.Packages.Import("flag"); err != nil {
		return fmt.Errorf("this crib was built with %s, and cannot read what your Go compiles, so install crib again: %w", runtime.Version(), err)
	}
	progress := os.NewFile(3, "progress")
	s := newSheet(&q, func(c *cell) { fmt.Fprint(progress, " ", c.Number) })
	units := map[string][]*unit{}
	for _, t := range s.tasks {
		if q.Only == nil || slices.Contains(q.Only, t.ID) {
			units[t.ID] = s.units(t)
		}
	}
	data, err := json.Marshal(units)
	return errors.Join(err, os.WriteFile(reply, data, 0o600))
}

// maxTooHard is how many cells may each be passed over for breaking the reader's limits. The next is passed over with all below it.
const maxTooHard = 2

// read returns the units of each exercise that has been attempted, by its id.
func (j *job) read(ctx context.Context) (map[string][]*unit, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	reply := filepath.Join(j.dir, "units.json")
	for hard := 0; ; hard++ {
		result, err := persist(ctx, sandbox.Command{
			Path: self, Dir: j.dir, Env: []string{readerVariable + "=" + reply, "GOMAXPROCS=1", "GOGC=400"}, Limits: toolLimits,
			Input: func(int) ([]byte, error) { return json.Marshal(j.query) },
		}, exceededTime)
		if err != nil {
			return nil, err
		}
		if result.State.Success() {
			break
		}
		number, _ := strconv.Atoi(result.Reply[strings.LastIndexByte(result.Reply, ' ')+1:]) // 0 is the course's own
		if number == 0 || result.Exceeded == "" && result.State.ExitCode() == 1 {
			return nil, fmt.Errorf("reading the answers failed (%v): %.2000s", result.State, result.Output)
		}
		j.query.Cells = slices.DeleteFunc(j.query.Cells, func(c *cell) bool { return c.Number == number || c.Number > number && hard >= maxTooHard })
		j.notes.add(Flag{Kind: TooHard, Cell: number})
	}
	data, err := os.ReadFile(reply)
	if err != nil {
		return nil, err
	}
	var units map[string][]*unit
	if err := json.Unmarshal(data, &units); err != nil {
		return nil, err
	}
	for id, readings := range units {
		for _, u := range readings {
			u.exercise = j.chapter.Exercise(id)
		}
	}
	return units, nil
}
