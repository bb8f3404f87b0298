package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/terminal"
	"github.com/cribbook/crib/internal/verify"
	"github.com/cribbook/crib/pkg/formula"
	"github.com/cribbook/crib/pkg/formula/ticks"
)

// A verifier is one run of crib verify.
type verifier struct {
	out, log        io.Writer
	json, html, all bool
	page            string // where --html writes, if not beside the file
	relations       []formula.Relation
	status          exitStatus
}

func verifyCommand(files fs.FS) *cobra.Command {
	var v verifier
	cmd := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Check the mathematics in Markdown, notebooks and .tex files",
		Long: "Verify evaluates each relation as it is written, on random instances of the symbols that a let block declares:\n\n" +
			"  ::: let\n  - $N$: size\n  - $A$, $B$: matrix $N \\times N$\n  :::\n\n" +
			"In a .tex file the block stands in comments. In an exercise notebook, the written answers are checked against\n" +
			"their questions' symbols. A tick is a check, and never a proof.\n\n" +
			"The exit status is 1 if a relation fails or a let block has a mistake, and 2 if a file cannot be read.",
		Example: "  crib verify notes.md\n  crib verify --html paper.tex",
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return errors.New(`name a file, as in "crib verify notes.md"`)
			case v.page != "" && len(args) > 1:
				return errors.New("--out names one page, so give one file")
			case isHTML(args[0]) || isHTML(args[len(args)-1]):
				return errors.New(`an HTML file cannot be checked: to name the page that is written, use "crib verify --html --out PAGE FILE"`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := openLibrary(files, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			v.out, v.log = cmd.OutOrStdout(), cmd.ErrOrStderr()
			said := time.Now()
			for i, name := range args {
				if err := cmd.Context().Err(); err != nil {
					return err
				}
				if err := v.file(c, name); err != nil {
					if path, ok := errors.AsType[*fs.PathError](err); ok && path.Path == name {
						err = path.Err
					}
					fmt.Fprintln(v.log, terminal.Line(name+": "+err.Error()))
					v.status = 2
				}
				if done := i + 1; done < len(args) && (done%25 == 0 || time.Since(said) > 2*time.Second) {
					fmt.Fprintf(v.log, "%d of %d files\n", done, len(args))
					said = time.Now()
				}
			}
			if !v.json && (v.status < 2 || len(v.relations) > 0) {
				fmt.Fprintf(v.out, "Checked: %s.\n", ticks.Tally(v.relations))
			}
			if v.status != 0 {
				return v.status
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&v.json, "json", false, "print one JSON object a line, for each relation")
	cmd.Flags().BoolVar(&v.html, "html", false, "write each file with its ticks, as NAME.html beside it")
	cmd.Flags().StringVar(&v.page, "out", "", "write that page here instead")
	cmd.Flags().BoolVar(&v.all, "all", false, "print the relations that hold too")
	return cmd
}

func isHTML(name string) bool { return strings.EqualFold(filepath.Ext(name), ".html") }

func (v *verifier) file(courses library, name string) error {
	c := courses[0]
	if strings.EqualFold(filepath.Ext(name), ".ipynb") {
		nb, err := readAnswers(name)
		if err == nil {
			c, err = courses.recognise(nb)
		}
		if err != nil && (nb == nil || nb.Metadata.Crib.Kind != string(course.Lesson)) { // a lesson holds its own symbols
			return err
		}
		c = cmp.Or(c, courses[0])
	}
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	sections, err := verify.File(c, name, f)
	if err != nil {
		return err
	}
	for _, s := range sections {
		// A student's own let block is part of their answer, and its mistakes are feedback.
		if s.Report.Count(formula.Fails) > 0 || len(s.Report.Mistakes) > 0 && s.Question == nil {
			v.status = max(v.status, 1)
		}
		for _, rel := range s.Report.Relations {
			v.relations = append(v.relations, formula.Relation{Verdict: rel.Verdict})
		}
		if !v.json {
			printVerdicts(v.out, name, s, v.all)
			continue
		}
		printLetMistakes(v.log, name, s)
		if err := printVerdictsAsJSON(v.out, name, s); err != nil {
			return err
		}
	}
	if !v.html && v.page == "" {
		return nil
	}
	page := cmp.Or(v.page, strings.TrimSuffix(name, filepath.Ext(name))+".html")
	if old, err := os.ReadFile(page); err == nil && !strings.HasPrefix(string(old), verify.Opening) {
		return fmt.Errorf("%s is there already, and crib verify did not write it: name another page with --out", page)
	}
	if err := os.WriteFile(page, []byte(verify.Page(filepath.Base(name), sections)), 0o666); err != nil {
		return err
	}
	fmt.Fprintln(v.log, "Wrote", terminal.Line(page))
	return nil
}

// where begins a message as a compiler does. In a notebook, the line is that of the cell.
func where(name string, s verify.Section, line int) string {
	cell, line := s.Place(line)
	switch {
	case s.Question != nil:
		return fmt.Sprintf("%s:%d: (%s, cell %d)", name, line, s.Question.ID, cell)
	case cell > 0:
		return fmt.Sprintf("%s:%d: (cell %d)", name, line, cell)
	}
	return fmt.Sprintf("%s:%d:", name, line)
}

func printLetMistakes(out io.Writer, name string, s verify.Section) {
	for _, m := range s.Report.Mistakes {
		fmt.Fprintln(out, terminal.Line(where(name, s, m.Line)+" "+m.Message))
	}
}

// printVerdicts prints what fails and what is unchecked or, with all, every relation.
func printVerdicts(out io.Writer, name string, s verify.Section, all bool) {
	if s.Question != nil && s.Question.Unchecked && s.Text != "" {
		fmt.Fprintf(out, "%s: (%s) not checked: %s\n", terminal.Line(name), s.Question.ID, turnedOff)
	}
	printLetMistakes(out, name, s)
	for _, rel := range s.Report.Relations {
		if !all && rel.Verdict != formula.Fails && rel.Verdict != formula.Unchecked {
			continue
		}
		fmt.Fprintln(out, terminal.Line(fmt.Sprintf("%s %s: %s", where(name, s, rel.Line), rel.Verdict, rel.Why)))
		fmt.Fprintln(out, "    "+terminal.Short(ticks.TeX(rel), 300))
	}
	if s.Question != nil && s.Text != "" {
		fmt.Fprint(out, terminal.Indented(terminal.Line(name)+": ("+s.Question.ID+") ", strings.Join(ticks.Goals(s.Report), "\n")))
	}
}

func printVerdictsAsJSON(out io.Writer, name string, s verify.Section) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, rel := range s.Report.Relations {
		record := struct {
			File     string          `json:"file"`
			Line     int             `json:"line"`
			Verdict  formula.Verdict `json:"verdict"`
			Left     string          `json:"left"`
			Relation string          `json:"relation"`
			Right    string          `json:"right"`
			Why      string          `json:"why"`
			Cell     int             `json:"cell,omitempty"`
			Answer   string          `json:"answer,omitempty"`
		}{File: name, Verdict: rel.Verdict, Left: rel.Left, Relation: rel.Sign, Right: rel.Right, Why: rel.Why}
		if record.Cell, record.Line = s.Place(rel.Line); s.Question != nil {
			record.Answer = s.Question.ID
		}
		if err := encoder.Encode(record); err != nil {
			return err
		}
	}
	return nil
}
