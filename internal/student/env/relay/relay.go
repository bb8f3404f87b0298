package main

import (
	"context"
	"crypto/hmac"
	"encoding/json"
	"errors"
	"log"
	"time"

	"github.com/go-zeromq/zmq4"
)

// A relay passes messages between one kernel and its front ends.
type relay struct {
	key         []byte
	requestFile string
	waiting     chan request // cells go to the kernel one at a time, so that the file is the running cell's
	replied     chan struct{}
}

// A request asks the kernel to run a cell. Its exported fields are what the cell's program may read.
type request struct {
	Received time.Time       `json:"received"`
	Metadata json.RawMessage `json:"metadata"`
	message  message
}

func newRelay(key []byte, requestFile string) *relay {
	const longestQueue = 10000 // as GoNB's is
	return &relay{key, requestFile, make(chan request, longestQueue), make(chan struct{}, 1)}
}

// connect dials the kernel at inner, and then answers for it at outer.
func (r *relay) connect(outer, inner connection) error {
	ctx := context.Background()
	// The kernel asks for input by the identity that sent the cell, so the sockets share one.
	options := []zmq4.Option{zmq4.WithID([]byte("relay")), zmq4.WithDialerRetry(5 * time.Millisecond), zmq4.WithDialerMaxRetries(-1)}
	type channel struct{ front, back zmq4.Socket }
	routed := func() channel { return channel{zmq4.NewRouter(ctx), zmq4.NewDealer(ctx, options...)} }
	shell, control, stdin := routed(), routed(), routed()
	iopub, heartbeat := channel{zmq4.NewPub(ctx), zmq4.NewSub(ctx, options...)}, zmq4.NewRep(ctx)
	err := errors.Join(
		iopub.back.Dial(inner.address(inner.IOPub)), iopub.back.SetOption(zmq4.OptionSubscribe, ""),
		shell.back.Dial(inner.address(inner.Shell)),
		control.back.Dial(inner.address(inner.Control)),
		stdin.back.Dial(inner.address(inner.Stdin)),
		iopub.front.Listen(outer.address(outer.IOPub)),
		shell.front.Listen(outer.address(outer.Shell)),
		control.front.Listen(outer.address(outer.Control)),
		stdin.front.Listen(outer.address(outer.Stdin)),
		heartbeat.Listen(outer.address(outer.Heartbeat)),
	)
	if err != nil {
		return err
	}
	for _, c := range []channel{control, stdin} {
		go pass(c.front, c.back, r.admit)
		go pass(c.back, c.front, func(m message) []message { return []message{m} })
	}
	go pass(shell.front, shell.back, r.queue)
	go r.feed(shell.back)
	go pass(shell.back, shell.front, r.noteReply)
	go pass(iopub.back, iopub.front, newEditor(r.key).edit)
	go func() {
		for ping, err := heartbeat.Recv(); err == nil; ping, err = heartbeat.Recv() {
			_ = heartbeat.Send(ping) // whoever asked may have gone
		}
	}()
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
