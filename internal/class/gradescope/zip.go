// Package gradescope writes a Gradescope autograder for the code exercises
// of a chapter or an assignment, and is what that autograder runs.
package gradescope

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/course"
)

var (
	//go:embed setup.sh
	setup []byte
	//go:embed run_autograder
	runAutograder []byte
)

// An Autograder marks the code that a syllabus counts.
type Autograder struct {
	gradebook.Syllabus
	Only *course.Chapter // if set, other chapters are passed over
	Seed uint64
	// Unconfined lets it run where answers could read the course's private files.
	Unconfined bool
}

// Marked returns the chapters that have code to mark.
func (a Autograder) Marked() []*course.Chapter {
	return slices.DeleteFunc(a.Chapters(), func(ch *course.Chapter) bool { return a.Only != nil && ch != a.Only || len(a.Exercises(ch)) == 0 })
}

// Points returns what the code is worth.
func (a Autograder) Points() (points float64) {
	for _, ch := range a.Marked() {
		code, _ := a.Worth(ch)
		points += code
	}
	return points
}

// Private reports whether it holds answers that students do not have.
func (a Autograder) Private() bool {
	return a.Course.ID != course.BuiltInID && len(a.Course.Chapters) > 0
}

// AllChapters stands in the autograder's command for a chapter, when it marks all that count.
const AllChapters = "all"

// arguments returns those of crib gradescope-run, for a shell. Ids and chapters' names need no quotes.
func (a Autograder) arguments() string {
	words := AllChapters
	if a.Only != nil {
		words = a.Only.CourseID() + "/" + a.Only.Name
	}
	words += fmt.Sprint(" --seed ", a.Seed)
	if a.Course.ID != course.BuiltInID {
		words += ` --course "$AUTOGRADER/source/course"`
	}
	if a.Assignment != nil {
		words += " --assignment " + a.Assignment.ID
	}
	if a.Unconfined {
		words += " --unconfined"
	}
	return words
}

const settings = `GO_VERSION=%s
AUTOGRADER=${AUTOGRADER:-/autograder}
TASK=(%s)
export CRIB_CACHE=$AUTOGRADER/cache
export GOCACHE=$CRIB_CACHE/go-build GOMODCACHE=$CRIB_CACHE/go-mod GOPATH=$CRIB_CACHE/go-path
export PATH=$AUTOGRADER/source:$CRIB_CACHE/go/bin:$PATH
`

// Zip returns the autograder. It carries a lecturer's course, and program, which is crib built for Gradescope's machines.
func (a Autograder) Zip(program []byte) ([]byte, error) {
	if f, err := elf.NewFile(bytes.NewReader(program)); err != nil || f.Machine != elf.EM_X86_64 {
		return nil, errors.New("the autograder needs a crib for Linux on x86-64: in your clone, run " +
			`"CGO_ENABLED=0 GOOS=linux GOARCH=amd64 go build -o crib-linux .", and add --program crib-linux`)
	}
	goVersion, _, _ := strings.Cut(strings.Fields(runtime.Version())[0], "-")
	files := map[string][]byte{
		"setup.sh": setup, "run_autograder": runAutograder, "crib": program,
		"settings.sh": fmt.Appendf(nil, settings, goVersion, a.arguments()),
	}
	if a.Course.ID != course.BuiltInID {
		sources, err := a.Course.Sources()
		if err != nil {
			return nil, err
		}
		for name, data := range sources {
			files["course/"+name] = data
		}
	}
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(0o755)
		w, err := z.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := z.Close()
	return out.Bytes(), err
}
