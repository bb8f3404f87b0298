package review

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/google/renameio/v2"

	"github.com/cribbook/crib/internal/class/gradebook"
)

// addressFile keeps the port and token, so that a page left open finds a restarted server.
const addressFile = ".review.json"

type address struct {
	Format int    `json:"format"`
	Port   int    `json:"port"`
	Token  string `json:"token"`
}

// Listen opens a port for the book. Port 0 means the one used last time, or
// failing that any. Notices for the instructor go to log, and to the page.
func Listen(book *gradebook.Book, ip string, port int, log io.Writer) (*Server, error) {
	path := filepath.Join(book.Dir, addressFile)
	var last address
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &last) != nil || last.Token == "" {
		last = address{Format: gradebook.Format, Token: rand.Text()}
	}
	listen := func(port int) (net.Listener, error) {
		return net.Listen("tcp", net.JoinHostPort(ip, strconv.Itoa(port)))
	}
	listener, err := listen(cmp.Or(port, last.Port))
	if err != nil && port == 0 {
		// Whatever holds the old port may have been sent the old token.
		last.Token = rand.Text()
		listener, err = listen(0)
	}
	if err != nil {
		return nil, err
	}
	last.Port = listener.Addr().(*net.TCPAddr).Port
	data, _ := json.Marshal(last) // numbers and a string always encode
	if err := renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(book.Dir), renameio.WithStaticPermissions(0o600)); err != nil {
		listener.Close()
		return nil, err
	}
	return &Server{book: book, listener: listener, token: last.Token, log: log, saved: make(chan struct{}, 1)}, nil
}

// URL returns the page's address. The token follows the #, so it is in no request line.
func (s *Server) URL() string {
	return fmt.Sprintf("http://127.0.0.1:%d/#%s", s.listener.Addr().(*net.TCPAddr).Port, s.token)
}
