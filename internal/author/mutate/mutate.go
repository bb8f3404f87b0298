// Package mutate tests a chapter's checks by mutation. It alters each worked
// answer in one place at a time, and reports the altered answers that still earn
// full marks. Each of those is either right as well, or shows a gap in its check.
package mutate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/gotool"
)

// A Mutant is a worked answer with one change, which still compiles.
type Mutant struct {
	Exercise string // its id
	Line     string // the changed line, without its indentation or comment
	Below    int    // how many lines that is below the start of the function
	Survived bool   // it earned full marks

	name string // of the function that the exercise asks for
	code string // that function's declaration, after its name
}

// Chapter returns every mutant of the chapter's worked answers, checked on seed.
// The module in moduleDir holds the checks. All the mutants share one program,
// which is not confined: the worked answers are the author's own.
func Chapter(ctx context.Context, moduleDir string, chapter *course.Chapter, seed uint64) ([]Mutant, error) {
	tools, err := gotool.Find(ctx, moduleDir)
	if err != nil {
		return nil, err
	}
	grader, err := answer.New(ctx, moduleDir, answer.Options{})
	if err != nil {
		return nil, err
	}
	sheet := grader.Sheet(chapter)
	source, imports := gather(sheet)
	var declared []byte // the declared checks as marking has them, hidden criteria and all
	if sheet.Specs != nil {
		reference, err := grader.Reference(ctx, chapter)
		if err != nil {
			return nil, err
		}
		records, err := reference.Fresh(ctx, seed)
		if err != nil {
			return nil, err
		}
		if declared, err = sheet.Package("declared", records, false); err != nil {
			return nil, err
		}
		imports = append(imports, reference.Imports...)
	}
	checks := map[string][]string{} // the packages that check each exercise
	for _, e := range chapter.Exercises {
		if checks[e.ID] = []string{declaredPath}; e.Declared == nil {
			checks[e.ID] = answer.ChecksOf(chapter, e)
			imports = append(imports, checks[e.ID]...)
		}
	}
	exports, err := tools.Export(ctx, moduleDir, nil, imports...)
	if err != nil {
		return nil, err
	}
	worked, err := load(source, exports)
	if err != nil {
		return nil, fmt.Errorf("%s: the worked answers do not compile: %w", chapter.Name, err)
	}
	var mutants []Mutant
	for _, e := range chapter.Exercises {
		mutants = append(mutants, worked.mutants(e.ID, e.Func)...)
	}
	if len(mutants) == 0 {
		return nil, nil
	}
	return mutants, try(ctx, tools, exports, declared, program(source, checks, mutants), mutants, seed)
}

const declaredPath = "crib/declared"

// program adds to source a function for each mutant, and hands them to the runner.
func program(source string, checks map[string][]string, mutants []Mutant) string {
	var imports, functions, table strings.Builder
	var paths []string
	for i, m := range mutants {
		// Inside, the function keeps its own name, so that a mutant calls itself.
		fmt.Fprintf(&functions, "func mutant%d() any {\n\t%s := %[2]s\n\t%[2]s = func%s\n\treturn %[2]s\n}\n", i, m.name, m.code)
		fmt.Fprintf(&table, "\taddMutant(%s, mutant%d()", m.name, i)
		for _, path := range checks[m.Exercise] {
			if !slices.Contains(paths, path) {
				fmt.Fprintf(&imports, "import chapterChecks%d %q\n", len(paths), path)
				paths = append(paths, path)
			}
			fmt.Fprintf(&table, ", chapterChecks%d.%s", slices.Index(paths, path), m.name)
		}
		table.WriteString(")\n")
	}
	return fmt.Sprintf("package main\n%s%s\n%s\nfunc init() {\n%s}\n", &imports, strings.TrimPrefix(source, packageClause), &functions, &table)
}
