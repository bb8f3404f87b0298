package show

import (
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/decls"
)

// unrun says so if the page holds a version of the answer, or of something that
// it needs, other than the one in the kernel. Otherwise it returns "".
func unrun(info check.Info, live decls.Source, cells []ranCell, p *page) string {
	if p == nil {
		return ""
	}
	ran, ranAt := map[string][]string{}, map[string]time.Time{} // each name's versions, in the order run
	for _, cell := range cells {
		if cell.fate == compiled {
			for name, d := range decls.Split(cell.declarations).Scope() {
				ran[name], ranAt[name] = append(ran[name], tokens(d.Text)), cell.at
			}
		}
	}
	shown, own := map[string][]string{}, map[string]string{} // its versions on the page, and in the answer's own cell
	for _, cell := range p.Cells {
		if cell.Type != "code" {
			continue
		}
		for name, d := range decls.Split(decls.ReadCell(string(cell.Source)).Declarations).Scope() {
			shown[name] = append(shown[name], tokens(d.Text))
			if cell.role() == info.ID && !strings.Contains(d.Text, check.Stub) {
				own[name] = tokens(d.Text)
			}
		}
	}
	for _, name := range needs(info.Func, live) {
		versions := ran[name]
		if versions == nil || p.file != "" && !p.saved.After(ranAt[name]) {
			continue // a file that is older than the run says nothing
		}
		mine, inOwnCell := own[name]
		if slices.Contains(shown[name], versions[len(versions)-1]) && (!inOwnCell || slices.Contains(versions, mine)) {
			continue
		}
		where := "the notebook"
		if p.file != "" {
			where = filepath.Base(p.file)
		}
		if shown[name] == nil {
			return "The kernel still holds " + name + ", but no cell of " + where + " defines it now. " +
				"Put it back, or run the answer that does without it, and then run this check again."
		}
		return name + " has changed in " + where + " since you ran it, so the kernel holds another version. " +
			"Run its cell, and then run this check again."
	}
	return ""
}

// tokens returns code without its comments and spacing.
func tokens(code string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	var all strings.Builder
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		if kind == token.SEMICOLON || text == "" {
			text = kind.String()
		}
		all.WriteString(text + " ")
	}
	return all.String()
}
