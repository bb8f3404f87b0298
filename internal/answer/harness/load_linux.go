package harness

import (
	"fmt"
	"runtime"
	"syscall"
	"unsafe"
)

// load applies a seccomp filter to every thread of this process.
func load(filter []byte) error {
	const setModeFilter, allThreads = 1, 1
	call, ok := map[string]uintptr{"amd64": 317, "arm64": 277}[runtime.GOARCH]
	if !ok {
		return fmt.Errorf("seccomp is not set up for %s", runtime.GOARCH)
	}
	program := syscall.SockFprog{
		Len:    uint16(len(filter) / syscall.SizeofSockFilter),
		Filter: (*syscall.SockFilter)(unsafe.Pointer(&filter[0])),
	}
	if thread, _, errno := syscall.Syscall(call, setModeFilter, allThreads, uintptr(unsafe.Pointer(&program))); thread != 0 {
		return fmt.Errorf("loading a seccomp filter: %w", errno)
	}
	return nil
}
