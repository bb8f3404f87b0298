package hmc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// LearnMetric fits a metric to at least four points of a chain, with its origin
// at the last. It is dense where the points show that to be worthwhile.
//
// It uses the gradients as well as the positions. On a Gaussian of width σ the
// gradient varies 1/σ² times as much as the position does, wherever the chain
// has been. So a chain that has seen little of the target can still measure it.
func LearnMetric(window []Point) Metric {
	m := learnScales(window, slices.Repeat([]float64{1}, len(window[0].X)))
	m.Axes = learnAxes(window, m.Scale)
	return m
}

// Width returns (Var x / Var g)^¼, from the positions x and the gradients g
// along one direction. For a Gaussian that is its standard deviation.
func Width(x, g []float64) float64 {
	return math.Sqrt(stat.StdDev(x, nil) / stat.StdDev(g, nil))
}

// longWindow is enough points to trust their own spread.
const longWindow = 100

// boundedWidth is Width, drawn towards the spread of x once that is well
// measured. The two differ on a target that is far from Gaussian, such as a funnel,
// or a flat density between walls. The result is otherwise if x is constant.
func boundedWidth(x, g []float64, otherwise float64) float64 {
	w, spread := Width(x, g), stat.StdDev(x, nil)
	switch {
	case !finite(w):
		w = spread
	case len(x) >= longWindow:
		w = min(math.Sqrt(w*spread), 2*w, 3*spread)
	default:
		w = min(w, 1e4*spread)
	}
	if w > 0 && finite(w) {
		return w
	}
	return otherwise
}

// learnScales returns a diagonal metric. A coordinate that has not moved keeps its old scale.
func learnScales(window []Point, old []float64) Metric {
	m := Metric{Origin: window[len(window)-1].X, Scale: make([]float64, len(old))}
	x, g := make([]float64, len(window)), make([]float64, len(window))
	for i := range old {
		for k, point := range window {
			x[k], g[k] = point.X[i], point.Score[i]
		}
		m.Scale[i] = boundedWidth(x, g, old[i])
	}
	return m
}

// maxAxes bounds the size of the eigenproblems, whose cost grows as its cube.
const maxAxes = 256

// learnAxes finds the directions in which the scaled target is still too wide or
// too narrow. Half of the points suggest directions, and the other half measure
// them, so that a direction which only fits noise is dropped.
func learnAxes(window []Point, scale []float64) []Axis {
	suggest, measure := window[:len(window)/2], window[len(window)/2:]
	if len(scale) > maxAxes {
		suggest = thin(suggest, maxAxes/2)
	}
	directions := principalDirections(scaled(suggest, scale))
	if directions == nil {
		return nil
	}
	x, g := scaled(measure, scale)
	var alongX, alongG mat.Dense
	alongX.Mul(directions.T(), x.T())
	alongG.Mul(directions.T(), g.T())
	var axes []Axis
	for j := range directions.RawMatrix().Cols {
		w := boundedWidth(alongX.RawRowView(j), alongG.RawRowView(j), 1)
		if math.Abs(math.Log(w)) > 2/math.Sqrt(float64(len(measure))) {
			axes = append(axes, Axis{mat.Col(nil, j, directions), w})
		}
	}
	return axes
}

// thin returns at most n of the points, evenly spaced.
func thin(points []Point, n int) []Point {
	kept := make([]Point, min(n, len(points)))
	for k := range kept {
		kept[k] = points[k*len(points)/len(kept)]
	}
	return kept
}

// scaled returns the positions and gradients in units of scale, less their means, a point to a row.
func scaled(points []Point, scale []float64) (x, g *mat.Dense) {
	n, d := len(points), len(scale)
	meanX, meanG := make([]float64, d), make([]float64, d)
	for _, p := range points {
		floats.AddScaled(meanX, 1/float64(n), p.X)
		floats.AddScaled(meanG, 1/float64(n), p.Score)
	}
	x, g = mat.NewDense(n, d, nil), mat.NewDense(n, d, nil)
	for k, p := range points {
		floats.Div(floats.SubTo(x.RawRowView(k), p.X, meanX), scale)
		floats.Mul(floats.SubTo(g.RawRowView(k), p.Score, meanG), scale)
	}
	return x, g
}

// principalDirections returns, as columns, the eigenvectors of the Σ that solves
// Σ Cov(g) Σ = Cov(x). For a Gaussian, Σ is its covariance. The result is nil if
// the points do not vary, or overflow.
func principalDirections(x, g *mat.Dense) *mat.Dense {
	n, d := x.Dims()
	size := math.Hypot(mat.Norm(x, 2), mat.Norm(g, 2))
	if !(size > 1e-100 && size < 1e100) {
		return nil
	}
	x.Scale(1/size, x)
	g.Scale(1/size, g)
	if d <= 2*n {
		return balance(x, g)
	}
	// Few points say nothing outside their own span, so work within it.
	var both, basis, smallX, smallG, directions mat.Dense
	both.Stack(x, g)
	var svd mat.SVD
	if !svd.Factorize(&both, mat.SVDThinV) {
		return nil
	}
	svd.VTo(&basis)
	smallX.Mul(x, &basis)
	smallG.Mul(g, &basis)
	within := balance(&smallX, &smallG)
	if within == nil {
		return nil
	}
	directions.Mul(&basis, within)
	return &directions
}

// balance is principalDirections for rows of total size 1. With xᵀx = R Rᵀ and
// gᵀg = S Sᵀ, and the singular value decomposition Sᵀ R = U D Vᵀ, the solution
// is Σ = F Fᵀ for F = R V D^(−½). So its eigenvectors are F's left singular vectors.
func balance(x, g *mat.Dense) *mat.Dense {
	r, s := root(x), root(g)
	if r == nil || s == nil {
		return nil
	}
	var product, v, f, directions mat.Dense
	var svd mat.SVD
	product.Mul(s.T(), r)
	if !svd.Factorize(&product, mat.SVDThinV) {
		return nil
	}
	svd.VTo(&v)
	values := svd.Values(nil)
	f.Mul(r, &v)
	f.Apply(func(_, j int, entry float64) float64 { return entry / math.Sqrt(values[j]) }, &f)
	if !allFinite(f.RawMatrix().Data) || !svd.Factorize(&f, mat.SVDThinU) {
		return nil
	}
	svd.UTo(&directions)
	return &directions
}

// root returns the Cholesky factor of aᵀa, with a ridge that makes it invertible.
func root(a *mat.Dense) *mat.TriDense {
	const ridge = 1e-12
	var square mat.SymDense
	square.SymOuterK(1, a.T())
	for i := range square.SymmetricDim() {
		square.SetSym(i, i, square.At(i, i)+ridge)
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(&square) {
		return nil
	}
	var lower mat.TriDense
	cholesky.LTo(&lower)
	return &lower
}
