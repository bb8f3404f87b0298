package ch02

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/internal/law"
)

type graphFunc = func(rng *rand.Rand, friends [][]int, x int) int

// GraphStep asks for a walk on a network whose stationary law is uniform.
var GraphStep = check.Exercise[graphFunc]{
	ID: "02-graph-step", Func: "GraphStep", Avoid: builtMH,
	Criteria: []check.Criterion[graphFunc]{
		{Name: "everyone has two friends", Marks: 3, Test: graphTest(5, [][2]int{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 0}})},
		{Name: "some have more friends than others", Marks: 7, Test: graphTest(6, [][2]int{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {3, 4}, {4, 5}})},
	},
}

// network returns the lists of friends under a random relabelling, and each person's label.
func network(rng *rand.Rand, people int, links [][2]int) (friends [][]int, label []int) {
	friends, label = make([][]int, people), rng.Perm(people)
	for _, link := range links {
		a, b := label[link[0]], label[link[1]]
		friends[a], friends[b] = append(friends[a], b), append(friends[b], a)
	}
	return friends, label
}

// graphTest compares the law of one step with the true one, three times from each person.
func graphTest(people int, links [][2]int) func(*rand.Rand, graphFunc) error {
	return func(rng *rand.Rand, answer graphFunc) error {
		return check.Repeat(3*people, func(i int) error {
			friends, label := network(rng, people, links)
			lent := make([][]int, people)
			for x := range friends {
				lent[x] = slices.Clone(friends[x])
			}
			x, got := label[i%people], make([]float64, people)
			stranger, strays, places := 0, false, true
			for range law.Steps {
				y := answer(rng, lent, x)
				places = places && (y == x || 0 <= y && y < len(friends[x]))
				if y == x || slices.Contains(friends[x], y) {
					got[y] += 1.0 / law.Steps
				} else {
					stranger, strays = y, true
				}
			}
			if !slices.EqualFunc(lent, friends, slices.Equal) {
				return check.Diagnosis("your function changed one of its arguments", "friends was %v, and became %v", friends, lent)
			}
			if err := check.Judge(!strays, "the walk jumps to a stranger", fmt.Sprintf("with friends = %v, it went from %d to %d", friends, x, stranger),
				check.If(places, "the walk jumps to a stranger: return the friend, not the friend's place in the list")); err != nil {
				return err
			}
			accepting := func(ratio func(here, there float64) float64) []float64 {
				row, here := make([]float64, people), float64(len(friends[x]))
				for _, y := range friends[x] {
					alpha := min(1, ratio(here, float64(len(friends[y]))))
					row[y], row[x] = alpha/here, row[x]+(1-alpha)/here
				}
				return row
			}
			want := accepting(func(here, there float64) float64 { return here / there })
			moving := slices.Clone(want)
			moving[x] = 0
			// By Hoeffding's inequality, a frequency is further than this from its
			// probability less than once in 20 million.
			const slack = 0.03
			return check.Vector(fmt.Sprintf("with friends = %v, the law of a step from %d", friends, x), got, want, slack,
				check.If(accepting(func(_, _ float64) float64 { return 1 }), noQRatio),
				check.If(accepting(func(here, there float64) float64 { return there / here }), qUpsideDown),
				check.If(accepting(func(here, there float64) float64 { return float64(int(here / there)) }),
					"a ratio below 1 has become 0: Go rounds the quotient of two ints down, so convert them to float64 first"),
				check.If(normalised(moving), law.Dropped),
				check.If(accepting(func(_, _ float64) float64 { return 0 }), "the chain never moves"))
		})
	}
}
