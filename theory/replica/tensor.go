package replica

import "math"

// tensor is the law of s⊗…⊗s, with g = m^(p−1)/Δ. At p = 2 it is the paper's model.
type tensor struct {
	*Channel
	order int
}

// timesPower returns x·baseⁿ. Each partial product lies between x and the result, so none overflows before them.
func timesPower(x, base float64, n int) float64 {
	for range n {
		x *= base
	}
	return x
}

func (t tensor) gain(overlap, delta float64, _ reading) Gain {
	snr := timesPower(overlap/delta, overlap, t.order-2)
	return Gain{SNR: snr, Slope: float64(t.order-1) * timesPower(1/delta, overlap, t.order-2), Drift: snr}
}

func (t tensor) deltaFor(overlap, snr float64) float64 {
	return timesPower(overlap/snr, overlap, t.order-2)
}

// interaction is (v^p − p·v·m^(p−1) + (p−1)·m^p)/(2pΔ) = E²·Σ_{k≤p−2} (k+1)·m^k·v^(p−2−k)/(2pΔ), where nothing cancels.
func (t tensor) interaction(e, overlap, delta float64) float64 {
	v, sum := t.Prior.V, 0.0
	for k := t.order - 2; k >= 0; k-- {
		sum = sum*(overlap/v) + float64(k+1)
	}
	return timesPower(e/delta, v, t.order-2) * e * sum * t.informationFactor()
}

// spikeError is v^p − m^p = E·Σ_{k<p} m^k·v^(p−1−k).
func (t tensor) spikeError(e, _ float64) float64 {
	v, sum := t.Prior.V, 0.0
	for range t.order {
		sum = sum*((v-e)/v) + 1
	}
	return timesPower(e*sum, v, t.order-1)
}

func (t tensor) informationFactor() float64 { return 1 / float64(2*t.order) }

func (t tensor) mismatchedField(overlap, power, delta float64) (strength, precision float64) {
	return t.gain(overlap, delta, nil).SNR, t.gain(power, delta, nil).SNR
}

func (t tensor) noiseUnit() float64 { return timesPower(1, t.Prior.V, t.order) }

func (t tensor) spectralThreshold() float64 {
	if t.order > 2 {
		return math.Inf(1)
	}
	return t.noiseUnit()
}

func (t tensor) spectrum(delta float64) Spectrum {
	switch v := t.Prior.V; {
	case t.order > 2:
		return Spectrum{}
	case delta >= v*v:
		return Spectrum{Eigenvalue: 2 * math.Sqrt(delta)}
	default:
		return Spectrum{Eigenvalue: v + delta/v, CosineSquared: 1 - delta/(v*v), SNR: (v*v - delta) / delta / v}
	}
}

// equalArea solves ∫m dγ = ∫(γΔ)^(1/(p−1)) dγ for Δ. With q = p/(p−1), the right side is Δ^(q−1)·(γ₂^q − γ₁^q)/q.
func (t tensor) equalArea() func(left, right Point, delta float64) float64 {
	area, q := runningArea{channel: t.Channel}, float64(t.order)/float64(t.order-1)
	return func(left, right Point, _ float64) float64 {
		share := -math.Expm1(q * math.Log1p((left.SNR-right.SNR)/right.SNR)) // 1 − (γ₁/γ₂)^q
		return t.deltaFor(q*area.between(left, right)/right.SNR/share, right.SNR)
	}
}

func (t tensor) firstSite() site { return t.siteAfter(t.originSite(), firstProbe) }

func (t tensor) originSite() site { return site{rows: t.originProbe()} }

func (t tensor) nextSite(left site) site { return t.siteAfter(left, t.nextProbeSNR(left.rows.SNR)) }

// siteAfter has the excess ((p−1)γm′ − m)/m. Its bend is the derivative of that numerator, over m.
func (t tensor) siteAfter(earlier site, snr float64) site {
	p, degree := t.probeAfter(earlier.rows, snr), float64(t.order-1)
	return site{
		rows:   p,
		excess: degree*p.surplus + (degree - 1),
		bend:   (degree-1)*p.Slope/p.Overlap + degree*(snr/p.Overlap)*p.curvature,
	}
}

func (t tensor) siteDelta(s site) float64 {
	area := t.unit * t.unit
	return t.deltaFor(s.rows.Overlap*area, s.rows.SNR/area)
}

// pastEveryTurn holds at the latest from γ = (3p − 2)/v.
func (t tensor) pastEveryTurn(s site) bool {
	return float64(t.order-1)*t.elasticityCeiling(s.rows) < 1
}

func (tensor) straightBelow() float64 { return straightLimit }
