package env

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/gotool"
)

// kernelGo returns the variables under which the kernel runs Go.
func kernelGo(goTool gotool.Toolchain, moduleDir string) ([]string, error) {
	// This mirrors the variable kernel in cellgo.
	description, err := json.Marshal(struct {
		gotool.Toolchain
		Module   string
		Packages []string
	}{goTool, moduleDir, warmPackages})
	return append(goTool.Settings(),
		"CRIB_GO="+string(description),
		"GOPROXY=off", // else goimports searches the network for each unknown name
		"GOWORK=auto",
	), err
}

// writeKernel writes the kernel's description, and returns a folder for JUPYTER_PATH.
func writeKernel(cache string, goTool gotool.Toolchain, tools map[string]string, moduleDir, bin string) (string, error) {
	settings, err := kernelGo(goTool, moduleDir)
	if err != nil {
		return "", err
	}
	literal := strings.NewReplacer("$", "$$").Replace // Jupyter expands variables in these values
	variables := map[string]string{"PATH": literal(filepath.Dir(tools["go"])+":"+filepath.Dir(tools["gopls"])) + ":${PATH}"}
	for _, setting := range append(settings, programVariables(bin, moduleDir)...) {
		name, value, _ := strings.Cut(setting, "=")
		variables[name] = literal(value)
	}
	spec, err := json.MarshalIndent(map[string]any{
		"argv": []string{
			tools["crib-kernel"], tools["crib-relay"], tools["gonb"], "-kernel", "{connection_file}",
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
