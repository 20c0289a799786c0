package replica

import "context"

// Step is one step of state evolution (10): T(E) = mmse(g(v − E)), which for the paper's model is mmse((v − E)/Δ).
func (c *Channel) Step(e, delta float64) float64 {
	return c.At(c.exactGain(c.Prior.V-e, delta).SNR).MMSE
}

// Evolve runs state evolution from a first field of signal-to-noise ratio snr, and returns steps 0…steps.
// AMP's iterate xᵗ has the error of element t. It starts from the prior mean at snr = 0. The recursion
// is carried in the overlap v − E, which keeps its digits while E is close to v.
func (c *Channel) Evolve(snr, delta float64, steps int) []Point {
	path, _ := c.EvolveContext(context.Background(), snr, delta, steps)
	return path
}

// EvolveContext is [Channel.Evolve] for a long run, which ends with ctx.
func (c *Channel) EvolveContext(ctx context.Context, snr, delta float64, steps int) ([]Point, error) {
	path := make([]Point, steps+1)
	for t := range path {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		path[t] = c.At(snr)
		snr = c.exactGain(path[t].Overlap, delta).SNR
	}
	return path, nil
}

// StartSNR returns where AMP begins: at the top eigenvector or singular vector of a centred matrix, else at the prior mean.
func (c *Channel) StartSNR(delta float64) float64 {
	if c.Centred() {
		return c.Spectrum(delta).SNR
	}
	return 0
}

// Potential returns i_RS(E; Δ) = I(g(v − E)) + [Channel.Interaction], which for the paper's model is (14).
// Its slope is ∂i_RS/∂E = g′·(E − T(E))/2.
func (c *Channel) Potential(e, delta float64) float64 {
	return c.Interaction(e, delta) + c.Information(c.exactGain(c.Prior.V-e, delta).SNR)
}

// Interaction returns ½[∫_m^v g − E·g(m)] + C at m = v − E. That is E²/(4Δ) for the paper's model. The constant C is
// α·I_V(v/Δ) for a rectangular model, and otherwise 0.
func (c *Channel) Interaction(e, delta float64) float64 {
	return c.law.interaction(e, c.Prior.V-e, delta)
}

// SpikeError returns the mean square error on the entries of the spike that goes with a vector error E = v − m.
// It is v^p − m^p, or for a rectangular model v·v_V − m·m_V(m/Δ).
func (c *Channel) SpikeError(e, delta float64) float64 { return c.law.spikeError(e, delta) }

// ColumnError returns mmse_V(m/Δ), the error on a rectangular model's columns when the rows have overlap m.
func (c *Channel) ColumnError(overlap, delta float64) float64 {
	return c.Columns.At(overlap / delta).MMSE
}

// InformationFactor returns d(I/n)/d(1/Δ) over the least [Channel.SpikeError]: 1/(2p), or α/2 for a rectangular model.
func (c *Channel) InformationFactor() float64 { return c.law.informationFactor() }
