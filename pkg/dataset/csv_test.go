package dataset_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/cribbook/crib/pkg/dataset"
)

func numbers(file, column string) ([]float64, error) {
	table, err := dataset.ParseCSV(strings.NewReader(file), column)
	if err != nil {
		return nil, err
	}
	return table.Numbers(column)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "id,body_mass\na,1234.5\nb,-0.25\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for form, file := range map[string]string{
		"clean":                 clean,
		"UTF-16":                wide,
		"a mark and CRLF":       "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":            "sep=;\n\"id\";\"Body Mass\"\na;1.234,5\nb;-0,25",
		"tabs":                  "id\tBODY MASS\n\t1 234.5\nb\t−0.25\n",
		"spaces":                "id   body_mass\n a   1234.5\n b   -.25\n",
		"typed":                 "id , body mass\na, \"1,234.5\"\n\n,\nb , -2.5E-1 ,,\n",
		"a title":               "Body mass\n\"Birds, 2024\n\n" + clean,
		"a padded title":        "Sorted by,body_mass,\n,,\nid,x,body_mass\na,,1234.5\nb,,-0.25\n",
		"one column":            "body_mass\n1234,5\n-0,25\n",
		"an index with no name": ",body_mass\n0,1234.5\n1,-0.25\n",
		"Latin-1 elsewhere":     "\xb0C,body_mass\nZo\xeb,1234.5\nb,-0.25\n",
		"a break in a name":     "id,\"body\nmass\"\na,1234.5\nb,-0.25\n",
	} {
		if got, err := numbers(file, "body_mass"); err != nil || !slices.Equal(got, []float64{1234.5, -0.25}) {
			t.Errorf("%s: got %v, %v", form, got, err)
		}
	}
}

func TestProblemsAreNamed(t *testing.T) {
	for file, want := range map[string]string{
		"Title\n\nw,x\n1,2\n\n3,NA\n":         `row 6, column "x": the value is missing`,
		"w,x\n1,2\n3\n":                       `row 3, column "x": the value is missing`,
		"w,x\n1,2 kg\n":                       `row 2, column "x": "2 kg" is not a number`,
		"w,x\n1,Inf\n":                        `"Inf" is not a number`,
		"w,x\n1,1e999\n":                      `"1e999" is not a number`,
		"w;x\n1;1.5\n2;2.5\n3;1,5\n":          `row 4, column "x": "1,5" is not a number`,
		"w;x\n1;1.000\n":                      `"1.000" could be 1 or 1000`,
		"w,x\n1,\"2,500\"\n":                  `"2,500" could be 2500 or 2.5`,
		"x\n" + strings.Repeat("a\n", 9):      "and 4 more",
		"w,x\n1,2,5\n":                        "row 2 has 3 cells, but the header has 2",
		"w,x\n1,\"2\n3,4\n":                   "row 2 has a stray or unclosed quote",
		"w,x\na,1\nb,2\nTotal,3\n":            `row 4, "Total", seems to sum up`,
		"Some birds seen\na;b\n1,5;2,5\n":     `no column "x"; the header seems to be row 2, with ["a" "b"]`,
		"x,x\n1,2\n":                          "columns 1 and 2 are both called",
		"w,x\n":                               "nothing under the header",
		"\n \n":                               "the file is empty",
		"PK\x03\x04\x14\x00":                  "workbook",
		strings.Repeat("a\n", 100) + "x\n1\n": `no column "x"`,
	} {
		if got, err := numbers(file, "x"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %q", file, got, err, want)
		}
	}
}

func TestNamesThatDifferOnlyInCase(t *testing.T) {
	if got, err := numbers("n,N\n1,2\n", "N"); err != nil || got[0] != 2 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestDoubtsCanBeSettled(t *testing.T) {
	table, _ := dataset.ParseCSV(strings.NewReader("x;on\n1.500;01/02/2024\n"), "x", "on")
	if _, err := table.Dates("on"); err == nil || !strings.Contains(err.Error(), "DateLayout") {
		t.Errorf("01/02/2024 gave %v", err)
	}
	table.Decimal, table.DateLayout = ',', "1/2/2006"
	x, err := table.Numbers("x")
	on, err2 := table.Dates("on")
	if err != nil || err2 != nil || x[0] != 1500 || on[0].Month() != time.January {
		t.Errorf("got %v, %v, %v, %v", x, on, err, err2)
	}
}

func TestAnotherColumnSettlesTheDecimalMark(t *testing.T) {
	for file, want := range map[string]float64{"x;y\n1.500;0,5\n": 1500, "x;y\n1.500;0.5\n": 1.5} {
		table, _ := dataset.ParseCSV(strings.NewReader(file), "x", "y")
		if x, err := table.Numbers("x"); err != nil || x[0] != want {
			t.Errorf("%q: got %v, %v", file, x, err)
		}
	}
}

func TestDateSpellings(t *testing.T) {
	for _, column := range []string{
		"2024-02-01|2024-12-31", "1/2/2024|31/12/2024", "02/01/2024|12/31/2024", "01.02.2024|31.12.2024",
		"1-FEB-2024|31 December 2024", "Feb 1, 2024|2024/12/31", "2024-02-01T01:00:00+01:00|12/31/2024 12:00 am",
	} {
		table, _ := dataset.ParseCSV(strings.NewReader("on\n"+strings.ReplaceAll(column, "|", "\n")), "on")
		got, err := table.Dates("on")
		if want := "[2024-02-01 00:00:00 +0000 UTC 2024-12-31 00:00:00 +0000 UTC]"; fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v", column, got, err)
		}
	}
}

func TestCompleteKeepsRowsTogether(t *testing.T) {
	table, err := dataset.ReadCSV("data/penguins.csv", "species", "body_mass_g")
	if err != nil {
		t.Fatal(err)
	}
	_, err = table.Numbers("body_mass_g")
	if cell, ok := errors.AsType[*dataset.CellError](err); !ok || !cell.Missing || cell.Row != 5 {
		t.Errorf("the first gap is in row 5, but got %v", err)
	}
	mass, _ := table.Complete().Numbers("body_mass_g")
	species, _ := table.Complete().Text("species")
	for i, bird := range dataset.Penguins() {
		if mass[i] != bird.BodyMass || species[i] != bird.Species {
			t.Fatalf("bird %d is %s of %v g, not %v", i, species[i], mass[i], bird)
		}
	}
}

func TestAFileThatIsAbsentOrTooLarge(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.csv")
	if _, err := dataset.ReadCSV(path, "x"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, dataset.MaxBytes+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := dataset.ReadCSV(path, "x"); err == nil || !strings.Contains(err.Error(), "larger than 100 MB") {
		t.Errorf("got %v", err)
	}
}

func FuzzParseCSV(f *testing.F) {
	f.Add("Title\nx;y\n1,5;2024-01-02\n\"a\nb\";\n")
	f.Fuzz(func(t *testing.T, file string) {
		table, err := dataset.ParseCSV(strings.NewReader(file), "x", "y")
		if err != nil {
			return
		}
		if x, err := table.Numbers("x"); err == nil && len(x) != table.Len() {
			t.Errorf("%d numbers from %d rows", len(x), table.Len())
		}
		if y, err := table.Complete().Dates("y"); err == nil && len(y) > table.Len() {
			t.Errorf("%d dates from %d rows", len(y), table.Len())
		}
	})
}

func ExampleParseCSV() {
	file := strings.NewReader("Plot;Height\nnorth;1,5\nsouth;NA\neast;2,25\n")
	table, _ := dataset.ParseCSV(file, "height")
	_, err := table.Numbers("height")
	fmt.Println(err)
	fmt.Println(table.Complete().Numbers("height"))
	// Output:
	// row 3, column "height": the value is missing
	// to drop the rows with missing values, call the table's Complete first
	// [1.5 2.25] <nil>
}
