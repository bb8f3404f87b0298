package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/class/sample"
)

func sampleClassCommand(files fs.FS) *cobra.Command {
	var (
		students, copies   int
		chapter, courseDir string
	)
	cmd := &cobra.Command{
		Use:   "sample-class DIR",
		Short: "Make up a class's submissions, to try marking on",
		Long: "Sample-class writes a zip of notebooks and a gradebook, as Canvas would give them. The answers are the\n" +
			"course's known right and wrong ones, and one notebook in four has had a mishap.",
		Example: "  crib sample-class demo --students 30",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`name one folder, as in "crib sample-class demo"`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := markingCourse(files, courseDir)
			if err != nil {
				return err
			}
			ch, err := c.Find(chapter)
			if err != nil {
				return err
			}
			if err := sample.WriteWithCopies(args[0], ch, students, copies); err != nil {
				return err
			}
			for n := range copies {
				copier, author := sample.Original(students, n)
				fmt.Fprintf(cmd.OutOrStdout(), "%s copies from %s.\n", copier, author)
			}
			courseFlag := ""
			if courseDir != "" {
				courseFlag = " --course " + shellWord(courseDir)
			}
			zip := filepath.Join(args[0], sample.ZipName)
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s and %s.\nNext: crib mark %s%s --out %s\n",
				zip, filepath.Join(args[0], sample.GradebookName), shellWord(zip), courseFlag, shellWord(filepath.Join(args[0], "marks")))
			return nil
		},
	}
	cmd.Flags().IntVar(&students, "students", 30, "the size of the class")
	cmd.Flags().IntVar(&copies, "copies", 0, "how many of them hand in another's work, disguised")
	cmd.Flags().StringVar(&courseDir, "course", "", "the folder of your own course")
	cmd.Flags().StringVar(&chapter, "chapter", "1", "the chapter that they answer")
	return cmd
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

// shellWord quotes a path for a command that the user may paste.
func shellWord(path string) string {
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
