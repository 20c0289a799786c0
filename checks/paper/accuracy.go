package paper

import (
	"math"
	"sync"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/quadrature"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// The error bounds that the computed claims share.

// epsilon is the spacing of float64 at 1.
const epsilon = 0x1p-52

const channelAccuracy = "the scalar channel's accuracy, 1e-12 relative"

const integralAccuracy = "the channel's accuracy at both ends, plus the difference between Gauss rules of 4 and 7 nodes"

var shortRules = sync.OnceValues(func() (coarse, fine quadrature.Rule) { return quadrature.Legendre(4), quadrature.Legendre(7) })

// integrateShort integrates over an interval on which f is smooth. The error is that of a far coarser rule.
func integrateShort(f func(float64) float64, a, b float64) (integral, errorBound float64) {
	coarse, fine := shortRules()
	integral = fine.Integrate(f, a, b)
	return integral, math.Abs(integral - coarse.Integrate(f, a, b))
}

const potentialAccuracy = "the accuracy of two potentials, 1e-12 relative each, and the rounding of v − E"

// potentialError bounds the error of a difference of potentials near E, where one of them is value.
// Rounding v − E moves the potential by at most 2^−52·v·Var S·g′/2. The solver may also place a stationary
// point δ = 1e-12·v off, which adds δ²·g′/4, and matters only where Var S is a sliver of v.
func potentialError(c *replica.Curve, value, delta float64) float64 {
	v, gain := c.Prior.V, c.Gain(c.Prior.V, delta)
	misplaced, slope := replica.Accuracy*v, max(gain.Slope, gain.SNR/v)
	return 2*replica.Accuracy*value + epsilon*v*(c.Prior.Variance*slope) + misplaced*(misplaced*slope)/4
}

// tieError bounds the difference between two minima of the potential, within Δ_RS's own error of their crossing. It is
// that error times the difference in their slopes in 1/Δ, which the largest overlap bounds.
func tieError(c *replica.Curve, s replica.Solution) float64 {
	return replica.ThresholdAccuracy * c.InformationFactor() * (c.SpikeError(c.Prior.V, s.Delta) - c.SpikeError(s.Good.MMSE, s.Delta)) / s.Delta
}

// gainError bounds the relative error of g at a computed overlap: that overlap's, times d ln g/d ln m, and the
// error of any second channel within g.
func gainError(c *replica.Curve, overlap, delta float64) float64 {
	elasticity := float64(c.Model.Order() - 1)
	if gain := c.Gain(overlap, delta); c.Columns != nil && gain.SNR > 0 {
		elasticity = 1 + overlap*gain.Slope/gain.SNR
	}
	return replica.Accuracy * elasticity
}

// contraction is 1 − T′ at a fixed point. It is not taken below the square root of the channel's accuracy, since there
// the curvature of T limits how far an error moves the point.
func contraction(c *replica.Curve, p replica.Point, delta float64) float64 {
	return max(1-p.Slope*c.Gain(p.Overlap, delta).Slope, math.Sqrt(replica.Accuracy))
}

func compareThreshold(name string, relation evidence.Relation, measured, predicted float64) evidence.Comparison {
	comparison := evidence.Comparison{Name: name, Relation: relation, Origin: "the thresholds' accuracy, 1e-10 relative"}
	size := min(measured, predicted)
	if math.IsInf(size, 1) {
		size = 0
	}
	comparison.Add(0, measured, predicted, replica.ThresholdAccuracy*size)
	return comparison
}
