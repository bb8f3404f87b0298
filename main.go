// Crib is a course in computational statistics that runs. Start it with "crib lab".
package main

import (
	"embed"
	"os"

	"github.com/cribbook/crib/internal/cli"
)

// files is the course, so that an installed crib needs no clone.
//
//go:embed course.json go.mod go.sum NOTICE pkg notebooks exercises solutions
var files embed.FS

func main() { os.Exit(cli.Main(files)) }
