package env

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/gotool"
	"github.com/cribbook/crib/internal/notebook"
)

var errNotSetUp = errors.New(`not set up yet: run "crib init" with a network`)

// Diagnose reports on each thing that notebooks need: what it found, or else a
// problem that says how to mend it. It installs nothing.
func Diagnose(ctx context.Context, files fs.FS, report func(name, found string, problem error)) {
	cache, _ := CacheDir() // Unpack reports the same error
	module, err := Unpack(files)
	report("Cache", cache, err)
	if err != nil {
		return
	}
	goTool, err := gotool.Find(ctx, module)
	report("Go", goTool.GOVERSION+" at "+goTool.Go(), err)

	jupyter, noJupyter := findJupyter(ctx, cache)
	if jupyter == "" && noJupyter == nil {
		noJupyter = errNotSetUp
		if len(installers()) == 0 {
			noJupyter = errNoInstaller
		}
	}
	report("Jupyter", jupyter, noJupyter)
	if err != nil {
		return
	}

	tools, err := kernelTools(cache, goTool, module)
	for _, t := range tools {
		if t.find() == "" {
			err = errNotSetUp
		}
	}
	report("Tools", "GoNB, gopls and goimports", err)
	if err != nil || noJupyter != nil {
		return
	}
	report("Kernel", "ran a cell that imports the course", tryCell(ctx, module))
}

// tryCell runs one cell in the real kernel.
func tryCell(ctx context.Context, module string) error {
	e, err := Prepare(ctx, module, io.Discard)
	if err != nil {
		return err
	}
	source := fmt.Sprintf("import _ %q\n%%%%\nfmt.Print(6 * 7)", course.Module+"/pkg/derive")
	nb, err := e.Execute(ctx, &notebook.Notebook{Major: 4, Minor: 5, Cells: []notebook.Cell{
		{Type: notebook.Code, ID: "trial", Source: notebook.Text(source)},
	}})
	if err == nil {
		var said strings.Builder
		for _, o := range nb.Cells[0].Outputs {
			said.WriteString(string(o.Text) + o.ErrorText)
		}
		if said.String() == "42" {
			return nil
		}
		err = fmt.Errorf("a trial cell printed %q", said.String())
	}
	return fmt.Errorf("delete %s and run \"crib init\", which keeps your work\n%w", e.cache, err)
}
