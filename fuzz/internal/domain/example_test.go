package domain_test

import (
	"fmt"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/fuzz/internal/domain"
)

func ExampleOf() {
	d, _ := domain.Of(&checks.Claim{Domain: checks.Domain{Priors: checks.CentredPriors, Noise: checks.ClearNoise}})
	fmt.Println(d.Name)
	// Output: centred at a clear Δ
}
