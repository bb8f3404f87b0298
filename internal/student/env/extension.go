package env

import (
	"embed"
	"fmt"
	"path/filepath"
)

//go:embed extension
var extensionFiles embed.FS

// writeExtension writes Crib's extension of JupyterLab, and returns a folder for JUPYTER_PATH.
func writeExtension(cache string) (string, error) {
	const root = "labextensions/crib/"
	// A browser keeps these files for ever, so their address changes when they do.
	static := "static/" + digest(filesIn(extensionFiles, "extension", ""))
	files := filesIn(extensionFiles, "extension", root+static)
	files[root+"package.json"] = fmt.Appendf(nil, `{"name": "crib", "version": "1.0.0", "description": "Crib's course in JupyterLab",
 "jupyterlab": {"extension": true, "_build": {"load": "%s/entry.js", "extension": "./extension"}}}`, static)
	return store(filepath.Join(cache, "lab"), files)
}
