// Package dataset holds small real data sets. Each call returns a fresh
// copy. CREDITS.md, beside this file, gives their sources and licences.
//
// For data of your own, see [ReadCSV].
package dataset

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

var (
	//go:embed data/coal.csv
	coalCSV string
	//go:embed data/penguins.csv
	penguinsCSV string
	//go:embed data/digits.csv.gz
	digitsGzip []byte
)

// CoalDates returns the dates of the 191 explosions that killed ten or more
// people in British coal mines from March 1851 to March 1962. They are in
// order, as years with a fraction.
//
// The data are from Jarrett (1979) and Hand and others (1994), through the R
// package boot, whose licence is "Unlimited".
func CoalDates() []float64 {
	var dates []float64
	for _, row := range rows(strings.NewReader(coalCSV))[1:] {
		dates = append(dates, number(row[0]))
	}
	return dates
}

// Coal returns the 112 years from 1851 to 1962, and the number of [CoalDates]
// in each. The record covers only part of the first year and of the last.
func Coal() (years, counts []float64) {
	const first, last = 1851, 1962
	for year := first; year <= last; year++ {
		years = append(years, float64(year))
	}
	counts = make([]float64, len(years))
	for _, date := range CoalDates() {
		counts[int(date)-first]++
	}
	return years, counts
}

// A Penguin is one bird measured near Palmer Station, Antarctica.
type Penguin struct {
	Species       string  // "Adelie", "Chinstrap" or "Gentoo"
	Island        string  // "Biscoe", "Dream" or "Torgersen"
	BillLength    float64 // mm
	BillDepth     float64 // mm
	FlipperLength float64 // mm
	BodyMass      float64 // g
	Sex           string  // "female", "male", or "" if it was not recorded
	Year          int
}

// Penguins returns 342 penguins. It leaves out the two birds in the source
// that have no measurements.
//
// The data are from Horst, Hill and Gorman (2020) and Palmer Station LTER,
// through the R package palmerpenguins, under CC0.
func Penguins() []Penguin {
	const missing = "NA"
	var birds []Penguin
	for _, row := range rows(strings.NewReader(penguinsCSV))[1:] {
		if row[2] == missing {
			continue
		}
		if row[6] == missing {
			row[6] = ""
		}
		birds = append(birds, Penguin{
			Species: row[0], Island: row[1],
			BillLength: number(row[2]), BillDepth: number(row[3]),
			FlipperLength: number(row[4]), BodyMass: number(row[5]),
			Sex: row[6], Year: int(number(row[7])),
		})
	}
	return birds
}

// DigitSide is the width and the height of an image from [Digits].
const DigitSide = 8

// Digits returns 1,797 images of handwritten digits, and the digit that each
// shows. An image is 64 pixels, row by row from the top left, each a whole
// number from 0 (blank) to 16 (full ink).
//
// The data are from Alpaydin and Kaynak (1998) and the UCI Machine Learning
// Repository, through scikit-learn, whose licence is BSD-3-Clause.
func Digits() (images [][]float64, labels []int) {
	for _, row := range rows(must(gzip.NewReader(bytes.NewReader(digitsGzip)))) {
		image := make([]float64, DigitSide*DigitSide)
		for i := range image {
			image[i] = number(row[i])
		}
		images = append(images, image)
		labels = append(labels, int(number(row[len(image)])))
	}
	return images, labels
}

func rows(r io.Reader) [][]string { return must(csv.NewReader(r).ReadAll()) }

func number(field string) float64 { return must(strconv.ParseFloat(field, 64)) }

// must panics on an error, which only a damaged embedded file can cause.
func must[T any](v T, err error) T {
	if err != nil {
		panic("dataset: " + err.Error())
	}
	return v
}
