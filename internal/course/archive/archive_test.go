package archive_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/course/archive"
)

type member struct {
	name, text string
	mode       fs.FileMode
	claims     uint64 // a size other than its own
}

func description(id string) member {
	return member{name: "course.json", text: `{"format": 1, "id": "` + id + `", "title": "T", "released": {"at": "2030-01-01T00:00:00Z"}}`}
}

var sound = []member{description("stats"), {name: "solutions/src/01-a.md", text: "# A"}, {name: "exercises/01-a.ipynb", text: `{"nbformat": 4, "cells": [], "metadata": {"crib": {"course": "stats"}}}`}}

func zipOf(t testing.TB, members ...member) []byte {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, m := range members {
		header, create := &zip.FileHeader{Name: m.name}, z.CreateHeader
		if header.SetMode(m.mode | 0o644); m.claims > 0 {
			header.UncompressedSize64, header.CompressedSize64, create = m.claims, uint64(len(m.text)), z.CreateRaw
		}
		w, err := create(header)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, m.text)
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func open(data []byte) error {
	files, err := archive.Read(data)
	if err != nil {
		return err
	}
	c, err := archive.Course(files, nil)
	if err != nil {
		return err
	}
	return archive.Notebooks(c)
}

func TestAStrangersZip(t *testing.T) {
	with := func(more ...member) []byte { return zipOf(t, append(more, sound...)...) }
	var many []member
	for i := range archive.MaxFiles {
		many = append(many, member{name: fmt.Sprint("data/", i)})
	}
	for _, c := range []struct {
		want string
		zip  []byte
	}{
		{"outside it", with(member{name: "../a"})},
		{"outside it", with(member{name: "data/../../a"})},
		{"outside it", with(member{name: "/data/a"})},
		{"outside it", with(member{name: `data/..\..\a`})},
		{"outside it", with(member{name: "C:/a"})},
		{"outside it", with(member{name: "data/a\x1b[2J"})},
		{"a link", with(member{name: "data/a", text: "..", mode: fs.ModeSymlink})},
		{"twice", with(sound[1])},
		{"twice", with(member{name: "data/a"}, member{name: "data/A"})},
		{"twice", with(member{name: "data/a"}, member{name: "data/a/b"})},
		{"twice", with(member{name: "data/a/b"}, member{name: "data/a"})},
		{"folders deep", with(member{name: strings.Repeat("data/", 13) + "a"})},
		{"more than 100 MB", with(member{name: "data/a", claims: 60 << 20}, member{name: "data/b", claims: 60 << 20})},
		{"more than 100 MB", with(member{name: "data/a", text: "a"}, member{name: "data/b", claims: 1<<64 - 1})},
		{"damaged", with(member{name: "data/a", text: "more than it claims", claims: 1})},
		{"more than 2000 files", with(many...)},
		{"no part of a release", with(member{name: ".crib/workspace.json"})},
		{"no part of a release", with(member{name: "pkg/a/go.mod"})},
		{"not a zip", with()[:100]},
		{"no course.json", zipOf(t)},
		{"no course.json", zipOf(t, sound[1:]...)},
		{"lacks exercises/01-a.ipynb", zipOf(t, sound[:2]...)},
		{"not a notebook of this course", zipOf(t, description("other"), sound[1], sound[2])},
		{"the built-in course's", zipOf(t, description("crib"), sound[1], sound[2])},
		{"cannot be a course's id", zipOf(t, description("../up"), sound[1], sound[2])},
		{"cannot be a course's id", zipOf(t, description("exercises"), sound[1], sound[2])},
		{"with the answers", zipOf(t, member{name: "course.json", text: `{"format": 1, "id": "a", "title": "T"}`}, sound[1])},
	} {
		if err := open(c.zip); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAReleaseThatADesktopHasUnpacked(t *testing.T) {
	dir, again := t.TempDir(), []member{{name: "__MACOSX/ps1/._course.json"}, {name: "ps1/", mode: fs.ModeDir}, {name: "ps1/.DS_Store"}}
	for _, m := range sound {
		path := filepath.Join(dir, m.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(m.text), 0o666); err != nil {
			t.Fatal(err)
		}
		again = append(again, member{name: "ps1/" + m.name, text: m.text})
	}
	if err := open(zipOf(t, again...)); err != nil {
		t.Errorf("zipped again: %v", err)
	}
	if files, err := archive.ReadFile(dir); err != nil || len(files) != len(sound) {
		t.Errorf("the folder gave %d files and %v", len(files), err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(zipOf(f, sound...))
	f.Add(zipOf(f, member{name: "a/../../b"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		files, _ := archive.Read(data)
		for name := range files {
			if !filepath.IsLocal(name) {
				t.Errorf("%q was let in", name)
			}
		}
		_ = open(data) // it must not panic
	})
}
