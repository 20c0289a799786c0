package paper

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// identityVersion builds the posterior at assumed·Δ, takes diagonal·c_n, and has slope·Σ(y − ⟨y⟩)²/n in I-MMSE.
type identityVersion struct{ assumed, diagonal, slope float64 }

// differenceStep is the relative step in 1/Δ of the derivative in I-MMSE. Both ends see the same instances.
const differenceStep = 1e-4

func finiteIdentities() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "finite-identities", Source: "Appendix B, Lemma 32",
			Title: "Identities that hold at every size",
			Statement: "At every n the information is the free energy plus a constant, its derivative in 1/Δ is the matrix error (I-MMSE), " +
				"and the signal behaves as one more sample of the posterior (Nishimori).",
			Formula: `\frac{I}{n} = -\frac{\mathbb{E} \ln \mathcal{Z}}{n} + \frac{v^2}{4\Delta} + c_n, \qquad ` +
				`\frac{d(I/n)}{d\Delta^{-1}} = \frac{1}{2n^2} \sum_{i \le j} \mathbb{E} (s_i s_j - \langle x_i x_j \rangle)^2`,
			Method: "Both sides of each identity are summed exactly over every state, on the same instances, and the mean of their difference is tested. " +
				"The information is taken as the prior's entropy less the posterior's. " +
				"Where chains mix well, Gibbs sampling integrates I-MMSE along both of its paths, and must find the same information.",
			Assumptions: []string{"A1"},
		},
		Uses: checks.Delta | checks.N | checks.Runs,
		Fixed: []evidence.Setting{
			{Prior: "bernoulli:0.3", Delta: 0.05}, {Prior: "bernoulli:0.04", Delta: 0.03}, {Prior: "atoms:-1=0.2,0=0.3,1=0.5", Delta: 0.25},
		},
		Plan: func(c *replica.Curve) []evidence.Setting {
			return []evidence.Setting{{Delta: information.ModerateNoise(c)}}
		},
		Check: checks.Against(identityVersion{1, 1, 0.5}, []checks.Decoy[identityVersion]{
			{Name: "the posterior at 1.2 Δ", Version: identityVersion{1.2, 1, 0.5}},
			{Name: "no c_n", Version: identityVersion{1, 0, 0.5}},
			{Name: "I-MMSE with 1/4 for 1/2", Gross: true, Version: identityVersion{1, 1, 0.25}},
		}, checkFiniteIdentities),
	}
}

func checkFiniteIdentities(ctx context.Context, t *checks.Trial) (checks.Compare[identityVersion], error) {
	if err := information.PlanExactSums(t, information.LeastPairedN, 10, checks.ByEffort(t.Effort, 2000, 8000, 80_000)); err != nil {
		return nil, err
	}
	estimators, err := compareEstimators(ctx, t)
	if err != nil {
		return nil, err
	}
	// sums[assumed] holds the instances at 1/Δ, and at 1/Δ raised by the step.
	sums := map[float64]*[2][]posterior.Sum{}
	return func(version identityVersion) (checks.Comparisons, error) {
		if sums[version.assumed] == nil {
			var ends [2][]posterior.Sum
			for end, delta := range [...]float64{t.Delta, t.Delta / (1 + differenceStep)} {
				m := posterior.Model{Prior: t.P0, N: t.N, Channel: model.Gaussian{Variance: delta}, Assumed: model.Gaussian{Variance: version.assumed * delta}}
				var err error
				if ends[end], err = m.Sums(ctx, t.Runs, t.Stream("sums")); err != nil {
					return nil, err
				}
			}
			sums[version.assumed] = &ends
		}
		return append(compareIdentities(t, version, sums[version.assumed][0], sums[version.assumed][1]), estimators...), nil
	}, nil
}

func compareIdentities(t *checks.Trial, version identityVersion, sums, sharper []posterior.Sum) checks.Comparisons {
	p, n, entropy := t.P0, float64(t.N), t.P0.Entropy()
	constant := p.V*p.V/(4*t.Delta) + version.diagonal*information.DiagonalTerm(p, t.Delta, n)
	energy := p.V*p.V/(4*t.Delta) + information.DiagonalTerm(p, t.Delta, n) // E Σ y²/(2Δn)
	nats, moments := unseenInIdentities(t, t.Runs, energy)
	var comparisons checks.Comparisons
	// The right side is shown as predicted; the standard error is that of the difference, run by run.
	add := func(name string, unseen float64, sides func(run int, s posterior.Sum) (left, right float64)) {
		differences, predicted := make([]float64, len(sums)), 0.0
		for run, s := range sums {
			left, right := sides(run, s)
			differences[run], predicted = left-right, predicted+right/float64(len(sums))
		}
		measured := evidence.MeanOf(posterior.Controlled(sums, differences))
		measured.Value += predicted
		comparison := evidence.Comparison{
			Name: name, Relation: evidence.Equal, Axis: "n",
			Origin: "the standard error of the difference between instances, and an allowance of order 1/runs for events that no run showed",
		}
		comparison.AddEstimate(n, measured, predicted, unseen)
		comparisons = append(comparisons, comparison)
	}
	add("the free energy and its constant, against I/n", nats+information.UnseenEvents(t.Runs, energy), func(_ int, s posterior.Sum) (left, right float64) {
		return s.FreeEnergy + constant, entropy - s.Entropy
	})
	add("the posterior's divergence from the prior, against I/n", nats, func(_ int, s posterior.Sum) (left, right float64) {
		return s.Divergence, entropy - s.Entropy
	})
	add("I-MMSE: Δ⁻¹ d(I/n)/dΔ⁻¹", nats, func(run int, s posterior.Sum) (left, right float64) {
		return (s.Entropy - sharper[run].Entropy) / differenceStep, version.slope * (s.SquaredError + sharper[run].SquaredError) / (2 * t.Delta)
	})
	comparisons[len(comparisons)-1].Key = true
	add("Nishimori: −ln P(s | W)/n against the posterior's entropy", nats, func(_ int, s posterior.Sum) (left, right float64) {
		return s.Surprisal, s.Entropy
	})
	add("Nishimori: the overlap with the signal against that of two samples", moments, func(_ int, s posterior.Sum) (left, right float64) {
		return s.Overlap, s.ReplicaOverlap
	})
	add("Nishimori: the squared error against the posterior's variance", moments, func(_ int, s posterior.Sum) (left, right float64) {
		return s.SquaredError, s.Variance
	})
	return comparisons
}

// unseenInIdentities allows for events that no run showed, in an information and in a sum of squares Σ y²/n. To take an
// entry for an atom a moves that sum by the entry's own row, (a⁴/n + 2a²v)/n.
func unseenInIdentities(t *checks.Trial, runs int, energy float64) (nats, moments float64) {
	n := float64(t.N)
	moments = information.UnseenEntries(t.P0, t.N, runs, func(c prior.Component) float64 {
		square := c.Mean * c.Mean
		return square * (square/n + 2*t.P0.V) / n
	})
	return information.UnseenEvents(runs, t.P0.Entropy()) + information.UnseenMisreadings(t, t.N, runs), moments + information.UnseenEvents(runs, 2*t.Delta*energy)
}

// compareEstimators sets the estimates of I/n that the other claims rest on against its definition. At a small
// n they have no finite-size term to hide behind.
func compareEstimators(ctx context.Context, t *checks.Trial) (checks.Comparisons, error) {
	const gibbsThinning = 8 // a Gibbs run holds eight instances
	m, runs := information.GaussianModel(t, t.N), max(sampling.LeastRuns, t.Runs/2)
	sums, err := m.Sums(ctx, runs, t.Stream("definition"))
	if err != nil {
		return nil, err
	}
	entropy := t.P0.Entropy()
	values := sampling.Column(sums, func(s posterior.Sum) float64 { return entropy - s.Entropy })
	definition := evidence.MeanOf(posterior.Controlled(sums, values))
	unseen, _ := unseenInIdentities(t, runs, 0)
	var comparisons checks.Comparisons
	add := func(name string, values []float64, bias float64) {
		comparison := evidence.Comparison{
			Name: name + ", against I/n", Relation: evidence.Equal, Axis: "n",
			Origin: "the standard errors of both, any drift or missed mirror image of the chains, and an allowance of order 1/runs for events that no run showed",
		}
		measured := sampling.Combine([]float64{1, -1}, evidence.MeanOf(values), definition)
		measured.Value += definition.Value
		comparison.AddEstimate(float64(t.N), measured, definition.Value, bias+unseen)
		comparisons = append(comparisons, comparison)
	}
	if values, err = m.Information(ctx, runs, t.Stream("estimate")); err != nil {
		return nil, err
	}
	add("the exact sums' best estimate", values, 0)
	// Chains mix well among a few variables if the noise is neither far below the prior's scale nor small beside one pair.
	const sharpestPair, largestMixing = 5, 16
	if t.N > largestMixing || t.Delta < t.Curve.NoiseScale()/2 || math.Pow(posterior.ProductRange(t.P0), 2)/(float64(t.N)*t.Delta) > sharpestPair {
		t.LeaveOut("Gibbs sampling", "Chains among so few variables mix only if no single pair gives its product away, and Δ is not far below the thresholds.")
		return comparisons, nil
	}
	for _, start := range []posterior.Start{posterior.FromSignal, posterior.FromPrior} {
		name := "Gibbs sampling from the " + start.String()
		g := posterior.Gibbs{Prior: t.P0, Delta: t.Delta, N: t.N, Start: start, Independent: true, Sweeps: 32}
		sampled, err := g.Information(ctx, max(sampling.LeastRuns, runs/gibbsThinning), t.Stream(name))
		if err != nil {
			return nil, err
		}
		add(name, sampled.Runs, sampled.Drift+g.MirrorTerm())
	}
	return comparisons, nil
}
