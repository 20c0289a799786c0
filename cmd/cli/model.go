package cli

import (
	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// modelFlags choose how the signal is observed.
type modelFlags struct {
	Model       string        `help:"The model: wigner (the default), rectangular:α or tensor:p." placeholder:"M"`
	ColumnPrior priorArgument `help:"The law of a rectangular model's columns; gaussian by default." placeholder:"P"`
}

// mostCurves bounds the memory of a long batch.
const mostCurves = 10_000

// analyse returns the curve of a prior in the model. A session analyses it once.
func (f modelFlags) analyse(s *session, a priorArgument) (*replica.Curve, error) {
	subject := evidence.Setting{Prior: string(a), Model: f.Model, ColumnPrior: string(f.ColumnPrior)}
	if curve, known := s.curves[subject]; known {
		return curve, nil
	}
	curve, err := checks.Analyse(s.ctx, subject)
	if err != nil {
		return nil, err
	}
	if len(s.curves)%mostCurves == 0 {
		s.curves = map[evidence.Setting]*replica.Curve{}
	}
	s.curves[subject] = curve
	return curve, nil
}

// analyseAt is analyse for a command that also needs Δ.
func (f modelFlags) analyseAt(s *session, a priorArgument, noise noiseFlags) (curve *replica.Curve, delta float64, err error) {
	if delta, err = noise.delta(); err != nil {
		return nil, 0, err
	}
	if curve, err = f.analyse(s, a); err != nil {
		return nil, 0, err
	}
	return curve, delta, curve.CheckDelta(delta)
}
