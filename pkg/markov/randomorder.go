package markov

import (
	"fmt"
	"math/bits"

	"gonum.org/v1/gonum/mat"
)

// RandomOrder returns the average of [Cycle] over every order of the moves.
// Reversible moves give a reversible average. The work doubles with each move,
// so it panics if there are more than 10.
func RandomOrder(moves ...mat.Matrix) *mat.Dense {
	const limit = 10
	n := sharedStates(moves)
	if len(moves) > limit {
		panic(fmt.Sprintf("markov: RandomOrder takes at most %d moves, not %d", limit, len(moves)))
	}
	// There are k! orders of k moves, but only 2ᵏ sets of moves still to be made.
	// average[set] is the answer for the moves whose bits are in set. Each is
	// equally likely to come first, and the rest follow in a random order.
	average := make([]*mat.Dense, 1<<len(moves))
	for set := 1; set < len(average); set++ {
		sum := mat.NewDense(n, n, nil)
		for i, first := range moves {
			switch rest := set &^ (1 << i); rest {
			case set:
			case 0:
				sum.Copy(first)
			default:
				sum.Add(sum, Cycle(first, average[rest]))
			}
		}
		sum.Scale(1/float64(bits.OnesCount(uint(set))), sum)
		average[set] = sum
	}
	return average[len(average)-1]
}
