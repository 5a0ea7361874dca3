package system

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// Platform is the system and the processor that this build is for.
const Platform = runtime.GOOS + "/" + runtime.GOARCH

// Version is what the go command stamped on this build: a tag, or a time and a commit, with +dirty for
// a changed checkout. It is (devel) for source that was not in a git checkout, and under `go run`.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// Build names this build in full.
func Build() string { return fmt.Sprintf("%s (%s, %s)", Version(), runtime.Version(), Platform) }
