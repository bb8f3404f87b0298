package show

import (
	"os"
	"os/exec"
	"strings"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/cribbook/crib/pkg/check"
	"github.com/cribbook/crib/pkg/check/decls"
)

// refuse returns the reason that an answer may not be checked, as the marker finds it, or "".
// Most answers are cleared without the types of the imported packages, which take time to find.
func refuse(info check.Info, live decls.Source) string {
	if live.Resolve(nil).Refuse(info.Func, info.Avoid) == nil {
		return ""
	}
	list := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}")
	for _, i := range live.Imports {
		list.Args = append(list.Args, i.Path)
	}
	list.Dir = os.Getenv(protocol.GONB_TMP_DIR_ENV)
	out, _ := list.Output() // a package that is not listed is still known by its name
	files := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		files[path] = file
	}
	return live.Resolve(decls.Compiled(files)).Refuse(info.Func, info.Avoid).String()
}
