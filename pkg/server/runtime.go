package server

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	heapFloor = 32 << 20
	// softMemoryLimit is above all that the budget lets callers hold.
	softMemoryLimit = 400 << 20
)

var ballast []byte

// TuneRuntime keeps the collector from running many times a second, as it would on a busy server
// whose live heap is a few megabytes. The ballast is never touched, so it takes no memory itself,
// and unlike a higher GOGC it does not multiply a heap that grows. Setting GOGC turns it off.
func TuneRuntime() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, heapFloor)
		runtime.KeepAlive(ballast)
	}
}

// LimitMemory has the collector work harder as a server nears softMemoryLimit, where it would
// otherwise let the heap grow to twice what is in use. Setting GOMEMLIMIT replaces the limit.
func LimitMemory() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
}
