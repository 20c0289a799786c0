package cli

import (
	"os"
	"runtime/debug"
	"strings"
)

// invocation returns the words that start this program again. A binary that go run built is gone by then, so its
// package is named in its place.
func invocation() []string {
	if build, known := debug.ReadBuildInfo(); known && strings.Contains(os.Args[0], "go-build") {
		if build.Path == "command-line-arguments" { // go run was given files
			return []string{"go", "run", "."}
		}
		return []string{"go", "run", build.Path}
	}
	return os.Args[:1]
}
