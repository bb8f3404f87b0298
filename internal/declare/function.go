package declare

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// A function is the worked answer's declaration.
type function struct {
	name            string
	params, results []variable
	signature, body string // as written: from the first bracket, and between the braces
}

// A variable is a parameter or a result. A result may have no name.
type variable struct{ name, goType string }

// dataType matches the types whose values can be drawn and recorded.
var dataType = regexp.MustCompile(`^((?:\[\d*\])*)(?:(float(?:32|64)|u?int(?:8|16|32|64)?|bool)|(\*mat\.VecDense|mat\.Vector)|(\*mat\.(?:Sym|Tri|Diag)?Dense|mat\.(?:Matrix|Symmetric|Triangular)))$`)

// shape returns how deeply a type's numbers are nested, and their type. That is "" unless the type is data.
func (v variable) shape() (depth int, number string) {
	m := dataType.FindStringSubmatch(v.goType)
	if m == nil {
		return 0, ""
	}
	depth = strings.Count(m[1], "[")
	switch {
	case m[3] != "":
		return depth + 1, "float64"
	case m[4] != "":
		return depth + 2, "float64"
	}
	return depth, m[2]
}

// made reports whether the parameter cannot be recorded, so that its definition is run beside the student's answer.
func (v variable) made() bool { _, number := v.shape(); return number == "" }

func (f *function) param(name string) (v variable, ok bool) {
	if i := slices.IndexFunc(f.params, func(p variable) bool { return p.name == name }); i >= 0 {
		return f.params[i], true
	}
	return v, false
}

// readFunction finds the function that the exercise asks for: the one that is named, or else the one that holds the solution.
func readFunction(answer Source, name string) (function, error) {
	text, fset := "package main;"+answer.Text, token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		answer.Line += list[0].Pos.Line - 1
		return function{}, answer.errorf("%s", list[0].Msg)
	}
	between := func(from, to token.Pos) string { return text[fset.Position(from).Offset:fset.Position(to).Offset] }
	var found []*ast.FuncDecl
	for _, decl := range file.Decls {
		if d, ok := decl.(*ast.FuncDecl); ok && d.Recv == nil && d.Body != nil &&
			(d.Name.Name == name || name == "" && strings.Contains(between(d.Pos(), d.End()), "// BEGIN SOLUTION")) {
			found = append(found, d)
		}
	}
	if len(found) != 1 {
		return function{}, answer.errorf("one function should hold // BEGIN SOLUTION, or be named in the check by \"- function NAME\"")
	}
	d := found[0]
	f := function{d.Name.Name, variables(d.Type.Params), variables(d.Type.Results), between(d.Name.End(), d.Body.Lbrace), between(d.Body.Lbrace+1, d.Body.Rbrace)}
	answer.Line += fset.Position(d.Pos()).Line - 1
	switch {
	case !d.Name.IsExported() || f.name == "Exercises" || f.name == "Declared":
		return f, answer.errorf("the function's name should start with a capital letter, and not be Exercises or Declared")
	case d.Type.TypeParams != nil:
		return f, answer.errorf("a function with type parameters needs a check in Go")
	}
	for _, v := range f.params {
		switch {
		case v.name == "" || v.name == "_":
			return f, answer.errorf("every parameter of %s needs a name", f.name)
		case strings.HasPrefix(v.goType, "rand.") || v.goType == "*rand.Rand":
			return f, answer.errorf("%s takes random numbers, which right answers use in different ways. Pass it the draws in a slice, or write its check in Go", f.name)
		case strings.HasPrefix(v.goType, "..."):
			return f, answer.errorf("make %s a slice: a check cannot pass %s", v.name, v.goType)
		}
	}
	if len(f.results) == 0 {
		return f, answer.errorf("%s returns nothing, so there is nothing to compare", f.name)
	}
	for _, v := range f.results {
		if strings.Contains(v.goType, "func(") || strings.Contains(v.goType, "map[") || strings.Contains(v.goType, "chan ") {
			return f, answer.errorf("a result of type %s cannot be recorded: return numbers, or write the check in Go", v.goType)
		}
	}
	return f, nil
}

func variables(fields *ast.FieldList) (all []variable) {
	if fields == nil {
		return nil
	}
	for _, field := range fields.List {
		goType := types.ExprString(field.Type)
		if field.Names == nil {
			all = append(all, variable{"", goType})
		}
		for _, name := range field.Names {
			all = append(all, variable{name.Name, goType})
		}
	}
	return all
}

// edited returns the worked answer's body with one stretch replaced. Spaces do not count in finding it.
func (f *function) edited(old, replacement string) (string, error) {
	var pattern []string
	for _, r := range strings.Join(strings.Fields(old), "") {
		pattern = append(pattern, regexp.QuoteMeta(string(r)))
	}
	whole := strings.Join(pattern, `\s*`)
	if regexp.MustCompile(`^\s*\w`).MatchString(old) {
		whole = `\b` + whole
	}
	if regexp.MustCompile(`\w\s*$`).MatchString(old) {
		whole += `\b`
	}
	body := comment.ReplaceAllString(f.body, "")
	places := regexp.MustCompile(whole).FindAllStringIndex(body, -1)
	if len(places) != 1 {
		return "", fmt.Errorf("`%s` should appear once in the worked answer, and it appears %d times", old, len(places))
	}
	return body[:places[0][0]] + replacement + body[places[0][1]:], nil
}

var comment = regexp.MustCompile(`(?m)//[^"\n]*$`)

// forgiving returns a function's body in which every variable counts as used, as after an edit it may not be.
func forgiving(body string) (string, error) {
	const opening = "package p;func _(){"
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", opening+body+"\n}", parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return "", fmt.Errorf("this is not Go: %s", list[0].Msg)
	}
	uses := map[int]string{}
	use := func(at token.Pos, before, after string, names ...ast.Expr) {
		for _, name := range names {
			if id, ok := name.(*ast.Ident); ok && id.Name != "_" {
				uses[fset.Position(at).Offset-len(opening)] += before + "_ = " + id.Name + after
			}
		}
	}
	for node := range ast.Preorder(file) {
		switch n := node.(type) {
		case *ast.RangeStmt:
			use(n.Body.Lbrace+1, "", ";", n.Key, n.Value)
		case *ast.BlockStmt:
			for _, statement := range n.List {
				if a, ok := statement.(*ast.AssignStmt); ok && a.Tok == token.DEFINE {
					use(a.End(), ";", "", a.Lhs...)
				}
			}
		}
	}
	var text strings.Builder
	for i := range len(body) {
		text.WriteString(uses[i] + body[i:i+1])
	}
	return text.String(), nil
}
