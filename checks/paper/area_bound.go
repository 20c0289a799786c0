package paper

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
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
			Statement: "I/n lies between two integrals of the matrix error M of any estimator, and so does the least potential. With AMP as the estimator " +
				"the bracket closes if the minimiser never jumps. Otherwise it stays open by the potential's drop at Δ_AMP, and closes on a seeded ring.",
			Formula: `H - \frac{1}{4} \int_{1/\Delta}^{\infty} M \, d\lambda \le \min_E i_{\mathrm{RS}}(E; \Delta) \le \frac{1}{4} \int_0^{1/\Delta} M \, d\lambda`,
			Method: "AMP runs at random λ = 1/Δ, on one large instance each. The bracket needs only that no estimator beats the posterior mean: " +
				"it assumes no mixing and no replica formula, and a wrong AMP can only widen it. Fano's inequality ends the lower integral. " +
				"H is the prior's entropy. Where it has none, the lower side raises a side channel instead.",
			Assumptions: []string{"A1"},
		},
		Uses: checks.Delta | checks.N | checks.Runs | checks.Coupling,
		Fixed: []evidence.Setting{
			{Prior: "bernoulli:0.3", Delta: 0.1}, {Prior: communityPrior, Delta: 1.2},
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

// bracketCases takes one Δ where the bracket closes. Its width is the same at any, and the noise is least where one
// side has it all. Where it stays open, there is one Δ for each side to be tight, and the ring in the hard phase.
func bracketCases(c *replica.Curve) []evidence.Setting {
	settings := []evidence.Setting{{Delta: easyNoise(c)}, {Delta: weakNoise(c)}}
	switch {
	case c.Jumps(): // near Δ_AMP a finite instance may not escape, which would loosen the lower side
		settings[0].Delta = sampling.ShortDecimal(0.55*settings[0].Delta, 0.65*settings[0].Delta)
	case information.ReachesEntropy(c):
		return settings[1:]
	default:
		return settings[:1]
	}
	const sparsestOnRing = 60 // the rarity up to which a ring's blocks can be large enough
	if delta, hard := hardNoise(c); hard && hasRingBracket(c) && sampling.Rarity(c.Prior) <= sparsestOnRing {
		settings = append(settings, evidence.Setting{Delta: delta, Window: closingWindow, Length: closingLength})
	}
	return settings
}

func hasRingBracket(c *replica.Curve) bool { return c.Prior.Discrete && c.Model.Kind == spike.Wigner }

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
	if err != nil {
		return nil, err
	}
	b.describe(t)
	figure, err := bracketFigure(t, b)
	t.Figures = append(t.Figures, figure)
	// Each side is a bound at any n. Only the width needs the limit to have set in.
	slowBias, hasWidth := b.slowBias(), b.settlesWidth(t, least)
	return func(version bracketVersion) (checks.Comparisons, error) {
		predicted, err := b.least(version.noise * t.Delta)
		if gross := version.scale * predicted; version.scale != 1 && b.lower.Evolved <= gross && gross <= b.upper.Evolved {
			return nil, err // a bracket that is predicted to be so wide does not speak against it
		}
		comparisons := checks.Comparisons{
			{Name: "upper side of the bracket", Relation: evidence.AtLeast, Resolution: sideResolution(t, b.upper, least)},
			{Name: "lower side of the bracket", Relation: evidence.AtMost, Resolution: sideResolution(t, b.lower, least)},
		}
		for k, side := range []information.Integral{b.upper, b.lower} {
			comparisons[k].Axis, comparisons[k].Origin, comparisons[k].Key = "Δ", information.IntegralOrigin, true
			comparisons[k].AddEstimate(t.Delta, side.AtSize, version.scale*predicted, b.allowances()[k])
		}
		// While AMP stays at x = 0, the upper side is exact by construction.
		comparisons[0].Key = t.Window != 0 || !sampling.StaysAtZero(t.Curve, t.Delta)
		width := evidence.Comparison{Name: "width of the bracket", Relation: evidence.Equal, Axis: "Δ", Origin: information.IntegralOrigin + ", and " + b.widthOrigin}
		if hasWidth {
			width.AddEstimate(t.Delta, information.Difference(b.upper.Estimate, b.lower.Estimate), version.opening*b.width,
				b.upper.Allowance+b.lower.Allowance+slowBias+b.widthError)
		}
		return append(comparisons, width), err
	}, err
}

// sideResolution asks for no precision of a side that is expected to lie far off. A side that starts from the entropy
// has a noise that does not fall with the information.
func sideResolution(t *checks.Trial, side information.Integral, least float64) evidence.Number {
	scale := least
	if information.ReachesEntropy(t.Curve) {
		scale = t.P0.Entropy()
	}
	resolution := checks.ByEffort(t.Effort, 0.3, 0.1, 0.05) * scale
	if math.Abs(side.Evolved-least) > resolution {
		return 0
	}
	return evidence.Number(resolution)
}
