package course

import (
	"errors"
	"io/fs"
	"strings"
)

// DataDir holds files that students get, and that Go reads through the package in [DataPackage].
const (
	DataDir     = "data"
	DataPackage = "pkg/data"
)

// dataSource is that package. An answer that is being marked can open no file, so the files are embedded.
const dataSource = `// Package data holds the files in the course's data folder.
package data

import (
	"embed"
	"strings"

	"` + Module + `/pkg/dataset"
)

//go:embed files
var files embed.FS

// Text returns what a file holds. It panics if there is none of that name.
func Text(name string) string {
	text, err := files.ReadFile("files/" + name)
	if err != nil {
		panic("the course's data folder has no file " + name)
	}
	return string(text)
}

// Table reads a CSV file that has the given columns, as dataset.ReadCSV does. It panics if it cannot.
func Table(name string, columns ...string) *dataset.Table {
	table, err := dataset.ParseCSV(strings.NewReader(Text(name)), columns...)
	if err != nil {
		panic(name + ": " + err.Error())
	}
	return table
}

// Numbers returns one column of a CSV file. It panics if it cannot.
func Numbers(name, column string) []float64 {
	numbers, err := Table(name, column).Numbers(column)
	if err != nil {
		panic(name + ": " + err.Error())
	}
	return numbers
}
`

// Packages returns the files of a course's Go module, by their paths: its pkg, and the package made of its data.
func Packages(files fs.FS) (map[string][]byte, error) {
	contents, err := ReadTree(files, "pkg")
	if err != nil {
		return nil, err
	}
	data, err := ReadTree(files, DataDir)
	if err != nil || len(data) == 0 {
		return contents, err
	}
	if _, err := fs.Stat(files, DataPackage); err == nil {
		return nil, errors.New(DataPackage + ": Crib makes a package of this name from the folder data, so give yours another")
	}
	contents[DataPackage+"/data.go"] = []byte(dataSource)
	for name, text := range data {
		contents[DataPackage+"/files"+strings.TrimPrefix(name, DataDir)] = text
	}
	return contents, nil
}

// Sources returns all that a course is made from, by their paths. It is private: the worked answers are among them.
// Built notebooks are left out, and so is whatever else the lecturer keeps in the folder.
func (c *Course) Sources() (map[string][]byte, error) {
	return ReadTree(c.Files, DescriptionFile, "notebooks/src", "solutions/src", "solutions/samples", "pkg", DataDir)
}

// ReadTree reads the files under those of the roots that exist, by their paths. It leaves out what
// Go would (tests, testdata, and whatever has a name that starts with . or _), and editors' backups.
func ReadTree(files fs.FS, roots ...string) (map[string][]byte, error) {
	contents := map[string][]byte{}
	for _, root := range roots {
		if _, err := fs.Stat(files, root); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		err := fs.WalkDir(files, root, func(name string, d fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			ignored := strings.ContainsAny(d.Name()[:1], "._#") || d.Name() == "testdata" || strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, "~")
			switch {
			case ignored && d.IsDir():
				return fs.SkipDir
			case !ignored && !d.IsDir():
				contents[name], err = fs.ReadFile(files, name)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return contents, nil
}
