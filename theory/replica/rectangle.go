package replica

import "math"

// rectangle is the law of u·vᵀ. The rows' overlap m gives the columns a signal-to-noise ratio h = m/Δ,
// and theirs gives the rows g = α·m_V(h)/Δ. So along the curve of fixed points γ·m(γ) = α·h·m_V(h).
type rectangle struct {
	rows, columns *Channel
	alpha         float64
}

func (r rectangle) gain(overlap, delta float64, read reading) Gain {
	h := overlap / delta
	columnOverlap, slope := read(r.columns, h)
	return Gain{SNR: r.alpha * (columnOverlap / delta), Slope: r.alpha * (slope / delta) / delta, Drift: r.alpha * ((columnOverlap + h*slope) / delta)}
}

func (r rectangle) deltaFor(overlap, snr float64) float64 {
	h := r.columns.tabledSNRWithProduct(snr * overlap / r.alpha)
	return overlap / h * r.columns.unit * r.columns.unit
}

// interaction is α·I_V(h) + α·E·mmse_V(h)/(2Δ), since I_V′ = mmse_V/2 integrates g.
func (r rectangle) interaction(e, overlap, delta float64) float64 {
	h := overlap / delta
	return r.alpha * (r.columns.Information(h) + e/delta*r.columns.At(h).MMSE/2)
}

// spikeError is v·v_V − m·m_V = E·v_V + m·mmse_V.
func (r rectangle) spikeError(e, delta float64) float64 {
	overlap := r.rows.Prior.V - e
	return e*r.columns.Prior.V + overlap*r.columns.At(overlap/delta).MMSE
}

func (r rectangle) informationFactor() float64 { return r.alpha / 2 }

func (r rectangle) mismatchedField(overlap, power, delta float64) (strength, precision float64) {
	columns := r.columns.denoise(overlap/delta, power/delta)
	return r.alpha * columns.overlap / delta, r.alpha * columns.power / delta
}

func (r rectangle) noiseUnit() float64 { return r.spectralThreshold() }

func (r rectangle) spectralThreshold() float64 {
	return math.Sqrt(r.alpha) * r.rows.Prior.V * r.columns.Prior.V
}

// spectrum is written in θ = α·v·v_V/Δ, the squared singular value of the spike in W/√(nΔ).
func (r rectangle) spectrum(delta float64) Spectrum {
	root, strength := math.Sqrt(r.alpha), r.spectralThreshold()/delta
	if strength <= 1 {
		return Spectrum{Eigenvalue: math.Sqrt(delta) * (1 + root)}
	}
	theta := root * strength
	surplus := r.alpha * (strength - 1) * (strength + 1) // θ² − α
	return Spectrum{
		Eigenvalue:          math.Sqrt(delta) * math.Sqrt((1+theta)*(r.alpha+theta)/theta),
		CosineSquared:       surplus / (theta * (theta + 1)),
		ColumnCosineSquared: surplus / (theta * (theta + r.alpha)),
		SNR:                 surplus / (theta + r.alpha) / r.rows.Prior.V,
	}
}

// equalArea solves ∫m dγ + α∫m_V dh = Δ·(γ₂h₂ − γ₁h₁) for Δ.
func (r rectangle) equalArea() func(left, right Point, delta float64) float64 {
	rows, columns := runningArea{channel: r.rows}, runningArea{channel: r.columns}
	return func(left, right Point, delta float64) float64 {
		low, high := r.columns.At(left.Overlap/delta), r.columns.At(right.Overlap/delta)
		area := rows.between(left, right) + r.alpha*columns.between(low, high)
		return area / right.SNR / (high.SNR - low.SNR + low.SNR*((right.SNR-left.SNR)/right.SNR))
	}
}

func (r rectangle) originSite() site {
	return site{rows: r.rows.originProbe(), columns: r.columns.originProbe()}
}

// firstSite has γ at the first probe, where a prior with a mean keeps the slope of state evolution near 0. If neither
// has one, γ·v = √α·h·v_V, and h must be no further on either.
func (r rectangle) firstSite() site {
	snr := firstProbe
	if r.rows.Centred() {
		snr *= min(1, math.Sqrt(r.alpha)*r.columns.variance/r.rows.variance)
	}
	return r.siteAfter(r.originSite(), snr)
}

// nextSite takes the shorter of the steps that the rows and the columns allow.
func (r rectangle) nextSite(left site) site {
	rows := r.rows.probeAfter(left.rows, r.rows.nextProbeSNR(left.rows.SNR))
	columns := r.columns.probeAfter(left.columns, r.columns.nextProbeSNR(left.columns.SNR))
	if rows.product() < r.alpha*columns.product() {
		return r.siteOf(rows, r.columns.probeAfter(left.columns, r.columns.snrWithProduct(rows.product()/r.alpha, columns)))
	}
	return r.siteOf(r.rows.probeAfter(left.rows, r.rows.snrWithProduct(r.alpha*columns.product(), rows)), columns)
}

func (r rectangle) siteAfter(earlier site, snr float64) site {
	rows := r.rows.probeAfter(earlier.rows, snr)
	h := r.columns.snrWithProduct(rows.product()/r.alpha, earlier.columns)
	return r.siteOf(rows, r.columns.probeAfter(earlier.columns, h))
}

// siteOf has the excess e·e_V − 1 in the two elasticities, and its derivative for a bend.
func (rectangle) siteOf(rows, columns probe) site {
	e, eV := rows.elasticity(), columns.elasticity()
	pace := (1 + e) / (1 + eV) // d ln h/d ln γ
	return site{
		rows: rows, columns: columns,
		excess: rows.surplus*eV + columns.surplus,
		bend:   (rows.elasticityGrowth()*eV + e*columns.elasticityGrowth()*pace) / rows.SNR,
	}
}

func (r rectangle) siteDelta(s site) float64 {
	return s.rows.Overlap * r.rows.unit * r.rows.unit / (s.columns.SNR / r.columns.unit / r.columns.unit)
}

// pastEveryTurn holds at the latest when γ > 4/v and h > 4/v_V. The two rise together, and without bound.
func (r rectangle) pastEveryTurn(s site) bool {
	return r.rows.elasticityCeiling(s.rows)*r.columns.elasticityCeiling(s.columns) < 1
}

func (r rectangle) straightBelow() float64 {
	columns := r.columns.probeAfter(r.columns.originProbe(), straightLimit)
	return min(straightLimit, r.rows.snrWithProduct(r.alpha*columns.product(), probe{}))
}
