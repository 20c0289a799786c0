package kernel

import "math"

// fewAtoms or more are weighed a vector at a time. Fewer are quicker one by one, since most need no exponential.
const fewAtoms = 7

// Atoms are a discrete law, to be tilted anew at every call. The lists may end in copies of the last value, with no mass.
type Atoms struct{ Values, LogMasses []float64 }

// NewAtoms takes over the two lists, and fills their last vector.
func NewAtoms(values, logMasses []float64) Atoms {
	for len(values) >= fewAtoms && len(values)%widenStep != 0 {
		values, logMasses = append(values, values[len(values)-1]), append(logMasses, math.Inf(-1))
	}
	return Atoms{values, logMasses}
}

// Tilt is a Gaussian likelihood in x − Origin times one in x² − Origin².
type Tilt struct{ Origin, Field, Precision, Scale, Noise float64 }

// Gain is what the tilt adds to the log-weight of x, given shift = x − Origin and sum = x + Origin.
func (t *Tilt) Gain(shift, sum float64) float64 {
	own := t.Scale * shift * sum
	return shift*(t.Field-t.Precision*shift/2) + own*(t.Noise-own/2)
}

// Weigh sets the tilted weights, over exp(top), where top is the largest log-weight or else floor.
// It returns their total, and their sums with x − Origin and its square.
func (a *Atoms) Weigh(weights []float64, t Tilt, floor float64) (top, total, first, second float64) {
	if n := len(a.Values); useAVX2 && n >= fewAtoms {
		return weighAVX2(&weights[:n][0], &a.Values[0], &a.LogMasses[:n][0], n, &t, floor)
	}
	return a.weighGo(weights, &t, floor)
}

func (a *Atoms) weighGo(weights []float64, t *Tilt, floor float64) (top, total, first, second float64) {
	top = floor
	for k, x := range a.Values {
		weights[k] = a.LogMasses[k] + t.Gain(x-t.Origin, x+t.Origin)
		if weights[k] > top {
			top = weights[k]
		}
	}
	for k, x := range a.Values {
		weight, shift := RelativeWeight(weights[k]-top), x-t.Origin
		weights[k], total, first, second = weight, total+weight, first+weight*shift, second+weight*shift*shift
	}
	return top, total, first, second
}

// RelativeWeight is eˣ for a term of a sum whose largest term is 1. It costs nothing for that term, or for one that the sum would lose.
func RelativeWeight(x float64) float64 {
	const unseen = -36
	if x < unseen {
		return 0
	}
	return weightBelowTop(x)
}
