package acceptance

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// These read Linux's /proc. Elsewhere they find nothing.

// processesWith returns the folder of each process that has a variable set to a value.
func processesWith(name, value string) []string {
	var found []string
	for _, path := range must(filepath.Glob("/proc/[0-9]*/environ")) {
		if variables, _ := os.ReadFile(path); bytes.Contains(variables, []byte(name+"="+value+"\x00")) {
			found = append(found, filepath.Dir(path))
		}
	}
	return found
}

func (s *student) processes() []string { return processesWith("CRIB_TEST_STUDENT", s.home) }

// programs names what the student has running.
func (s *student) programs() []string {
	var names []string
	for _, process := range s.processes() {
		if name, err := os.ReadFile(process + "/comm"); err == nil {
			names = append(names, strings.TrimSpace(string(name)))
		}
	}
	return names
}

// residentMB adds up the memory that processes hold.
func residentMB(processes []string) int {
	total := 0
	for _, process := range processes {
		var size, resident int
		statm, _ := os.ReadFile(process + "/statm")
		_, _ = fmt.Sscan(string(statm), &size, &resident) // a process that has ended holds nothing
		total += resident * os.Getpagesize()
	}
	return total / 1e6
}

// listening returns the addresses, in the kernel's hexadecimal, on which a TCP port is open.
func listening(port string) []string {
	const listen = "0A"
	var addresses []string
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table)
		for line := range strings.Lines(string(text)) {
			fields := strings.Fields(line)
			if address, ok := strings.CutSuffix(fields[1], fmt.Sprintf(":%04X", must(strconv.Atoi(port)))); ok && fields[3] == listen {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}
