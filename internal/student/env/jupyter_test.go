package env

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Scripts that stand in for the programs that set-up may find.
const (
	newJupyter = `printf 'jupyterlab       : 4.4.1\nnbconvert        : 7.16.6\n'`
	oldJupyter = `printf 'jupyterlab       : 3.6.8\nnbconvert        : 7.16.6\n'`
	bareLab    = `printf 'jupyterlab       : 4.4.1\nnbconvert        : not installed\n'`
	conda      = `while [ "$1" != --prefix ]; do shift; done; mkdir -p "$2/bin"; printf '#!/bin/sh\n# %s' "${0##*/}" >"$2/bin/jupyter"; chmod +x "$2/bin/jupyter"`
	offline    = `echo "could not resolve host" >&2; exit 1`
	python     = `case $2 in
venv) mkdir -p "$3/bin"; ln -s "$0" "$3/bin/python" ;;
pip) printf '#!/bin/sh\n# pip' >"${0%/*}/jupyter"; chmod +x "${0%/*}/jupyter" ;;
esac`
)

func TestChoiceOfJupyter(t *testing.T) {
	for name, c := range map[string]struct {
		programs map[string]string
		want     string // in the chosen program, or in the error
	}{
		"the user's own":     {map[string]string{"jupyter": newJupyter, "conda": conda}, "4.4.1"},
		"too old":            {map[string]string{"jupyter": oldJupyter, "conda": conda}, "conda"},
		"no nbconvert":       {map[string]string{"jupyter": bareLab, "mamba": conda}, "mamba"},
		"micromamba first":   {map[string]string{"micromamba": conda, "conda": conda, "python3": python}, "micromamba"},
		"venv":               {map[string]string{"python3": python}, "pip"},
		"venv after conda":   {map[string]string{"conda": offline, "python3": python}, "pip"},
		"conda does nothing": {map[string]string{"conda": "true", "python3": python}, "pip"},
		"O'Brien":            {map[string]string{"conda": conda}, "set CRIB_CACHE"},
		"no network":         {map[string]string{"conda": offline}, "needs a network): conda: exit status 1\ncould not resolve host"},
		"nothing installed":  {nil, "install micromamba"},
	} {
		t.Run(name, func(t *testing.T) {
			bin := t.TempDir()
			for _, tool := range []string{"mkdir", "ln", "chmod"} {
				if err := os.Symlink(must(exec.LookPath(tool)), filepath.Join(bin, tool)); err != nil {
					t.Fatal(err)
				}
			}
			for program, script := range c.programs {
				put(t, filepath.Join(bin, program), "#!/bin/sh\n"+script+"\n")
			}
			t.Setenv("PATH", bin)
			t.Setenv("CRIB_JUPYTER", "")
			jupyter, err := prepareJupyter(t.Context(), filepath.Join(t.TempDir(), name), io.Discard)
			var got string
			if err != nil {
				got = err.Error()
			} else {
				got = string(must(os.ReadFile(jupyter)))
			}
			if !strings.Contains(got, c.want) || (err != nil) != strings.Contains(c.want, " ") {
				t.Errorf("got %q, which should say %q", got, c.want)
			}
		})
	}
}

func TestNoGo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := Prepare(t.Context(), ".", io.Discard); err == nil || !strings.Contains(err.Error(), "install Go") {
		t.Errorf("got %v", err)
	}
}
