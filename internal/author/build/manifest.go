package build

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cribbook/crib/internal/course"
	"github.com/cribbook/crib/internal/gotool"
	"github.com/cribbook/crib/pkg/check"
)

const describer = `package main

import (
	"encoding/json"
	"os"

	"` + course.Module + `/pkg/check"
%s)

func main() {
	infos := map[string][]check.Info{}
	for path, exercises := range map[string][]check.Checker{%s} {
		for _, e := range exercises {
			infos[path] = append(infos[path], e.Info())
		}
	}
	data, _ := json.Marshal(infos)
	if err := os.WriteFile(os.Args[1], data, 0o600); err != nil {
		panic(err)
	}
}
`

// Manifests runs the chapters' checks in Go, which the module in moduleDir holds, to learn their names and
// marks. It returns what each chapter's manifest should hold, by its path: nil if it has no such check.
func Manifests(ctx context.Context, moduleDir string, chapters []*course.Chapter) (map[string][]byte, error) {
	var packages []string
	for _, ch := range chapters {
		if slices.ContainsFunc(ch.Exercises, inGo) {
			for _, below := range []string{"", "/" + course.HiddenPackage} {
				if code, _ := fs.Glob(ch.Files, ch.ChecksDir()+below+"/*.go"); code != nil { // the pattern is well formed
					packages = append(packages, ch.ChecksPath()+below)
				}
			}
		}
	}
	infos, err := describe(ctx, moduleDir, packages)
	if err != nil {
		return nil, err
	}
	manifests := map[string][]byte{}
	for _, ch := range chapters {
		var manifest []check.Info
		for _, e := range ch.Exercises {
			same := func(info check.Info) bool { return info.ID == e.ID }
			if i := slices.IndexFunc(infos[ch.ChecksPath()], same); i >= 0 && inGo(e) {
				manifest = append(manifest, infos[ch.ChecksPath()][i])
			}
		}
		if err := addHidden(ch, manifest, infos[ch.ChecksPath()+"/"+course.HiddenPackage]); err != nil {
			return nil, err
		}
		manifests[ch.ManifestPath()] = course.Manifest(manifest)
	}
	return manifests, nil
}

func inGo(e *course.Exercise) bool { return e.Declared == nil }

// addHidden puts the hidden criteria in place of the total that each public check states.
func addHidden(ch *course.Chapter, manifest, hidden []check.Info) error {
	for _, h := range hidden {
		if !slices.ContainsFunc(manifest, func(info check.Info) bool { return info.ID == h.ID && info.Func == h.Func }) {
			return fmt.Errorf("%s/%s has criteria for %s (%s), which is not an exercise with a check in %[1]s", ch.ChecksDir(), course.HiddenPackage, h.ID, h.Func)
		}
	}
	for i := range manifest {
		info, total := &manifest[i], 0
		for _, h := range hidden {
			for _, c := range h.Criteria {
				if c.Hidden = true; h.ID == info.ID {
					info.Criteria, total = append(info.Criteria, c), total+c.Marks
				}
			}
		}
		if total != info.HiddenMarks {
			return fmt.Errorf("%s: the hidden criteria of %s are worth %d, so its check in %s must say HiddenMarks: %[3]d", ch.Exercise(info.ID).At, info.ID, total, ch.ChecksDir())
		}
		info.HiddenMarks = 0
	}
	return nil
}

// describe returns the exercises of each package, by its import path.
func describe(ctx context.Context, moduleDir string, packages []string) (infos map[string][]check.Info, err error) {
	if len(packages) == 0 {
		return nil, nil
	}
	goTool, err := gotool.Find(ctx, moduleDir)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "crib-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var imports, table strings.Builder
	for i, path := range packages {
		name := fmt.Sprint(filepath.Base(path), "_", i)
		fmt.Fprintf(&imports, "\t%s %q\n", name, path)
		fmt.Fprintf(&table, "%q: %s.Exercises, ", path, name)
	}
	program, answer := filepath.Join(dir, "main.go"), filepath.Join(dir, "infos.json")
	if err := os.WriteFile(program, fmt.Appendf(nil, describer, &imports, &table), 0o600); err != nil {
		return nil, err
	}
	if said, err := goTool.Command(ctx, moduleDir, "run", program, answer).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("the checks in pkg/check must compile, and each package must list them in \"var Exercises = []check.Checker{…}\" (%w):\n%s", err, said)
	}
	data, err := os.ReadFile(answer)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &infos)
	return infos, err
}
