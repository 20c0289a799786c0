// Command outside is a suite of one claim, as another module would write it.
package main

import (
	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/cmd/cli"
)

func main() {
	cli.Main(checks.Suite{Title: "A note on linear estimators", Authors: []string{"The authors"}, Claims: []*checks.Claim{linearBound}})
}
