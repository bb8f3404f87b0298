package advice

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

// complaint returns the first thing that Go's parser or type checker says of a statement.
func complaint(t *testing.T, statement string) string {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", "package p\nfunc f(x, y float64, n int, xs, ys []float64, ok bool) {\n"+statement+"\n}", 0)
	if list, ok := err.(scanner.ErrorList); ok { //nolint:errorlint // the parser returns it bare
		return list[0].Msg
	}
	_, err = (&types.Config{Importer: importer.Default()}).Check("p", fset, []*ast.File{file}, nil)
	if err == nil {
		t.Fatalf("%s compiles", statement)
	}
	return err.(types.Error).Msg //nolint:errorlint // so does the checker
}

func TestPython(t *testing.T) {
	for statement, want := range map[string]string{
		"y = x**2":                           "math.Pow(x, 2)",
		"y = (x - y) ** 0.5":                 "math.Pow((x - y), 0.5)",
		"y = xs[n]**y":                       "math.Pow(xs[n], y)",
		"y = x^2":                            "exclusive or",
		"y = len(xs) * x":                    "float64(len(xs))",
		"y = x / len(ys)":                    "float64(len(ys))",
		"_ = 0.5 * len(xs)":                  "float64(len(xs))",
		"y = float64(len(xs)) * n":           "float64(n)",
		"y = n":                              "float64(n)",
		"for v in xs {}":                     "for _, v := range xs {",
		"for v in xs[1:]:":                   "for _, v := range xs[1:] {",
		"for i in range(len(xs)):":           "for i := range len(xs) {",
		"for i in range(1, n) {":             "for i := 1; i < n; i++ {",
		"for i, v in enumerate(xs):":         "for i, v := range xs {",
		"for a, b in zip(xs, ys):":           "for i, a := range xs { b := ys[i]",
		"while x < y:":                       "for x < y {",
		"if ok and x > 0 {}":                 "&&",
		"if x > 0:":                          "braces",
		"if ok {} elif x > 0 {}":             "else if",
		"y = x if ok else 0":                 "no conditional expression",
		"g := lambda v: v":                   "func(v float64)",
		"def g(v):":                          "func g(",
		"xs = [1, 2]":                        "[]float64{1, 2}",
		"ys = [v for v in xs]":               "no comprehensions",
		"y = x # half":                       "//",
		"y = xs @ ys":                        "floats.Dot",
		"_ = 'mean'":                         "double quotes",
		"y = x % 2":                          "math.Mod",
		"ys = xs + ys":                       "whole slice",
		"ys = xs * x":                        "whole slice",
		"ys = 2 * xs":                        "whole slice",
		"y = xs[-1]":                         "xs[len(xs)-1]",
		"xs.append(x)":                       "xs = append(xs, x)",
		"y = sum(xs)":                        "floats.Sum",
		"y = xs.mean()":                      "stat.Mean",
		"ok = True":                          "true, false",
		"y = float(n)":                       "float64",
		"y = np.exp(x)":                      "no NumPy",
		"y = abs(x)":                         "math.Abs",
		"y = math.sqrt(x)":                   "math.Sqrt",
		"y = z":                              "",
		"y = sum":                            "",
		"y = (x":                             "",
		`_ = "x**2 and # for v in xs" x`:     "",
		"y = x x // for v in xs, or not # @": "",
	} {
		message := complaint(t, statement)
		if got := Python(message, "\t"+statement); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: %s\ngot %q, want %q", statement, message, got, want)
		}
	}
}
