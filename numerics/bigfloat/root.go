package bigfloat

import (
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Bracket holds one simple zero, between Low ≥ 0 and High.
type Bracket struct {
	Low, High *big.Float
	Rising    bool       // the function is negative below the zero
	Guess     *big.Float // where to start, if not nil
}

// maxRootSteps allows for bisection down to a zero that is 2^−2000 of its bracket.
const maxRootSteps = 5000

// Root returns the zero of f, which gives its value and slope, to about bits bits. It takes Newton
// steps, and bisects when one would leave the bracket or is over half the step before last. The ends of the
// bracket are not evaluated.
func (p Precision) Root(f func(x *big.Float) (value, slope *big.Float, err error), b Bracket, bits int) (*big.Float, error) {
	x := b.Guess
	lastStep, stepBefore := math.Inf(1), math.Inf(1) // the logarithms of their sizes
	for range maxRootSteps {
		if x == nil || x.Cmp(b.Low) <= 0 || x.Cmp(b.High) >= 0 {
			x = p.middle(b.Low, b.High)
		}
		value, slope, err := f(x)
		if err != nil {
			return nil, err
		}
		if (value.Sign() < 0) == b.Rising {
			b.Low = x
		} else {
			b.High = x
		}
		if value.Sign() == 0 || negligible(p.Sub(b.High, b.Low), x, bits) {
			return x, nil
		}
		if slope.Sign() == 0 {
			continue
		}
		step := p.Quo(value, slope)
		// The error after a Newton step is of the order of the step's square.
		x = p.Sub(x, step)
		if negligible(step, x, bits/2+4) {
			return x, nil
		}
		slow := LogAbs(step) > stepBefore-math.Ln2
		lastStep, stepBefore = LogAbs(step), lastStep
		if slow {
			x, lastStep, stepBefore = nil, math.Inf(1), math.Inf(1)
		}
	}
	return nil, errs.Convergence("no zero isolated between %.6g and %.6g in %d steps", b.Low, b.High, maxRootSteps)
}

func (p Precision) middle(low, high *big.Float) *big.Float {
	if low.Sign() > 0 && high.MantExp(nil) > low.MantExp(nil)+1 {
		return p.Sqrt(p.Mul(low, high))
	}
	return p.Shift(p.Add(low, high), -1)
}

func negligible(x, beside *big.Float, bits int) bool {
	return x.Sign() == 0 || x.MantExp(nil) < beside.MantExp(nil)-bits
}
