package random_test

import (
	"fmt"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/random"
)

func TestNeighbouringPathsGiveDistinctStreams(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range random.Seed(20) {
		for i := range 20 {
			for j := range 20 {
				seen[seed.At(i).At(j).Rand().Uint64()] = true
			}
		}
	}
	if len(seen) != 20*20*20 {
		t.Errorf("only %d distinct streams", len(seen))
	}
}

func ExampleSeed() {
	run, again := random.Seed(1).At(7), random.Seed(1).At(7)
	fmt.Println(run.Named("noise") == again.Named("noise"), run.Named("noise") == run.Named("signal"))
	// Output: true false
}
