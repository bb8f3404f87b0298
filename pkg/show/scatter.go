package show

// Scatter marks points of the plane, each given as a slice of two numbers.
func (p *Plot) Scatter(label string, points ...[]float64) *Plot {
	xs, ys := make([]float64, len(points)), make([]float64, len(points))
	for i, point := range points {
		require(len(point) == 2, "Scatter %q needs points with 2 coordinates, but point %d has %d", label, i, len(point))
		xs[i], ys[i] = point[0], point[1]
	}
	return p.Points(label, xs, ys)
}

// Classes marks the points whose label is −1 with blue dots, and those whose
// label is +1 with red crosses. The key calls them negative and positive.
func (p *Plot) Classes(negative, positive string, points [][]float64, labels []float64) *Plot {
	require(len(points) == len(labels), "Classes has %d points but %d labels", len(points), len(labels))
	class := map[float64][][]float64{}
	for i, label := range labels {
		require(label == -1 || label == 1, "Classes needs labels of −1 and +1, but label %d is %v", i, label)
		class[label] = append(class[label], points[i])
	}
	return p.Scatter(negative, class[-1]...).Colour(Blue).Scatter(positive, class[1]...).Colour(Red).Crosses()
}
