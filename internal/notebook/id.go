package notebook

import "regexp"

var validID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// ValidID reports whether the notebook format allows a cell to have this id.
func ValidID(id string) bool { return validID.MatchString(id) }
