package cli

import (
	"os"
	"path/filepath"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// checkOutput refuses, before any work, an output that cannot be written or that would replace one of the others.
func checkOutput(output string, others ...string) error {
	for _, other := range others {
		if other != "" && sameFile(output, other) {
			return errs.Input("%q would be written over %q: give another name", output, other)
		}
	}
	return wholefile.Check(output)
}

// sameFile reports whether two paths lead to one regular file, or would once it is made.
func sameFile(a, b string) bool {
	if first, err := os.Stat(a); err == nil {
		second, err := os.Stat(b)
		return err == nil && os.SameFile(first, second) && (first.Mode().IsRegular() || first.IsDir())
	}
	return filepath.Base(a) == filepath.Base(b) && a != filepath.Dir(a) && sameFile(filepath.Dir(a), filepath.Dir(b))
}
