package submission_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cribbook/crib/internal/class/submission"
)

const chapter = "01-monte-carlo-weights"

type file struct{ name, body string }

func named(names ...string) []file {
	var files []file
	for _, name := range names {
		files = append(files, file{name, "{}"})
	}
	return files
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func zipped(files ...file) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, f := range files {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: f.name})), f.body))
	}
	must(0, w.Close())
	return b.String()
}

// onDisk writes the files, all with the same time, and returns their folder.
func onDisk(t *testing.T, files ...file) string {
	dir := t.TempDir()
	for _, f := range files {
		name := filepath.Join(dir, f.name)
		must(0, os.MkdirAll(filepath.Dir(name), 0o700))
		must(0, os.WriteFile(name, []byte(f.body), 0o600))
		must(0, os.Chtimes(name, time.Unix(1e9, 0), time.Unix(1e9, 0)))
	}
	return dir
}

func asZip(t *testing.T, files ...file) string {
	return filepath.Join(onDisk(t, file{"class.zip", zipped(files...)}), "class.zip")
}

// describe gives each student as "layout id: files", with the cause after a file that cannot be opened.
func describe(t *testing.T, name string, known ...submission.Known) string {
	t.Helper()
	class, err := submission.Open(name, submission.Options{Chapters: []string{chapter}, Known: known})
	if err != nil {
		return err.Error()
	}
	defer class.Close()
	var students []string
	for _, s := range class.Students {
		text := fmt.Sprintf("%s %s:", s.Layout, s.ID)
		for _, f := range s.Files {
			text += " " + path.Base(f.Name)
			if f.Late {
				text += "(late)"
			}
			if r, err := f.Open(); err != nil {
				text += " (" + err.Error() + ")"
			} else if body := must(io.ReadAll(r)); string(body) != "{}" || r.Close() != nil {
				t.Errorf("%s holds %q", f.Name, body)
			}
		}
		students = append(students, text)
	}
	return strings.Join(students, " | ")
}

func TestLayouts(t *testing.T) {
	for want, files := range map[string][]file{
		"canvas 7: ab_7_90_x.ipynb ab_LATE_7_100_a-1.ipynb(late) | canvas 12: o_neil_12_5_ps_1_2_b.ipynb | canvas 13: | canvas 14:": named(
			"ab_LATE_7_100_a-1.ipynb", "ab_7_90_x.ipynb", "o_neil_12_5_ps_1_2_b.ipynb", "c_13_6_x.pdf", "d_14_text.html"),
		"canvas aB3: LATE_anon_aB3_8_x.ipynb(late) | canvas zz9: anon_zz9_9_x.ipynb": named("LATE_anon_aB3_8_x.ipynb", "anon_zz9_9_x.ipynb"),
		"canvas 1: a_1_2_x.ipynb | canvas 3: w.ipynb | file eve: eve.ipynb": append(
			named("a_1_2_x.ipynb", "eve.ipynb"), file{"b_3_4_work.zip", zipped(named("work/w.ipynb", "__MACOSX/work/._w.ipynb")...)}),
		"moodle 4: x.ipynb | moodle 5: y.ipynb | moodle 6: Participant_6_assignsubmission_file_z.ipynb | moodle 8:": named(
			"Zoë A_4_assignsubmission_file/x.ipynb", "B_C_5_assignsubmission_file_/y.ipynb",
			"Participant_6_assignsubmission_file_z.ipynb", "D_8_assignsubmission_onlinetext/onlinetext.html"),
		"nbgrader ada: x.ipynb": named("course/submitted/ada/ps1/x.ipynb", "course/source/ps1/x.ipynb", "course/release/ps1/x.ipynb"),
		"nbgrader ada: z.ipynb a.ipynb": append(named("submitted/ada/one/a.ipynb", "submitted/ada/two/z.ipynb"),
			file{"submitted/ada/one/timestamp.txt", "2026-12-02 10:00:00.000000 UTC\n"}, file{"submitted/ada/two/timestamp.txt", "2026-12-01 10:00:00.000000 UTC"}),
		"folder ada: ps1.ipynb ps1 (2).ipynb ps1 (10).ipynb | folder bo: X.IPYNB | folder cy:": named(
			"ada/ps1 (10).ipynb", "ada/ps1.ipynb", "ada/ps1 (2).ipynb", "ada/.ipynb_checkpoints/ps1-checkpoint.ipynb",
			"bo/deep/er/X.IPYNB", "cy/x.pdf", ".DS_Store", "__MACOSX/ada/._ps1.ipynb", "ada/Thumbs.db"),
		"file ada: ada.ipynb | file bo.b: bo.b.ipynb.txt | file cy:":                       named("ada.ipynb", "bo.b.ipynb.txt", "cy.pdf", "README.md"),
		"file a_2026_1_ps: a_2026_1_ps.ipynb | file b_2026_1_ps: b_2026_1_ps.ipynb":        named("a_2026_1_ps.ipynb", "b_2026_1_ps.ipynb"),
		"folder a: ps_1_2_final.ipynb | folder b: ps_1_2_final.ipynb":                      named("a/ps_1_2_final.ipynb", "b/ps_1_2_final.ipynb"),
		"folder solo: " + chapter + ".ipynb":                                               named("solo/exercises/" + chapter + ".ipynb"),
		"folder ada: x.ipynb | folder bo: y.ipynb":                                         {{"ada.zip", zipped(named("x.ipynb")...)}, {"bo/y.ipynb", "{}"}},
		"file ada: ada.ipynb | file bo: bo.ipynb":                                          {{"download.zip", zipped(named("ada.ipynb", "bo.ipynb")...)}},
		"file a: a.ipynb | file b: b.zip (the zip is cut short, damaged or not a zip: zip": named("a.ipynb", "b.zip"),
	} {
		var wrapped []file
		for _, f := range files {
			wrapped = append(wrapped, file{"Downloads/marking 2026/" + f.name, f.body})
		}
		wrapped = append(wrapped, file{"Downloads/notes.csv", ""})
		for _, name := range []string{onDisk(t, files...), asZip(t, files...), onDisk(t, wrapped...), asZip(t, wrapped...)} {
			if got := describe(t, name); strings.TrimSuffix(got, ": not a valid zip file)") != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestOneStudentsChaptersAreNoClass(t *testing.T) {
	for want, names := range map[string][]string{
		"class":                   {"01-one.ipynb", "02-two.ipynb", "plot.png"},
		"01-one 01-one (1)":       {"01-one.ipynb", "01-one (1).ipynb"},
		"01-one 02-two ada":       {"01-one.ipynb", "02-two.ipynb", "ada.ipynb"},
		"01-one 02-two elsewhere": {"01-one.ipynb", "02-two.ipynb", "elsewhere/01-one.ipynb"},
	} {
		class := must(submission.Open(asZip(t, named(names...)...), submission.Options{Chapters: []string{"01-one", "02-two"}}))
		var ids []string
		for _, s := range class.Students {
			ids = append(ids, s.ID)
		}
		if class.Close(); strings.Join(ids, " ") != want {
			t.Errorf("%q belong to %q, want %s", names, ids, want)
		}
	}
}

func TestOddNamesInAZip(t *testing.T) {
	got := describe(t, asZip(t, named(`bo\x.ipynb`, "../../cy/x.ipynb", "/di/x.ipynb", "Jos\x82/x.ipynb", "Jose\u0301/y.ipynb")...))
	if want := "folder bo: x.ipynb | folder cy: x.ipynb | folder di: x.ipynb | folder José: x.ipynb y.ipynb"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestLinksAreNotFollowed(t *testing.T) {
	dir := onDisk(t, named("ada/x.ipynb", "bo/x.pdf")...)
	must(0, os.Symlink("../ada/x.ipynb", filepath.Join(dir, "bo/x.ipynb")))
	if got := describe(t, dir); !strings.Contains(got, "bo: x.ipynb (it is a link") {
		t.Errorf("got %s", got)
	}
}

// claiming returns a zip of empty files that claim to have this size.
func claiming(size uint64, names ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range names {
		must(w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size}))
	}
	must(0, w.Close())
	return b.String()
}

func numbered(format string, n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprintf(format, i))
	}
	return names
}

func TestOneStudentPastALimitCostsNoOther(t *testing.T) {
	nested := zipped(named("x.ipynb")...)
	for range submission.MaxZipDepth {
		nested = zipped(file{"in.zip", nested})
	}
	for cause, archive := range map[string]string{
		"larger than 100 MB":      claiming(1<<40, "x.ipynb"),
		"larger than 1024 MB":     claiming(1<<40, "in.zip"),
		"more than 1024 MB":       claiming(99<<20, numbered("%d.ipynb", 11)...),
		"more than 100 notebooks": claiming(1, numbered("%d.ipynb", 101)...),
		"more than 20000 files":   claiming(1, numbered("%d", 20_001)...),
		"nested more than":        nested,
		"folders deep":            zipped(named(strings.Repeat("d/", 40) + "x.ipynb")...),
	} {
		got := describe(t, asZip(t, file{"ada.ipynb", "{}"}, file{"bo.zip", archive}))
		if !strings.HasPrefix(got, "file ada: ada.ipynb | ") || !strings.Contains(got, cause) {
			t.Errorf("%s: got %s", cause, got)
		}
	}
}

func TestAClassIsRefused(t *testing.T) {
	for cause, name := range map[string]string{
		"no such folder":         filepath.Join(t.TempDir(), "absent"),
		"holds no notebooks":     onDisk(t, named("notes.csv")...),
		"not a zip":              filepath.Join(onDisk(t, named("class.tar")...), "class.tar"),
		"more than 200 GB":       filepath.Join(onDisk(t, file{"c.zip", claiming(99<<20, numbered("%d.ipynb", 2100)...)}), "c.zip"),
		"more than 200000 files": filepath.Join(onDisk(t, file{"c.zip", claiming(1, numbered("%d", 200_001)...)}), "c.zip"),
	} {
		if got := describe(t, name); !strings.Contains(got, cause) {
			t.Errorf("%s: got %.200s", cause, got)
		}
	}
}
