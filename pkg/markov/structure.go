package markov

import (
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"
)

// Irreducible reports whether the chain can get from every state to every other.
func Irreducible(p mat.Matrix) bool {
	n, _ := p.Dims()
	return n > 0 && len(closedClasses(p)[0]) == n
}

// Period returns the greatest common divisor of the lengths of the paths from x
// back to x, or 0 if there is none. All states of an irreducible chain have the
// same period, and the chain is aperiodic if that is 1.
func Period(p mat.Matrix, x int) int {
	// Search breadth first among the states that lead back to x. A step from u
	// to v makes two loops whose lengths differ by depth[u] + 1 − depth[v].
	all := classes(p)
	class := all[slices.IndexFunc(all, func(c []int) bool { return slices.Contains(c, x) })]
	period, depth := 0, map[int]int{x: 0}
	for queue := []int{x}; len(queue) > 0; queue = queue[1:] {
		u := queue[0]
		for _, v := range class {
			if p.At(u, v) <= 0 {
				continue
			}
			if _, seen := depth[v]; !seen {
				depth[v] = depth[u] + 1
				queue = append(queue, v)
			}
			period = gcd(period, depth[u]+1-depth[v])
		}
	}
	return period
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// classes returns the sets of states that can all reach one another, each in order.
func classes(p mat.Matrix) [][]int {
	n, _ := p.Dims()
	g := simple.NewDirectedGraph()
	for x := range n {
		g.AddNode(simple.Node(x))
	}
	for x := range n {
		for y := range n {
			if x != y && p.At(x, y) > 0 {
				g.SetEdge(simple.Edge{F: simple.Node(x), T: simple.Node(y)})
			}
		}
	}
	var all [][]int
	for _, component := range topo.TarjanSCC(g) {
		var class []int
		for _, node := range component {
			class = append(class, int(node.ID()))
		}
		slices.Sort(class)
		all = append(all, class)
	}
	slices.SortFunc(all, slices.Compare)
	return all
}

// closedClasses returns the classes that the chain cannot leave. There is at least one.
func closedClasses(p mat.Matrix) [][]int {
	n, _ := p.Dims()
	return slices.DeleteFunc(classes(p), func(class []int) bool {
		for y := range n {
			_, inside := slices.BinarySearch(class, y)
			if !inside && slices.ContainsFunc(class, func(x int) bool { return p.At(x, y) > 0 }) {
				return true
			}
		}
		return false
	})
}
