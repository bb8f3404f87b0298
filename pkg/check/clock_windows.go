package check

import "time"

// processorTime is not measured here, so the clock alone stops an answer.
func processorTime() time.Duration { return 0 }
