package acceptance

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"

	"github.com/cribbook/crib/internal/testkit/need"
)

// windowsClone clones the last commit as Git for Windows does, and returns the folder.
func (s *student) windowsClone() string {
	if exec.Command("git", "-C", repository, "rev-parse", "HEAD").Run() != nil {
		need.Missing(s.t, "this copy of Crib is not a git repository")
	}
	s.shell(`git clone --quiet --depth=1 -c core.autocrlf=true -c core.eol=crlf "file://$1" clone`, repository)
	return filepath.Join(s.dir, "clone")
}

func TestAWindowsCloneHoldsTheCommittedBytes(t *testing.T) {
	s := newStudent(t)
	s.dir = s.windowsClone()
	if changed := s.shell(`git ls-files -z | xargs -0 git hash-object --no-filters > ../got
		git ls-files --stage | paste - ../got | awk '$2 != $NF { print $4 }'`); changed != "" {
		t.Errorf("the checkout changed:\n%.1000s", changed)
	}

	t.Log("What is saved there with CRLF is committed with LF, unless it is data.")
	for file, want := range map[string]string{
		"deploy/new": "a\n", "notebooks/src/new.md": "a\n",
		"internal/cli/testdata/released/new.csv": "a\r\n", "pkg/dataset/data/new.csv": "a\r\n",
	} {
		if got := s.shell(`printf 'a\r\n' > "$1"; git -c core.safecrlf=false add "$1"; git cat-file blob ":$1"`, file); got != want {
			t.Errorf("%s would be committed as %q", file, got)
		}
	}
}

// buildContext copies what Docker would take from a clone, with Docker's own reading of .dockerignore.
func buildContext(t *testing.T, clone string) string {
	ignored := must(patternmatcher.New(must(ignorefile.ReadAll(strings.NewReader(read(clone, ".dockerignore"))))))
	dir := t.TempDir()
	succeed(t, fs.WalkDir(os.DirFS(clone), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || must(ignored.MatchesOrParentMatches(name)) {
			return err
		}
		succeed(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o777))
		return os.Link(filepath.Join(clone, name), filepath.Join(dir, name))
	}))
	return dir
}

// TestTheImagesIngredients is what can be tried of the image without building it, which .ci/image does.
func TestTheImagesIngredients(t *testing.T) {
	s := newStudent(t)
	clone := s.windowsClone()
	succeed(t, os.WriteFile(filepath.Join(clone, "submissions.zip"), nil, 0o666))
	s.dir = buildContext(t, clone)
	s.shell(`test ! -e submissions.zip; test ! -e .git`)
	for _, copied := range regexp.MustCompile(`(?m)^COPY ([^-].*) \S+$`).FindAllStringSubmatch(read(clone, "Dockerfile"), -1) {
		s.shell(`ls -d "$@"`, strings.Fields(copied[1])...)
	}
	libexec := t.TempDir()
	s.shell(`CGO_ENABLED=0 go build -buildvcs=false -ldflags='-s -w' -o "$1/crib" .`, libexec)

	s.shell(`mkdir cache; touch cache/entry; GOCACHE=cache deploy/keep-warm; touch -d '10 years' later; test cache/entry -nt later`)

	s.crib = filepath.Join(s.dir, "deploy", "crib")
	s.set("CRIB_TOOLS", libexec)
	s.set("CRIB_WORKSPACE", s.workspace())
	s.set("CRIB_DROPPED", "1") // the test's folders are its own user's
	s.set("CRIB_RELEASES", libexec)
	contains(t, s.run("version"), "crib 0.")
	succeed(t, os.WriteFile(filepath.Join(libexec, "cut short.zip"), nil, 0o666))
	contains(t, s.run("init"), "cut short.zip was not added", "Your work is in "+s.workspace())
}
