// Notices writes the file NOTICE, from the licences of what Crib carries.
// Run it at the top of the repository after a change of dependencies:
//
//	go run ./internal/notices
package main

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
)

const preface = `Notices for what Crib carries

This file gives the licences of other people's work. It is not a licence for Crib.

Part 1 covers the files in this repository: data sets, scripts and fonts.
Part 2 covers the Go modules that are compiled into the crib command, the kernel and
the notebooks' programs, with the fonts that figures are drawn in. Figures are drawn
with Freetype-Go, used under the FreeType License: portions of this software are
copyright The FreeType Project (www.freetype.org). All rights reserved.

The image also holds Debian, Go, Jupyter and gopls. Their licences are under
/usr/share/doc in the image: see crib/conda and crib/go there.

Written by "go run ./internal/notices".
`

func main() {
	text, err := notices(".")
	if err == nil {
		err = os.WriteFile("NOTICE", []byte(text), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|credits|ofl)([-_.][\w.-]*)?$|[-.]licen[cs]e(\.txt)?$`)

// A part gathers licences, and gives each text once.
type part struct {
	texts   []string
	sources map[string][]string // by text
}

// add reads the licences in files, which belong to owner.
func (p *part) add(owner string, files fs.FS) error {
	if p.sources == nil {
		p.sources = map[string][]string{}
	}
	found := false
	err := fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if d.IsDir() {
			if slices.Contains([]string{"testdata", "vendor", "cmd"}, d.Name()) {
				return fs.SkipDir
			}
			return nil
		}
		isLicence := licenceName.MatchString(d.Name()) || path.Dir(name) == "THIRD_PARTY_LICENSES" || name == "licenses/ftl.txt"
		if !isLicence || path.Ext(name) == ".go" {
			return nil
		}
		data, err := fs.ReadFile(files, name)
		text := strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(string(data), "\r", ""), "?"))
		if p.sources[text] == nil {
			p.texts = append(p.texts, text)
		}
		p.sources[text] = append(p.sources[text], path.Join(owner, name))
		found = true
		return err
	})
	if err == nil && !found && strings.Contains(owner, ".") {
		return fmt.Errorf("the module %s has no licence file", owner)
	}
	return err
}

func (p *part) String() string {
	var b strings.Builder
	for _, text := range p.texts {
		rule := strings.Repeat("-", 80)
		fmt.Fprintf(&b, "\n%s\n%s\n%[1]s\n\n%[3]s\n", rule, strings.Join(p.sources[text], "\n"), text)
	}
	return b.String()
}

func notices(root string) (string, error) {
	var files, modules part
	for _, dir := range []string{"pkg", "internal"} {
		if err := files.add(dir, os.DirFS(path.Join(root, dir))); err != nil {
			return "", err
		}
	}
	list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", ".", "./pkg/...", "tool")
	list.Dir, list.Stderr = root, os.Stderr
	list.Env = append(list.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0") // the same list on any machine
	out, err := list.Output()
	if err != nil {
		return "", err
	}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(out)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := modules.add(module, os.DirFS(dir)); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%s\n\nPART 1: FILES\n%s\n\nPART 2: GO MODULES\nGo's own library has the licence of golang.org/x/sys.\n%s", preface, &files, &modules), nil
}
