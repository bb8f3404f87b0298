package notebook_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/notebook"
)

func TestReadAnswersForgivesMangledMetadata(t *testing.T) {
	nb, err := notebook.ReadAnswers(strings.NewReader("\ufeff" + `{"nbformat": "4", "metadata": {"kernelspec": [], "crib": {"chapter": "c"}}, "cells": [
		{"id": 3, "cell_type": "code", "metadata": {"tags": 1, "nbgrader": {"points": "ten", "grade_id": "a"}}, "outputs": 7, "source": ["x\n", "y"]},
		{"cell_type": "markdown", "metadata": null, "source": "z", "attachments": {"i.png": {"image/png": ["AA", "BB"]}}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if c := nb.Cells; len(c) != 2 || c[0].Source != "x\ny" || c[0].Metadata.NBGrader.GradeID != "a" || c[1].Source != "z" ||
		c[1].Attachments["i.png"]["image/png"] != "AABB" || nb.Metadata.Crib.Chapter != "c" {
		t.Errorf("got %+v", nb)
	}
}

func TestReadAnswersNamesTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"":                         "empty",
		"%PDF-1.7":                 "another format",
		"[1]":                      "another format",
		`{"cells": [{"source": "x`: "cut short",
		`{"cells": [{}]`:           "cut short",
		"{\"cells\": [\n<<<<<<< H": "damaged",
		`{"worksheets": []}`:       "no cells",
		`{"cells": 1}`:             "not a list",
		`{"cells": [{}], "metadata": {"crib": {"format": 99}}}`:           "newer release",
		`{"cells": [` + strings.Repeat("{},", notebook.MaxCells) + "{}]}": "more than 5000 cells",
	} {
		if _, err := notebook.ReadAnswers(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %v, want %q", text, err, cause)
		}
	}
	parts := []io.Reader{strings.NewReader(`{"cells": [`)}
	cell := `{"outputs":"` + strings.Repeat("x", 1<<20) + `"},`
	for range notebook.MaxBytes>>20 + 1 {
		parts = append(parts, strings.NewReader(cell))
	}
	if _, err := notebook.ReadAnswers(io.MultiReader(parts...)); !errors.Is(err, notebook.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
