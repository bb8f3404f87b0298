package dataset_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/cribbook/crib/pkg/dataset"
	"gonum.org/v1/gonum/floats"
)

func ExampleCoal() {
	years, counts := dataset.Coal()
	fmt.Println(years[:5], counts[:5])
	fmt.Println(len(years), "years,", floats.Sum(counts), "disasters")
	// Output:
	// [1851 1852 1853 1854 1855] [4 5 4 1 0]
	// 112 years, 191 disasters
}

func ExamplePenguins() {
	fmt.Printf("%+v\n", dataset.Penguins()[0])
	// Output:
	// {Species:Adelie Island:Torgersen BillLength:39.1 BillDepth:18.7 FlipperLength:181 BodyMass:3750 Sex:male Year:2007}
}

func TestCoalDatesAreInOrder(t *testing.T) {
	if dates := dataset.CoalDates(); len(dates) != 191 || !slices.IsSorted(dates) {
		t.Errorf("got %d dates, sorted: %v", len(dates), slices.IsSorted(dates))
	}
}

func TestPenguins(t *testing.T) {
	species, sexes := map[string]int{}, map[string]int{}
	for _, p := range dataset.Penguins() {
		species[p.Species]++
		sexes[p.Sex]++
	}
	if want := map[string]int{"Adelie": 151, "Chinstrap": 68, "Gentoo": 123}; !maps.Equal(species, want) {
		t.Errorf("species = %v, want %v", species, want)
	}
	if want := map[string]int{"female": 165, "male": 168, "": 9}; !maps.Equal(sexes, want) {
		t.Errorf("sexes = %v, want %v", sexes, want)
	}
}

func TestDigits(t *testing.T) {
	images, labels := dataset.Digits()
	var perDigit [10]int
	for i, image := range images {
		if len(image) != 64 || floats.Min(image) < 0 || floats.Max(image) > 16 {
			t.Fatalf("image %d = %v", i, image)
		}
		perDigit[labels[i]]++
	}
	if want := [10]int{178, 182, 177, 183, 181, 182, 181, 179, 174, 180}; perDigit != want {
		t.Errorf("images of each digit = %v, want %v", perDigit, want)
	}
	if want := []float64{0, 0, 5, 13, 9, 1, 0, 0}; !slices.Equal(images[0][:dataset.DigitSide], want) {
		t.Errorf("top row of the first image = %v, want %v", images[0][:dataset.DigitSide], want)
	}
}
