package information_test

import (
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func ExampleJumps() {
	curve, _ := replica.Analyse(context.Background(), prior.MustParse("bernoulli:0.02"))
	fmt.Printf("%.5g\n", information.Jumps(curve))
	// Output: [0.0012362]
}
