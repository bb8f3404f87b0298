package main

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// setUpFirst is the last release that set everything up before it opened JupyterLab.
const setUpFirst = "fb6bbf3"

// firstPageRow times "go run . lab" until JupyterLab serves the first lesson.
var firstPageRow = row{
	name: "first-page", peerName: setUpFirst, size: 1, unit: "start from empty caches", runs: 1,
	ours: func(b *bench, _ int) (side, error) { return b.firstPage(b.root), nil },
	peer: func(b *bench, _ int) (side, error) {
		tree := filepath.Join(b.scratch, setUpFirst)
		_, _, err := timed(b.command("sh", "-ec", `mkdir "$1"; git -C "$2" archive -o "$1.tar" "$3"; tar -xf "$1.tar" -C "$1"`, "sh", tree, b.root, setUpFirst))
		return b.firstPage(tree), err
	},
	agree: func(ours, peer []float64) (string, error) {
		if ours[0] == 0 || peer[0] == 0 {
			return "", errors.New("a lesson came without its figures")
		}
		return "both serve the lesson with its figures", nil
	},
}

// firstPage starts the Crib in tree with no Jupyter, no Go modules and nothing compiled.
func (b *bench) firstPage(tree string) side {
	return func(int) (outcome, error) {
		dir, err := os.MkdirTemp(b.scratch, "first-page-")
		if err != nil {
			return outcome{}, err
		}
		free, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return outcome{}, err
		}
		free.Close()
		port, token := free.Addr().(*net.TCPAddr).Port, rand.Text()
		lab := b.command("go", "run", "-C", tree, ".", "lab", filepath.Join(dir, "work"), "--", "--no-browser", fmt.Sprint("--port=", port))
		settings, _, err := timed(b.command("go", "env", "GOENV"))
		if err != nil {
			return outcome{}, err
		}
		lab.Env = append(os.Environ(), "CRIB_CACHE="+dir+"/crib", "GOCACHE="+dir+"/go-build", "GOMODCACHE="+dir+"/go-mod",
			"XDG_CONFIG_HOME="+dir+"/config", "GOENV="+strings.TrimSpace(settings), // so that the trial workspace is not remembered
			"CRIB_JUPYTER=", "CRIB_JUPYTER_HOME=", "CRIB_TOOLS=", "JUPYTER_TOKEN="+token)
		var said bytes.Buffer
		lab.Stderr, lab.SysProcAttr = &said, &syscall.SysProcAttr{Setpgid: true}
		lab.Cancel = func() error { return syscall.Kill(-lab.Process.Pid, syscall.SIGINT) } // "go run" passes nothing on

		start := time.Now()
		if err := lab.Start(); err != nil {
			return outcome{}, err
		}
		ended := make(chan struct{})
		go func() {
			err = lab.Wait()
			close(ended)
		}()
		defer func() {
			_ = lab.Cancel() // it may have ended already
			<-ended
			clean := exec.Command("go", "clean", "-modcache") // which is read-only
			clean.Env = lab.Env
			_ = clean.Run() // what is left only takes room
		}()
		get := func(path string) []byte {
			response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/%s/notebooks/00-start.ipynb?token=%s", port, path, token))
			if err != nil {
				return nil
			}
			defer response.Body.Close()
			body, _ := io.ReadAll(response.Body) // half a lesson lacks its figures
			return body
		}
		for !bytes.Contains(get("lab/tree"), []byte("JupyterLab")) {
			select {
			case <-ended:
				return outcome{}, failure(lab, err, &said)
			case <-time.After(200 * time.Millisecond):
			}
		}
		figures := bytes.Count(get("api/contents"), []byte("image/png"))
		return outcome{time.Since(start).Seconds(), []float64{float64(figures)}}, nil
	}
}
