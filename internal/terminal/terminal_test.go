package terminal_test

import (
	"testing"

	"github.com/cribbook/crib/internal/terminal"
)

func TestNothingCommandsTheTerminal(t *testing.T) {
	const text = "Zoë\x1b[2J\r\u009b\u202e李\n\tμ"
	for got, want := range map[string]string{
		terminal.Text(text):           "Zoë [2J   李\n\tμ",
		terminal.Line(text):           "Zoë [2J   李  μ",
		terminal.Short(text, 4):       "Zoë…",
		terminal.Indented("> ", text): "> Zoë [2J   李\n> \tμ\n",
		terminal.Indented("> ", ""):   "",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
