package gradebook

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// What Publish writes in the folder.
const (
	TableFile   = "marks.csv"
	FeedbackDir = "feedback"
)

// Publish brings the tables and every feedback page up to date. If a table had
// been edited, it first moves that file aside, and returns its new name.
func (b *Book) Publish() (keptAs string, err error) { return b.publish(false) }

// Refresh is Publish, but it trusts a page that says that it was made from what the folder now holds.
func (b *Book) Refresh() (keptAs string, err error) { return b.publish(true) }

func (b *Book) publish(trust bool) (keptAs string, err error) {
	var kept []string
	err = b.locked(func() error {
		rows, err := b.Rows()
		if err != nil {
			return err
		}
		for _, t := range []struct {
			name    string
			records [][]string
		}{{TableFile, b.tableRecords(rows)}, {QuestionsFile, b.questionRecords(rows)}} {
			as, err := b.writeTable(t.name, t.records)
			if as != "" {
				kept = append(kept, as)
			}
			if err != nil {
				return err
			}
		}
		return b.writePages(rows, trust)
	})
	return strings.Join(kept, " and "), err
}

// FeedbackPath returns where a student's page is, within the folder.
func FeedbackPath(student string) string { return FeedbackDir + "/" + fileName(student) + ".html" }

func (b *Book) tableRecords(rows []Row) [][]string {
	records := [][]string{{"student", "chapter", "status", "code", "code_max", "written", "written_max", "total", "flags", "name", "file", "feedback"}}
	if b.Assignment != nil {
		records[0] = append(records[0], "assignment", "assignment_total", "assignment_max")
	}
	for _, own := range byStudent(rows) {
		var whole []string
		if a := b.Assignment; a != nil {
			whole = []string{a.ID, Number(b.total(own, false).Total), Number(new(a.Total()))}
		}
		for _, r := range own {
			records = append(records, append([]string{
				asText(r.Student), r.Chapter, string(r.Status),
				Number(r.Code), Number(r.CodeMax), Number(r.Written), Number(r.WrittenMax), Number(r.Total),
				asText(strings.Join(r.Notes(), "; ")), asText(r.Name), asText(r.File), FeedbackPath(r.Student),
			}, whole...))
		}
	}
	return records
}

// writeTable replaces a table. Beside it, it records the hashes of the last two
// written, so that a kill between writing the record and the table is not taken for an edit.
func (b *Book) writeTable(name string, records [][]string) (keptAs string, err error) {
	var table bytes.Buffer
	if err := csv.NewWriter(&table).WriteAll(records); err != nil {
		return "", err
	}

	stem := strings.TrimSuffix(name, ".csv")
	path, recordPath := filepath.Join(b.Dir, name), filepath.Join(b.Dir, "."+stem+".sha256")
	record := fmt.Sprintf("%x\n", sha256.Sum256(table.Bytes()))
	if old, err := os.ReadFile(path); err == nil {
		sum := fmt.Sprintf("%x\n", sha256.Sum256(old))
		if known, _ := os.ReadFile(recordPath); strings.Contains(string(known)+record, sum) {
			record += sum
		} else {
			keptAs = fmt.Sprintf("%s.edited-%.8s.csv", stem, sum)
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
