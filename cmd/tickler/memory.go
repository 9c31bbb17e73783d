package main

import (
	"os"
	"runtime/debug"
)

const (
	// runGCPercent is below Go's 100, since nearly all of the daemon's heap is jobs and grammars, which stay.
	runGCPercent = 40
	// parseGCPercent spares a short run the collections while it compiles the grammars.
	parseGCPercent = 800
)

// defaultGCPercent gives way to GOGC.
func defaultGCPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
