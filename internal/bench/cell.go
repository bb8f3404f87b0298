package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/student/env"
)

var cellRow = row{
	name: "cell", peerName: "stock GoNB", size: 1000, unit: "points",
	warmUps: 6, runs: 15, // gopls reads the course during the warm-up
	ours: func(b *bench, points int) (side, error) {
		e, _, err := b.prepare()
		if err != nil {
			return nil, err
		}
		return b.python("kernel.py", map[string]any{"name": course.KernelName, "cells": b.cells(points)}, e.Jupyter(b.ctx).Env...)
	},
	// The peer is the same GoNB, with its own settings and its own flag for finding the course.
	peer: func(b *bench, points int) (side, error) {
		e, module, err := b.prepare()
		if err != nil {
			return nil, err
		}
		argv := []string{e.Tool("gonb"), "--kernel", "{connection_file}", "-go_work=" + module}
		return b.python("kernel.py", map[string]any{"argv": argv, "cells": b.cells(points)},
			"PATH="+filepath.Dir(e.Tool("gopls"))+":"+os.Getenv("PATH"), "TMPDIR="+b.scratch)
	},
	agree: func(ours, peer []float64) (string, error) {
		if ours[0] != peer[0] {
			return "", errors.New("the two kernels drew different figures")
		}
		return "the same figure", nil
	},
}

// prepare sets up the kernel as "crib init" does.
func (b *bench) prepare() (e *env.Env, module string, err error) {
	if module, err = env.Unpack(os.DirFS(b.root)); err == nil {
		e, err = env.Prepare(b.ctx, module, os.Stderr)
	}
	return e, module, err
}

// cells returns a cell of imports, and the cell that is timed. Each turn puts its number in place of TURN.
func (b *bench) cells(points int) []string {
	return []string{
		fmt.Sprintf("import (\n%q\n%q\n%q\n)", "math", "math/rand/v2", course.Module+"/pkg/show"),
		fmt.Sprintf(`%%%%
rng := rand.New(rand.NewPCG(%d, TURN))
xs := make([]float64, %d)
for i := range xs {
	xs[i] = rng.NormFloat64()
}
density := func(x float64) float64 { return math.Exp(-x*x/2) / math.Sqrt(2*math.Pi) }
show.Figure("The draws follow the density.",
	show.NewPlot("A standard normal", "x", "density").Histogram("draws", xs, -4, 4, 40).Curve("exact", density, -4, 4))`, b.salt, points),
	}
}
