package decls

import (
	"fmt"
	"slices"
	"strings"
)

// A Refusal says why an answer may not be checked.
type Refusal struct {
	Answer  string // the function's name
	In      *Decl  // the declaration at fault
	Package string // the import path that is barred, or else
	Avoided string // what does the exercise for the student
}

// String returns a message for the student, or "" for no refusal.
// Its first line does not depend on how the answer is written.
func (r *Refusal) String() string {
	switch {
	case r == nil:
		return ""
	case r.Package != "":
		return fmt.Sprintf("An answer may not use the package %q.\n%s uses it. Move that code to a %%%% cell, or remove it.", r.Package, r.In.Names[0])
	}
	message := fmt.Sprintf("%s uses %s, which does the exercise for you. Write that part yourself.", r.Answer, r.Avoided)
	if !slices.Contains(r.In.Names, r.Answer) {
		message += fmt.Sprintf("\nIt does so through %s.", r.In.Names[0])
	}
	return message
}

// Refuse returns nil unless the function called name, or anything that it reaches, uses
// a package that is not [Allowed] or an entry of avoid. An entry is "pkg", "pkg.Name" or
// "pkg.Type.Method". The exempt declarations are not held against it.
func (p *Program) Refuse(name string, avoid []string, exempt ...*Decl) *Refusal {
	reached := slices.DeleteFunc(p.Reach(name), func(d *Decl) bool { return slices.Contains(exempt, d) })
	if r := p.barred(reached); r != nil {
		r.Answer = name
		return r
	}
	return p.avoided(name, reached, avoid)
}

// Avoided returns a message for the student if the function called name, or
// anything that it reaches, mentions an entry of avoid. Otherwise it returns "".
// It knows nothing of the imported packages' types, as [Program.Refuse] can.
func (s Source) Avoided(name string, avoid []string) string {
	p := s.Resolve(nil)
	return p.avoided(name, p.Reach(name), avoid).String()
}

func (p *Program) avoided(name string, reached []*Decl, avoid []string) *Refusal {
	for _, entry := range avoid {
		pkg, rest, _ := strings.Cut(entry, ".")
		_, method, _ := strings.Cut(rest, ".")
		ofPackage := func(used string) bool { return strings.HasPrefix(used, pkg+".") && strings.Count(used, ".") == 1 }
		// Where the type is not known, x.Method is taken for the package's if the
		// answer uses the package and has no such method of its own.
		presumed := method != "" &&
			slices.ContainsFunc(reached, func(d *Decl) bool { return slices.ContainsFunc(p.facts[d].foreign, ofPackage) }) &&
			!slices.ContainsFunc(reached, func(d *Decl) bool { return strings.HasSuffix(d.Names[0], "."+method) })
		for _, d := range reached {
			f := p.facts[d]
			if i := slices.IndexFunc(f.foreign, ofPackage); rest == "" && i >= 0 {
				return &Refusal{Answer: name, In: d, Avoided: f.foreign[i]}
			}
			if slices.Contains(f.foreign, entry) || presumed && slices.Contains(f.unknown, method) {
				return &Refusal{Answer: name, In: d, Avoided: entry}
			}
		}
	}
	return nil
}
