package env

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/gotool"
)

// gopls pins its own golang.org/x/tools, so it and goimports have a module file apart from the course's.
var (
	//go:embed tools.mod
	toolsMod []byte
	//go:embed tools.sum
	toolsSum []byte
	//go:embed launcher/main.go
	launcherSource []byte
	//go:embed cellgo/main.go
	cellgoSource []byte
)

// A tool is a set of programs built together, into a folder named for what they are built from.
type tool struct {
	title    string
	programs []string
	dir      string
	build    func(ctx context.Context, bin string) error
}

// find returns the folder that holds the tool's programs, or "" if they must be built.
// The image builds them in a layer of their own, in the folder that CRIB_TOOLS names.
func (t tool) find() string {
	if dir := os.Getenv("CRIB_TOOLS"); dir != "" && holds(dir, t.programs...) {
		return dir
	}
	if complete(t.dir, t.programs...) {
		return t.dir
	}
	return ""
}

var gonbVersion = regexp.MustCompile(`github.com/janpfeifer/gonb v\S+`)

// kernelTools lists the programs that the kernel needs.
func kernelTools(cache string, goTool gotool.Toolchain, moduleDir string) ([]tool, error) {
	goMod, err := os.ReadFile(filepath.Join(moduleDir, "go.mod"))
	if err != nil {
		return nil, err
	}
	relay, err := relayModule(moduleDir)
	if err != nil {
		return nil, err
	}
	folder := func(name string, inputs ...any) string {
		return filepath.Join(cache, "tools", name+"-"+digest(append(inputs, goTool.GOVERSION)...))
	}
	install := func(ctx context.Context, dir, bin, pattern string) error {
		return runGo(ctx, goTool, dir, []string{"GOBIN=" + bin}, "install", pattern)
	}
	// fromSource installs a pattern from a module made of the given files.
	fromSource := func(pattern string, files map[string][]byte) func(context.Context, string) error {
		return func(ctx context.Context, bin string) error {
			dir, err := store(filepath.Join(bin, "src"), files)
			if err != nil {
				return err
			}
			return install(ctx, dir, bin, pattern)
		}
	}
	cellgo := map[string][]byte{"go.mod": []byte("module " + course.Module + "\n\ngo 1.26.0\n"), "main.go": cellgoSource}
	files, _ := gotool.Source.ReadDir(".") // they are embedded
	for _, f := range files {
		cellgo["internal/gotool/"+f.Name()], _ = gotool.Source.ReadFile(f.Name())
	}
	return []tool{
		{
			"the kernel's go command", []string{"go"}, folder("go", cellgo),
			func(ctx context.Context, bin string) error {
				if err := fromSource(".", cellgo)(ctx, bin); err != nil {
					return err
				}
				return os.Rename(filepath.Join(bin, path.Base(course.Module)), filepath.Join(bin, "go"))
			},
		},
		{
			"the Go kernel, GoNB", []string{"gonb"}, folder("gonb", gonbVersion.Find(goMod)),
			func(ctx context.Context, bin string) error {
				return install(ctx, moduleDir, bin, "github.com/janpfeifer/gonb")
			},
		}, {
			"gopls and goimports", []string{"gopls", "goimports"}, folder("gopls", toolsMod),
			fromSource("tool", map[string][]byte{"go.mod": toolsMod, "go.sum": toolsSum}),
		}, {
			"the kernel's launcher", []string{"crib-kernel"}, folder("launcher", launcherSource),
			fromSource(".", map[string][]byte{"go.mod": []byte("module crib-kernel\n\ngo 1.26.0\n"), "main.go": launcherSource}),
		}, {
			"the kernel's relay", []string{"crib-relay"}, folder("relay", relay), fromSource("./crib-relay", relay),
		},
	}, nil
}

// buildTools builds the tools that are missing.
func buildTools(ctx context.Context, tools []tool, progress io.Writer) error {
	for _, t := range tools {
		if t.find() != "" {
			continue
		}
		err := once(ctx, t.dir, progress, func() error {
			return step(progress, "Building "+t.title, func() error { return t.build(ctx, t.dir) })
		}, t.programs...)
		if err != nil {
			return fmt.Errorf("could not build %s (the first start needs a network): %w", t.title, err)
		}
	}
	return nil
}
