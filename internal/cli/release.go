package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/author/release"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/course/archive"
	"github.com/cribbook/crib/internal/whole"
)

func releaseCommand(files fs.FS) *cobra.Command {
	var (
		out         string
		assignments []string
	)
	cmd := &cobra.Command{
		Use:   "release [CHAPTER...]",
		Short: "Make the zip that students get of your course, without its answers (for lecturers)",
		Long: "Release builds what is stale, and writes a zip for \"crib add\": the lessons, the exercises, the public checks and the data.\n" +
			"It holds no worked answer, mark scheme or hidden criterion. Run it in the course's folder.\n" +
			"It releases the whole course, unless you name chapters or assignments.",
		Example: "  crib release --out ps1.zip\n  crib release --assignment ps2 --out ps2.zip",
		RunE: func(cmd *cobra.Command, args []string) error {
			b := builder{cmd: cmd, files: files}
			if err := b.read(); err != nil {
				return err
			}
			if b.course.ID == course.BuiltInID {
				return errors.New(`the built-in course comes with crib, and has no release: "crib new" makes a course of your own`)
			}
			out = cmp.Or(out, b.course.ID+".zip")
			if err := mayHoldRelease(b.course, out); err != nil {
				return err
			}
			r, err := release.Choose(b.course, args, assignments)
			if err != nil {
				return err
			}
			for _, ch := range r.Chapters {
				b.names = append(b.names, ch.Name)
			}
			if len(b.names) > 0 {
				if err := b.run(); err != nil {
					return err
				}
			}
			if r, err = release.Choose(b.course, args, assignments); err != nil {
				return err
			}
			if err := r.Make(b.course, time.Now()); err != nil {
				return err
			}
			if err := whole.WriteFile(out, r.Zip, 0o666); err != nil {
				return fmt.Errorf("cannot write %s: %w", out, err)
			}
			reportRelease(cmd.OutOrStdout(), r, out)
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the zip to write (default: the course's id, with .zip)")
	cmd.Flags().StringSliceVar(&assignments, "assignment", nil, "release only this assignment, with its chapters")
	return cmd
}

// mayHoldRelease refuses a path where the zip would replace something else, or get into the next release.
func mayHoldRelease(c *course.Course, out string) error {
	if path, err := filepath.Abs(out); err == nil && strings.HasPrefix(path, filepath.Join(c.Dir, course.DataDir)+string(filepath.Separator)) {
		return fmt.Errorf("%s is in the data folder, which is released: name another place with --out", out)
	}
	info, err := os.Stat(out)
	if err != nil || info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	}
	if old, err := archive.ReadFile(out); err == nil && !info.IsDir() {
		if earlier, err := archive.Course(old, c.BuiltIn); err == nil && earlier.Released {
			return nil
		}
	}
	return fmt.Errorf("%s is there already, and is not a release: name another file with --out", out)
}

func reportRelease(out io.Writer, r *release.Release, zip string) {
	fmt.Fprintf(out, "Wrote %s (%d kB), which holds:\n", zip, (len(r.Zip)+1023)/1024)
	for _, ch := range r.Chapters {
		fmt.Fprintf(out, "  chapter %s\n", ch.Name)
	}
	for _, a := range r.Assignments {
		fmt.Fprintf(out, "  assignment %s, out of %.6g\n", a.ID, a.Total())
	}
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		if strings.HasPrefix(name, course.DataDir+"/") || strings.HasPrefix(name, "pkg/") && !strings.HasSuffix(name, "/checks.json") {
			fmt.Fprintf(out, "  %s\n", name)
		}
	}
	for _, dir := range r.LeftOut {
		fmt.Fprintf(out, "Left out %s, which no lesson, sheet or public check of this release names.\n", dir)
	}
	fmt.Fprintf(out, "Students run: crib add %s\n", shellWord(filepath.Base(zip)))
}
