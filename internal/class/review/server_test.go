package review_test

import (
	"cmp"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/testkit/browser"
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
		{path: "api/marks", body: strings.Replace(change, "001", "002", 1), token: token, status: 200, words: "no work"},
		{path: "api/preview", body: `{"text": "*a*"}`, status: 403},
		{path: "api/file?student=student-001&chapter=" + chapter, status: 403},
		{path: "api/notebook?student=student-001&chapter=" + chapter, status: 403},
		{path: "api/file?student=student-001&id=../gradebook.json&chapter=" + chapter, token: token, status: 400},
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
}

// hold takes a port, as some other program might.
func hold(t *testing.T, port string) (held string, release func()) {
	l := must(net.Listen("tcp", "127.0.0.1:"+port))
	t.Cleanup(func() { l.Close() })
	return strconv.Itoa(l.Addr().(*net.TCPAddr).Port), func() { l.Close() }
}

func TestTheAddressOutlivesItsServers(t *testing.T) {
	f := newFolder(t, 1)
	address, killFirst := f.serve()
	base, token, _ := strings.Cut(address, "#")
	second, killSecond := f.serve()
	if second != address {
		t.Fatalf("a second server is at %s, and the first at %s", second, address)
	}
	port, release := hold(t, "0")
	release()
	if chosen, _ := f.serve("CRIB_TEST_PORT=" + port); chosen != "http://127.0.0.1:"+port+"/#"+token {
		t.Errorf("a server told to use port %s is at %s", port, chosen)
	}

	killFirst()
	for end := time.Now().Add(browser.Patience(t)); ; time.Sleep(50 * time.Millisecond) {
		if response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, base, nil))); err == nil {
			response.Body.Close()
			break
		} else if time.Now().After(end) {
			t.Fatalf("the second server did not take over: %v", err)
		}
	}
	killSecond()
	again, kill := f.serve()
	if kill(); again != address {
		t.Errorf("the address changed from %s to %s", address, again)
	}

	hold(t, must(url.Parse(base)).Port())
	if moved, _ := f.serve(); strings.HasPrefix(moved, base) || strings.HasSuffix(moved, token) {
		t.Errorf("with its port taken by another program, a server should choose a new port and token, not %s", moved)
	}
}
