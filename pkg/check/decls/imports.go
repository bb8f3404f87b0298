package decls

import (
	"regexp"
	"slices"
	"strings"
)

// Libraries returns the packages that an answer may import, besides the course's
// mathematics. None gives a way to read the program's memory, as unsafe and reflect
// do, or to make a raw system call, or to replace the arithmetic that the checks rely
// on, as blas64 does. Where two share a name, a bare use of it means the first.
func Libraries() []string {
	paths := []string{
		"bufio", "bytes", "cmp", "container/heap", "container/list", "container/ring", "context", "errors",
		"fmt", "io", "iter", "log", "log/slog", "maps", "math", "math/big", "math/bits", "math/cmplx",
		"math/rand/v2", "math/rand", "os", "regexp", "runtime", "slices", "sort", "strconv", "strings",
		"sync", "sync/atomic", "text/tabwriter", "time", "unicode", "unicode/utf8",
	}
	for _, p := range []string{
		"blas", "cmplxs", "diff/fd", "dsp/fourier", "floats", "floats/scalar", "integrate",
		"integrate/quad", "interp", "lapack", "mat", "mathext", "num/dual", "num/hyperdual",
		"optimize", "spatial/r1", "spatial/r2", "stat", "stat/combin", "stat/distmat", "stat/distmv",
		"stat/distuv", "stat/samplemv", "stat/sampleuv",
	} {
		paths = append(paths, "gonum.org/v1/gonum/"+p)
	}
	return paths
}

// coursePackage matches a package of a lecturer's own course, and finds its folder under pkg.
var coursePackage = regexp.MustCompile(`^course/[^/]+/pkg/([^/]+)(/|$)`)

// Allowed reports whether an answer may import the package at path: one of [Libraries], or of the course's mathematics.
func Allowed(path string) bool {
	if pkg, ours := strings.CutPrefix(path, "github.com/cribbook/crib/pkg/"); ours {
		return pkg != "check" && pkg != "show" && !strings.Contains(pkg, "/")
	}
	if m := coursePackage.FindStringSubmatch(path); m != nil {
		return m[1] != "check"
	}
	return slices.Contains(Libraries(), path)
}

// Barred returns a message for the student if the function called name, or anything
// that it reaches, names a package that an answer may not import. Otherwise it returns "".
func (s Source) Barred(name string) string {
	p := s.Resolve(nil)
	return p.barred(p.Reach(name)).String()
}

func (p *Program) barred(ds []*Decl) *Refusal {
	for _, d := range ds {
		for _, i := range p.facts[d].imports {
			if !Allowed(i.Path) {
				return &Refusal{In: d, Package: i.Path}
			}
		}
	}
	return nil
}
