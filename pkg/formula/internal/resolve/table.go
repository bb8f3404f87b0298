package resolve

import (
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/formula/internal/expr"
	"github.com/cribbook/crib/pkg/formula/internal/tex"
)

func (r *Resolver) table(a tex.Atom) *expr.Node {
	if len(a.Rows) == 0 {
		fail("a matrix is empty")
	}
	if a.Text == "cases" {
		return r.cases(a)
	}
	width := len(a.Rows[0])
	cells := slices.Concat(a.Rows...)
	if slices.ContainsFunc(a.Rows, func(row []tex.List) bool { return len(row) != width }) {
		fail("the rows of a matrix differ in length")
	}
	if !slices.ContainsFunc(cells, func(cell tex.List) bool { return len(cell) == 1 && cell.Index("…", "⋮", "⋱") == 0 }) {
		if width == 1 && len(cells) == 2 && r.Reading.Choose("column", 0, "", "taking a column of two for a binomial coefficient") == 1 {
			return builtin("binom", r.list(cells)...)
		}
		return expr.Finish(&expr.Node{Op: expr.Block, Value: float64(width), Args: r.list(cells)})
	}
	if width > 1 && len(a.Rows) > 1 {
		return r.dottedMatrix(a.Rows)
	}
	column := expr.Named(expr.Block, "tuple", r.list(cells)...)
	if width > 1 {
		return expr.New(expr.Transpose, column)
	}
	return column
}

// dottedMatrix reads a matrix whose rows follow a pattern, with a row of dots between them.
func (r *Resolver) dottedMatrix(rows [][]tex.List) *expr.Node {
	var diagonal []tex.List
	isDiagonal := len(rows) == len(rows[0])
	for i, cells := range rows {
		for j, cell := range cells {
			if i == j && cell.Index("⋱") == 0 {
				diagonal = append(diagonal, tex.List{{Kind: tex.Op, Text: "…"}})
			} else if i == j {
				diagonal = append(diagonal, cell)
			} else if len(cell) > 0 && cell.Key() != "0" && cell.Index("…", "⋮", "⋱") != 0 {
				isDiagonal = false
			}
		}
	}
	if isDiagonal {
		return builtin("diag", expr.Named(expr.Block, "tuple", r.list(diagonal)...))
	}
	var lines []*expr.Node
	var column *expr.Symbol
	for _, cells := range rows {
		if cells[0].Index("⋮", "…") == 0 {
			lines = append(lines, nil)
			continue
		}
		parts := r.list(cells)
		for i, part := range parts {
			if part.Op == expr.Over && part.Name == "list" { // the rows must share their variable to be alike
				if column == nil {
					column = part.Sym
				}
				n := *part
				n.Sym, n.Args = column, slices.Concat([]*expr.Node{r.substitute(part.Args[0], part.Sym, expr.Of(column))}, part.Args[1:])
				parts[i] = expr.Finish(&n)
			}
		}
		lines = append(lines, expr.Named(expr.Block, "tuple", parts...))
	}
	return builtin("rows", r.fillDots(lines, "list")...)
}

func (r *Resolver) cases(a tex.Atom) *expr.Node {
	var args []*expr.Node
	for _, cells := range a.Rows {
		value, condition := cells[0], slices.Concat(cells[1:]...)
		if i := slices.IndexFunc(value, func(a tex.Atom) bool { return a.Kind == tex.Prose || a.Is(",") }); i > 0 {
			value, condition = value[:i], slices.Concat(value[i:], condition)
		}
		for len(condition) > 0 && (condition[0].Is(",") || condition[0].Is(";") || isCue(condition[0])) {
			condition = condition[1:]
		}
		var when *expr.Node
		if key := strings.ToLower(strings.Trim(condition.Key(), " .,;")); key != "" && key != "otherwise" && key != "else" && key != "elsewhere" {
			when = r.predicate(condition)
		}
		args = append(args, r.expr(value), when)
	}
	return expr.New(expr.Cases, args...)
}

func isCue(a tex.Atom) bool {
	word := strings.Trim(a.Text, " ,")
	return a.Kind == tex.Prose && (word == "if" || word == "for" || word == "when" || word == "")
}
