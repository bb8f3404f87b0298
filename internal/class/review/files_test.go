package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/testkit/browser"
)

// redPDF has red pages, a script that would stop the page with an alert, and a link.
func redPDF(pages int) string {
	objects := []string{
		`<< /Type /Catalog /Pages 2 0 R /OpenAction << /S /JavaScript /JS (app.alert\(1\)) >> >>`,
		"",
		"<< /Length 26 >>\nstream\n1 0 0 rg 0 0 400 40 re f  \nendstream",
	}
	var kids string
	for range pages {
		objects = append(objects, `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 40] /Contents 3 0 R /Resources << >> `+
			`/Annots [<< /Subtype /Link /Rect [0 0 400 40] /A << /S /URI /URI (https://outside.invalid/) >> >>] >>`)
		kids += fmt.Sprintf("%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Count %d /Kids [%s] >>", pages, kids)
	file, table := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return file + table + fmt.Sprintf("trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n", len(objects)+1, len(file))
}

func TestOtherFilesAreShownInert(t *testing.T) {
	f := newFolder(t, 2)
	keep := func(name, content string) gradebook.File { return must(f.KeepBytes(name, []byte(content))) }
	e := must(f.Entry(key(1)))
	e.Notebook = keep("student-001.ipynb", `{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [
		{"cell_type": "markdown", "metadata": {}, "source": "Rough work: $y^2$ <script>window.ran = 1</script>"}]}`)
	e.Files = []gradebook.File{
		keep("student-001.pdf", redPDF(13)),
		keep("<b>plot.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7" onload="top.ran = 1"><image href="https://outside.invalid/a.png"/></svg>`),
		keep("page.html", "<script>window.ran = 1</script>"),
		keep("cut short.pdf", "%PDF-1.4\n1 0 obj"),
		keep("essay.docx", "PK\x03\x04\x00"),
		keep("more.ipynb", `{"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "markdown", "metadata": {}, "source": "*Continued*"}]}`),
		{Name: "film.mov", Problem: "it is too large"},
	}
	onlyPDF := &gradebook.Entry{Key: gradebook.Key{Student: "paper"}, Unreadable: "no notebook"}
	onlyPDF.Files = []gradebook.File{keep("scan.pdf", redPDF(1))}
	for _, e := range []*gradebook.Entry{e, onlyPDF} {
		if err := f.Put(e); err != nil {
			t.Fatal(err)
		}
	}
	address, _ := f.serve()
	p := open(t, address)
	redPages := func(within string, n int) {
		t.Helper()
		p.Wait(`[...document.querySelectorAll(%s)].filter(c => c.getContext("2d").getImageData(9, 9, 1, 1).data.join() == "255,0,0,255").length == %s`, within+" canvas", n)
	}

	redPages("#files", 12)
	p.click("1 page left")
	redPages("#files", 13)
	p.Wait(`document.querySelector("#files img").naturalWidth == 7`)
	p.shows("#files summary", "<b>plot.svg")
	p.shows("#files .note", "This cannot be shown: Invalid PDF")
	p.shows("#files .note", "Download it to look")
	p.shows("#files .note", "film.mov was not kept: it is too large")
	p.mouse("#files details:nth-child(3) summary", 1)
	p.shows("#files pre", "<script>")
	p.mouse("#files details:nth-child(6) summary", 1)
	p.shows("#files em", "Continued")
	p.press("w")
	p.shows("#files .whole", "Rough work")
	p.shows("#files .whole .math.done", "")
	p.mouse("#files canvas", 1) // where the link is
	p.enter("1")
	f.expect(question, "10")
	if browser.Eval[bool](p.Page, `Boolean(window.ran || document.querySelector("#files :is(a[href], script, iframe, embed, object, summary b)"))`) {
		t.Error("something in the files is live")
	}

	p.press("h")
	p.shows("#files summary", "File 1.pdf")
	if strings.Contains(browser.Eval[string](p.Page, `document.body.innerHTML`), "student-00") {
		t.Error("a file's name shows while names are hidden")
	}
	p.press("hj")
	p.shows("#answer", "Answer number 2")
	p.Wait(`document.getElementById("files").childElementCount == 0`)

	p.mouse("#unreadable summary", 1)
	p.click("Files")
	redPages("#handed-in", 1)
	if outside := p.OutsideRequests(); len(outside) > 0 {
		t.Errorf("the page asked for %q", outside)
	}
}
