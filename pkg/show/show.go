// Package show displays figures, tables, derivations and check results in a notebook.
//
// Outside a notebook each function prints a plain-text form of its output. A
// call that cannot be meant, such as a line with more xs than ys, panics with a
// message that names the cause.
package show

import (
	"fmt"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// An output is one thing to display, in a rich form and a plain one.
type output struct {
	mime        protocol.MIMEType
	rich, plain string
}

// display is a variable so that tests can capture what is shown.
var display = func(out output) {
	if !gonbui.IsNotebook {
		fmt.Println(out.plain)
		return
	}
	gonbui.SendData(&protocol.DisplayData{Data: map[protocol.MIMEType]any{
		out.mime:               out.rich,
		protocol.MIMETextPlain: out.plain,
	}})
	// Without this, a program that ends at once can lose its last output.
	gonbui.Sync()
}

func displayHTML(html, plain string) { display(output{protocol.MIMETextHTML, html, plain}) }

func displayMarkdown(markdown, plain string) {
	display(output{protocol.MIMETextMarkdown, markdown, plain})
}

// require panics with the message unless ok.
func require(ok bool, format string, args ...any) {
	if !ok {
		panic("show: " + fmt.Sprintf(format, args...))
	}
}

// Linspace returns n evenly spaced numbers from lo to hi, both included.
func Linspace(lo, hi float64, n int) []float64 {
	require(n >= 2, "Linspace needs at least 2 points, not %d", n)
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = lo + (hi-lo)*float64(i)/float64(n-1)
	}
	xs[n-1] = hi
	return xs
}

// Map returns f(x) for each x in xs.
func Map[X, Y any](xs []X, f func(X) Y) []Y {
	ys := make([]Y, len(xs))
	for i, x := range xs {
		ys[i] = f(x)
	}
	return ys
}

// Must returns v, and stops the cell if err is not nil.
func Must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}
