package ring_test

import (
	"fmt"
	"testing"

	"github.com/spikecheck/spikecheck/theory/ring"
)

func TestTheWindowMustFitTheRing(t *testing.T) {
	for shape, fits := range map[[2]int]bool{{0, 8}: false, {4, 8}: false, {4, 9}: true, {1, -5}: false, {1 << 62, 9}: false, {1, 1 << 40}: false} {
		if _, err := ring.New(shape[0], shape[1]); (err == nil) != fits {
			t.Errorf("w, L = %v: %v", shape, err)
		}
	}
}

func Example() {
	r, _ := ring.New(1, 5)
	for mu := range r.Blocks() {
		fmt.Println(mu, r.Weight(0, mu), r.InSeed(mu), r.Average([]float64{4, 0, 0, 0, 0, 0}, mu))
	}
	// Output:
	// 0 0.5 true 2
	// 1 0.25 false 1
	// 2 0 false 0
	// 3 0 false 0
	// 4 0 true 0
	// 5 0.25 true 1
}
