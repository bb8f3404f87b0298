package decls_test

import (
	"reflect"
	"testing"

	"github.com/cribbook/crib/pkg/check/decls"
)

func TestReadCell(t *testing.T) {
	for source, want := range map[string]decls.Cell{
		"%%time\nvar a int":                {Declarations: "\nvar a int\n"},
		"package main\r\nvar a int\r":      {Declarations: "\nvar a int\n"},
		"!echo \\\n ) more\nvar a int":     {Declarations: "\n\nvar a int\n"},
		"var a int\n%% --n=1\nf()":         {Declarations: "var a int\n\n", Main: "func main() { flag.Parse();f()\n}\n"},
		"//gonb:%main\nf()":                {Declarations: "\n", Main: "func main() { flag.Parse();f()\n}\n"},
		"%exec f\nfunc f() {}":             {Declarations: "\nfunc f() {}\n", Main: "func main() { flag.Parse(); f() }\n"},
		"%%writefile a.go\nvar a int":      {},
		"var a int\n%%bash\n%rm b":         {Declarations: "var a int\n\n\n", Refused: true},
		"%rm a \\\n T~M\n%remove \"b\"":    {Declarations: "\n\n\n", Removes: []string{"a", "T~M", "b"}},
		"%reset":                           {Declarations: "\n", Resets: true},
		"%reset go.mod":                    {Declarations: "\n"},
		"var a = 5 %\n 2\n %% not a start": {Declarations: "var a = 5 %\n 2\n %% not a start\n"},
	} {
		if got := decls.ReadCell(source); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %#v, want %#v", source, got, want)
		}
	}
}
