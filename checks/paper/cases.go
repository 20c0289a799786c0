package paper

import (
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// The paper's two examples, and a prior beyond A3 whose minimiser jumps twice.
const (
	sparsePrior    = "bernoulli:0.02"
	communityPrior = "community:0.05"
	twoJumpPrior   = "atoms:0=0.98999,1=0.01,8=0.00001"
)

// sparseDeltas are the Δ of the paper's figure of the potential, one in each phase of its sparse example.
var sparseDeltas = []float64{0.0008, 0.0012, 0.00125, 0.0015}

// The smallest distance, relative, at which a check looks at either side of a threshold: a hundred
// times the threshold's own error.
const closestApproach = 100 * replica.ThresholdAccuracy

// inEachPhase plans one case below all thresholds, one between each two neighbouring ones, and one above them all.
func inEachPhase(c *replica.Curve) []evidence.Setting {
	if c.Prior.String() == sparsePrior && c.Model.Kind == spike.Wigner {
		return onPrior(sparsePrior, sparseDeltas...)
	}
	return onPrior("", sampling.InEachPhase(c)...)
}

func deltasOf(settings []evidence.Setting) []float64 {
	return sampling.Column(settings, func(s evidence.Setting) float64 { return s.Delta })
}

// solve returns the replica solution at the trial's Δ, which it first chooses if there is none.
func solve(t *checks.Trial) (replica.Solution, error) {
	if t.Delta == 0 {
		t.Delta = inEachPhase(t.Curve)[0].Delta
	}
	return t.Curve.Solve(t.Delta)
}

// everyKindOfPhase gives fixed cases: each phase of the paper's examples, four stationary points, and a hard phase above Δ_RS.
func everyKindOfPhase() []evidence.Setting {
	return slices.Concat(onPrior(sparsePrior, sparseDeltas...), onPrior(communityPrior, 0.5, 1.2, 2),
		onPrior("sparse-rademacher:0.08", 0.00635), onPrior(twoJumpPrior, 0.001))
}

// onPrior gives fixed cases: one prior at several Δ.
func onPrior(text string, deltas ...float64) []evidence.Setting {
	settings := make([]evidence.Setting, len(deltas))
	for i, delta := range deltas {
		settings[i] = evidence.Setting{Prior: text, Delta: delta}
	}
	return settings
}

// onPriors gives fixed cases that have a prior and nothing else.
func onPriors(texts ...string) []evidence.Setting {
	settings := make([]evidence.Setting, len(texts))
	for i, text := range texts {
		settings[i].Prior = text
	}
	return settings
}

// movingCases takes one Δ at which AMP succeeds briskly, and one in the hard phase if there is one. A centred model is
// hard above both Δ_AMP and the end of its outlier.
func movingCases(c *replica.Curve) []evidence.Setting {
	settings := []evidence.Setting{{Delta: sampling.BriskNoise(c)}}
	low, high := c.Thresholds.AMP, c.Thresholds.RS
	if c.Centred() {
		low = c.OriginDelta()
	}
	const leastWidth = 1.05 // of a hard phase that a finite instance can resolve
	if c.Jumps() && high > leastWidth*low {
		share := 0.8 // of the way through it, away from where AMP escapes
		if c.Centred() {
			share = 0.4 // AMP starts at the signal, and must keep clear of the spinodal
		}
		at := func(share float64) float64 { return low + share*(high-low) }
		settings = append(settings, evidence.Setting{Delta: sampling.ShortDecimal(at(share-0.1), at(share+0.1))})
	}
	return settings
}
