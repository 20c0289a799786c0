package estimate

import (
	"math"

	"github.com/spikecheck/spikecheck/theory/model"
)

// diagonal leaves out a diagonal that does not follow the model, such as the ones of a correlation matrix or the
// zeros of a distance. It holds only 1/n of the information.
type diagonal struct {
	m        *model.Symmetric
	original []float32 // nil until it is changed
}

// mend reports whether the diagonal stands out, and then changes it: first to 0, and afterwards to what a strong
// top term predicts, since its lack would shift the rest of the spectrum by t/n.
func (d *diagonal) mend(s spectrum) bool {
	first := d.original == nil
	if !d.standsOut(s) || !first && s.strength() < significance {
		return false
	}
	for i, u := range s.top.vectors[0] {
		entry := s.top.size * u * u
		if first {
			entry, d.original = 0, append(d.original, d.m.Upper(i)[0])
		}
		d.m.Upper(i)[0] = float32((entry - d.m.Offset) / d.m.Unit)
	}
	return true
}

// falseAlarm is the chance that noise alone fails one of the χ² tests of fit.
const falseAlarm = 1e-6

// standsOut reports whether the diagonal is more than the top term and noise of variance 2Δ, in its sum or in its
// squares.
func (d *diagonal) standsOut(s spectrum) bool {
	n, variance := float64(d.m.Dim()), 2*s.rest.variance
	var sum, squares float64
	for i, u := range s.top.vectors[0] {
		residual := d.m.At(i, i) - s.top.size*u*u
		sum, squares = sum+residual, squares+residual*residual
	}
	// The top term takes up to 2√(nΔ) of the noise's own trace with it.
	return math.Abs(sum) > (significance+math.Sqrt2)*math.Sqrt(n*variance) || squares > n*variance*chiSquared(n, 1-falseAlarm)
}

func (d *diagonal) restore() {
	for i, number := range d.original {
		d.m.Upper(i)[0] = number
	}
}
