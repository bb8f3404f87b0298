package decls

import (
	"slices"
	"strings"
)

// A Cell is the text of a notebook's cell, taken apart as the kernel GoNB takes it.
type Cell struct {
	// Declarations is the Go above any %% line. Each command leaves an empty
	// line, so that the other lines keep their numbers.
	Declarations string
	// Main is the function that the kernel makes of a %% line and what follows it, if anything.
	Main string

	Removes []string // the arguments of %rm
	Resets  bool     // it has %reset
	Refused bool     // a command is malformed, so the kernel never reads the Go
}

// otherLanguages are the commands that, on a cell's first line, say that it is not Go.
var otherLanguages = []string{"%%writefile", "%%script", "%%bash", "%%sh", "%%gx"}

// ReadCell separates a cell's Go from the kernel's commands.
func ReadCell(source string) Cell {
	var (
		c            Cell
		above, below strings.Builder
		code         = &above
		opened       bool   // main needs its closing brace
		command      string // so far, if its last line ended in a backslash
	)
	for i, line := range strings.Split(source, "\n") {
		line = strings.TrimSuffix(line, "\r")
		bare := strings.TrimPrefix(line, "//gonb:")
		if command == "" && (len(bare) < 2 || bare[0] != '%' && bare[0] != '!') {
			if !strings.HasPrefix(line, "package") {
				code.WriteString(line)
			}
			code.WriteByte('\n')
			continue
		}
		code.WriteByte('\n')
		if start, continued := strings.CutSuffix(bare, `\`); continued {
			command += start + " "
			continue
		}
		words := strings.Fields(command + bare)
		command = ""
		switch name, args := words[0], words[1:]; {
		case slices.Contains(otherLanguages, name):
			if i == 0 {
				return Cell{}
			}
			c.Refused = true
		case name == "%%" || strings.HasPrefix(name, "%main"):
			code, opened = &below, true
			below.WriteString("func main() { flag.Parse();")
		case name == "%exec" && len(args) > 0:
			below.WriteString("func main() { flag.Parse(); " + args[0] + "() }\n")
		case name == "%exec", name == "%env" && len(args) < 2 && !strings.Contains(bare, "="):
			c.Refused = true
		case c.Refused: // the kernel has stopped obeying
		case name == "%rm" || name == "%remove":
			for _, arg := range args {
				c.Removes = append(c.Removes, strings.Trim(arg, `"`))
			}
		case name == "%reset" && len(args) == 0:
			c.Resets = true
		}
	}
	if opened {
		below.WriteString("}\n")
	}
	c.Declarations, c.Main = above.String(), below.String()
	return c
}
