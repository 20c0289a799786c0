package paper

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

func coupledSEMonotone() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "coupled-se-monotone", Source: "Section 4",
			Title:     "Coupled state evolution is monotone",
			Statement: "Under coupled state evolution the profile falls in time, block by block, and two profiles that are ordered stay ordered.",
			Formula:   `E_\mu^{(t+1)} = \mathrm{mmse}\!\left(\frac{v - \sum_\nu \Lambda_{\mu\nu} E_\nu^{(t)}}{\Delta}\right) \le E_\mu^{(t)}`,
			Method: "The recursion runs from E = v, and beside it from a jagged profile below v. Every block is compared at every step. " +
				"The last step is recomputed from the formula, one block at a time.",
			Assumptions: []string{"A1"},
		},
		Uses:   checks.Delta | checks.Coupling,
		Fixed:  slices.Concat(onPrior(sparsePrior, 0.0011, 0.00125), onPrior(communityPrior, 1.2), onPrior("rademacher", 0.5)),
		Plan:   inEachPhase,
		Models: inEveryModel(generalCoupling, generalCoupling),
		Check: checks.Against(paperRing, []checks.Decoy[ringVersion]{
			{Name: "a negative coupling", Version: negativeCoupling},
			{Name: "weights that sum to 2", Gross: true, Version: scaledWeights(2)},
		}, func(ctx context.Context, t *checks.Trial) (checks.Compare[ringVersion], error) {
			if _, err := solve(t); err != nil {
				return nil, err
			}
			r, err := ringOf(t, 2, 12)
			return func(alter ringVersion) (checks.Comparisons, error) { return compareProfiles(ctx, t, alter(r)) }, err
		}),
	}
}

const generalCoupling = `E_\mu^{(t+1)} = \mathrm{mmse}\left(\sum_c A_{c\mu}\, g\left(v - \sum_\nu A_{c\nu} E_\nu^{(t)}\right)\right) \le E_\mu^{(t)}`

func negativeCoupling(r ring.Ring) ring.Ring {
	r.Weights = slices.Clone(r.Weights)
	r.Weights[0], r.Weights[r.Window()] = r.Weights[0]+4*r.Weights[r.Window()], -r.Weights[r.Window()]
	return r
}

func compareProfiles(ctx context.Context, t *checks.Trial, r ring.Ring) (checks.Comparisons, error) {
	const origin = "the table's accuracy, 1e-12 relative, in two overlaps and in the two γ that gave them"
	falls := evidence.Comparison{Name: "largest rise of a block's error, over its overlap", Relation: evidence.AtMost, Axis: "step", Origin: origin}
	ordered := evidence.Comparison{Name: "largest excess of the lower profile over the upper, over its overlap", Relation: evidence.AtMost, Axis: "step", Origin: origin}
	upper := coupled.NewState(t.Curve.Channel, r, t.Delta, func(int) float64 { return 0 })
	// Any other start will do. This one is jagged, with overlaps from 0 to v/3.
	lower := coupled.NewState(t.Curve.Channel, r, t.Delta, func(mu int) float64 { return t.P0.V * float64(mu*mu%7) / 12 })
	tolerance := 2 * (replica.Accuracy + gainError(t.Curve, t.P0.V, t.Delta))
	var before []float64
	for step := range checks.ByEffort(t.Effort, 20, 100, 1000) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		before = append(before[:0], upper.Overlaps...)
		upper.Step()
		lower.Step()
		falls.Add(float64(step+1), largestShortfall(upper.Overlaps, before), 0, tolerance)
		ordered.Add(float64(step+1), largestShortfall(lower.Overlaps, upper.Overlaps), 0, tolerance)
	}
	return checks.Comparisons{falls, ordered, recomputeStep(t, r, before, upper.Errors())}, nil
}

// largestShortfall returns the most by which overlaps fall below their floors, relative to the larger of the two.
func largestShortfall(overlaps, floors []float64) float64 {
	largest := 0.0
	for mu, floor := range floors {
		if overlaps[mu] < floor {
			largest = max(largest, (floor-overlaps[mu])/max(math.Abs(floor), math.Abs(overlaps[mu])))
		}
	}
	return largest
}

func recomputeStep(t *checks.Trial, r ring.Ring, overlaps, after []float64) evidence.Comparison {
	comparison := evidence.Comparison{Name: "overlap after the last step against the formula", Relation: evidence.Equal, Axis: "μ", Key: true, Origin: "the table's accuracy, 1e-12 of v, and that of the formula"}
	for mu := 0; mu < r.Blocks(); mu += max(1, r.Blocks()/checks.ByEffort(t.Effort, 8, 32, 128)) {
		snr := 0.0
		// The triangle Λ is AᵀA, where A averages w + 1 blocks in a row. The gain acts between the two.
		width := float64(r.Window() + 1)
		for first := mu - r.Window(); first <= mu; first++ {
			mean := 0.0
			for nu := first; nu <= first+r.Window(); nu++ {
				mean += overlaps[r.Wrap(nu)] / width
			}
			snr += t.Curve.Gain(mean, t.Delta).SNR / width
		}
		if r.InSeed(mu) {
			continue
		}
		predicted := t.Curve.At(snr).MMSE
		comparison.Add(float64(mu), t.P0.V-after[mu], t.P0.V-predicted, 2*replica.Accuracy*t.P0.V)
	}
	return comparison
}
