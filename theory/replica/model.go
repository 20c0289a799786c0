package replica

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// law is all that the predictions know of a model: its gain g(m, Δ), and the closed forms that follow from g.
// There are two, [tensor], of which the paper's model is the order 2, and [rectangle].
type law interface {
	gain(overlap, delta float64, read reading) Gain
	deltaFor(overlap, snr float64) float64
	interaction(e, overlap, delta float64) float64
	spikeError(e, delta float64) float64
	informationFactor() float64
	// mismatchedField is the field's mean per unit of S, and its variance, after an iterate with this overlap and power.
	mismatchedField(overlap, power, delta float64) (strength, precision float64)

	// noiseUnit is the Δ that scales as every threshold does.
	noiseUnit() float64
	spectralThreshold() float64
	spectrum(delta float64) Spectrum

	// equalArea returns a rule that takes two fixed points at Δ, and gives the Δ at which their potentials would be
	// equal. That is stationary in both points. The rule remembers the areas under m(γ) that it has integrated.
	equalArea() func(left, right Point, delta float64) float64

	scanner
}

// reading gives m(γ) and m′(γ), by quadrature or from the table.
type reading func(c *Channel, snr float64) (overlap, slope float64)

func byQuadrature(c *Channel, snr float64) (overlap, slope float64) {
	point := c.At(snr)
	return point.Overlap, point.Slope
}

// NewModelChannel prepares the scalar channel of p within a model. For a rectangular one, p is the prior of the rows.
func NewModelChannel(model spike.Model, p *prior.Prior) *Channel {
	c := newScalarChannel(p)
	c.Model, c.law = model, tensor{c, model.Order()}
	if model.Kind == spike.Rectangular {
		c.Columns = NewChannel(model.Columns)
		c.law = rectangle{c, c.Columns, model.Alpha}
	}
	return c
}

// Gain is g(m, Δ), the signal-to-noise ratio that an overlap m buys, with its derivatives.
//
//	wigner  m/Δ      tensor:p  m^(p−1)/Δ      rectangular:α  α·m_V(m/Δ)/Δ, where m_V is the columns' overlap
type Gain struct {
	SNR   float64 // g
	Slope float64 // ∂g/∂m
	Drift float64 // −∂g/∂ln Δ
}

// Gain returns g within [Accuracy]. Like [Channel.Overlap], it is quick enough for long loops.
func (c *Channel) Gain(overlap, delta float64) Gain {
	return c.law.gain(overlap, delta, (*Channel).Overlap)
}

// exactGain is [Channel.Gain] for a few calls, which would not repay the columns' table.
func (c *Channel) exactGain(overlap, delta float64) Gain {
	return c.law.gain(overlap, delta, byQuadrature)
}

// DeltaFor inverts the gain: it returns the Δ at which g(overlap, Δ) = snr > 0. The curve of fixed points
// is Δ(γ) = DeltaFor(m(γ), γ).
func (c *Channel) DeltaFor(overlap, snr float64) float64 { return c.law.deltaFor(overlap, snr) }

// Centred reports whether every prior of the model is centred, so that E = v is a fixed point at every Δ.
func (c *Channel) Centred() bool {
	return c.Prior.Centred && (c.Columns == nil || c.Columns.Prior.Centred)
}

// OriginDelta returns Δ(γ) as γ → 0. It is +∞ unless the model is centred. Then E = v is stable above it: that is the
// spectral threshold for a matrix, and 0 for a tensor.
func (c *Channel) OriginDelta() float64 {
	switch {
	case !c.Centred():
		return math.Inf(1)
	case c.Model.Kind == spike.Tensor:
		return 0
	}
	return c.law.spectralThreshold()
}

// CheckDelta returns an error unless delta is a noise level that this prior can be solved at.
func (c *Channel) CheckDelta(delta float64) error {
	if err := errs.Positive("Δ", delta); err != nil {
		return err
	}
	const decades = 1e100
	unit := c.law.noiseUnit()
	if delta/unit > decades || unit/delta > decades || math.IsInf(c.Prior.V/delta, 0) || math.IsInf(c.exactGain(c.Prior.V, delta).SNR, 0) {
		return errs.Input("Δ is %v, and this prior's scale for it is %g: give a Δ within a factor %g of that", delta, unit, decades)
	}
	return nil
}

// Spectrum describes the top eigenpair of W/√n as n grows, or the top singular triple of a rectangular W/√n.
type Spectrum struct {
	Eigenvalue          float64 // or singular value
	CosineSquared       float64 // between the eigenvector, or the left singular vector, and the signal
	ColumnCosineSquared float64 // the same for the right singular vector; 0 unless the model is rectangular
	SNR                 float64 // of the first vector as a noisy copy of the signal; AMP's spectral start begins here
}

// Spectrum returns the limit at delta. An outlier exists below Δ_spectral. A tensor has the zero Spectrum.
func (c *Channel) Spectrum(delta float64) Spectrum { return c.law.spectrum(delta) }
