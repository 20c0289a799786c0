package cli_test

import (
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/cmd/cli"
)

// The whole of a program whose verify, claims, report and fuzz know only the paper's first claim.
func ExampleMain() {
	suite := paper.Suite()
	suite.Claims, suite.Program = suite.Claims[:1], nil // repeat commands then call this program
	cli.Main(suite)
}
