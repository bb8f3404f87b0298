package advice

import _ "embed"

// Source is the package's code, for building the kernel's relay.
//
//go:embed advice.go
var Source []byte
