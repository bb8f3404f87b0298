// Package mutate tests a chapter's checks by mutation. It alters each worked
// answer in one place at a time, and reports the altered answers that still earn
// full marks. Each of those is either right as well, or shows a gap in its check.
package mutate

import (
	"context"
	"fmt"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/gotool"
)

// A Mutant is a worked answer with one change, which still compiles.
type Mutant struct {
	Exercise string // its id
	Line     string // the changed line, without its indentation or comment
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
	source, imports, err := gather(chapter)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", chapter.Name, err)
	}
	checks := course.Module + "/pkg/check/" + chapter.Checks
	exports, err := tools.Export(ctx, moduleDir, nil, append(imports, checks)...)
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
	return mutants, try(ctx, tools, exports, program(source, checks, mutants), mutants, seed)
}

// program adds to source a function for each mutant, and hands them to the runner.
func program(source, checks string, mutants []Mutant) string {
	var functions, table strings.Builder
	for i, m := range mutants {
		// Inside, the function keeps its own name, so that a mutant calls itself.
		fmt.Fprintf(&functions, "func mutant%d() any {\n\t%s := %[2]s\n\t%[2]s = func%s\n\treturn %[2]s\n}\n", i, m.name, m.code)
		fmt.Fprintf(&table, "\taddMutant(chapterChecks.%s, %[1]s, mutant%d())\n", m.name, i)
	}
	return fmt.Sprintf("package main\nimport chapterChecks %q\n%s\n%s\nfunc init() {\n%s}\n",
		checks, strings.TrimPrefix(source, packageClause), &functions, &table)
}
