package main

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
)

// A connection says where a kernel listens, as Jupyter's connection file does.
type connection struct {
	Transport string `json:"transport"`
	IP        string `json:"ip"`
	Key       string `json:"key"`
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Stdin     int    `json:"stdin_port"`
	IOPub     int    `json:"iopub_port"`
	Heartbeat int    `json:"hb_port"`
}

func readConnection(path string) (c connection, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	return c, err
}

func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func (c connection) address(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.IP, port)
	}
	return fmt.Sprintf("tcp://%s:%d", c.IP, port)
}

// A message is one of Jupyter's, as it travels.
type message struct {
	route                             [][]byte // up to and including the delimiter
	signature                         []byte
	header, parent, metadata, content []byte
	buffers                           [][]byte
	kind                              string
}

const delimiter = "<IDS|MSG>"

// parse returns false for frames that are not a message.
func parse(frames [][]byte) (m message, ok bool) {
	i := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if i < 0 || len(frames) < i+6 {
		return m, false
	}
	m = message{frames[:i+1], frames[i+1], frames[i+2], frames[i+3], frames[i+4], frames[i+5], frames[i+6:], ""}
	m.kind = field[string](m.header, "msg_type")
	return m, true
}

func (m message) frames() [][]byte {
	return slices.Concat(m.route, [][]byte{m.signature, m.header, m.parent, m.metadata, m.content}, m.buffers)
}

// signed returns the message with the signature that the key gives it.
func (m message) signed(key []byte) message {
	if len(key) > 0 {
		mac := hmac.New(sha256.New, key)
		mac.Write(slices.Concat(m.header, m.parent, m.metadata, m.content))
		m.signature = fmt.Appendf(nil, "%x", mac.Sum(nil))
	}
	return m
}

// printing returns a new message, in answer to the same request as m, that prints text on a stream.
func (m message) printing(stream, text string) message {
	m.kind, m.buffers = "stream", nil
	m.header = withField(withField(m.header, "msg_type", m.kind), "msg_id", rand.Text())
	m.content = withField(withField(nil, "name", stream), "text", text)
	return m
}

// An object is the content of a message that the relay writes itself.
type object map[string]any

// answer returns a new message in answer to the request m.
func (m message) answer(kind string, content object) message {
	header := withField(withField(m.header, "msg_type", kind), "msg_id", rand.Text())
	data, _ := json.Marshal(content) // it holds plain values
	return message{route: m.route, header: header, parent: m.header, metadata: []byte("{}"), content: data, kind: kind}
}

// field returns a member of a JSON object, or the zero value if it has none of that type.
func field[T any](object []byte, name string) (value T) {
	var members map[string]json.RawMessage
	if json.Unmarshal(object, &members) == nil {
		_ = json.Unmarshal(members[name], &value)
	}
	return value
}

// withField returns a JSON object with one member set.
func withField[T string | []string](object []byte, name string, value T) []byte {
	members := map[string]json.RawMessage{}
	_ = json.Unmarshal(object, &members)   // no object, no other members
	members[name], _ = json.Marshal(value) // text can always be written
	object, _ = json.Marshal(members)
	return object
}
