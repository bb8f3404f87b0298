package grade

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check/decls"
)

// The packages that an answer may import, besides the course's own. None gives
// a way to read the program's memory, as unsafe and reflect do, or to make a
// raw system call, or to replace the arithmetic that the checks rely on, as
// blas64 does. Where two share a name, a bare use of it means the first.
var (
	standardPackages = []string{
		"bufio", "bytes", "cmp", "container/heap", "container/list", "container/ring", "context", "errors",
		"fmt", "io", "iter", "log", "log/slog", "maps", "math", "math/big", "math/bits", "math/cmplx",
		"math/rand/v2", "math/rand", "os", "regexp", "runtime", "slices", "sort", "strconv", "strings",
		"sync", "sync/atomic", "text/tabwriter", "time", "unicode", "unicode/utf8",
	}
	gonumPackages = []string{
		"blas", "cmplxs", "diff/fd", "dsp/fourier", "floats", "floats/scalar", "integrate",
		"integrate/quad", "interp", "lapack", "mat", "mathext", "num/dual", "num/hyperdual",
		"optimize", "spatial/r1", "spatial/r2", "stat", "stat/combin", "stat/distmat", "stat/distmv",
		"stat/distuv", "stat/samplemv", "stat/sampleuv",
	}
	// onlyInOldRand holds the names by which a bare rand means math/rand.
	onlyInOldRand = []string{"Int31", "Int31n", "Int63", "Int63n", "Intn", "NewSource", "Seed"}
)

// An allowList holds import paths.
type allowList []string

func allowedPackages(moduleDir string) (allowList, error) {
	entries, err := os.ReadDir(filepath.Join(moduleDir, "pkg"))
	if err != nil {
		return nil, err
	}
	allowed := slices.Clone(standardPackages)
	for _, e := range entries {
		if e.IsDir() && e.Name() != "check" && e.Name() != "show" {
			allowed = append(allowed, course.Module+"/pkg/"+e.Name())
		}
	}
	for _, p := range gonumPackages {
		allowed = append(allowed, "gonum.org/v1/gonum/"+p)
	}
	return allowed, nil
}

// guess returns the package that goimports would add for a use, or "".
func (a allowList) guess(use decls.Use) string {
	if use.Name == "rand" && slices.Contains(onlyInOldRand, use.Member) {
		return "math/rand"
	}
	for _, path := range a {
		if decls.PackageName(path) == use.Name {
			return path
		}
	}
	return barred[use.Name]
}

// barred holds packages that a notebook finds without an import, and that an
// answer may not use. Knowing them gives a better message than "undefined".
var barred = map[string]string{
	"show": course.Module + "/pkg/show", "check": course.Module + "/pkg/check",
	"gonbui": "github.com/janpfeifer/gonb/gonbui", "reflect": "reflect", "unsafe": "unsafe",
	"syscall": "syscall", "exec": "os/exec", "net": "net", "http": "net/http",
}
