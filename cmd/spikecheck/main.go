// Command spikecheck checks the theory of rank-one matrix estimation numerically. Run it with --help.
package main

import (
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/cmd/cli"
)

func main() { cli.Main(paper.Suite()) }
