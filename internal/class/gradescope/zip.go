// Package gradescope writes a Gradescope autograder for a chapter's code
// exercises, and is what that autograder runs.
package gradescope

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/cribbook/crib/internal/course"
)

var (
	//go:embed setup.sh
	setup []byte
	//go:embed run_autograder
	runAutograder []byte
)

const settings = `CHAPTER=%s
SEED=%d
GO_VERSION=%s
AUTOGRADER=${AUTOGRADER:-/autograder}
export CRIB_CACHE=$AUTOGRADER/cache
export GOCACHE=$CRIB_CACHE/go-build GOMODCACHE=$CRIB_CACHE/go-mod GOPATH=$CRIB_CACHE/go-path
export PATH=$AUTOGRADER/source:$CRIB_CACHE/go/bin:$PATH
`

// Zip returns the autograder. It carries program, which is crib built for Gradescope's machines.
func Zip(ch *course.Chapter, seed uint64, program []byte) ([]byte, error) {
	if f, err := elf.NewFile(bytes.NewReader(program)); err != nil || f.Machine != elf.EM_X86_64 {
		return nil, errors.New("the autograder needs a crib for Linux on x86-64: in your clone, run " +
			`"CGO_ENABLED=0 GOOS=linux GOARCH=amd64 go build -o crib-linux .", and add --program crib-linux`)
	}
	goVersion, _, _ := strings.Cut(strings.Fields(runtime.Version())[0], "-")
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, file := range []struct {
		name string
		data []byte
	}{
		{"setup.sh", setup},
		{"run_autograder", runAutograder},
		{"settings.sh", fmt.Appendf(nil, settings, ch.Name, seed, goVersion)},
		{"crib", program},
	} {
		header := &zip.FileHeader{Name: file.name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(0o755)
		w, err := z.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(file.data); err != nil {
			return nil, err
		}
	}
	err := z.Close()
	return out.Bytes(), err
}
