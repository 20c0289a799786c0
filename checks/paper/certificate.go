package paper

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/agreement"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden/certify"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// At standard effort, a certificate is tried for at most so many atoms. One of saturation evaluates the channel
// some twenty times as often.
const mostCertifiedAtoms, mostSaturatedAtoms = 200, 20

// prove runs a proof if the trial can afford it, and reports whether there is a result. Otherwise it notes why not.
func prove[Result any](t *checks.Trial, mostAtoms int, proof func() (Result, error)) (result Result, proved bool, err error) {
	if t.Effort == checks.Quick || !certify.Covers(t.P0.Spec, t.Curve.Model) {
		return result, false, nil
	}
	atoms := len(t.P0.Components)
	if columns := t.Curve.Model.Columns; columns != nil {
		atoms = max(atoms, len(columns.Components))
	}
	if t.Effort == checks.Standard && atoms > mostAtoms {
		t.Notef("A certificate for %d atoms is slow, and is left to --thorough.", atoms)
		return result, false, nil
	}
	result, err = proof()
	if _, undecided := errors.AsType[*errs.ConvergenceError](err); undecided {
		t.Notef("There is %v.", err)
		return result, false, nil
	}
	return result, err == nil, err
}

// recordProof adds a statement to what is proved. It names any prior that the parser changed.
func recordProof(t *checks.Trial, statement string) {
	sentences := []string{"By interval arithmetic, " + statement + "."}
	for _, p := range []*prior.Prior{t.P0, t.Curve.Model.Columns} {
		if p != nil && p.Spec.Changes() != nil {
			sentences = append(sentences, fmt.Sprintf("That is for %s, and not for %s as written: %s.", p.Spec.Exact(), p.Spec.Text, strings.Join(p.Spec.Changes(), ", and ")))
		}
	}
	t.Proved = append(t.Proved, strings.Join(sentences, " "))
}

// citeCertificate records the proved enclosures of the trial's thresholds, and compares the float64 ones with them.
func citeCertificate(ctx context.Context, t *checks.Trial) (checks.Comparisons, error) {
	c, proved, err := prove(t, mostCertifiedAtoms, func() (certify.Certificate, error) {
		return certify.ProveModel(ctx, t.P0.Spec, t.Curve.Model)
	})
	if !proved {
		return nil, err
	}
	recordProof(t, fmt.Sprintf("%s. Δ_AMP: %v, Δ_RS: %v, spinodal: %v", c.Conclusion(), c.AMP, c.RS, c.Spinodal))
	found := t.Curve.Thresholds
	return checks.Comparisons{
		agreement.CompareCount("turning points against the certificate", len(t.Curve.Turns), c.TurningPoints),
		compareEnclosure("Δ_AMP", found.AMP, c.AMP),
		compareEnclosure("Δ_RS", found.RS, c.RS),
		compareEnclosure("the spinodal", found.Spinodal, c.Spinodal),
	}, nil
}

// citeSaturation records what is proved of the rings with r's window. It compares with that the float64 threshold of
// r, and that of the shortest ring whose threshold is enclosed.
func citeSaturation(ctx context.Context, t *checks.Trial, r ring.Ring, threshold float64) (checks.Comparisons, error) {
	if !t.Curve.SatisfiesA3() {
		return nil, nil
	}
	s, proved, err := prove(t, mostSaturatedAtoms, func() (certify.Saturation, error) {
		return certify.ProveSaturation(ctx, t.P0.Spec, t.Curve.Model, r.Window())
	})
	if !proved {
		return nil, err
	}
	if s.Coupled == nil {
		recordProof(t, s.Conclusion())
		return checks.Comparisons{compareEnclosure("the coupled threshold", threshold, nil)}, nil
	}
	recordProof(t, fmt.Sprintf("%s. Δ_RS: %v", s.Conclusion(), s.RS))
	low, _ := s.Coupled.Low.Float64()
	passes := evidence.Comparison{Name: "the coupled threshold against the certificate's lower bound", Relation: evidence.AtLeast, Axis: "L", Origin: "the accuracy of a coupled threshold, 1e-10 relative"}
	if !math.IsInf(threshold, 1) {
		passes.Add(float64(r.Length), threshold, low, coupled.Accuracy*low)
	}
	if s.Length == 0 || s.Length > ring.MaxLength {
		return checks.Comparisons{passes}, nil
	}
	r.Length = s.Length
	threshold, err = coupled.Threshold(ctx, t.Curve, r)
	return checks.Comparisons{passes, compareEnclosure(fmt.Sprint("the coupled threshold at L = ", r.Length), threshold, s.Coupled)}, err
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
