package env

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cribbook/crib/internal/course"
)

// goShim stands in for the go command inside the kernel, and changes three of GoNB's calls.
// GoNB runs a bare "go get" before each cell, which costs as much as the build and has
// no flag to stop it. And its -go_work flag splits a path at commas, so the course
// joins the Go workspace here. And a cell is built by [quickBuild] where it can be.
const goShim = `#!/bin/sh
%[3]s
case "$*" in
"build -o $3") quick "$3" >/dev/null 2>&1 && exit 0 ;;
"get" | "get -t") exit 0 ;;
"work use .") exec %[1]s work use . %[2]s ;;
esac
exec %[1]s "$@"
`

// writeKernel writes the kernel's description, and returns a folder for JUPYTER_PATH.
func writeKernel(cache string, goTool toolchain, tools map[string]string, moduleDir string) (string, error) {
	shim := fmt.Appendf(nil, goShim, shellQuote(goTool.path), shellQuote(moduleDir), quickBuild(goTool))
	bin, err := store(filepath.Join(cache, "kernels"), map[string][]byte{"go": shim})
	if err != nil {
		return "", err
	}
	literal := strings.NewReplacer("$", "$$").Replace // Jupyter expands variables in these values
	variables := map[string]string{
		"PATH":    literal(bin+":"+filepath.Dir(tools["gopls"])) + ":${PATH}",
		"GOPROXY": "off", // else goimports searches the network for each unknown name
		"GOWORK":  "auto",
	}
	for _, setting := range goSettings {
		name, value, _ := strings.Cut(setting, "=")
		variables[name] = value
	}
	spec, err := json.MarshalIndent(map[string]any{
		"argv": []string{
			tools["crib-kernel"], tools["gonb"], "-kernel", "{connection_file}",
			"-go_work=.", "-raw_error", "-vmodule=execcode=1",
		},
		"display_name": course.KernelTitle,
		"language":     "go",
		"env":          variables,
	}, "", "  ")
	if err != nil {
		return "", err
	}
	return store(filepath.Join(cache, "kernels"), map[string][]byte{"kernels/" + course.KernelName + "/kernel.json": spec})
}

func shellQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
