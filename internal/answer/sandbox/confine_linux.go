package sandbox

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"unsafe"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// Available returns nil if programs can be confined here, and otherwise says why not.
func Available() error {
	if measure(os.Getpid()).memory == 0 {
		return errors.New("/proc is not mounted, so a program's memory cannot be watched")
	}
	result := make(chan error)
	go onSpareThread(func() { result <- confineThread(nil, nil) })
	return <-result
}

// confineThread confines the calling thread for good.
func confineThread(read, write []string) error {
	if err := seccomp.SetNoNewPrivs(); err != nil {
		return fmt.Errorf("cannot give up privileges: %w", err)
	}
	if err := restrictFiles(read, write); err != nil {
		return err
	}
	return seccomp.LoadFilter(seccomp.Filter{Policy: seccomp.Policy{
		DefaultAction: seccomp.ActionAllow,
		Syscalls: []seccomp.SyscallGroup{{
			Action: seccomp.ActionErrno,
			Names:  []string{"socket", "socketpair", "io_uring_setup", "ptrace", "kill"},
		}},
	}})
}

// restrictFiles calls Landlock directly, since go-landlock binds every thread of a process.
func restrictFiles(read, write []string) error {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return fmt.Errorf("this kernel or container does not offer Landlock, which needs Linux 5.13 or later and \"landlock\" among the enabled security modules (%w)", errno)
	}
	const (
		readFile = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE
		version1 = unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1
	)
	attr := unix.LandlockRulesetAttr{Handled_access_fs: version1}
	if version >= 3 {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return fmt.Errorf("making a Landlock ruleset: %w", errno)
	}
	defer unix.Close(int(ruleset))

	for access, paths := range map[uint64][]string{readFile: read, attr.Handled_access_fs: write} {
		for _, path := range paths {
			if err := allow(ruleset, path, access); err != nil && !errors.Is(err, os.ErrNotExist) {
				return fmt.Errorf("allowing %s: %w", path, err)
			}
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return fmt.Errorf("applying Landlock: %w", errno)
	}
	return nil
}

func allow(ruleset uintptr, path string, access uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// computing lists the system calls that a running Go program needs in order to
// compute, sleep and print.
var computing = []string{
	"read", "pread64", "write", "close", "exit", "exit_group", "restart_syscall",
	"mmap", "munmap", "mprotect", "madvise",
	"clone", "futex", "sched_yield", "sched_getaffinity", "getpid", "gettid", "tgkill",
	"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack",
	"nanosleep", "clock_gettime", "getrusage", "getrandom",
	"epoll_create1", "epoll_ctl", "epoll_pwait", "eventfd2",
}

// Filters returns seccomp programs, as arrays of struct sock_filter, that leave
// the Go process pid able only to compute. It can then open no file, start no
// process and signal no other. The process must load them itself, in order,
// since they would have stopped it from being started.
func Filters(pid int) ([][]byte, error) {
	// One condition to a filter: the assembler mistakes the argument of a failed
	// condition for the number of the call in any rule that follows.
	deny := func(call string, test seccomp.Operation, value uint64) seccomp.Policy {
		rule := seccomp.NameWithConditions{Name: call, Conditions: seccomp.ArgumentConditions{{Operation: test, Value: value}}}
		return seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{
			{Action: seccomp.ActionErrno, NamesWithCondtions: []seccomp.NameWithConditions{rule}},
		}}
	}
	var filters [][]byte
	for _, policy := range []seccomp.Policy{
		deny("clone", seccomp.BitsNotSet, unix.CLONE_THREAD),
		deny("tgkill", seccomp.NotEqual, uint64(pid)),
		{DefaultAction: seccomp.ActionErrno, Syscalls: []seccomp.SyscallGroup{{Action: seccomp.ActionAllow, Names: computing}}},
	} {
		instructions, err := policy.Assemble()
		if err != nil {
			return nil, err
		}
		raw, err := bpf.Assemble(instructions)
		if err != nil {
			return nil, err
		}
		filter, err := binary.Append(nil, binary.NativeEndian, raw)
		if err != nil {
			return nil, err
		}
		filters = append(filters, filter)
	}
	return filters, nil
}
