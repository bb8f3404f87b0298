package decls_test

import (
	"strings"
	"testing"

	"github.com/cribbook/crib/pkg/check/decls"
)

func TestBarred(t *testing.T) {
	source := decls.Split(`import (
	"math"
	r "reflect"
	"github.com/cribbook/crib/pkg/derive"
	"github.com/cribbook/crib/pkg/show"
)
func Plain(show struct{ X float64 }) float64 { return math.Abs(show.X) + derive.MaxSize }
func Draws() { helper() }
func helper() { show.Text("here") }
func Peeks() { r.ValueOf(1) }`)
	for name, want := range map[string]string{"Plain": "", "Draws": "pkg/show\".\nhelper uses it", "Peeks": `"reflect"`} {
		if got := source.Barred(name); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
