package answer

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check/decls"
)

// onlyInOldRand holds the names by which a bare rand means math/rand.
var onlyInOldRand = []string{"Int31", "Int31n", "Int63", "Int63n", "Intn", "NewSource", "Seed"}

// An allowList holds import paths.
type allowList []string

func allowedPackages(moduleDir string) (allowList, error) {
	entries, err := os.ReadDir(filepath.Join(moduleDir, "pkg"))
	if err != nil {
		return nil, err
	}
	allowed := decls.Libraries()
	for _, e := range entries {
		if e.IsDir() && e.Name() != "check" && e.Name() != "show" {
			allowed = append(allowed, course.Module+"/pkg/"+e.Name())
		}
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
