package check_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPanicInTheKernelQuotesItsLine(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("GONB_TMP_DIR", folder)
	source := "func pastTheEnd(xs []float64) float64 {\n\treturn xs[len(xs)]\n}\n"
	if err := os.WriteFile(filepath.Join(folder, "main.go"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := last.Check(pastTheEnd, 1).Criteria[0].Message; !strings.HasSuffix(got, "the line: return xs[len(xs)]") {
		t.Errorf("got %q", got)
	}
}

//line main.go:1
func pastTheEnd(xs []float64) float64 {
	return xs[len(xs)]
}
