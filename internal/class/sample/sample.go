// Package sample makes up a class, for trying the marking commands and for measuring them.
package sample

import (
	"archive/zip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cribbook/crib/internal/course"
)

// The files that Write makes.
const (
	ZipName       = "submissions.zip"
	GradebookName = "gradebook.csv"
)

// maxStudents is the largest class that Write makes.
const maxStudents = 100_000

// firstID is the Canvas id of student-001.
const firstID = 1001

// Write puts a class's answers to one chapter in dir, as Canvas would give
// them: a zip of notebooks and a gradebook. It overwrites nothing. The same
// arguments give the same files.
func Write(dir string, ch *course.Chapter, students int) error {
	return WriteWithCopies(dir, ch, students, 0)
}

// WriteWithCopies is Write, but the last few students hand in disguised copies of the work that [Original] names.
func WriteWithCopies(dir string, ch *course.Chapter, students, copies int) error {
	if copies < 0 || copies > MostCopies(students) {
		return fmt.Errorf("a class of %d can hold from 0 to %d copies", students, MostCopies(students))
	}
	if students < 1 || students > maxStudents {
		return fmt.Errorf("a class has from 1 to %d students", maxStudents)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	zipPath := filepath.Join(dir, ZipName)
	if err := create(zipPath, func(w io.Writer) error { return writeZip(w, ch, students, copies) }); err != nil {
		return err
	}
	err := create(filepath.Join(dir, GradebookName), func(w io.Writer) error { return writeGradebook(w, ch, students) })
	if err != nil {
		os.Remove(zipPath)
	}
	return err
}

func create(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s is there already: name another folder", path)
	} else if err != nil {
		return err
	}
	if err = errors.Join(write(f), f.Close()); err != nil {
		os.Remove(path)
	}
	return err
}

func name(i int) string { return fmt.Sprintf("student-%03d", i+1) }

// MostCopies is how many copies a class can hold.
func MostCopies(students int) int { return max(students, 0) / 5 }

// Original returns the names of the student who made copy number n, from 0, and of the one whose work it is.
func Original(students, n int) (copier, author string) {
	return name(students - 1 - n), name(authorOf(n))
}

// authorOf returns the student behind copy number n, who has had no mishap.
func authorOf(n int) int { return 4 * n }

func writeZip(w io.Writer, ch *course.Chapter, students, copies int) error {
	z := zip.NewWriter(w)
	for i := range students {
		author := i
		if n := students - 1 - i; n < copies {
			author = authorOf(n)
		}
		s := &script{chapter: ch, rng: rand.New(rand.NewPCG(1, uint64(author))), file: ch.Name + ".ipynb"}
		s.answer(author)
		if author != i {
			s.disguise(name(author), name(i))
		} else if i%4 == 2 && len(ch.Exercises) > 0 { // one student in four has a mishap
			mishaps[i/4%len(mishaps)](s, ch.Exercises[s.rng.IntN(len(ch.Exercises))])
		}
		data, err := s.Bytes()
		if err != nil {
			return err
		}
		if s.cutShort {
			data = data[:len(data)/2]
		}
		late := ""
		if s.late {
			late = "LATE_"
		}
		f, err := z.CreateHeader(&zip.FileHeader{
			Name:   fmt.Sprintf("%s_%s%d_%d_%s", name(i), late, firstID+i, 500_001+i, s.file),
			Method: zip.Deflate, Modified: time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC),
		})
		if err != nil {
			return err
		}
		if _, err := f.Write(data); err != nil {
			return err
		}
	}
	return z.Close()
}

func writeGradebook(w io.Writer, ch *course.Chapter, students int) error {
	points := ch.CodeMarks()
	for _, q := range ch.Questions {
		points += q.Marks()
	}
	rows := [][]string{
		{"Student", "ID", "SIS User ID", "SIS Login ID", "Section", ch.Name + " (101)"},
		{"    Points Possible", "", "", "", "", fmt.Sprintf("%d.00", points)},
	}
	for i := range students {
		rows = append(rows, []string{name(i), strconv.Itoa(firstID + i), strings.Replace(name(i), "student-", "S", 1), name(i), "Sample class", ""})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
