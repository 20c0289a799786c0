package amp_test

import (
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// AMP on a lazy matrix, from a spectral start.
func Example() {
	traces, err := amp.Experiment{Prior: prior.MustParse("rademacher"), Delta: 0.25, N: 100_000, Steps: 6, Runs: 1}.Run(context.Background())
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.1f\n", traces[0][6].MSE)
	// Output: 0.1
}
