package paper_test

import (
	"fmt"

	"github.com/spikecheck/spikecheck/checks/paper"
)

func ExampleSuite() {
	for _, claim := range paper.Suite().Claims {
		if claim.Headline {
			fmt.Println(claim.ID)
		}
	}
	// Output:
	// se-tracks-amp
	// se-monotone
	// mutual-information
	// threshold-order
	// threshold-saturation
}
