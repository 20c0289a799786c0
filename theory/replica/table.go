package replica

import (
	"math"
	"sync/atomic"

	"github.com/spikecheck/spikecheck/numerics/chebyshev"
)

const (
	// The table has one piece for 0 ≤ γ < 1 in the inner unit, then one for each octave up to maxSNR.
	octaves = 666
	// tableTolerance is on the last coefficients; the error that they leave is smaller still.
	tableTolerance = Accuracy / 4
)

// table interpolates the overlap. An octave is fitted when first needed, and always to the same bits.
type table [octaves]atomic.Pointer[chebyshev.Interpolant]

// Overlap returns m(γ) within [Accuracy], and its slope nearly as well, from a table. It is ten to a thousand
// times quicker than [Channel.At], for loops that ask many thousands of times. Below 0 it continues
// along its tangent.
func (c *Channel) Overlap(snr float64) (overlap, slope float64) {
	area := c.unit * c.unit
	overlap, slope = c.tabled(snr * area)
	return overlap * area, slope * area * area
}

// tabled is [Channel.Overlap] in the inner unit.
func (c *Channel) tabled(snr float64) (overlap, slope float64) {
	inside := snr // by comparisons, which cost less than min and max
	switch {
	case snr > maxSNR:
		inside = maxSNR
	case snr < 0:
		inside = 0
	}
	octave, factor := 0, snr
	if inside >= 1 {
		octave, factor = int(math.Float64bits(inside)>>52)-1022, 1
	}
	pieces := c.table.Load()
	if pieces == nil { // most channels never need one
		c.table.CompareAndSwap(nil, new(table))
		pieces = c.table.Load()
	}
	piece := pieces[octave].Load()
	if piece == nil {
		piece = c.fitOctave(octave)
		pieces[octave].Store(piece)
	}
	gain, slope := piece.At(inside)
	return c.mean*c.mean + gain*factor, slope
}

// fitOctave fits Var η = m − (E S)². On the first piece it is divided by γ, to stay accurate as it vanishes.
func (c *Channel) fitOctave(octave int) *chebyshev.Interpolant {
	low, high := 0.0, math.Ldexp(1, octave)
	if octave > 0 {
		low = high / 2
	}
	return chebyshev.Fit(func(snr float64) (gain, slope chebyshev.Jet) {
		p := c.probeAfter(probe{}, snr)
		gain, slope = chebyshev.Jet{Value: p.gain, Slope: p.Slope}, chebyshev.Jet{Value: p.Slope, Slope: p.curvature}
		if octave == 0 {
			gain = chebyshev.Jet{Value: p.gain / snr, Slope: (p.Slope - p.gain/snr) / snr}
		}
		return gain, slope
	}, low, high, tableTolerance)
}
