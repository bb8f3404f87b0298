package env

import (
	"embed"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/cribbook/crib/internal/advice"
)

//go:embed relay/*.go
var relayFiles embed.FS

// relayModule returns the files of a module whose main package is crib-relay.
// It takes its name and its requirements from the course in moduleDir.
func relayModule(moduleDir string) (map[string][]byte, error) {
	files := filesIn(relayFiles, "relay", "crib-relay")
	files["internal/advice/advice.go"] = advice.Source
	for _, name := range []string{"go.mod", "go.sum"} {
		var err error
		if files[name], err = os.ReadFile(filepath.Join(moduleDir, name)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// filesIn returns the files of an embedded folder, but for tests and types, by their paths in another folder.
func filesIn(embedded embed.FS, from, to string) map[string][]byte {
	files := map[string][]byte{}
	entries, _ := fs.ReadDir(embedded, from) // what is embedded can be read
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasSuffix(name, "_test.go") && !strings.HasSuffix(name, ".d.ts") {
			files[path.Join(to, name)], _ = embedded.ReadFile(path.Join(from, name))
		}
	}
	return files
}
