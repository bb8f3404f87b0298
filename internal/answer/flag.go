package answer

import (
	"cmp"
	"fmt"
	"slices"
)

// A Flag is something that a person may want to look at. It takes away no marks.
type Flag struct {
	Kind     FlagKind
	Exercise string // its id, or "" for the whole notebook
	Name     string // the declaration concerned, if any
	Cell     int    // the cell concerned, counting from 1, if any
}

// A FlagKind says what happened. The zero value means that nothing did.
type FlagKind int

// How an answer was found.
const (
	Missing     FlagKind = iota + 1 // no cell declares Name
	Moved                           // it is in Cell, and not in its own
	Repeated                        // of several attempts, that in Cell counts
	Repaired                        // it was read from Cell, a text cell
	Superseded                      // the kernel drops the later Name in Cell
	Salvaged                        // the kernel drops its Cell, so it was read apart from the rest
	OutOfOrder                      // its Cell compiles only after a later one has run
	Removed                         // a command in Cell removes it
	TwoReadings                     // its marks depend on Name, from Cell
	LeftOut                         // Name, start-up code in Cell, could matter and cannot be run
	TooLong                         // Cell was passed over
	TooHard                         // Cell was passed over

	OtherGiven     // it earns more with the sheet's given cells than with the notebook's
	EarlierRelease // it loses marks, and answers the exercise as an earlier release set it
)

// How an answer ran.
const (
	Unfinished FlagKind = iota + 100
	Refused
	DoesNotCompile
	TimedOut
	OutOfMemory
	TooManyThreads
	TooMuchOutput
	EndedEarly
	Crashed
	Interrupted // by the machine: see [Unsettled]
)

// String words the flag as "where: what".
func (f Flag) String() string { return cmp.Or(f.Exercise, "notebook") + ": " + f.What() }

// What words what happened.
func (f Flag) What() string {
	return map[FlagKind]string{
		Missing:        fmt.Sprintf("no declaration of %s was found", f.Name),
		Moved:          fmt.Sprintf("moved to cell %d", f.Cell),
		Repeated:       fmt.Sprintf("repeated, and the last attempt (cell %d) counts", f.Cell),
		Repaired:       fmt.Sprintf("repaired from a text cell (cell %d)", f.Cell),
		Superseded:     fmt.Sprintf("repeated, but the kernel does not keep the %s in cell %d, so an earlier one counts", f.Name, f.Cell),
		Salvaged:       fmt.Sprintf("the kernel drops cell %d, so %s was marked apart from the rest of it", f.Cell, f.Name),
		OutOfOrder:     fmt.Sprintf("cell %d compiles only after a later cell has run", f.Cell),
		Removed:        fmt.Sprintf("cell %d removes %s from the kernel, but it was marked", f.Cell, f.Name),
		TwoReadings:    fmt.Sprintf("its marks depend on whether %s in cell %d has run, and the better result counts", f.Name, f.Cell),
		LeftOut:        fmt.Sprintf("marked without %s in cell %d, which runs at start-up and may matter to it", f.Name, f.Cell),
		TooLong:        fmt.Sprintf("cell %d is too long to read", f.Cell),
		TooHard:        fmt.Sprintf("cell %d takes too much time or memory to read", f.Cell),
		OtherGiven:     "marked with the given cells as the latest release has them, which differ from this notebook's",
		EarlierRelease: "loses marks, but answers an earlier release, in which the exercise had other words or another starter",
		Unfinished:     "still reaches a panic line",
		Refused:        "uses what it may not",
		DoesNotCompile: "does not compile",
		TimedOut:       "timed out",
		OutOfMemory:    "ran out of memory",
		TooManyThreads: "started too many threads",
		TooMuchOutput:  "printed too much",
		EndedEarly:     "ended the program early",
		Crashed:        "crashed",
		Interrupted:    "not checked, because the machine stopped it",
	}[f.Kind]
}

// Flags is a list of flags, each of which appears once.
type Flags []Flag

// Strings words each flag.
func (fs Flags) Strings() []string {
	var lines []string
	for _, f := range fs {
		lines = append(lines, f.String())
	}
	return lines
}

func (fs *Flags) add(flags ...Flag) {
	for _, f := range flags {
		if f.Kind != 0 && !slices.Contains(*fs, f) {
			*fs = append(*fs, f)
		}
	}
}
