package decls

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// Avoided returns a message for the student if the function called name, or
// anything that it reaches, mentions an entry of avoid. Otherwise it returns "".
// An entry is "pkg", "pkg.Name" or "pkg.Type.Method".
//
// The first line of the message does not depend on how the answer is written.
func (s Source) Avoided(name string, avoid []string) string {
	reached, scope := s.Reach(name), s.Scope()
	packages := map[string]string{} // what the code calls a package → its own name
	var dotted []string
	for _, i := range s.Imports {
		if i.Name == "." {
			dotted = append(dotted, PackageName(i.Path))
		}
		packages[i.Name] = PackageName(i.Path)
	}
	// mentions lists the names that d takes from pkg.
	mentions := func(d *Decl, pkg string) (names []string) {
		for _, use := range d.Uses {
			own, imported := packages[use.Name]
			switch {
			case scope[use.Name] != nil:
			case use.Member != "" && (own == pkg || !imported && use.Name == pkg):
				names = append(names, use.Member)
			case !imported && token.IsExported(use.Name) && slices.Contains(dotted, pkg):
				names = append(names, use.Name)
			}
		}
		return names
	}

	for _, entry := range avoid {
		pkg, rest, _ := strings.Cut(entry, ".")
		member, method, _ := strings.Cut(rest, ".")
		// Without types, x.Method is taken for the package's if the answer
		// uses the package and has no such method of its own.
		foreign := method != "" &&
			slices.ContainsFunc(reached, func(d *Decl) bool { return len(mentions(d, pkg)) > 0 }) &&
			!slices.ContainsFunc(reached, func(d *Decl) bool { return d.Kind == token.FUNC && strings.HasSuffix(d.Names[0], "."+method) })
		for _, d := range reached {
			names := mentions(d, pkg)
			switch {
			case member == "" && len(names) > 0:
				return refusal(name, pkg+"."+names[0], d)
			case method == "" && slices.Contains(names, member), foreign && slices.Contains(d.members, method):
				return refusal(name, entry, d)
			}
		}
	}
	return ""
}

func refusal(name, used string, in *Decl) string {
	message := fmt.Sprintf("%s uses %s, which does the exercise for you. Write that part yourself.", name, used)
	if !slices.Contains(in.Names, name) {
		message += fmt.Sprintf("\nIt does so through %s.", in.Names[0])
	}
	return message
}
