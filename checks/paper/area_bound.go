package paper

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// bracketVersion puts I/n at scale · min i_RS(noise · Δ), and the bracket's width at opening times the predicted one.
type bracketVersion struct{ scale, noise, opening float64 }

// The ring on which the bracket is closed. A much shorter one never sticks, and would show nothing.
const closingWindow, closingLength = 1, 16

func areaBound() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "area-bound", Source: "Theorem 4, by the road map of Section 4",
			Title: "AMP's measured error brackets the information",
			Statement: "I/n lies between two integrals of the error M of any estimator, and so does the least potential. With AMP as the estimator " +
				"the bracket closes if the minimiser never jumps. Otherwise it stays open by the potential's drop at Δ_AMP, and closes on a seeded ring.",
			Formula: `H - \frac{1}{4} \int_{1/\Delta}^{\infty} M \, d\lambda \le \min_E i_{\mathrm{RS}}(E; \Delta) \le \frac{1}{4} \int_0^{1/\Delta} M \, d\lambda`,
			Method: "AMP runs at random λ = 1/Δ, on one large instance each. The bracket needs only that no estimator beats the posterior mean: " +
				"it assumes no mixing and no replica formula, and a wrong AMP can only widen it. Fano's inequality ends the lower integral. " +
				"Where the signal has no entropy H, the lower side raises a side channel instead.",
			Assumptions: []string{"A1"},
		},
		Uses: checks.Delta | checks.N | checks.Runs | checks.Coupling,
		Fixed: []evidence.Setting{
			{Prior: "bernoulli:0.3", Delta: 0.04}, {Prior: communityPrior, Delta: 1.2},
			{Prior: communityPrior, Delta: 1.2, Window: closingWindow, Length: closingLength},
		},
		Plan:   bracketCases,
		Domain: checks.Domain{Noise: checks.ClearNoise},
		Models: map[spike.Kind]checks.InModel{
			spike.Rectangular: {
				Formula: `\alpha I_V(v/\Delta) + \frac{1}{2} \int_0^{\infty} (\mathrm{mmse}(h) - E_h) \, dh \le \min_E i_{\mathrm{RS}}(E; \Delta) \le \frac{\alpha}{2} \int_0^{1/\Delta} M \, d\lambda`,
				Priors:  rectangularInformationPriors,
			},
			spike.Tensor: {
				Formula: `H - \frac{1}{2p} \int_{1/\Delta}^{\infty} M \, d\lambda \le \min_E i_{\mathrm{RS}}(E; \Delta) \le \frac{1}{2p} \int_0^{1/\Delta} M \, d\lambda`,
				Priors:  tensorInformationPriors,
			},
		},
		Check: checks.Against(bracketVersion{1, 1, 1}, []checks.Decoy[bracketVersion]{
			{Name: "twice the minimum", Gross: true, Version: bracketVersion{2, 1, 1}},
			{Name: "half the minimum", Gross: true, Version: bracketVersion{0.5, 1, 1}},
			{Name: "the minimum at 1.05 Δ", Version: bracketVersion{1, 1.05, 1}},
			{Name: "a bracket that closes on every prior", Version: bracketVersion{1, 1, 0}},
		}, checkAreaBound),
	}
}

// bracketCases takes one Δ where the bracket closes. Where it stays open, it takes one for each side to be tight,
// and the ring in the hard phase.
func bracketCases(c *replica.Curve) []evidence.Setting {
	settings := []evidence.Setting{{Delta: easyNoise(c)}}
	if !c.Jumps() {
		return settings
	}
	settings = append(settings, evidence.Setting{Delta: weakNoise(c)})
	const sparsestOnRing = 60 // the rarity up to which a ring's blocks can be large enough
	if delta, hard := hardNoise(c); hard && hasRingBracket(c) && sampling.Rarity(c.Prior) <= sparsestOnRing {
		settings = append(settings, evidence.Setting{Delta: delta, Window: closingWindow, Length: closingLength})
	}
	return settings
}

func hasRingBracket(c *replica.Curve) bool { return c.Prior.Discrete && c.Model.Kind == spike.Wigner }

// A bracket is the two integrals, and what is predicted of them.
type bracket struct {
	upper, lower sampling.Integral
	// least returns the least potential at a Δ.
	least func(delta float64) (float64, error)
	// width is predicted within widthError.
	width, widthError float64
	widthOrigin       string
}

func checkAreaBound(ctx context.Context, t *checks.Trial) (checks.Compare[bracketVersion], error) {
	planDelta(t, bracketCases)
	measure := plainBracket
	if t.Window != 0 || t.Length != 0 {
		measure = ringBracket
	}
	b, err := measure(ctx, t)
	if err != nil {
		return nil, err
	}
	least, err := b.least(t.Delta)
	if err = cmp.Or(err, b.upper.CheckSize(t, b.upper.Value), b.lower.CheckSize(t, b.upper.Value)); err != nil {
		return nil, err
	}
	b.describe(t)
	figure, err := bracketFigure(t, b)
	t.Figures = append(t.Figures, figure)
	// The lower side is a difference from the entropy, so its noise does not fall with the information.
	scale := least
	if sampling.ReachesEntropy(t.Curve) {
		scale = t.P0.Entropy()
	}
	resolution := evidence.Number(checks.ByEffort(t.Effort, 0.3, 0.1, 0.05) * scale)
	return func(version bracketVersion) (checks.Comparisons, error) {
		predicted, err := b.least(version.noise * t.Delta)
		comparisons := checks.Comparisons{
			{Name: "upper side of the bracket", Relation: evidence.AtLeast, Axis: "Δ", Origin: sampling.IntegralOrigin, Key: true, Resolution: resolution},
			{Name: "lower side of the bracket", Relation: evidence.AtMost, Axis: "Δ", Origin: sampling.IntegralOrigin, Key: true, Resolution: resolution},
			{Name: "width of the bracket", Relation: evidence.Equal, Axis: "Δ", Origin: sampling.IntegralOrigin + ", and " + b.widthOrigin},
		}
		comparisons[0].AddEstimate(t.Delta, b.upper.Estimate, version.scale*predicted, b.upper.Allowance)
		comparisons[1].AddEstimate(t.Delta, b.lower.Estimate, version.scale*predicted, b.lower.Allowance)
		comparisons[2].AddEstimate(t.Delta, sampling.Difference(b.upper.Estimate, b.lower.Estimate), version.opening*b.width,
			b.upper.Allowance+b.lower.Allowance+b.widthError)
		return comparisons, err
	}, err
}

func plainBracket(ctx context.Context, t *checks.Trial) (bracket, error) {
	spending := sampling.Spending{Work: checks.ByEffort(t.Effort, 0.08e9, 2.2e9, 60e9), Runs: checks.ByEffort(t.Effort, 32, 64, 512)}
	if t.Curve.Jumps() { // a bracket that stays open needs no sharp sides
		spending = sampling.Spending{Work: checks.ByEffort(t.Effort, 0.12e9, 0.7e9, 10e9), Runs: checks.ByEffort(t.Effort, 24, 32, 64)}
	}
	sides, err := sampling.Integrate(ctx, t, spending, sampling.UpperBound(t.Curve, t.Delta), sampling.LowerBound(t.Curve, t.Delta))
	if err != nil {
		return bracket{}, err
	}
	b := evolvedBracket(sides, func(delta float64) (float64, error) {
		solution, err := t.Curve.Solve(delta)
		return solution.Best.Potential, err
	})
	if sampling.ReachesEntropy(t.Curve) {
		b.widthError += b.upper.Lag + b.lower.Lag
		b.widthOrigin = "what stopping AMP, starting it by a faint side channel and ending the integral add to it"
		b.width, err = potentialDrops(t.Curve)
	}
	return b, err
}

// evolvedBracket predicts the width by state evolution, at the steps where AMP was stopped.
func evolvedBracket(sides []sampling.Integral, least func(float64) (float64, error)) bracket {
	upper, lower := sides[0], sides[1]
	return bracket{
		upper: upper, lower: lower, least: least,
		width: upper.Evolved - lower.Evolved, widthError: upper.Quadrature + lower.Quadrature, widthOrigin: "the quadrature of state evolution",
	}
}

// potentialDrops adds up what the potential at AMP's fixed point loses wherever that point jumps. Along the rest of
// the way it grows by the integral of AMP's error, from 0 to H. So the whole integral exceeds H by this sum.
func potentialDrops(c *replica.Curve) (total float64, err error) {
	for _, edge := range c.Edges() {
		above, errAbove := c.Solve(edge * (1 + closestApproach))
		below, errBelow := c.Solve(edge * (1 - closestApproach))
		if err = cmp.Or(errAbove, errBelow); err != nil {
			return 0, err
		}
		total += max(0, above.AMP.Potential-below.AMP.Potential)
	}
	return total, nil
}

func ringBracket(ctx context.Context, t *checks.Trial) (bracket, error) {
	if !hasRingBracket(t.Curve) {
		return bracket{}, checks.NotApplicable("on a ring the bracket needs a discrete prior and the paper's model: leave out --window and --length")
	}
	r, err := ringOf(t, closingWindow, closingLength)
	if err != nil {
		return bracket{}, err
	}
	upper, lower := sampling.RingBounds(t.Curve, r, t.Delta)
	spending := sampling.Spending{Work: checks.ByEffort(t.Effort, 0.3e9, 3e9, 60e9), Runs: checks.ByEffort(t.Effort, 16, 32, 96)}
	sides, err := sampling.Integrate(ctx, t, spending, upper, lower)
	if err != nil {
		return bracket{}, err
	}
	threshold, err := coupled.Threshold(ctx, t.Curve, r)
	if math.IsInf(threshold, 1) {
		t.Notef("The wave never sticks on this ring, so that it closes the bracket says nothing of threshold saturation.")
	} else {
		t.Notef("The wave sticks on this ring from Δ = %.5g on. The prediction is the least coupled potential with the seed pinned.", threshold)
	}
	return evolvedBracket(sides, func(delta float64) (float64, error) { return coupled.LeastPotential(ctx, t.Curve, r, delta) }), err
}

func (b bracket) describe(t *checks.Trial) {
	t.Notef("At n = %d itself, I/n lies between %.5g and %.5g. AMP took up to %d steps.", t.N, b.lower.AtSize, b.upper.AtSize, max(b.upper.Steps, b.lower.Steps))
	if nudge := max(b.upper.Nudge, b.lower.Nudge); nudge > 0 {
		t.Notef("A side channel of precision %.2g stands for a vanishing bias, and the bracket is widened by all that it tells.", nudge)
	}
	whole, name := b.upper.Value, "its upper side"
	if sampling.ReachesEntropy(t.Curve) {
		whole, name = t.P0.Entropy(), "H"
	}
	width := b.upper.Value - b.lower.Value
	t.Notef("The bracket's width is %.2f%% of %s, and about %.2f%% with the tolerances of its sides.",
		100*width/whole, name, 100*(width+b.upper.Reach()+b.lower.Reach())/whole)
}
