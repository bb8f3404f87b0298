package whole

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	path := filepath.Join(t.TempDir(), "marks.csv")
	if err := errors.Join(WriteFile(path, []byte("first"), 0o600), WriteFile(path, []byte("second"), 0o666)); err != nil {
		t.Fatal(err)
	}
	cut := errors.New("cut short")
	err := Write(path, 0o666, func(w io.Writer) error {
		_, err := io.WriteString(w, "thi")
		return errors.Join(err, cut)
	})
	if data, _ := os.ReadFile(path); !errors.Is(err, cut) || string(data) != "second" {
		t.Errorf("after %v the file holds %q", err, data)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("a private file became %v, %v", info, err)
	}
}
