package course

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An Assignment names the exercises and questions that count, from any chapters.
type Assignment struct {
	ID, Title string
	Items     []Task
}

// A Task is an exercise or a question that is set.
type Task struct {
	Chapter *Chapter // of this course or of the built-in one
	ID      string
	Weight  float64 // multiplies its marks; it is positive
}

// maxWeight keeps totals within what a spreadsheet shows exactly.
const maxWeight = 1e6

// Marks returns what the task is worth before it is weighted, with its hidden marks.
func (t Task) Marks() int {
	if e := t.Chapter.Exercise(t.ID); e != nil {
		return e.Marks()
	}
	return t.Chapter.Question(t.ID).Marks()
}

// Total returns the weighted marks of a perfect answer.
func (a *Assignment) Total() float64 {
	total := 0.0
	for _, t := range a.Items {
		total += t.Weight * float64(t.Marks())
	}
	return total
}

// Weight returns what multiplies the marks of an exercise or question, which is 0 if it is not set.
func (a *Assignment) Weight(ch *Chapter, id string) float64 {
	for _, t := range a.Items {
		if t.ID == id && t.Chapter.Key() == ch.Key() {
			return t.Weight
		}
	}
	return 0
}

// Chapters lists those that the assignment draws on, in the order of its items.
func (a *Assignment) Chapters() []*Chapter {
	var chapters []*Chapter
	for _, t := range a.Items {
		if !slices.Contains(chapters, t.Chapter) {
			chapters = append(chapters, t.Chapter)
		}
	}
	return chapters
}

// Assignment returns the one with the given id, in any letter case.
func (c *Course) Assignment(id string) (*Assignment, error) {
	var ids []string
	for _, a := range c.Assignments {
		if strings.EqualFold(a.ID, id) {
			return a, nil
		}
		ids = append(ids, a.ID)
	}
	if ids == nil {
		return nil, fmt.Errorf("there is no assignment %q: the course %s has none", id, c.ID)
	}
	return nil, fmt.Errorf("there is no assignment %q; the assignments of %s are %s", id, c.ID, strings.Join(ids, ", "))
}

func (c *Course) readAssignments(d *description) error {
	var builtIn *Course
	for i, described := range d.Assignments {
		place := fmt.Sprint("/assignments/", i)
		switch twin, _ := c.Assignment(described.ID); {
		case !plainID.MatchString(strings.ToLower(described.ID)):
			return d.mistake(place+"/id", `an assignment needs an "id" of up to 40 letters, digits and hyphens, as in ps1`)
		case twin != nil:
			return d.mistake(place+"/id", "another assignment has the id %s", twin.ID)
		case len(described.Items) == 0:
			return d.mistake(place+"/items", `assignment %s needs "items": the ids of its exercises and questions`, described.ID)
		}
		a := &Assignment{ID: described.ID, Title: cmp.Or(described.Title, described.ID)}
		for j, item := range described.Items {
			place, from := fmt.Sprint(place, "/items/", j), c
			id, borrowed := strings.CutPrefix(strings.TrimPrefix(item.ID, c.ID+"/"), BuiltInID+"/")
			if borrowed {
				var err error
				if builtIn == nil && c.BuiltIn != nil {
					builtIn, err = Load(c.BuiltIn)
				}
				if from = builtIn; from == nil {
					return d.mistake(place, "%s is in the built-in course, which could not be read (%w)", item.ID, err)
				}
			}
			if err := a.add(from, id, *cmp.Or(item.Weight, new(1.0))); err != nil {
				return d.mistake(place, "%w", err)
			}
		}
		c.Assignments = append(c.Assignments, a)
	}
	return nil
}

// add sets an exercise, a question, or all those of the chapter that has this name.
func (a *Assignment) add(from *Course, id string, weight float64) error {
	if weight <= 0 || weight > maxWeight {
		return fmt.Errorf("a weight multiplies an item's marks, so it is above 0, and at most %.0f", maxWeight)
	}
	var tasks []Task
	for _, ch := range from.Chapters {
		if ch.Exercise(id) != nil || ch.Question(id) != nil {
			tasks = []Task{{ch, id, weight}}
			break
		}
		if ch.Name == id {
			for _, id := range ch.IDs() {
				tasks = append(tasks, Task{ch, id, weight})
			}
		}
	}
	switch {
	case tasks == nil && from.ID == BuiltInID:
		return fmt.Errorf("the built-in course has no exercise, question or chapter %q", id)
	case tasks == nil:
		return fmt.Errorf("the course has no exercise, question or chapter %q (one of the built-in course's is written %s/ID)", id, BuiltInID)
	}
	for _, t := range tasks {
		if a.Weight(t.Chapter, t.ID) > 0 {
			return fmt.Errorf("%s is in assignment %s twice", t.ID, a.ID)
		}
		a.Items = append(a.Items, t)
	}
	return nil
}
