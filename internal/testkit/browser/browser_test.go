package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func TestPageSeesScriptsAndRequests(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><img src="/a.png" onerror="document.title = 'refused'">`)
	}))
	defer server.Close()
	p := New(t)
	p.Open(server.URL)
	p.Wait(`document.title == %s`, "refused")
	if got := Eval[string](p, `Promise.resolve(%s + %s)`, `"`, 1); got != `"1` {
		t.Errorf("Eval gave %q", got)
	}
	if got := p.Requests(); !slices.Contains(got, server.URL+"/a.png") {
		t.Errorf("the requests are %q", got)
	}
}

func TestOutsideRequests(t *testing.T) {
	const outside = "https://outside.invalid/a.js"
	p := &Page{requests: []string{"http://127.0.0.1:1/", "data:image/png;base64,", "file:///a.html", outside}}
	if got := p.OutsideRequests(); !slices.Equal(got, []string{outside}) {
		t.Errorf("the outside requests are %q", got)
	}
}

func TestAxe(t *testing.T) {
	const page = `data:text/html,<!doctype html><html lang="en"><title>A</title><main><h1>A</h1>`
	p := New(t)
	p.Open(page)
	if got := p.Axe(); len(got) > 0 {
		t.Errorf("a sound page has the faults %q", got)
	}
	p.Open(page + "<input>")
	if got := p.Axe(); len(got) != 1 || !strings.HasPrefix(got[0], "label:") {
		t.Errorf("a box with no label has the faults %q", got)
	}
}
