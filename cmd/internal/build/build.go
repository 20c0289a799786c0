// Package build compiles the spikecheck binary for the tools that test it from outside.
package build

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// Root returns the directory of the module that the current directory lies in.
func Root(ctx context.Context) (string, error) {
	out, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("run this inside a clone of spikecheck: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}

// Binary builds spikecheck into dir, with extra flags for go build, and returns its path.
func Binary(ctx context.Context, dir string, flags ...string) (string, error) {
	path := filepath.Join(dir, "spikecheck")
	arguments := append(append([]string{"build", "-o", path}, flags...), "github.com/spikecheck/spikecheck/cmd/spikecheck")
	if out, err := exec.CommandContext(ctx, "go", arguments...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
}
