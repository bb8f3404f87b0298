// Package checks is the part of crib build that makes a chapter's declared checks, and tries every check on answers whose verdicts are known.
package checks

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cribbook/crib/internal/answer"
	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/pkg/check/decls"
)

// File is the name of what is generated, in the folder of a chapter's checks.
const File = "declared.go"

// Generate returns the file that holds the chapter's declared checks as students have them, and its path from the
// top of the course. The text is nil if there are none. It is that in moduleDir if the two differ only by rounding.
func Generate(ctx context.Context, moduleDir string, chapter *course.Chapter) (path string, text []byte, err error) {
	path = chapter.ChecksDir() + "/" + File
	if !slices.ContainsFunc(chapter.Exercises, func(e *course.Exercise) bool { return e.Declared != nil }) {
		return path, nil, nil
	}
	grader, err := answer.New(ctx, moduleDir, answer.Options{})
	if err != nil {
		return "", nil, err
	}
	reference, err := grader.Reference(ctx, chapter)
	if err != nil {
		return "", nil, err
	}
	records, err := reference.Public(ctx)
	if err != nil {
		return "", nil, err
	}
	written := handWritten(filepath.Join(moduleDir, chapter.ChecksDir()))
	for _, r := range records {
		if written[r.Func] != "" {
			return "", nil, fmt.Errorf("%s: %s has a check in %s/%s too: keep one of them", r.Spec.Block.At(), r.Func, chapter.ChecksDir(), written[r.Func])
		}
	}
	if text, err = reference.Package(chapter.Checks, records, written["Exercises"] == ""); err != nil {
		return "", nil, err
	}
	if old, err := os.ReadFile(filepath.Join(moduleDir, path)); err == nil && alike(string(old), string(text)) {
		text = old
	}
	return path, text, nil
}

// handWritten maps each name that a folder's own files declare to its file.
func handWritten(dir string) map[string]string {
	names := map[string]string{}
	entries, _ := os.ReadDir(dir) // there need be no such folder
	for _, entry := range entries {
		if name := entry.Name(); name != File && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			text, _ := os.ReadFile(filepath.Join(dir, name)) // the compiler will say so if it cannot be read
			for declared := range decls.Split(string(text)).Scope() {
				names[declared] = name
			}
		}
	}
	return names
}

var number = regexp.MustCompile(`-?\d+(?:\.\d*)?(?:e[-+]\d+)?`)

// alike reports whether two generated files differ only as the results of two processors do, in the last digits of their cases.
func alike(a, b string) bool {
	return slices.EqualFunc(strings.Split(a, "\n"), strings.Split(b, "\n"), func(a, b string) bool {
		if a == b || !strings.HasPrefix(a, `{"In":`) || number.ReplaceAllString(a, "0") != number.ReplaceAllString(b, "0") {
			return a == b
		}
		return slices.EqualFunc(number.FindAllString(a, -1), number.FindAllString(b, -1), func(a, b string) bool {
			x, _ := strconv.ParseFloat(a, 64) // the pattern is a number's
			y, _ := strconv.ParseFloat(b, 64)
			return math.Abs(x-y) <= 1e-8*math.Abs(y)+1e-14
		})
	})
}
