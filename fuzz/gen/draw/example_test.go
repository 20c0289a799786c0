package draw_test

import (
	"fmt"

	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
)

func Example() {
	p, err := prior.Parse(draw.Centred(random.Seed(1).Rand()))
	fmt.Println(p.Centred, err)
	// Output: true <nil>
}
