package env

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// quickBuild returns a shell function that builds main.go with the compiler and
// linker alone. "go build" spends two fifths of a cell's time in finding that
// [warmPackages] have not changed, so this asks where they are once for each kernel.
//
// The function fails on anything else: another import, another file, a directive,
// other flags, or a mistake. Then "go build" runs, and the messages are its own.
func quickBuild(goTool toolchain) string {
	if runtime.GOOS != "linux" { // elsewhere "go build" passes flags of its own
		return "quick() { false; }"
	}
	tools := filepath.Join(filepath.Dir(goTool.path), "..", "pkg", "tool", "linux_"+runtime.GOARCH)
	return fmt.Sprintf(`quick() {
	[ "GOFLAGS=$GOFLAGS" = %[1]s ] && [ "$(echo *.go)" = main.go ] || return
	! grep -Eq '//go:|["/]internal["/]' main.go || return
	if ! { [ .packages -nt go.mod ] && [ .packages -nt go.work ]; }; then
		%[2]s list -export -deps -f '{{with .Export}}packagefile {{$.ImportPath}}={{.}}{{end}}' %[3]s >.listed || return
		mv .listed .packages
	fi
	%[4]s/compile -p main -complete -dwarf=false -importcfg .packages -pack -o .main.a ./main.go &&
		%[4]s/link -s -w -importcfg .packages -o "$1" .main.a
}`, shellQuote(goSettings[0]), shellQuote(goTool.path), strings.Join(warmPackages, " "), shellQuote(tools))
}
