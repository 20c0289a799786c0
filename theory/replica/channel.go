// Package replica predicts: the scalar channel, state evolution, the replica-symmetric potential, its
// stationary points and the thresholds. Nothing here draws at random.
//
// Start from [NewChannel] for the scalar channel alone, or from [Analyse] for everything. Both are for the
// paper's model, and [NewModelChannel] and [AnalyseModel] take any. A model enters only through its [Gain].
package replica

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Accuracy bounds the relative error of the channel's mmse, overlap and information. The golden table tests it.
const Accuracy = 1e-12

// Channel is the scalar channel Y = √γ·S + Z of one prior, within the model that sets its γ at each step of
// state evolution. It is safe for concurrent use.
type Channel struct {
	Prior *prior.Prior
	Model spike.Model
	// Columns is the scalar channel of a rectangular model's columns, and nil in the others. Rows of overlap m give it γ = m/Δ.
	Columns *Channel

	law law

	// Inside, values are counted in a power of two near the prior's span, so that no power of them
	// leaves float64. The fields below are in that unit.
	unit, perUnit float64
	components    []component
	span          float64 // of the atoms, each Gaussian taken to three standard deviations
	mean          float64
	variance      float64
	deviation     float64    // Σ p_k |μ_k − E S|
	origin        [3]float64 // m′, m″ and m‴ at γ = 0
	logStep       float64    // the scale in ln γ on which m varies
	scanRatio     float64    // exp(logStep)
	atoms         gridAtoms
	table         atomic.Pointer[table]
	snrRange      func() (low, high float64)
}

type component struct{ mass, logMass, offset, variance float64 }

// Point holds the scalar channel at one signal-to-noise ratio.
type Point struct {
	SNR     float64 // γ
	MMSE    float64 // E σ, where σ is the posterior variance
	Overlap float64 // m = E η² = v − mmse, where η is the posterior mean
	Slope   float64 // m′ = E σ²

	// These two are always in the channel's inner unit.
	gain      float64 // Var η = m − (E S)²
	curvature float64 // m″ = E[M₃² − 2σ³], where M₃ is the third central posterior moment
}

// NewChannel prepares the scalar channel of p, within the paper's model.
func NewChannel(p *prior.Prior) *Channel { return NewModelChannel(spike.Model{}, p) }

func newScalarChannel(p *prior.Prior) *Channel {
	low, high := math.Inf(1), math.Inf(-1)
	for k, part := range p.Components {
		reach := 3 * math.Sqrt(part.Variance)
		low, high = min(low, p.Offset(k)-reach), max(high, p.Offset(k)+reach)
	}
	span, exponent := math.Frexp(high - low)
	c := &Channel{Prior: p, unit: math.Ldexp(1, exponent), perUnit: math.Ldexp(1, -exponent), span: span}
	c.mean, c.variance = p.Mean/c.unit, p.Variance/c.unit/c.unit
	c.components = make([]component, len(p.Components))
	for k, part := range p.Components {
		c.components[k] = component{part.Mass, math.Log(part.Mass), p.Offset(k) / c.unit, part.Variance / c.unit / c.unit}
		c.deviation += part.Mass * math.Abs(p.Offset(k)) / c.unit
	}
	c.origin, c.atoms = c.derivativesAtOrigin(), c.newGridAtoms()
	c.logStep = c.scanStep()
	c.scanRatio = math.Exp(c.logStep)
	c.snrRange = sync.OnceValues(c.findSNRRange)
	return c
}

const (
	// seriesLimit is the γ·span² below which three terms of the Taylor series at 0 are exact to rounding.
	seriesLimit = 1e-8
	// maxSNR is the γ·span² up to which no intermediate value overflows.
	maxSNR = 1e200
)

// Evaluate returns the channel and its mutual information at snr, or an error if snr is out of range.
func (c *Channel) Evaluate(snr float64) (point Point, information float64, err error) {
	if !(snr >= 0) || math.IsInf(snr, 1) {
		return Point{}, 0, errs.Input("the signal-to-noise ratio is %v: give a finite number, 0 or more", snr)
	}
	if snr*c.unit*c.unit > maxSNR {
		return Point{}, 0, errs.Input("the signal-to-noise ratio is %v: give at most %.0e for this prior", snr, maxSNR/c.unit/c.unit)
	}
	return c.At(snr), c.Information(snr), nil
}

// At returns the channel at snr, for callers that know it to be in range. Negative values count as 0.
func (c *Channel) At(snr float64) Point {
	inner, shift := c.at(c.innerSNR(snr))
	area, lift := c.unit*c.unit, 1.0
	if shift > 0 {
		lift = math.Exp(-shift)
	}
	return Point{
		SNR:       snr,
		MMSE:      flush(inner.MMSE * area * lift),
		Overlap:   flush(inner.Overlap * area),
		Slope:     flush(inner.Slope * area * lift * area),
		gain:      inner.gain,
		curvature: inner.curvature * lift,
	}
}

// at works in the inner unit. MMSE, Slope and curvature come multiplied by exp(shift), which is 1
// unless they would otherwise underflow.
func (c *Channel) at(snr float64) (point Point, shift float64) {
	point.SNR = snr
	if snr < seriesLimit {
		first, second, third := c.origin[0], c.origin[1], c.origin[2]
		point.gain = snr * (first + snr*(second/2+snr*third/6))
		point.MMSE, point.Slope, point.curvature = c.variance, first+snr*(second+snr*third/2), second+snr*third
	} else {
		var sums moments
		sums, shift = c.moments(snr)
		point.gain, point.MMSE, point.Slope, point.curvature = sums.gain, sums.mmse, sums.slope, sums.curvature
	}
	// gain + mmse = Var S. Where one is a sliver, it gives the other better than quadrature does.
	switch sliver := c.variance / 1024; {
	case shift > 0:
		point.gain = c.variance
	case point.MMSE < sliver:
		point.gain = c.variance - point.MMSE
	case point.gain < sliver:
		point.MMSE = c.variance - point.gain
	}
	point.Overlap = c.mean*c.mean + point.gain
	return point, shift
}

// moments takes the quickest of three routes that has full accuracy at snr.
func (c *Channel) moments(snr float64) (sums moments, shift float64) {
	if len(c.components) == 1 { // a Gaussian, whose posterior variance is the same at every y
		mmse := c.variance / (1 + snr*c.variance)
		return moments{gain: snr * c.variance * mmse, mmse: mmse, slope: mmse * mmse, curvature: -2 * mmse * mmse * mmse}, 0
	}
	if sums, accurate := c.momentsOnGrid(snr); accurate {
		return sums, 0
	}
	return c.momentsOnPanels(snr)
}

// Information returns I(S; √γ·S + Z) in nats, for an snr as in [Channel.At].
func (c *Channel) Information(snr float64) float64 {
	snr = c.innerSNR(snr)
	if snr < seriesLimit {
		return flush(snr / 2 * (c.variance - snr*(c.origin[0]/2+snr*c.origin[1]/6)))
	}
	if information, accurate := c.informationOnGrid(snr); accurate {
		return information
	}
	return c.informationOnPanels(snr)
}

func (c *Channel) innerSNR(snr float64) float64 {
	if !(snr > 0) {
		return 0
	}
	return min(snr*c.unit*c.unit, maxSNR)
}

// faintShare is the Var η, as a share of deviation², below which a plain sum for η − E S loses two digits.
const faintShare = 1e-4

func (c *Channel) faint(snr float64) bool {
	return snr*c.variance*c.variance < faintShare*c.deviation*c.deviation
}

// logGainFloor bounds ln Var η from below, by the best linear estimator.
func (c *Channel) logGainFloor(snr float64) float64 {
	return math.Log(c.variance / (1 + 1/(snr*c.variance)))
}

// logErrorFloor bounds ln mmse from below, by the error that is left to one who is told the
// component, or a pair of neighbours: about gap² · mass · exp(−d²/8)/d at a distance of d = √γ·gap.
func (c *Channel) logErrorFloor(snr float64) float64 {
	floor := math.Inf(-1)
	for k, part := range c.components {
		if part.variance > 0 {
			floor = max(floor, part.logMass-math.Log(snr+1/part.variance))
		}
		if k > 0 {
			gap := c.gap(k, k-1)
			distanceSquared := snr * gap * gap
			floor = max(floor, min(part.logMass, c.components[k-1].logMass)-distanceSquared/8+math.Log(gap*gap/math.Sqrt(4+distanceSquared)))
		}
	}
	return floor
}

func (c *Channel) gap(k, j int) float64 { return c.Prior.Gap(k, j) * c.perUnit }

// flush rounds to 0 what lies below float64's normal range, where digits are lost.
func flush(x float64) float64 {
	if x < 0x1p-1022 {
		return 0
	}
	return x
}
