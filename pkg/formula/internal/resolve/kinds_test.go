package resolve

import (
	"testing"

	"github.com/cribbook/crib/pkg/formula/internal/page"
)

func TestEveryKindIsFoundByItsOwnWords(t *testing.T) {
	const text = "N"
	for _, want := range kindNames {
		it := page.Item{Name: want.words}
		for range want.sizes {
			it.Formulas = append(it.Formulas, page.Span{End: len(text)})
		}
		r := &Resolver{Scope: &Scope{}, Text: text, strict: true}
		var got kindName
		if err := r.try(func() { got, _ = r.kindOfItem(it) }); err != nil || got != want {
			t.Errorf("%q was read as %q, with the error %v", want.words, got.words, err)
		}
	}
}
