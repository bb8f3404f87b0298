package sample

import (
	"fmt"
	"math/rand/v2"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/notebook"
)

// Undamaged returns the notebook of student number i, with no mishap. The salt
// goes into every code answer, so that none is like any that was marked before.
func Undamaged(ch *course.Chapter, i int, salt string) *notebook.Notebook {
	s := &script{chapter: ch, rng: rand.New(rand.NewPCG(1, uint64(i)))}
	s.answer(i)
	for _, e := range ch.Exercises {
		s.begin(e, fmt.Sprintf("const salt = %q", name(i)+" "+salt))
	}
	return s.Notebook
}
