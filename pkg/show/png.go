package show

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"maps"
	"slices"
)

// encode returns an opaque image as a PNG with a palette of its own commonest
// colours, which takes a quarter of the space and looks the same.
func encode(img *image.RGBA) []byte {
	counts, flat := map[uint32]int{}, map[uint32]int{}
	eachRun(img, func(pixel uint32, from, to int) {
		counts[pixel] += to - from
		if to-from >= 4 {
			flat[pixel] += to - from
		}
	})
	common := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	palette := choosePalette(common, flat)

	out := image.NewPaletted(img.Rect, nil)
	for _, p := range palette {
		out.Palette = append(out.Palette, color.RGBA{uint8(p), uint8(p >> 8), uint8(p >> 16), 0xff})
	}
	index := make(map[uint32]uint8, len(common))
	for _, pixel := range common {
		index[pixel], _ = nearest(palette, pixel)
	}
	eachRun(img, func(pixel uint32, from, to int) {
		for i, k := from, index[pixel]; i < to; i++ {
			out.Pix[i] = k
		}
	})
	var buffer bytes.Buffer
	var encoder png.Encoder
	if publishing() {
		encoder.CompressionLevel = png.BestCompression
	}
	if err := encoder.Encode(&buffer, out); err != nil {
		panic(err)
	}
	return buffer.Bytes()
}

// choosePalette keeps, commonest first, each colour that is far from all those kept
// so far. A colour that fills an area need not be as far as one that only smooths an edge.
func choosePalette(common []uint32, flat map[uint32]int) []uint32 {
	const area = 60
	for gap := 20; ; gap += gap / 2 {
		palette := []uint32{common[0]}
		for _, pixel := range common {
			needed := gap
			if flat[pixel] > area {
				needed = gap / 6
			}
			if _, d := nearest(palette, pixel); d > needed*needed {
				palette = append(palette, pixel)
			}
		}
		if len(palette) <= 256 {
			return palette
		}
	}
}

// nearest returns the index of the colour closest to pixel, and its squared distance.
func nearest(palette []uint32, pixel uint32) (index uint8, distance int) {
	distance = 1 << 30
	for i, p := range palette {
		r, g, b := int(uint8(p))-int(uint8(pixel)), int(uint8(p>>8))-int(uint8(pixel>>8)), int(uint8(p>>16))-int(uint8(pixel>>16))
		if d := r*r + g*g + b*b; d < distance {
			index, distance = uint8(i), d
		}
	}
	return index, distance
}

// eachRun calls visit for each run of equal pixels, numbered row by row.
func eachRun(img *image.RGBA, visit func(pixel uint32, from, to int)) {
	n := len(img.Pix) / 4
	for from := 0; from < n; {
		pixel, to := binary.LittleEndian.Uint32(img.Pix[4*from:]), from+1
		for to < n && binary.LittleEndian.Uint32(img.Pix[4*to:]) == pixel {
			to++
		}
		visit(pixel, from, to)
		from = to
	}
}
