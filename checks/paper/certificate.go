package paper

import (
	"context"
	"errors"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/agreement"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden/certify"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// citeCertificate adds the proved enclosures of the trial's thresholds to its notes, and returns the
// comparisons of the float64 thresholds with them.
func citeCertificate(ctx context.Context, t *checks.Trial) (checks.Comparisons, error) {
	if t.Effort == checks.Quick || !t.P0.Discrete || t.Model != "" {
		return nil, nil
	}
	if atoms := len(t.P0.Components); t.Effort == checks.Standard && atoms > 200 {
		t.Notef("A certificate for %d atoms is slow, and is left to --thorough.", atoms)
		return nil, nil
	}
	c, err := certify.Prove(ctx, t.P0.Spec)
	if _, undecided := errors.AsType[*errs.ConvergenceError](err); undecided {
		t.Notef("There is %v.", err)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	t.Notef("Certificate, from interval arithmetic: %s. Δ_AMP: %v, Δ_RS: %v, spinodal: %v.", c.Conclusion(), c.AMP, c.RS, c.Spinodal)
	found := t.Curve.Thresholds
	return checks.Comparisons{
		agreement.CompareCount("turning points against the certificate", len(t.Curve.Turns), c.TurningPoints),
		compareEnclosure("Δ_AMP", found.AMP, c.AMP),
		compareEnclosure("Δ_RS", found.RS, c.RS),
		compareEnclosure("the spinodal", found.Spinodal, c.Spinodal),
	}, nil
}

func compareEnclosure(name string, measured float64, proved *certify.Enclosure) evidence.Comparison {
	comparison := evidence.Comparison{
		Name: name + " against the certificate", Relation: evidence.Equal,
		Origin: "half the width of the proved interval, and the thresholds' accuracy, 1e-10 relative",
	}
	if proved == nil {
		comparison.Add(0, measured, math.Inf(1), 0)
		return comparison
	}
	low, _ := proved.Low.Float64()
	high, _ := proved.High.Float64()
	comparison.Add(0, measured, low/2+high/2, (high-low)/2+replica.ThresholdAccuracy*low)
	return comparison
}
