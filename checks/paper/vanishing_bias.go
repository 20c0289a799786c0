package paper

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// escapeVersion says whether a vanishing bias lets state evolution leave E = v.
type escapeVersion = func(delta, spectral float64) bool

func vanishingBias() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "vanishing-bias", Source: "Section 2, before Assumption 1",
			Title: "A centred prior is the limit of a vanishing bias",
			Statement: "For a centred prior, state evolution stays at E = v, which is unstable only for Δ < v². " +
				"As a bias vanishes, the errors and the first-order thresholds of the biased prior tend to those of the centred one.",
			Formula: `T'(v) = \frac{v^2}{\Delta}`,
			Method: "The prior is shifted by three small amounts, each a tenth of the last, and solved afresh. " +
				"Each distance from the centred prediction must shrink at least threefold each time; the slowest rate that the theory allows is 4.6, at a tricritical point. " +
				"The growth of a tiny overlap in one step gives the stability of E = v.",
		},
		Uses:   checks.Delta,
		Fixed:  slices.Concat(onPrior(communityPrior, 0.5, 1.2, 2), onPrior("rademacher", 0.5, 2), onPrior("sparse-rademacher:0.08", 0.00635)),
		Plan:   inEachPhase,
		Domain: checks.Domain{Priors: checks.CentredPriors},
		Models: map[spike.Kind]checks.InModel{
			spike.Rectangular: {Formula: `T'(v) = \frac{\alpha v^2 v_V^2}{\Delta^2}`, Priors: []string{"sparse-rademacher:0.02", "rademacher"}},
			spike.Tensor:      {Formula: `T'(v) = 0`, Priors: []string{"rademacher"}},
		},
		Check: checks.Against(func(delta, spectral float64) bool { return delta < spectral }, []checks.Decoy[escapeVersion]{
			{Name: "E = v unstable at every Δ", Version: func(float64, float64) bool { return true }},
			{Name: "E = v stable at every Δ", Version: func(float64, float64) bool { return false }},
		}, checkVanishingBias),
	}
}

func checkVanishingBias(ctx context.Context, t *checks.Trial) (checks.Compare[escapeVersion], error) {
	c, v := t.Curve, t.P0.V
	if !t.P0.Centred {
		return nil, checks.NotApplicable("the prior is not centred: its mean is %.6g", t.P0.Mean)
	}
	if !c.Centred() {
		return nil, checks.NotApplicable("the prior of the columns is not centred")
	}
	centred, err := solve(t)
	if err != nil {
		return nil, err
	}
	bias, loopsSurvive := largestBias(c, t.Delta)
	const leastBias = 1e-10 // as a share of √v
	if bias < leastBias*math.Sqrt(v) {
		return nil, checks.NotApplicable("Δ is so near a threshold that float64 cannot hold a bias too small to move the threshold past it")
	}
	family, err := solveShifted(ctx, c, t.Delta, bias)
	if err != nil {
		return nil, err
	}
	stays := evidence.Comparison{Name: "error of the centred SE after 20 steps from E = v", Relation: evidence.Equal, Origin: channelAccuracy}
	stays.Add(0, c.Evolve(0, t.Delta, 20)[20].MMSE, v, replica.Accuracy*v)
	shared := checks.Comparisons{stays, family.tendsTo("the MMSE", centred.Best.MMSE, func(b biased) float64 { return b.Best.MMSE })}
	if c.Jumps() && loopsSurvive {
		shared = append(shared,
			family.tendsTo("Δ_AMP", c.Thresholds.AMP, func(b biased) float64 { return b.AMPThreshold }),
			family.tendsTo("Δ_RS", c.Thresholds.RS, func(b biased) float64 { return b.RSThreshold }))
	} else if c.Jumps() {
		t.LeaveOut("the thresholds", "A loop of Δ(γ) is under 1e-8 deep, and the bias may fill it in.")
	}
	const vanishing = 1e-10
	tiny := vanishing * uninformedOverlap(c, t.Delta)
	grown, _ := stepOnTable(c, tiny, t.Delta)
	growth := grown / tiny
	if growth < 1 && centred.Phase == replica.Hard && t.Model == "" {
		t.Remarkf("E = v is not always unstable",
			"The paper calls E = v an unstable fixed point of a centred prior. One step multiplies a small overlap by v²/Δ, so that holds only for Δ < v². "+
				"For %s at Δ = %g the factor is %.6g: AMP stays at E = %.6g although the MMSE is %.6g.", t.Prior, t.Delta, growth, v, centred.Best.MMSE)
	}
	return func(escapes escapeVersion) (checks.Comparisons, error) {
		stability := evidence.Comparison{Name: "growth of a tiny overlap in one step", Relation: evidence.AtMost, Origin: channelAccuracy}
		ampError := v
		if escapes(t.Delta, c.OriginDelta()) {
			stability.Relation = evidence.AtLeast
			ampError = centred.Stationary[max(0, len(centred.Stationary)-2)].MMSE
		}
		stability.Add(0, growth, 1, replica.Accuracy)
		return slices.Concat(shared, checks.Comparisons{stability, family.tendsTo("AMP's error", ampError, func(b biased) float64 { return b.AMP.MMSE })}), nil
	}, nil
}

// largestBias returns a shift b small enough for the limit to show. It turns Δ(γ) into Δ(γ) + b²/γ, which
// must stay well short of filling in a loop and, as it moves v² by about b, of carrying a threshold past Δ.
// Loops shallower than leastDepth are not spared.
func largestBias(c *replica.Curve, delta float64) (bias float64, loopsSurvive bool) {
	low, _ := c.SNRRange()
	const leastDepth, wellShort = 1e-8, 1e-3
	share, snr, loopsSurvive := 1.0, 1e6*low, true
	for _, edge := range c.Edges() {
		share = min(share, math.Pow(1-min(delta/edge, edge/delta), 2))
	}
	for i, branch := range c.Branches[1:] {
		if depth := 1 - max(c.Branches[i].End.Delta, branch.End.Delta)/branch.Start.Delta; depth < leastDepth {
			loopsSurvive = false
		} else {
			share, snr = min(share, depth), min(snr, branch.Start.SNR)
		}
	}
	if c.OriginDelta() == 0 { // the bias must also stay within the basin of E = v
		return math.Sqrt(wellShort * share * uninformedOverlap(c, min(delta, c.Edges()[0]))), loopsSurvive
	}
	return math.Sqrt(wellShort * share * overlapFor(c, snr, min(delta, c.Thresholds.AMP))), loopsSurvive
}

// biased is the solution for a shifted prior.
type biased struct {
	replica.Solution
	bias, AMPThreshold, RSThreshold float64
}

type biasedFamily []biased

func solveShifted(ctx context.Context, c *replica.Curve, delta, bias float64) (biasedFamily, error) {
	var family biasedFamily
	for _, bias := range []float64{bias, bias / 10, bias / 100} {
		shifted, err := c.Prior.Shifted(bias)
		if err != nil {
			return nil, err
		}
		curve, err := replica.AnalyseModel(ctx, c.Model, shifted)
		if err != nil {
			return nil, err
		}
		solution, err := curve.Solve(delta)
		if err != nil {
			return nil, err
		}
		family = append(family, biased{solution, bias, curve.Thresholds.AMP, curve.Thresholds.RS})
	}
	return family, nil
}

func (f biasedFamily) tendsTo(name string, limit float64, value func(biased) float64) evidence.Comparison {
	comparison := evidence.Comparison{
		Name: name + " as the bias vanishes", Relation: evidence.Equal, Axis: "bias", Key: true,
		Origin: "a third of the distance at ten times the bias, plus the accuracy of two solutions",
	}
	for i, b := range f[1:] {
		comparison.Add(b.bias, value(b), limit, math.Abs(value(f[i])-limit)/3+2*replica.ThresholdAccuracy*limit)
	}
	return comparison
}
