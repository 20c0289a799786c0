package main

import (
	"os"
	"path/filepath"

	"github.com/spikecheck/spikecheck/cmd/spikecheck/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// dataCommands work on a user's own code and data.
type dataCommands struct {
	Sample   sampleCommand   `cmd:"" help:"Write an instance and its signal to files."`
	Judge    judgeCommand    `cmd:"" help:"Say whether a correct AMP could have produced your code's errors."`
	Estimate estimateCommand `cmd:"" help:"Estimate the signal in your matrix, or the two groups in your graph."`
}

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
