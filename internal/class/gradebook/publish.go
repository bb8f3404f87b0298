package gradebook

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// What Publish writes in the folder.
const (
	TableFile   = "marks.csv"
	FeedbackDir = "feedback"
)

// tableRecord holds the hashes of the last two tables written, so that a kill
// between writing it and the table is not taken for an edit.
const tableRecord = ".marks.sha256"

// Publish rewrites marks.csv, and every feedback page. If marks.csv had been
// edited, it first moves that file aside, and returns its new name.
func (b *Book) Publish() (keptAs string, err error) {
	return b.publish(func(Row) bool { return true })
}

// Refresh is Publish for the students whose page is missing, or older than what it is made from.
func (b *Book) Refresh() (keptAs string, err error) {
	return b.publish(func(r Row) bool {
		page, err := os.Stat(filepath.Join(b.Dir, FeedbackPath(r.Student)))
		return err != nil || slices.ContainsFunc([]string{checkedDir, markedDir}, func(dir string) bool {
			source, err := os.Stat(b.path(dir, r.Key))
			return err == nil && !source.ModTime().Before(page.ModTime())
		})
	})
}

func (b *Book) publish(wanted func(Row) bool) (keptAs string, err error) {
	err = b.locked(func() error {
		rows, err := b.Rows()
		if err != nil {
			return err
		}
		if keptAs, err = b.writeTable(rows); err != nil {
			return err
		}
		byStudent := map[string][]Row{}
		for _, r := range rows {
			byStudent[r.Student] = append(byStudent[r.Student], r)
		}
		for _, rows := range byStudent {
			if slices.ContainsFunc(rows, wanted) {
				if err := b.writeFeedback(rows); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return keptAs, err
}

// FeedbackPath returns where a student's page is, within the folder.
func FeedbackPath(student string) string { return FeedbackDir + "/" + fileName(student) + ".html" }

func (b *Book) writeTable(rows []Row) (keptAs string, err error) {
	records := [][]string{{"student", "chapter", "status", "code", "code_max", "written", "written_max", "total", "flags", "name", "file", "feedback"}}
	for _, r := range rows {
		records = append(records, []string{
			asText(r.Student), r.Chapter, string(r.Status),
			Number(r.Code), Number(r.CodeMax), Number(r.Written), Number(r.WrittenMax), Number(r.Total),
			asText(strings.Join(r.Notes(), "; ")), asText(r.Name), asText(r.File), FeedbackPath(r.Student),
		})
	}
	var table bytes.Buffer
	if err := csv.NewWriter(&table).WriteAll(records); err != nil {
		return "", err
	}

	path, recordPath := filepath.Join(b.Dir, TableFile), filepath.Join(b.Dir, tableRecord)
	record := fmt.Sprintf("%x\n", sha256.Sum256(table.Bytes()))
	if old, err := os.ReadFile(path); err == nil {
		sum := fmt.Sprintf("%x\n", sha256.Sum256(old))
		if known, _ := os.ReadFile(recordPath); strings.Contains(string(known)+record, sum) {
			record += sum
		} else {
			keptAs = fmt.Sprintf("marks.edited-%.8s.csv", sum)
			if err := os.Rename(path, filepath.Join(b.Dir, keptAs)); err != nil {
				return "", err
			}
		}
	}
	if err := writeFile(recordPath, []byte(record)); err != nil {
		return "", err
	}
	return keptAs, writeFile(path, table.Bytes())
}

// Number writes a mark to at most two decimals, and one that is not known as "".
func Number(points *float64) string {
	if points == nil {
		return ""
	}
	return strconv.FormatFloat(math.Round(*points*100)/100, 'f', -1, 64)
}

// asText stops a spreadsheet from running a cell as a formula.
func asText(s string) string {
	if t := strings.TrimSpace(s); t != "" && strings.ContainsAny(t[:1], "=+-@") {
		return "'" + s
	}
	return s
}
