package answer

import (
	"fmt"
	"strings"
)

// Unsettled is the error for answers that the machine stopped each time they
// were tried, as it does when short of memory. Their marks are not known.
type Unsettled struct {
	Exercises []string // their ids
	// Report holds the other answers' results. Those of Exercises are not to be kept.
	Report *Report
}

func (u *Unsettled) Error() string {
	return fmt.Sprintf("%s could not be checked, because this machine is short of memory or too busy: try again",
		strings.Join(u.Exercises, ", "))
}
