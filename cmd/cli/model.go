package cli

import (
	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// modelFlags choose how the signal is observed.
type modelFlags struct {
	Model       string        `help:"The model: wigner (the default), rectangular:α or tensor:p." placeholder:"M"`
	ColumnPrior priorArgument `help:"The law of a rectangular model's columns; gaussian by default." placeholder:"P"`
}

func (f modelFlags) model() (spike.Model, error) { return spike.Parse(f.Model, string(f.ColumnPrior)) }

// analyse returns the curve of a prior in the model.
func (f modelFlags) analyse(s *session, a priorArgument) (*replica.Curve, error) {
	return checks.Analyse(s.ctx, evidence.Setting{Prior: string(a), Model: f.Model, ColumnPrior: string(f.ColumnPrior)})
}
