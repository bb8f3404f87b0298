package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/author/build"
	"github.com/cribbook/crib/internal/author/checks"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/student/env"
	"github.com/cribbook/crib/internal/whole"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

func buildCommand(files fs.FS) *cobra.Command {
	var checkOnly, force, list bool
	cmd := &cobra.Command{
		Use:   "build [CHAPTER...]",
		Short: "Make a course's notebooks from their sources (for lecturers)",
		Long: "Build makes the stale notebooks in notebooks/, exercises/ and solutions/ from their Markdown sources,\n" +
			"and runs the lessons and solutions in the kernel. Run it in the course's folder.",
		RunE: func(cmd *cobra.Command, args []string) error {
			b := builder{cmd: cmd, files: files, names: args, checkOnly: checkOnly, force: force}
			if !list {
				return b.run()
			}
			if err := b.read(); err != nil {
				return err
			}
			return checkMathematics(cmd, b.chapters, true)
		},
	}
	cmd.Flags().BoolVar(&checkOnly, "check", false, "build nothing, and fail if a notebook is stale")
	cmd.Flags().BoolVar(&force, "force", false, "rebuild notebooks that are up to date too")
	cmd.Flags().BoolVar(&list, "formulas", false, "build nothing: check the mathematics, and list what is meant to go unchecked")
	cmd.MarkFlagsMutuallyExclusive("check", "force", "formulas")
	return cmd
}

// A builder is one run of crib build.
type builder struct {
	cmd              *cobra.Command
	files            fs.FS
	names            []string // of the chapters, or none for all
	checkOnly, force bool

	course   *course.Course
	chapters []*course.Chapter
}

// read reads the course around the current folder. That is never the embedded course, which a build replaces.
func (b *builder) read() (err error) {
	if b.course, err = course.OpenDraft(cmp.Or(courseAround(), "."), b.files); err != nil {
		return err
	}
	if b.course.Released {
		return errors.New("this folder is an unpacked release, which has no answers to build from")
	}
	b.chapters = nil
	for _, name := range b.names {
		ch, err := b.course.Find(name)
		if err != nil {
			return err
		}
		if ch.CourseID() == b.course.ID && !slices.Contains(b.chapters, ch) {
			b.chapters = append(b.chapters, ch)
		}
	}
	if len(b.names) == 0 {
		b.chapters = b.course.Chapters
	}
	return nil
}

// module returns the folder in which Go finds the course's packages as they are now.
func (b *builder) module() (string, error) {
	if b.course.ID == course.BuiltInID {
		return b.course.Dir, nil
	}
	return env.Module(b.course, nil)
}

func (b *builder) run() error {
	if err := b.read(); err != nil {
		return err
	}
	if err := checkMathematics(b.cmd, b.chapters, false); err != nil {
		return err
	}
	if err := b.writeChecks(); err != nil {
		return err
	}
	if err := b.read(); err != nil {
		return err
	}
	for _, ch := range b.chapters {
		if err := ch.Complete(); err != nil {
			return err
		}
	}
	if err := build.StatedMarks(b.chapters); err != nil {
		return err
	}
	targets, err := build.Targets(b.course, b.chapters)
	if err != nil {
		return err
	}
	targets = slices.DeleteFunc(targets, func(t build.Target) bool { return !t.Stale && !b.force })
	switch {
	case len(targets) == 0:
		fmt.Fprintln(b.cmd.OutOrStdout(), "The notebooks are up to date.")
		return nil
	case b.checkOnly:
		var paths []string
		for _, t := range targets {
			paths = append(paths, t.Path)
		}
		return b.stale(paths)
	}
	if err := b.vet(targets); err != nil {
		return err
	}
	return b.buildAll(targets)
}

// vet tries the checks of each chapter whose solutions are to be built.
func (b *builder) vet(targets []build.Target) error {
	moduleDir, err := b.module()
	if err != nil {
		return err
	}
	var refusals []error
	for _, t := range targets {
		if t.Path == course.Solution.Path(t.Chapter.Name) {
			warnings, err := checks.Vet(b.cmd.Context(), moduleDir, t.Chapter)
			for _, warning := range warnings {
				fmt.Fprintln(b.cmd.ErrOrStderr(), "warning:", warning)
			}
			refusals = append(refusals, err)
		}
	}
	return errors.Join(refusals...)
}

func (b *builder) stale(paths []string) error {
	for _, path := range paths {
		fmt.Fprintln(b.cmd.OutOrStdout(), "stale:", path)
	}
	command := "crib build"
	if b.course.ID == course.BuiltInID {
		command = "go run . build"
	}
	return fmt.Errorf("some files do not match their sources: run %q", command)
}

// writeChecks brings up to date the files under pkg/check that a build makes.
func (b *builder) writeChecks() error {
	defer noticeIfSlow(b.cmd.ErrOrStderr()).Stop()
	moduleDir, err := b.module()
	if err != nil {
		return err
	}
	declared := map[string][]byte{}
	for _, ch := range b.chapters {
		path, text, err := checks.Generate(b.cmd.Context(), moduleDir, ch)
		if err != nil {
			return err
		}
		declared[path] = text
	}
	if err := b.write(changed(b.course, declared)); err != nil {
		return err
	}
	if moduleDir, err = b.module(); err != nil {
		return err
	}
	stale, err := staleChecks(b.cmd.Context(), b.course, b.chapters, moduleDir)
	if err != nil {
		return err
	}
	return b.write(stale)
}

// write saves files in the course's folder, and removes those that are nil.
func (b *builder) write(files map[string][]byte) error {
	if b.checkOnly && len(files) > 0 {
		return b.stale(slices.Sorted(maps.Keys(files)))
	}
	for name, data := range files {
		path := filepath.Join(b.course.Dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if data == nil {
			err = os.Remove(path)
		} else if err == nil {
			err = whole.WriteFile(path, data, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// staleChecks returns what the chapters' manifests should hold, for those that do not.
func staleChecks(ctx context.Context, c *course.Course, chapters []*course.Chapter, moduleDir string) (map[string][]byte, error) {
	manifests, err := build.Manifests(ctx, moduleDir, chapters)
	return changed(c, manifests), err
}

// changed drops from files those that the course holds already, with any line endings.
func changed(c *course.Course, files map[string][]byte) map[string][]byte {
	maps.DeleteFunc(files, func(name string, data []byte) bool {
		old, _ := fs.ReadFile(c.Files, name) // a missing file is an empty one
		return bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), data)
	})
	return files
}

// checkMathematics reports on the chapters' formulas, and fails if any is not as its author meant.
func checkMathematics(cmd *cobra.Command, chapters []*course.Chapter, list bool) error {
	audit := build.AuditFormulas(chapters)
	if list {
		for _, f := range audit.Excused {
			fmt.Fprintln(cmd.OutOrStdout(), f)
		}
	}
	for _, f := range audit.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", f)
	}
	for _, f := range audit.Problems {
		fmt.Fprintln(cmd.ErrOrStderr(), f)
	}
	if len(audit.Problems) > 0 {
		return fmt.Errorf("the mathematics needs mending in %s, so nothing was built", counted(len(audit.Problems), "place"))
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Relations in displays and schemes: %s. In running text: %s.\n", ticks.Tally(audit.Displayed), ticks.Tally(audit.Inline))
	return nil
}

func (b *builder) buildAll(targets []build.Target) error {
	cmd, root := b.cmd, b.course.Dir
	builtIn := root
	err := os.Setenv(courseVariable, root) // for the kernels
	if err == nil && b.course.ID != course.BuiltInID {
		builtIn, err = env.Unpack(b.files)
	}
	if err != nil {
		return err
	}
	jupyter, err := env.Prepare(cmd.Context(), builtIn, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	failed := 0
	for _, t := range targets {
		start := time.Now()
		err := t.Build(cmd.Context(), root, jupyter.Execute)
		switch {
		case cmd.Context().Err() != nil:
			return cmd.Context().Err()
		case err != nil:
			failed++
			fmt.Fprintf(cmd.ErrOrStderr(), "%s was not saved:\n%v\n", t.Path, err)
		default:
			fmt.Fprintf(cmd.OutOrStdout(), "built %s in %.0f s\n", t.Path, time.Since(start).Seconds())
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d notebooks could not be built", failed, len(targets))
	}
	return nil
}
