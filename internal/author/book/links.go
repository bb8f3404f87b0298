package book

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/markup"
	"github.com/cribbook/crib/internal/markup/dom"
)

// pageFor returns the address of a notebook's page.
func pageFor(file string) string { return strings.TrimSuffix(file, ".ipynb") + ".html" }

var notInAnchor = regexp.MustCompile(`[^\pL\pN]+`)

// anchor returns a heading's id. Jupyter's own id for the heading gives the same result.
func anchor(heading string) string {
	return strings.Trim(notInAnchor.ReplaceAllString(strings.ToLower(heading), "-"), "-")
}

// relink points a link to a notebook at that notebook's page. In a lecturer's
// course, a link to a file that the book leaves out, such as a solution, becomes plain words.
func (p *page) relink(a *html.Node) error {
	u, err := url.Parse(dom.Get(a, "href"))
	if err != nil || u.IsAbs() || u.Host != "" {
		return err
	}
	if u.Path != "" && p.Course.ID != course.BuiltInID && !hasPage(p.Course, path.Join(path.Dir(p.Path), u.Path)) {
		a.Data, a.Attr = "span", nil
		return nil
	}
	if strings.HasSuffix(u.Path, ".ipynb") {
		u.Path = pageFor(u.Path)
	}
	u.Fragment = anchor(strings.TrimPrefix(u.Fragment, "cell-id="))
	dom.Set(a, "href", u.String())
	return nil
}

func hasPage(c *course.Course, file string) bool {
	for _, ch := range c.Chapters {
		for _, kind := range published {
			if ch.Has(kind) && kind.Path(ch.Name) == file {
				return true
			}
		}
	}
	return slices.ContainsFunc(c.References(), func(r course.Reference) bool { return r.Path == file })
}

// copyPicture adds to the site a picture that a page takes from the course's folder.
func (p *page) copyPicture(img *html.Node, site Site) error {
	u, err := url.Parse(dom.Get(img, "src"))
	if err != nil {
		return err
	}
	data, err := fs.ReadFile(p.Course.Files, path.Join(path.Dir(p.Path), u.Path))
	if u.IsAbs() || err != nil || markup.PictureType(data) == "" {
		return fmt.Errorf("%.80q is not a picture in the course's folder, and the book loads nothing from elsewhere", u)
	}
	name := fmt.Sprintf("figures/%.8x%s", sha256.Sum256(data), path.Ext(u.Path))
	site[name] = data
	dom.Set(img, "src", p.Root+name)
	return nil
}
