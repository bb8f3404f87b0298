package markup

import (
	"bytes"
	"encoding/base64"
	"maps"
	"net/http"
	"regexp"
	"slices"

	"github.com/cribbook/crib/internal/notebook"
)

// A browser runs and fetches nothing for an SVG that is the source of an <img>.
const pictureTypes = `image/(?:png|jpeg|gif|webp|bmp|avif|svg\+xml)`

const svgType = "image/svg+xml"

var (
	pictureType = regexp.MustCompile(`^` + pictureTypes + `$`)
	pictureURI  = regexp.MustCompile(`^data:` + pictureTypes + `;base64,`)
	svgStart    = regexp.MustCompile(`^\x{FEFF}?\s*(?:<[?!][^>]*>\s*)*<svg[\s>]`)
)

// PictureType returns the MIME type of a picture that a browser can show, and "" for anything else.
func PictureType(data []byte) string {
	start := data[:min(len(data), 4096)]
	switch mime := http.DetectContentType(start); {
	case mime == "image/bmp" && !bytes.Contains(start, []byte{0}): // text that starts with "BM"
		return ""
	case pictureType.MatchString(mime):
		return mime
	case svgStart.Match(start):
		return svgType
	case len(start) > 4 && bytes.HasPrefix(start[4:], []byte("ftypavif")):
		return "image/avif"
	}
	return ""
}

// DataURI returns a picture as an address, or "" if data is no picture.
func DataURI(data []byte) string {
	if mime := PictureType(data); mime != "" {
		return dataURI(mime, data)
	}
	return ""
}

func dataURI(mime string, data []byte) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(data)
}

// Pasted returns an attachment as a data URI, or "" if none of its forms is a picture.
func Pasted(forms map[string]notebook.Text) string {
	for _, mime := range slices.Sorted(maps.Keys(forms)) {
		if uri := DataURI(Decode(forms[mime])); uri != "" {
			return uri
		}
	}
	return ""
}

// Decode returns the bytes of one form of an attachment or output, which is
// base64 unless it is text such as SVG.
func Decode[T ~string](form T) []byte {
	if data, err := base64.StdEncoding.DecodeString(string(form)); err == nil {
		return data
	}
	return []byte(form)
}
