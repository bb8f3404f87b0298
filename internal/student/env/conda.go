package env

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/cribbook/crib/internal/gotool"
)

// Conda returns a folder of the cache that holds the given packages from
// conda-forge. Only the first call needs a network.
func Conda(ctx context.Context, name string, packages []string, progress io.Writer) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, name+"-"+digest(packages))
	return dir, once(ctx, dir, progress, func() error {
		found := installers()
		if len(found) == 0 || found[0] == "python3" {
			return errors.New("the " + name + " come from conda-forge: install micromamba (https://mamba.readthedocs.io)")
		}
		return step(progress, "Installing the "+name+" with "+found[0], func() error { return createConda(ctx, found[0], dir, packages) })
	})
}

// createConda installs packages from conda-forge into dir, and keeps no downloads.
func createConda(ctx context.Context, installer, dir string, packages []string) error {
	if strings.ContainsAny(dir, `'"`) {
		return fmt.Errorf("%s's Python cannot live in a path that has a quotation mark: set CRIB_CACHE to another folder", installer)
	}
	downloads := dir + "-downloads"
	if err := os.RemoveAll(downloads); err != nil { // an interrupted download may be cut short
		return err
	}
	defer os.RemoveAll(downloads)
	args := []string{"create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
	cmd := gotool.Group(ctx, installer, append(args, packages...)...)
	cmd.Env = append(os.Environ(), "CONDA_PKGS_DIRS="+downloads, "CONDA_REGISTER_ENVS=false")
	return run(cmd)
}
