package review

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/cribbook/crib/internal/class/gradebook"
	"github.com/cribbook/crib/internal/whole"
)

const (
	// addressFile keeps the port and token, so that a page left open finds a restarted server.
	addressFile = ".review.json"
	// runningFile is locked, shared, by each server at that address, and by one alone while it chooses the address.
	runningFile = ".review.lock"
)

type address struct {
	Format int    `json:"format"`
	Port   int    `json:"port"`
	Token  string `json:"token"`
}

// Listen opens a port for the book. Port 0 means the one used last time, or
// failing that any. If another server of this folder is at that port, the new one
// has the same address, and stands by. Notices for the instructor go to log, and to the page.
func Listen(book *gradebook.Book, ip string, port int, log io.Writer) (*Server, error) {
	s := &Server{book: book, log: log, started: time.Now(), saved: make(chan struct{}, 1)}
	s.listen = func() (net.Listener, error) {
		return net.Listen("tcp", net.JoinHostPort(ip, strconv.Itoa(s.address.Port)))
	}
	s.running = flock.New(filepath.Join(book.Dir, runningFile), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	first, err := s.running.TryLock()
	if err == nil && first {
		err = s.chooseAddress(port)
	}
	if err == nil {
		err = s.running.RLock()
	}
	if err == nil && !first {
		err = s.join(port)
	}
	if err != nil {
		if s.listener != nil {
			s.listener.Close()
		}
		s.running.Close()
		return nil, err
	}
	return s, nil
}

// recall reads the last address, and reports whether there was one.
func (s *Server) recall() bool {
	data, err := os.ReadFile(filepath.Join(s.book.Dir, addressFile))
	return err == nil && json.Unmarshal(data, &s.address) == nil && s.address.Token != ""
}

func (s *Server) chooseAddress(port int) (err error) {
	if !s.recall() {
		s.address = address{Format: gradebook.Format, Token: rand.Text()}
	}
	last := s.address.Port
	s.address.Port = cmp.Or(port, last)
	if s.listener, err = s.listen(); err != nil && port == 0 && last != 0 {
		// Whatever holds the old port may have been sent the old token.
		s.address.Port, s.address.Token = 0, rand.Text()
		s.listener, err = s.listen()
	}
	if err != nil {
		return err
	}
	if s.address.Port = s.listener.Addr().(*net.TCPAddr).Port; last != 0 && s.address.Port != last {
		fmt.Fprintf(s.log, "The port was %d last time. In a page that is still open, press \"It has a new address\".\n", last)
	}
	data, _ := json.Marshal(s.address) // numbers and a string always encode
	return whole.Write(filepath.Join(s.book.Dir, addressFile), 0o600, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// join leaves the address that open pages know as it is.
func (s *Server) join(port int) (err error) {
	if !s.recall() {
		return fmt.Errorf("another crib review is serving %s, and its address cannot be read from %s: stop it first", s.book.Dir, addressFile)
	}
	if port != 0 && port != s.address.Port {
		s.address.Port = port
		if s.listener, err = s.listen(); err != nil {
			return err
		}
		return s.running.Unlock()
	}
	if s.listener, err = s.listen(); errors.Is(err, syscall.EADDRINUSE) {
		fmt.Fprintln(s.log, "Another crib review is serving this folder, at the same address. This one will take over if that one stops.")
		return nil
	}
	return err
}

// takePort waits, if it must, for the other server to stop. It reports false if ctx ends first.
func (s *Server) takePort(ctx context.Context) bool {
	for s.listener == nil {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(250 * time.Millisecond):
			s.listener, _ = s.listen() // nil while the port is taken
		}
	}
	return true
}

// URL returns the page's address. The token follows the #, so it is in no request line.
func (s *Server) URL() string {
	return fmt.Sprintf("http://127.0.0.1:%d/#%s", s.address.Port, s.address.Token)
}
