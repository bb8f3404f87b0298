package show

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/cribbook/crib/pkg/check/decls"
)

// Source displays declarations from the course's packages, with their comments.
// A name is that of a function, type, constant or variable, such as
// "montecarlo.Dev", or of a method, such as "mcmc.MH.Step".
func Source(names ...string) {
	code := strings.Join(Map(names, func(name string) string { return Must(declaration(name)) }), "\n\n")
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	displayMarkdown(fence+"go\n"+code+"\n"+fence, code)
}

// declaration finds the text of a name in the folders beside this package's own.
func declaration(qualified string) (string, error) {
	pkg, name, ok := strings.Cut(qualified, ".")
	if !ok || !filepath.IsLocal(pkg) {
		return "", fmt.Errorf("show: Source needs a name such as \"montecarlo.Dev\", not %q", qualified)
	}
	_, self, _, _ := runtime.Caller(0)
	folder := filepath.Join(filepath.Dir(self), "..", pkg)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", fmt.Errorf("show: cannot read the source of package %s: %w", pkg, err)
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") || strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return "", err
		}
		if d := decls.Split(string(text)).Scope()[name]; d != nil {
			return d.Whole, nil
		}
	}
	return "", fmt.Errorf("show: package %s declares no %s", pkg, name)
}
