package cli

import "github.com/spikecheck/spikecheck/theory/spike"

// modelFlags choose how the signal is observed.
type modelFlags struct {
	Model       string        `help:"The model: wigner (the default), rectangular:α or tensor:p." placeholder:"M"`
	ColumnPrior priorArgument `help:"The law of a rectangular model's columns; gaussian by default." placeholder:"P"`
}

func (f modelFlags) model() (spike.Model, error) {
	columns, err := f.ColumnPrior.text()
	if err != nil {
		return spike.Model{}, err
	}
	return spike.Parse(f.Model, columns)
}
