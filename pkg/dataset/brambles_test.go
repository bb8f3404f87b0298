package dataset

import (
	"slices"
	"testing"
)

func TestBramblesHaveThePublishedAges(t *testing.T) {
	points, ages := Brambles()
	var byAge [3]int
	for _, age := range ages {
		byAge[age]++
	}
	all := slices.Concat(points...)
	if byAge != [3]int{359, 385, 79} || len(all) != 2*823 || slices.Min(all) <= 0 || slices.Max(all) >= 1 {
		t.Errorf("the ages are %v, with %d coordinates from %v to %v", byAge, len(all), slices.Min(all), slices.Max(all))
	}
}
