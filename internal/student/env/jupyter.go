package env

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/cribbook/crib/internal/gotool"
)

// jupyterPackages are what a private Jupyter is made of, in a form that conda and pip both read.
var jupyterPackages = []string{"jupyterlab>=4.2,<5", "nbconvert>=7.14,<8"}

var errNoInstaller = errors.New("there is no JupyterLab 4 with nbconvert 7 on the PATH, and nothing to install one with: " +
	"install micromamba (https://mamba.readthedocs.io), or Python 3.9 or later with its venv module")

// prepareJupyter returns the jupyter program to use, and installs one if it must.
func prepareJupyter(ctx context.Context, cache string, progress io.Writer) (string, error) {
	if jupyter, err := findJupyter(ctx, cache); jupyter != "" || err != nil {
		return jupyter, err
	}
	dir := privateJupyter(cache)
	err := once(ctx, dir, progress, func() error {
		var failures []error
		for _, installer := range installers() {
			err := step(progress, "Installing JupyterLab with "+installer, func() error {
				if err := installJupyter(ctx, installer, dir); err != nil {
					return err
				}
				return run(gotool.Group(ctx, filepath.Join(dir, "bin", "jupyter"), "lab", "--version"))
			})
			if err == nil || ctx.Err() != nil {
				return err
			}
			failures = append(failures, err, os.RemoveAll(dir))
		}
		if failures == nil {
			return errNoInstaller
		}
		return fmt.Errorf("could not install JupyterLab (the first start needs a network): %w", errors.Join(failures...))
	}, "bin/jupyter")
	return filepath.Join(dir, "bin", "jupyter"), err
}

func privateJupyter(cache string) string {
	return filepath.Join(cache, "jupyter-"+digest(jupyterPackages))
}

// findJupyter returns the Jupyter that CRIB_JUPYTER names, or else the private one
// if there is one, or else the user's if it is suitable, or else "".
func findJupyter(ctx context.Context, cache string) (string, error) {
	if chosen := os.Getenv("CRIB_JUPYTER"); chosen != "" {
		jupyter, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("CRIB_JUPYTER must name a jupyter program: %w", err)
		}
		return filepath.Abs(jupyter)
	}
	if dir := privateJupyter(cache); complete(dir, "bin/jupyter") {
		return filepath.Join(dir, "bin", "jupyter"), nil
	}
	jupyter, err := exec.LookPath("jupyter")
	if err != nil {
		return "", nil
	}
	versions, err := output(gotool.Group(ctx, jupyter, "--version"))
	if err != nil || !suitable(versions) {
		return "", nil
	}
	return jupyter, nil
}

// suitable reads the table that "jupyter --version" prints.
func suitable(versions []byte) bool {
	major := func(name string) int {
		m := regexp.MustCompile(`(?m)^` + name + `\s*: (\d+)\.`).FindSubmatch(versions)
		if m == nil {
			return 0
		}
		n, _ := strconv.Atoi(string(m[1])) // too many digits: 0, which is unsuitable
		return n
	}
	return major("jupyterlab") == 4 && major("nbconvert") >= 7
}

// installers lists the programs on the PATH that can install Jupyter, best first.
func installers() []string {
	var found []string
	for _, name := range []string{"micromamba", "mamba", "conda", "python3"} {
		if _, err := exec.LookPath(name); err == nil {
			found = append(found, name)
		}
	}
	return found
}

func installJupyter(ctx context.Context, installer, dir string) error {
	if installer == "python3" {
		if err := run(gotool.Group(ctx, installer, "-m", "venv", dir)); err != nil {
			return err
		}
		args := append([]string{"-m", "pip", "install", "--no-cache-dir"}, jupyterPackages...)
		return run(gotool.Group(ctx, filepath.Join(dir, "bin", "python"), args...))
	}
	return createConda(ctx, installer, dir, jupyterPackages)
}
