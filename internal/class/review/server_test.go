package review_test

import (
	"cmp"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyThePageMayCall(t *testing.T) {
	f := newFolder(t, 1)
	address, _ := f.serve()
	base, token, _ := strings.Cut(address, "#")
	const change = `[{"student": "student-001", "chapter": "` + chapter + `", "id": "` + question + `", "mark": {"points": 7}}]`
	for _, c := range []struct {
		path, body, token, host, origin string
		status                          int
		words                           string
	}{
		{path: "api/class", status: 403},
		{path: "api/answer?student=student-001&chapter=" + chapter, token: "wrong", status: 403},
		{path: "api/marks", body: change, status: 403},
		{path: "api/marks", body: change, token: token, host: "other.invalid", status: 403},
		{path: "api/marks", body: change, token: token, origin: "http://other.invalid", status: 403},
		{path: "api/marks", body: "{", token: token, status: 400},
		{path: "api/marks", body: strings.Replace(change, "7", "31", 1), token: token, status: 200, words: "between 0 and 30"},
		{path: "api/answer?student=student-001&chapter=../x", token: token, status: 400},
		{path: "marks.csv", token: token, status: 404},
		{path: "api/class", token: token, status: 200, words: "student-001"},
	} {
		method := http.MethodGet
		if c.body != "" {
			method = http.MethodPost
		}
		r := must(http.NewRequestWithContext(t.Context(), method, base+c.path, strings.NewReader(c.body)))
		r.Host, r.Header = cmp.Or(c.host, r.Host), http.Header{"Authorization": {"Bearer " + c.token}, "Origin": {c.origin}}
		response, err := http.DefaultClient.Do(r)
		if err != nil {
			t.Fatal(err)
		}
		body := string(must(io.ReadAll(response.Body)))
		response.Body.Close()
		if response.StatusCode != c.status || !strings.Contains(body, c.words) || response.Header.Get("Content-Security-Policy") == "" {
			t.Errorf("%+v gave %s: %s", c, response.Status, body)
		}
	}
	f.expect(question, "")
	if mode := must(os.Stat(filepath.Join(f.Dir, ".review.json"))).Mode(); mode != 0o600 {
		t.Errorf("the token's file has mode %v", mode)
	}
	if second, _ := f.serve(); strings.HasPrefix(second, base) || strings.HasSuffix(second, token) {
		t.Errorf("with its port taken, a server should choose a new port and token, not %s", second)
	}
}
