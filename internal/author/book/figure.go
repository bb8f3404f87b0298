package book

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"image/png"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/cribbook/crib/internal/markup/dom"
)

// addFigure moves a picture into a file of its own, which a click opens at full
// size. Its drawing for a phone, if it has one, gets a file too.
func (s Site) addFigure(img *html.Node) error {
	whole := img
	if dom.Is(img.Parent, "picture") {
		whole = img.Parent
	}
	for n := range whole.ChildNodes() {
		if dom.Is(n, "source") {
			if err := s.addPicture(n, "srcset"); err != nil {
				return err
			}
		}
	}
	if err := s.addPicture(img, "src"); err != nil {
		return err
	}
	dom.Wrap(whole, dom.Element("a", "class", "enlarge", "href", dom.Get(img, "src")))
	return nil
}

// addPicture makes a file of the PNG that an attribute holds, and puts the file's address in its place.
func (s Site) addPicture(n *html.Node, attribute string) error {
	encoded, ok := strings.CutPrefix(dom.Get(n, attribute), "data:image/png;base64,")
	if !ok {
		return fmt.Errorf("the picture %.60q is not a PNG held in the notebook", dom.Get(n, attribute))
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return err
	}
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return err
	}
	name := fmt.Sprintf("figures/%.8x.png", sha256.Sum256(data))
	s[name] = data
	dom.Set(n, attribute, "../"+name)
	// With its height known, the page does not jump as the picture arrives.
	if width, err := strconv.Atoi(dom.Get(n, "width")); err == nil {
		dom.Set(n, "height", strconv.Itoa(width*size.Height/size.Width))
	}
	return nil
}
