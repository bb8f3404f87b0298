// Bench times Crib beside its peers, which it installs from conda-forge into Crib's cache.
//
//	go run ./internal/bench [ROW...]          each row's times, and the peer's over ours
//	go run ./internal/bench -costs [ROW...]   start-up, and each row at ten times its size
//
// docs/performance.md gives the method and the figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/cribbook/crib/pkg/rkhs"
)

var rows = []row{
	cellRow,
	markRow,
	malaRow,
	poissonRow("poisson", rkhs.Auto, rkhs.Dense, 7),
	poissonRow("poisson-dense", rkhs.Dense, rkhs.Dense, 5),
	poissonRow("poisson-lowrank", rkhs.LowRank, rkhs.LowRank, 51),
	rbmRow,
	nutsRow("nuts", false),
	nutsRow("nuts-gradient", true),
	firstPageRow,
	fieldRow("field", "dense", 5),
	fieldRow("field-kronecker", "kronecker", 21),
}

var (
	costsFlag = flag.Bool("costs", false, "print start-up times (the row start-up), and time and memory at ten times the usual size")
	sizeFlag  = flag.Int("size", 0, "do this much work, in the row's own unit: points, notebooks, steps or images")
	aloneFlag = flag.Bool("alone", false, "time only our side, and print the seconds")
	cribFlag  = flag.String("crib", "", "time this crib program, rather than one built from the working tree")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, names []string) error {
	known := rows
	if *costsFlag {
		known = append([]row{{name: startUpName}}, rows...)
	}
	chosen, err := choose(known, names)
	if err != nil {
		return err
	}
	if *sizeFlag < 0 {
		return errors.New("-size must be positive")
	}
	b, err := newBench(ctx)
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)

	var failures []error
	for _, r := range chosen {
		if *sizeFlag > 0 {
			r.size = *sizeFlag
		}
		switch {
		case r.name == startUpName:
			err = b.startUp()
		case *costsFlag:
			err = b.scale(r)
		case *aloneFlag:
			err = b.alone(r)
		default:
			err = b.compare(r, os.Stdout)
		}
		b.stopPeers()
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", r.name, err))
		}
	}
	return errors.Join(failures...)
}

// choose returns the rows with the given names, or all if none is given.
func choose(known []row, names []string) ([]row, error) {
	if len(names) == 0 {
		return known, nil
	}
	var all []string
	for _, r := range known {
		all = append(all, r.name)
	}
	var chosen []row
	for _, name := range names {
		i := slices.Index(all, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no row %q: choose from %s, after any flags", name, strings.Join(all, ", "))
		}
		chosen = append(chosen, known[i])
	}
	return chosen, nil
}
