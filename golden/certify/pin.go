package certify

import (
	"cmp"

	"github.com/spikecheck/spikecheck/numerics/roots"
)

// probe is a function of γ that rises through 0.
type probe[P interface{ snr() float64 }] struct {
	*work
	at    func(gamma float64) P
	value func(P) (value enclosure, roughSlope float64)
}

func (at point) snr() float64 { return at.gamma }

// pin returns two close points from low to high. The first is low, or the function is proved negative there; the
// second is high, or it is proved positive there. The search begins at start, if that lies between them.
func (f probe[P]) pin(low, high P, start float64) (left, right P) {
	const firstStep = 1e-12 // relative
	guess := f.estimateZero(low, high, start)
	walk := func(sign int, end P) P {
		step := firstStep * guess
		if guess == 0 {
			step = firstStep * high.snr()
		}
		for ; step > 0 && f.err == nil; step *= 4 {
			gamma := guess + float64(sign)*step
			if !(low.snr() < gamma && gamma < high.snr()) {
				break
			}
			at := f.at(gamma)
			if value, _ := f.value(at); value.Sign() == sign {
				return at
			}
		}
		return end
	}
	return walk(-1, low), walk(1, high)
}

// estimateZero is Newton's method on midpoints. A poor estimate costs width, not truth.
func (f probe[P]) estimateZero(low, high P, start float64) float64 {
	if atLow, _ := f.value(low); atLow.Mid() > 0 {
		return low.snr()
	}
	if atHigh, _ := f.value(high); atHigh.Mid() <= 0 {
		return high.snr()
	}
	// Newton begins where the chord of the bracket crosses 0.
	bracket := roots.Bracket{A: low.snr(), B: high.snr(), FA: -1, FB: 1}
	// A bisection from 0 would try a γ so small that no sign can be proved there.
	const descent = 8
	for gamma := cmp.Or(min(start, bracket.B), bracket.B) / descent; bracket.A == 0 && gamma > 0; gamma /= descent {
		if value, _ := f.value(f.at(gamma)); value.Sign() > 0 {
			bracket.B = gamma
		} else {
			bracket.A = gamma
		}
	}
	if bracket.A < start && start < bracket.B {
		bracket.FA, bracket.FB = bracket.A-start, bracket.B-start
	}
	root, err := roots.Newton(func(gamma float64) (float64, float64) {
		value, slope := f.value(f.at(gamma))
		if value.Sign() == 0 {
			return 0, slope
		}
		return value.Mid(), slope
	}, bracket, 1e-9)
	if err != nil {
		return high.snr()
	}
	return root
}
