// Package browser drives a headless Chromium for tests. Every method
// fails the test if it cannot do its job.
package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/cribbook/crib/internal/testkit/need"
)

// Patience bounds a wait. It is there to end a hang, so it is generous, but it
// runs out before the tests' own timeout, which would skip their cleanups.
func Patience(t testing.TB) time.Duration {
	patience := 10 * time.Minute
	if test, ok := t.(*testing.T); ok {
		if deadline, ok := test.Deadline(); ok {
			return min(patience, time.Until(deadline)-20*time.Second)
		}
	}
	return patience
}

// A Page is a browser's tab, 1280 by 900 pixels.
type Page struct {
	Context context.Context // for chromedp.Run

	t        testing.TB
	mu       sync.Mutex
	requests []string
}

// Need skips the test unless there is a browser, and returns the browser's path.
func Need(t testing.TB) string {
	t.Helper()
	need.Time(t)
	for _, name := range []string{os.Getenv("CRIB_BROWSER"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	need.Missing(t, "no browser: put chromium on the PATH, or name it in CRIB_BROWSER")
	return ""
}

// New starts a browser with an empty profile, and closes it when the test ends.
func New(t testing.TB) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(Need(t)),
		chromedp.WindowSize(1280, 900),
		chromedp.WSURLReadTimeout(Patience(t)),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		// A request that a page should not make is recorded, but goes nowhere.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
	)
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root otherwise
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		stop()
		stopAllocator()
	})
	return attach(ctx, t)
}

// NewTab opens another tab, which shares the browser's storage. The function closes it.
func (p *Page) NewTab() (*Page, func()) {
	p.t.Helper()
	ctx, shut := chromedp.NewContext(p.Context)
	p.t.Cleanup(shut)
	return attach(ctx, p.t), shut
}

func attach(ctx context.Context, t testing.TB) *Page {
	t.Helper()
	p := &Page{Context: ctx, t: t}
	err := chromedp.Listen(ctx, func(event any) {
		if e, ok := event.(*network.EventRequestWillBeSent); ok {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.requests = append(p.requests, e.Request.URL)
		}
	})
	if err == nil { // a headless tab has no focus, so it would get no focus events
		_, err = chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	}
	if err != nil {
		t.Fatalf("starting the browser: %v", err)
	}
	p.Do(chromedp.EmulateViewport(1280, 900))
	return p
}

// Do runs actions such as chromedp.Click and chromedp.KeyEvent.
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.Context, Patience(p.t))
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		p.t.Fatal(err)
	}
}

// Open loads a page.
func (p *Page) Open(address string) {
	p.t.Helper()
	p.Do(chromedp.Navigate(address))
}

// Eval returns the value of a JavaScript expression, awaiting it if it is a promise.
// Each %s in the expression stands for one of args, written as JSON.
func Eval[T any](p *Page, expression string, args ...any) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.Context, Patience(p.t))
	defer cancel()
	expression = p.fill(expression, args)
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Wait waits for an expression, written as for [Eval], to be truthy. It goes
// on through exceptions and changes of page.
func (p *Page) Wait(expression string, args ...any) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.Context, Patience(p.t))
	defer cancel()
	expression = p.fill(expression, args)
	for {
		ok, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if ok {
			return
		}
		if ctx.Err() != nil {
			p.t.Fatalf("gave up waiting for %s: %v", expression, err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (p *Page) fill(expression string, args []any) string {
	if len(args) == 0 {
		return expression
	}
	literals := make([]any, len(args))
	for i, arg := range args {
		literal, err := json.Marshal(arg)
		if err != nil {
			p.t.Fatal(err)
		}
		literals[i] = literal
	}
	return fmt.Sprintf(expression, literals...)
}

// Screenshot saves what is in view as a PNG file.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	png, err := chromedp.Run(p.Context, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(path, png, 0o666)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

// Requests returns every address that the tab has asked for.
func (p *Page) Requests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

// OutsideRequests returns the addresses that the tab has asked for on other computers.
func (p *Page) OutsideRequests() []string {
	return slices.DeleteFunc(p.Requests(), func(address string) bool {
		u, err := url.Parse(address)
		return err == nil && slices.Contains([]string{"", "127.0.0.1", "localhost"}, u.Hostname())
	})
}
