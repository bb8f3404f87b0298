//go:build !linux

package harness

import "errors"

func load([]byte) error { return errors.New("seccomp needs Linux") }
