package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cribbook/crib/internal/bench/posterior"
	"github.com/cribbook/crib/internal/student/env"
)

const stanChains = 4

// stan returns CmdStan with its defaults, each chain in a process of its own. It
// can count the warm-up's gradients only by saving the warm-up, which takes time.
func (b *bench) stan(countGradients bool) sampler {
	return func(p posterior.Posterior, draws, turn int) (sampled, error) {
		program, err := b.compileStan(p.Name)
		if err != nil {
			return sampled{}, err
		}
		data := filepath.Join(b.scratch, "data.json")
		if err := writeStanData(data, p); err != nil {
			return sampled{}, err
		}
		output := func(chain int) string { return filepath.Join(b.scratch, fmt.Sprintf("chain-%d.csv", chain)) }
		var running errgroup.Group
		start := time.Now()
		for chain := range stanChains {
			running.Go(func() error {
				_, _, err := timed(b.command(program, "sample", fmt.Sprint("num_samples=", draws), fmt.Sprint("save_warmup=", countGradients),
					fmt.Sprint("id=", chain+1), "random", fmt.Sprint("seed=", turn+1), "data", "file="+data, "output", "refresh=0", "file="+output(chain)))
				return err
			})
		}
		if err := running.Wait(); err != nil {
			return sampled{}, err
		}
		run := sampled{seconds: time.Since(start).Seconds(), traces: make([][][]float64, len(p.Reference))}
		for chain := range stanChains {
			if err := run.addStanChain(output(chain), p.Reference, draws); err != nil {
				return sampled{}, err
			}
		}
		return run, nil
	}
}

// compileStan returns the program for a model of peers/stan. It is kept beside CmdStan until the model changes.
func (b *bench) compileStan(name string) (string, error) {
	dir, err := env.Conda(b.ctx, "stan", []string{"cmdstan=2.39"}, os.Stderr)
	if err != nil {
		return "", err
	}
	source, err := os.ReadFile(filepath.Join(b.root, "internal", "bench", "peers", "stan", name+".stan"))
	if err != nil {
		return "", err
	}
	program := filepath.Join(dir, "models", name)
	if kept, _ := os.ReadFile(program + ".stan"); bytes.Equal(kept, source) {
		if _, err := os.Stat(program); err == nil {
			return program, nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(program), 0o755); err != nil {
		return "", err
	}
	if err := os.WriteFile(program+".stan", source, 0o644); err != nil {
		return "", err
	}
	fmt.Fprintln(os.Stderr, "Compiling", name, "with CmdStan")
	// The environment's own scripts name its compiler.
	const build = `export CONDA_PREFIX="$1" PATH="$1/bin:$PATH"; for s in "$1"/etc/conda/activate.d/*.sh; do . "$s"; done; make -C "$CMDSTAN" "$2"`
	_, _, err = timed(b.command("bash", "-c", build, "bash", dir, program))
	return program, err
}

// writeStanData writes the posterior's data, with their length N.
func writeStanData(path string, p posterior.Posterior) error {
	var data map[string]any
	if err := json.Unmarshal(p.Data, &data); err != nil {
		return err
	}
	data["N"] = p.Rows
	text, err := json.Marshal(data)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

// addStanChain takes the quantities from a file's last draws, and the gradients from all of them.
func (s *sampled) addStanChain(path string, quantities []posterior.Moments, draws int) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	if err != nil {
		return err
	}
	column := func(name string) ([]float64, error) {
		if len(rows) <= draws || !slices.Contains(rows[0], name) {
			return nil, fmt.Errorf("CmdStan did not write %d draws of %s", draws, name)
		}
		j, values := slices.Index(rows[0], name), make([]float64, len(rows)-1)
		for k, row := range rows[1:] {
			if values[k], err = strconv.ParseFloat(row[j], 64); err != nil {
				return nil, err
			}
		}
		return values, nil
	}
	for i, q := range quantities {
		values, err := column(strings.NewReplacer("[", ".", "]", "").Replace(q.Parameter))
		if err != nil {
			return err
		}
		s.traces[i] = append(s.traces[i], values[len(values)-draws:])
	}
	steps, err := column("n_leapfrog__")
	for _, n := range steps {
		s.gradients += n
	}
	return err
}
