package declare

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strings"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/cases"
	"github.com/cribbook/crib/pkg/check/decls"
)

//go:embed serve/serve.go
var serveSource string

// ServePath is the import path of a chapter's copy of package serve.
const ServePath = "crib/serve"

// The generated code's own imports have names that no lecturer's will.
var ownImports = map[string]string{
	"cribCheck": "github.com/cribbook/crib/pkg/check",
	"cribCases": "github.com/cribbook/crib/pkg/check/cases",
	"cribServe": ServePath,
}

// A Sheet is the Go of a chapter's exercises.
type Sheet struct {
	Cells []Source // the given cells and the worked answers
	Specs []*Spec
	Known []string // the packages that a cell finds without an import, the likeliest first
}

func (s Source) directive() string {
	return fmt.Sprintf("\n//line /%s:%d\n", strings.ReplaceAll(s.File, "\n", " "), s.Line)
}

// Imports returns the packages that some Go uses, by their names: as the cells import them, or else as the kernel would.
func (s Sheet) Imports(code string) map[string]string {
	paths := maps.Clone(ownImports)
	for _, path := range slices.Backward(s.Known) {
		paths[decls.PackageName(path)] = path
	}
	for _, cell := range s.Cells {
		source := cell.split()
		for _, i := range source.Imports {
			paths[i.Name] = i.Path
		}
		for name := range source.Scope() {
			delete(paths, name)
		}
	}
	used := map[string]string{}
	for _, d := range decls.Split(code).Decls {
		for _, use := range d.Uses {
			if use.Member != "" && paths[use.Name] != "" {
				used[use.Name] = paths[use.Name]
			}
		}
	}
	return used
}

func (s Source) split() decls.Source { return decls.Split(decls.ReadCell(s.Text).Declarations) }

// file returns a file of the package with this code in it, and adds what it imports to paths.
func (s Sheet) file(pkg, code string, paths map[string]bool) string {
	text, imports := "package "+pkg+"\n\nimport (\n", s.Imports(code)
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		if paths[imports[name]] = true; name != decls.PackageName(imports[name]) {
			text += name
		}
		text += fmt.Sprintf(" %q\n", imports[name])
	}
	return text + ")\n" + code + "\n"
}

// Needs lists the packages that the reference imports.
func (s Sheet) Needs() []string {
	paths := map[string]bool{}
	s.serveFiles(paths)
	s.mainFiles(paths)
	delete(paths, ServePath)
	return slices.Sorted(maps.Keys(paths))
}

// serveFiles returns the chapter's copy of package serve.
func (s Sheet) serveFiles(paths map[string]bool) []string {
	files := []string{serveSource}
	for _, i := range decls.Split(serveSource).Imports {
		paths[i.Path] = true
	}
	for _, spec := range s.Specs {
		files = append(files, s.file("serve", fmt.Sprintf("func init() {%sExercises[%q] = Exercise{Type: (func%s)(nil), Function: %s}\n}",
			spec.Answer.directive(), spec.ID, spec.signature, spec.caller(Source.directive)), paths))
	}
	return files
}

// mainFiles returns the reference's own package: the worked answers with what they need, and the wrong ones.
func (s Sheet) mainFiles(paths map[string]bool) (files []string) {
	main := "func cribMain() { cribServe.Reference(map[string]cribServe.Private{\n"
	for _, spec := range s.Specs {
		main += fmt.Sprintf("%q: {Worked: %s, Wrong: []any{", spec.ID, spec.name)
		for _, w := range spec.Wrong {
			main += fmt.Sprintf("func%s{%s%s\n},", spec.signature, w.directive(), strings.ReplaceAll(strings.TrimSpace(w.Text), "\n", w.directive()))
		}
		main += "}, Prepare: []func(cribCases.Inputs) bool{"
		for _, c := range spec.Criteria {
			main += spec.preparer(c) + ","
		}
		main += "}},\n"
	}
	main += "}) }"
	var all decls.Source
	home := map[*decls.Decl]Source{}
	for _, cell := range s.Cells {
		for _, d := range cell.split().Decls {
			all.Decls, home[d] = append(all.Decls, d), Source{d.Text, cell.File, cell.Line + d.Line - 1}
		}
	}
	all.Decls = append(all.Decls, decls.Split(main).Decls...)
	program := all.Resolve(nil)
	needed, _ := program.Influences("cribMain")
	for _, d := range needed {
		if d.Names[0] != "cribMain" {
			files = append(files, s.file("main", home[d].directive()+program.Text(d), paths))
		}
	}
	return append(files, s.file("main", main+"\nfunc main() { cribMain() }", paths))
}

// reader returns Go that declares the named variables, and reads each from the case.
func (s *Spec) reader(names []string) (code string) {
	for _, name := range names {
		code += fmt.Sprintf("var %s %s\n_in.Read(%[1]q, &%[1]s)\n", name, s.typeOf(name))
	}
	return code
}

// typeOf returns a variable's type, which is the same in every criterion. A size is an int.
func (s *Spec) typeOf(name string) (goType string) {
	if p, ok := s.param(name); ok {
		return p.goType
	}
	for _, c := range slices.Backward(s.Criteria) {
		for _, k := range c.kinds {
			if slices.Contains(k.mentions(k.sizes...), name) {
				return "int"
			}
		}
		if k := cmp.Or(s.shared.kinds[name], c.kinds[name]); k != nil && (goType == "" || k.choices == nil) {
			goType = k.goType()
		}
	}
	return goType
}

// variables lists the parameters, and then the other names that have a kind.
func (s *Spec) variables(c *Criterion) (names []string) {
	for _, p := range s.params {
		names = append(names, p.name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.kinds)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// preparer returns the function that applies a criterion's definitions and conditions.
func (s *Spec) preparer(c *Criterion) string {
	declared := s.variables(c)
	code := "func(_in cribCases.Inputs) bool {" + c.directive() + strings.ReplaceAll(s.reader(declared), "\n", ";")
	for _, step := range c.steps {
		switch code += step.directive(); {
		case step.name == "":
			code += fmt.Sprintf("if !(%s) { return false }", step.Text)
		case slices.Contains(declared, step.name):
			code += fmt.Sprintf("%s = %s", step.name, step.Text)
		default:
			code, declared = code+fmt.Sprintf("%s := %s; _ = %[1]s", step.name, step.Text), append(declared, step.name)
		}
	}
	code += "\nclear(_in)\n"
	for _, name := range s.variables(c) {
		if p, isParam := s.param(name); isParam && !p.made() || !isParam && slices.Contains(s.ingredients(), name) {
			code += fmt.Sprintf("_in.Write(%q, &%[1]s)\n", name)
		}
	}
	return code + "return true }"
}

// made returns the definitions of the arguments that are not recorded.
func (s *Spec) made() []step {
	return slices.DeleteFunc(slices.Clone(s.shared.steps), func(step step) bool { p, ok := s.param(step.name); return !ok || !p.made() })
}

// ingredients lists the variables that those definitions mention.
func (s *Spec) ingredients() []string {
	var code string
	for _, step := range s.made() {
		code += step.name + ";" + step.Text + ";"
	}
	mentioned := identifiers(code)
	return slices.DeleteFunc(s.variables(s.visible()), func(name string) bool { return !slices.Contains(mentioned, name) })
}

func (s *Spec) visible() *Criterion {
	return s.Criteria[slices.IndexFunc(s.Criteria, func(c *Criterion) bool { return !c.Hidden })]
}

// caller returns the exercise's [cases.Function], as Go. It calls mark for what goes before each definition.
func (s *Spec) caller(mark func(Source) string) string {
	code := fmt.Sprintf("cribCases.Function{Params: %#v", s.paramNames())
	if made := s.made(); len(made) > 0 {
		code += ", Make: func(_in cribCases.Inputs) map[string]any {\n" + s.reader(s.ingredients()) + "_made := map[string]any{}"
		for _, step := range made {
			code += fmt.Sprintf("%s%s = %s\n_made[%[2]q] = %[2]s", mark(step.Source), step.name, step.Text)
		}
		code += "\nreturn _made\n}"
	}
	return code + "}"
}

func (s *Spec) paramNames() []string { return s.variables(&Criterion{}) }

// Package returns a file that exports each exercise's check under its function's name, and as
// Exercises if asked. A check holds its record, and no code but the definitions of arguments that cannot be recorded.
func (s Sheet) Package(name string, records []*Record, list bool) ([]byte, error) {
	var code, names string
	for _, r := range records {
		spec := r.Spec
		data, err := json.Marshal(r.Record)
		if err != nil {
			return nil, err
		}
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("`"), []byte(`\u0060`)), []byte(`{"In":`), []byte("\n"+`{"In":`))
		code += fmt.Sprintf("\n// %s checks the exercise %s.\nvar %[1]s = cribCases.Exercise(cribCheck.Exercise[func%[3]s]{\nID: %[2]q, Func: %[1]q,", spec.name, spec.ID, spec.signature)
		if spec.avoid != nil {
			code += fmt.Sprintf(" Avoid: %#v,", spec.avoid)
		}
		if r.Info.HiddenMarks > 0 {
			code += fmt.Sprintf(" HiddenMarks: %d,", r.Info.HiddenMarks)
		}
		code += fmt.Sprintf("\nCriteria: []cribCheck.Criterion[func%s]{\n", spec.signature)
		for _, c := range r.Info.Criteria {
			code += fmt.Sprintf("{Name: %q, Marks: %d},\n", c.Name, c.Marks)
		}
		code += fmt.Sprintf("},\n}, %s, `%s`)\n", spec.caller(func(Source) string { return "\n" }), data)
		names += spec.name + ", "
	}
	code += fmt.Sprintf("\n// Declared lists the checks in this file.\nvar Declared = []cribCheck.Checker{%s}\n", names)
	if list {
		code += "\n// Exercises lists the chapter's code exercises, in order.\nvar Exercises = Declared\n"
	}
	return format.Source([]byte("// Code generated by crib build. DO NOT EDIT.\n\n" + s.file(name, code, map[string]bool{})))
}

// A Record is an exercise's cases, with the criteria that they are for.
type Record struct {
	cases.Record
	Spec     *Spec
	Info     check.Info
	Warnings []string

	wrong []int // the place of each mistake among the wrong answers
}
