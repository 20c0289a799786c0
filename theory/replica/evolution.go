package replica

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// CheckDelta returns an error unless delta is a noise level that this prior can be solved at.
func (c *Channel) CheckDelta(delta float64) error {
	if err := errs.Positive("Δ", delta); err != nil {
		return err
	}
	const decades = 1e100
	if v2 := c.Prior.V * c.Prior.V; delta/v2 > decades || v2/delta > decades || math.IsInf(c.Prior.V/delta, 0) {
		return errs.Input("Δ is %v and v² is %g: give a Δ within a factor %g of v²", delta, v2, decades)
	}
	return nil
}

// Step is one step of state evolution (10): T(E) = mmse((v − E)/Δ).
func (c *Channel) Step(e, delta float64) float64 { return c.At((c.Prior.V - e) / delta).MMSE }

// Evolve runs state evolution from a first field of signal-to-noise ratio snr, and returns steps 0…steps.
// AMP's iterate xᵗ has the error of element t. It starts from the prior mean at snr = 0. The recursion
// is carried in the overlap v − E, which keeps its digits while E is close to v.
func (c *Channel) Evolve(snr, delta float64, steps int) []Point {
	path := make([]Point, steps+1)
	for t := range path {
		path[t] = c.At(snr)
		snr = path[t].Overlap / delta
	}
	return path
}

// Potential returns i_RS(E; Δ) = E²/(4Δ) + I((v − E)/Δ), which is (14).
func (c *Channel) Potential(e, delta float64) float64 {
	return c.potential(e, (c.Prior.V-e)/delta, delta)
}

func (c *Channel) potential(e, snr, delta float64) float64 { return e/delta*e/4 + c.Information(snr) }

// MatrixError returns v² − (v − E)², the error on s·sᵀ that goes with a vector error E.
func (c *Channel) MatrixError(e float64) float64 { return e * (2*c.Prior.V - e) }

// Spectrum describes the top eigenpair of W/√n as n grows.
type Spectrum struct {
	Eigenvalue    float64
	CosineSquared float64 // between the eigenvector and the signal
	SNR           float64 // of the eigenvector as a noisy copy of the signal; AMP's spectral start begins here
}

// Spectrum returns the limit at delta. An outlier exists for Δ < v².
func (c *Channel) Spectrum(delta float64) Spectrum {
	v := c.Prior.V
	if delta >= v*v {
		return Spectrum{Eigenvalue: 2 * math.Sqrt(delta)}
	}
	return Spectrum{Eigenvalue: v + delta/v, CosineSquared: 1 - delta/(v*v), SNR: (v*v - delta) / delta / v}
}

// StartSNR returns where AMP begins: at the top eigenvector for a centred prior, else at the prior mean.
func (c *Channel) StartSNR(delta float64) float64 {
	if c.Prior.Centred {
		return c.Spectrum(delta).SNR
	}
	return 0
}
