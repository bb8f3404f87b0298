package field

import "math"

// Nearest returns a field for drawing the data. Each site holds the value of the
// nearest observation, or NaN if none is within the given distance.
func (d *Data) Nearest(within float64) []float64 {
	observed := make([][]float64, len(d.Sites))
	for n, site := range d.Sites {
		observed[n] = d.Grid.Point(site)
	}
	f := make([]float64, d.Grid.Len())
	for site := range f {
		p, least := d.Grid.Point(site), within*within
		f[site] = math.NaN()
		for n, q := range observed {
			if square := (p[0]-q[0])*(p[0]-q[0]) + (p[1]-q[1])*(p[1]-q[1]); square <= least {
				f[site], least = d.Values[n], square
			}
		}
	}
	return f
}
