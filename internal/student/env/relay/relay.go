package main

import (
	"context"
	"crypto/hmac"
	"encoding/json"
	"errors"
	"log"
	"sync/atomic"
	"time"

	"github.com/go-zeromq/zmq4"
)

// A relay passes messages between one kernel and its front ends.
type relay struct {
	key         []byte
	requestFile string
	waiting     chan request // cells go to the kernel one at a time, so that the file is the running cell's
	replied     chan struct{}
	ended       chan error

	shell, control, stdin, iopub channel

	setUp       setUp
	ready       chan struct{} // closed when the kernel answers
	interrupted atomic.Int64  // when, before that, an interrupt last came
}

// A channel joins a socket for front ends to one for the kernel.
type channel struct{ front, back zmq4.Socket }

// A request asks the kernel to run a cell. Its exported fields are what the cell's program may read.
type request struct {
	Received time.Time       `json:"received"`
	Metadata json.RawMessage `json:"metadata"`
	message  message
}

func newRelay(key []byte, requestFile string) *relay {
	const longestQueue = 10000 // as GoNB's is
	ctx := context.Background()
	// The kernel asks for input by the identity that sent the cell, so the sockets share one.
	options := []zmq4.Option{zmq4.WithID([]byte("relay")), zmq4.WithDialerRetry(5 * time.Millisecond), zmq4.WithDialerMaxRetries(-1)}
	routed := func() channel { return channel{zmq4.NewRouter(ctx), zmq4.NewDealer(ctx, options...)} }
	return &relay{
		key: key, requestFile: requestFile, setUp: findSetUp(),
		waiting: make(chan request, longestQueue), replied: make(chan struct{}, 1), ended: make(chan error, 3), ready: make(chan struct{}),
		shell: routed(), control: routed(), stdin: routed(), iopub: channel{zmq4.NewPub(ctx), zmq4.NewSub(ctx, options...)},
	}
}

// listen answers for the kernel at outer.
func (r *relay) listen(outer connection) error {
	heartbeat := zmq4.NewRep(context.Background())
	err := errors.Join(
		r.iopub.front.Listen(outer.address(outer.IOPub)),
		r.shell.front.Listen(outer.address(outer.Shell)),
		r.control.front.Listen(outer.address(outer.Control)),
		r.stdin.front.Listen(outer.address(outer.Stdin)),
		heartbeat.Listen(outer.address(outer.Heartbeat)),
	)
	if err != nil {
		return err
	}
	for _, c := range []channel{r.control, r.stdin} {
		go pass(c.front, c.back, r.standingIn(c.front, r.admit))
	}
	go pass(r.shell.front, r.shell.back, r.standingIn(r.shell.front, r.queue))
	go r.feed(r.shell.back)
	go func() {
		for ping, err := heartbeat.Recv(); err == nil; ping, err = heartbeat.Recv() {
			_ = heartbeat.Send(ping) // whoever asked may have gone
		}
	}()
	return nil
}

// dial connects to the kernel at inner, and passes on what it says.
func (r *relay) dial(inner connection) error {
	err := errors.Join(
		r.iopub.back.Dial(inner.address(inner.IOPub)), r.iopub.back.SetOption(zmq4.OptionSubscribe, ""),
		r.shell.back.Dial(inner.address(inner.Shell)),
		r.control.back.Dial(inner.address(inner.Control)),
		r.stdin.back.Dial(inner.address(inner.Stdin)),
	)
	if err == nil {
		err = r.greet()
	}
	if err != nil {
		return err
	}
	for _, c := range []channel{r.control, r.stdin} {
		go pass(c.back, c.front, func(m message) []message { return []message{m} })
	}
	go pass(r.shell.back, r.shell.front, r.noteReply)
	editor := newEditor(r.key)
	go pass(r.iopub.back, r.iopub.front, func(m message) []message {
		if field[string](m.parent, "session") == ownSession {
			return nil
		}
		return editor.edit(m)
	})
	close(r.ready)
	return nil
}

// pass sends on whatever edit makes of each message, until the kernel ends.
func pass(from, to zmq4.Socket, edit func(message) []message) {
	for received, err := from.Recv(); err == nil; received, err = from.Recv() {
		if m, ok := parse(received.Frames); ok {
			for _, m := range edit(m) {
				send(to, m)
			}
		}
	}
}

func send(to zmq4.Socket, m message) {
	_ = to.SendMulti(zmq4.NewMsgFrom(m.frames()...)) // a front end may leave at any time, and the kernel's end is the relay's
}

// admit drops a message from anyone who lacks the key.
func (r *relay) admit(m message) []message {
	if !hmac.Equal(m.signature, m.signed(r.key).signature) {
		return nil
	}
	return []message{m}
}

// queue holds back a request to run a cell, for [relay.feed].
func (r *relay) queue(m message) []message {
	admitted := r.admit(m)
	if admitted == nil || m.kind != "execute_request" {
		return admitted
	}
	r.waiting <- request{time.Now(), m.metadata, m}
	return nil
}

func (r *relay) feed(kernel zmq4.Socket) {
	for next := range r.waiting {
		if !r.await(next) {
			continue
		}
		if err := writeJSON(r.requestFile, next); err != nil {
			log.Fatal("crib-relay: ", err) // or a check would judge what the last cell saw
		}
		m := next.message
		m.content = withField(m.content, "code", defuse(field[string](m.content, "code")))
		send(kernel, m.signed(r.key))
		<-r.replied
	}
}

func (r *relay) noteReply(m message) []message {
	if m.kind == "execute_reply" {
		r.replied <- struct{}{}
	}
	return []message{m}
}
