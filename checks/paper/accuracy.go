package paper

import (
	"math"
	"sync"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/quadrature"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// The error bounds that the computed claims share.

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
// Rounding v − E moves the potential by at most 2^−52·v·Var S/(2Δ). The solver may also place a stationary
// point δ = 1e-12·v off, which adds δ²/(4Δ), and matters only where Var S is a sliver of v.
func potentialError(c *replica.Curve, value, delta float64) float64 {
	misplaced := replica.Accuracy * c.Prior.V
	return 2*replica.Accuracy*value + 0x1p-52*c.Prior.V*(c.Prior.Variance/delta) + misplaced*(misplaced/delta)/4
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
