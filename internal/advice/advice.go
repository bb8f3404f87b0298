// Package advice gives the Go for a line that was written in Python by habit.
//
// The kernel's relay is built with a copy of this file, so it imports only the standard library.
package advice

import (
	"regexp"
	"strings"
)

// A habit is known by what the compiler says and by the line that it blames.
// Its advice may quote the groups of the line's pattern.
type habit struct{ message, line, advice string }

const (
	anything = ``
	syntax   = `expected|syntax error|illegal|invalid character|missing`
	operand  = `([\w.]*\([^()]*\)|[\w.]+(?:\[[^\[\]]*\])*)`
)

// The first habit that fits is the one.
var habits = []habit{
	{syntax, `^\s*#`, "A comment starts with //, not #."},
	{syntax + `|must be a string`, `^\s*(import \w+( as \w+)?\s*$|from [\w.]+ import )`,
		`A package's path goes in quotes, as in import "math". For NumPy's work, use gonum's floats, stat and mat.`},
	{syntax, `^\s*def\s+(\w+)`, "A function is declared with its types, and braces: func $1(x float64) float64 { … }"},
	{syntax, `\[.*\bfor\b.*\bin\b`, "Go has no comprehensions. Make the slice with ys := make([]float64, len(xs)), and fill it in a loop."},
	{syntax, `\bfor\s+(\w+)\s+in\s+range\(([^,]*?)\)\s*[:{]?\s*$`, "In Go, write: for $1 := range $2 { … }"},
	{syntax, `\bfor\s+(\w+)\s+in\s+range\(([^,]*),\s*([^,]*?)\)\s*[:{]?\s*$`, "In Go, write: for $1 := $2; $1 < $3; $1++ { … }"},
	{syntax, `\bfor\s+(\w+)\s+in\s+range\(`, "In Go, write: for $1 := start; $1 < stop; $1 += step { … }"},
	{syntax, `\bfor\s+(\w+),\s*(\w+)\s+in\s+enumerate\(` + operand, "In Go, write: for $1, $2 := range $3 { … }"},
	{syntax, `\bfor\s+(\w+),\s*(\w+)\s+in\s+zip\((\w+),\s*(\w+)`, "In Go, write: for i, $1 := range $3 { $2 := $4[i]; … }"},
	{syntax, `\bfor\s+(\w+)\s+in\s+` + operand, "In Go, write: for _, $1 := range $2 { … }"},
	{syntax, `^\s*while\b\s*(.*?)\s*[:{]?\s*$`, "Go's while is called for: for $1 { … }"},
	{syntax, `\belif\b`, "In Go, write: } else if … {"},
	{syntax, `\blambda\s+(\w+)`, "In Go, write: func($1 float64) float64 { return … }"},
	{syntax, `[\w)\]]\s+if\s.*\selse\s`, "Go has no conditional expression. Give the variable one value, and change it inside an if."},
	{syntax, `\s(and|or)\s|\bnot[\s(]`, "Write && for and, || for or, and ! for not."},
	{syntax, `^\s*(\}\s*)?(if|else|for|func)\b.*:\s*$`, "A block goes between braces, with no colon: $2 … { … }"},
	{syntax, `(=|\breturn|\(|,)\s*\[([^\[\]]*)\]\s*($|[),])`, "A slice is written with its type, and braces: []float64{$2}"},
	{syntax, `@`, "Go has no @. For slices, write floats.Dot(a, b). For matrices, write: var C mat.Dense; C.Mul(A, B)"},
	{syntax, `#`, "A comment starts with //, not #."},
	{`rune literal`, anything, "Text goes between double quotes. Single quotes hold one character."},
	{`cannot indirect|` + syntax, operand + `\s*\*\*\s*(-?` + operand + `)`, "Go has no **. Write math.Pow($1, $2), or multiply out a square."},
	{`cannot indirect|` + syntax, `\*\*`, "Go has no **. Write math.Pow(x, y), or x*x for a square."},
	{`operator \^ not defined|mismatched types|truncated`, `\^`, "In Go, ^ is exclusive or. For a power, write math.Pow(x, y), or x*x for a square."},
	{`operator % not defined on .*float64`, anything, "For the remainder of a float64, write math.Mod(x, y)."},
	{`mismatched types .*\[\]float64|operator [-+*/] not defined on .*\[\]float64|untyped \w+ constant\) to type \[\]float64`, anything,
		"There is no arithmetic on a whole slice. Write a loop, or call floats.Add, floats.Scale or floats.Dot."},
	{`(mismatched types|operator [-+*/] not defined on) .*mat\.(Vec)?Dense`, anything,
		"Matrices have methods in place of operators: var C mat.Dense; C.Mul(A, B), and likewise Add, Sub and Scale."},
	{intForFloat, `((?:^|[^(]|[^4]\())(len\([^()]*\))`, "Go never turns an int into a float64 unasked. Write float64($2)."},
	{intForFloat, anything, "Go never turns an int into a float64 unasked. Write float64(n), and start a total as 0.0, not 0. " +
		"In for x := range xs, x is the index: for the value, write for _, x := range xs."},
	{`must not be negative`, `([\w.]+)\[(-\d+)\]`, "An index cannot be negative. Write $1[len($1)$2]."},
	{`must not be negative`, anything, "An index cannot be negative. Count back from len(xs)."},
	{`more than one index|cannot index .*mat\.`, `(\w+)\[`, "Read a matrix with $1.At(i, j), and change it with $1.Set(i, j, v). A vector has AtVec and SetVec."},
	{`\.append undefined`, `([\w.]+)\.append\((.*)\)`, "In Go, write: $1 = append($1, $2)"},
	{`\.shape undefined`, `(\w+)\.shape`, "For a matrix, write r, c := $1.Dims(). For a slice, write len($1)."},
	{`\.(sum|mean|copy) undefined|undefined: (sum|mean)$`, `(sum|mean|copy)\(`, "For a slice, write floats.Sum(xs), stat.Mean(xs, nil) or slices.Clone(xs)."},
	{`undefined: (True|False|None)$`, anything, "Go writes true, false and nil."},
	{`undefined: float$`, anything, "Go's type for a real number is float64."},
	{`undefined: (np|numpy)$`, anything, "There is no NumPy. Use math for numbers, and gonum's floats, stat and mat for slices and matrices."},
	{`undefined: (math\.)?(abs|sqrt|exp|log|pow|sin|cos|tanh|floor|round|pi)\b|name \w+ not exported by package math`, anything, capitals},
	{`undefined: math$`, `\bmath\.[a-z]`, capitals},
}

const capitals = "The package math has these, with a capital letter: math.Sqrt, math.Exp, math.Log, math.Abs, math.Pi."

const intForFloat = `mismatched types (int and float64|float64 and int)|untyped float constant.*(truncated to int|as int value)|` +
	`of type int\) as float64 value`

// literal matches the parts of a line that are not code.
var literal = regexp.MustCompile(`"(\\.|[^"\\])*"|` + "`[^`]*`" + `|//.*`)

// Python returns advice on a message from the compiler and the line that it blames, or "" if they show no habit of Python's.
func Python(message, line string) string {
	line = literal.ReplaceAllStringFunc(line, func(s string) string {
		if strings.HasPrefix(s, "//") {
			return ""
		}
		return `"…"`
	})
	for _, h := range habits {
		if !regexp.MustCompile(h.message).MatchString(message) {
			continue
		}
		pattern := regexp.MustCompile(h.line)
		if groups := pattern.FindStringSubmatchIndex(line); groups != nil {
			return string(pattern.ExpandString(nil, h.advice, line, groups))
		}
	}
	return ""
}
