package mutate

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"strconv"
)

// An edit replaces the text between two positions.
type edit struct {
	from, to token.Pos
	text     string
}

func replace(node ast.Node, texts ...string) (edits []edit) {
	for _, text := range texts {
		edits = append(edits, edit{node.Pos(), node.End(), text})
	}
	return edits
}

// operators lists what each operator is changed to.
var operators = map[token.Token][]string{
	token.ADD: {"-"}, token.SUB: {"+"}, token.MUL: {"/", "+"}, token.QUO: {"*"}, token.REM: {"/"},
	token.LSS: {">"}, token.GTR: {"<"}, token.LEQ: {">="}, token.GEQ: {"<="},
	token.EQL: {"!="}, token.NEQ: {"==", "<", ">"}, token.LAND: {"||"}, token.LOR: {"&&"},
	token.ADD_ASSIGN: {"-=", "="}, token.SUB_ASSIGN: {"+=", "="}, token.MUL_ASSIGN: {"/=", "="}, token.QUO_ASSIGN: {"*=", "="},
	token.INC: {"--"}, token.DEC: {"++"}, token.BREAK: {"continue"}, token.CONTINUE: {"break"},
}

// boundaries moves a comparison by one. Between random reals that changes nothing.
var boundaries = map[token.Token]string{token.LSS: "<=", token.LEQ: "<", token.GTR: ">=", token.GEQ: ">"}

// opposites pairs the predeclared names that are changed for each other.
var opposites = map[string]string{"min": "max", "max": "min", "true": "false", "false": "true"}

// edits lists the changes to f's operators, constants, indices, variables and
// order of arguments. Some of them will not compile.
func (u *unit) edits(f *ast.FuncDecl) (edits []edit) {
	operator := func(pos token.Pos, op token.Token, texts ...string) {
		for _, text := range texts {
			edits = append(edits, edit{pos, pos + token.Pos(len(op.String())), text})
		}
	}
	for node := range ast.Preorder(f.Body) {
		switch n := node.(type) {
		case *ast.BinaryExpr:
			operator(n.OpPos, n.Op, operators[n.Op]...)
			_, literal := n.Y.(*ast.BasicLit)
			if other, ok := boundaries[n.Op]; ok && (literal || u.isInteger(n.X)) {
				operator(n.OpPos, n.Op, other)
			}
		case *ast.AssignStmt:
			operator(n.TokPos, n.Tok, operators[n.Tok]...)
		case *ast.IncDecStmt:
			operator(n.TokPos, n.Tok, operators[n.Tok]...)
		case *ast.BranchStmt:
			operator(n.TokPos, n.Tok, operators[n.Tok]...)
		case *ast.UnaryExpr:
			if n.Op == token.SUB || n.Op == token.NOT {
				operator(n.OpPos, n.Op, "")
			}
		case *ast.BasicLit:
			edits = append(edits, replace(n, neighbours(n)...)...)
		case *ast.IndexExpr:
			edits = append(edits, replace(n.Index, "0")...)
		case *ast.RangeStmt:
			if u.isInteger(n.X) {
				edits = append(edits, replace(n.X, u.text(n.X)+" - 1", u.text(n.X)+" + 1")...)
			} else {
				edits = append(edits, replace(n.X, u.text(n.X)+"[1:]")...)
			}
		case *ast.CallExpr:
			edits = append(edits, u.swaps(n)...)
		case *ast.Ident:
			edits = append(edits, replace(n, u.standIns(n)...)...)
		}
	}
	return edits
}

func (u *unit) isInteger(e ast.Expr) bool {
	basic, ok := u.info.TypeOf(e).Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsInteger != 0
}

// neighbours returns a whole number's two neighbours, or a fraction's double and half.
func neighbours(literal *ast.BasicLit) (texts []string) {
	if literal.Kind != token.INT && literal.Kind != token.FLOAT {
		return nil
	}
	v, _ := constant.Float64Val(constant.MakeFromLiteral(literal.Value, literal.Kind, 0))
	others := []float64{v + 1, v - 1}
	if v != math.Trunc(v) {
		others = []float64{2 * v, v / 2}
	}
	for _, other := range others {
		text := strconv.FormatFloat(other, 'g', -1, 64)
		if _, err := strconv.Atoi(text); err == nil && literal.Kind == token.FLOAT {
			text += ".0"
		}
		if other < 0 {
			text = "(" + text + ")"
		}
		texts = append(texts, text)
	}
	return texts
}

// swaps exchanges neighbouring arguments, unless their order plainly cannot matter.
func (u *unit) swaps(call *ast.CallExpr) (edits []edit) {
	if name := u.text(call.Fun); name == "min" || name == "max" || name == "floats.Dot" {
		return nil
	}
	for i := 1; i < len(call.Args); i++ {
		a, b := call.Args[i-1], call.Args[i]
		edits = append(edits, edit{a.Pos(), b.End(), u.text(b) + ", " + u.text(a)})
	}
	return edits
}

// standIns returns the names that could be written by mistake for id: the
// function's other variables of the same type. Where id only gives a length,
// nearly any other would do as well, so it is left alone.
func (u *unit) standIns(id *ast.Ident) (names []string) {
	object := u.info.Uses[id]
	if other, ok := opposites[id.Name]; ok && object != nil && object.Parent() == types.Universe {
		return []string{other}
	}
	if v, ok := object.(*types.Var); !ok || v.IsField() || u.onlyMeasured(id) {
		return nil
	}
	for scope := u.pkg.Scope().Innermost(id.Pos()); scope != nil && scope != u.pkg.Scope(); scope = scope.Parent() {
		for _, name := range scope.Names() {
			_, other := scope.LookupParent(name, id.Pos())
			if _, ok := other.(*types.Var); ok && other.Parent() == scope && types.Identical(other.Type(), object.Type()) {
				names = append(names, name)
			}
		}
	}
	return names
}

// onlyMeasured reports whether id is the argument of len, or a slice whose indices alone are ranged over.
func (u *unit) onlyMeasured(id *ast.Ident) bool {
	for node := range ast.Preorder(u.file) {
		switch n := node.(type) {
		case *ast.CallExpr:
			if len(n.Args) == 1 && n.Args[0] == id && u.text(n.Fun) == "len" {
				return true
			}
		case *ast.RangeStmt:
			if n.X == id && n.Value == nil && !u.isInteger(id) {
				return true
			}
		}
	}
	return false
}
