package checks

import (
	"cmp"
	"context"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// ReadSetting returns what a user gave in its usual spelling, or an error unless each parameter but the prior is zero
// or makes sense.
func ReadSetting(s evidence.Setting) (evidence.Setting, error) {
	model, err := spike.Parse(s.Model, s.ColumnPrior)
	if err = cmp.Or(err, checkNumbers(s)); err != nil {
		return s, err
	}
	s.Model, s.ColumnPrior = model.Texts()
	s.Drop = strings.ToUpper(s.Drop)
	if s.Drop != "" && s.Drop != "A3" {
		return s, errs.Input("the assumption to drop is %.20q: only A3 can be dropped", s.Drop)
	}
	if s.Window != 0 || s.Length != 0 {
		_, err = ring.New(cmp.Or(s.Window, 1), cmp.Or(s.Length, ring.MaxLength))
	}
	return s, err
}

// Analyse returns the curve of a setting's priors and model.
func Analyse(ctx context.Context, s evidence.Setting) (*replica.Curve, error) {
	model, err := spike.Parse(s.Model, s.ColumnPrior)
	if err != nil {
		return nil, err
	}
	p, err := prior.Parse(s.Prior)
	if err != nil {
		return nil, err
	}
	return replica.AnalyseModel(ctx, model, p)
}

// withSubject returns s with the curve's priors and model.
func withSubject(s evidence.Setting, curve *replica.Curve) evidence.Setting {
	s.Prior = curve.Prior.String()
	s.Model, s.ColumnPrior = curve.Model.Texts()
	return s
}
