package posterior_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// The information of twelve variables, summed over all 4096 states of each instance.
func Example() {
	m := posterior.Model{Prior: prior.MustParse("rademacher"), N: 12, Channel: model.Gaussian{Variance: 0.25}}
	values, err := m.Information(context.Background(), 2000, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("I/n = %.2f\n", stat.Mean(values, nil))
	// Output: I/n = 0.55
}

// In this hard phase the potential's global minimum is 0.177, and AMP stops in a local one at 0.208.
func ExampleGibbs() {
	g := posterior.Gibbs{Prior: prior.MustParse("community:0.05"), Delta: 1.2, N: 2000, Start: posterior.FromSignal}
	sampled, err := g.Information(context.Background(), 6, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("I/n = %.2f\n", stat.Mean(sampled.Runs, nil))
	// Output: I/n = 0.18
}
