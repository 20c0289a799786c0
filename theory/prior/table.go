package prior

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/chebyshev"
	"github.com/spikecheck/spikecheck/numerics/kernel"
)

// A table interpolates the denoiser of a discrete prior, on pieces of equal width.
//
// For atoms within a span D, the phases of the terms of Σ p·exp(Bx − Ax²/2) differ by at most D·|Im B|, so the sum has no
// zero for |Im B| < π/D. A piece of half-width 0.6/D thus lies in a Bernstein ellipse with ρ > 9, and 16 terms err by about 9⁻¹⁶ = 5e-16.
type table struct {
	start, perWidth float64
	pieces          []chebyshev.Interpolant
}

// tabulate returns nil unless a table saves time on so many fields.
func (p *Prior) tabulate(mixture kernel.Mixture, precision float64, fields int) *table {
	const (
		leastAtoms = 16   // cost as much as one reading of the table
		mostPieces = 4096 // fill the second-level cache
		reach      = 10   // standard deviations of the noise
	)
	if !p.Discrete || len(p.Components) < leastAtoms {
		return nil
	}
	low, high := p.Components[0].Mean, p.Components[len(p.Components)-1].Mean
	length := precision*(high-low) + 2*reach*math.Sqrt(precision)
	count := math.Ceil(length * (high - low) / 1.2)
	if !(count >= 1 && count <= mostPieces && 4*chebyshev.Terms*count <= float64(fields)) {
		return nil
	}
	t := &table{precision*low - reach*math.Sqrt(precision), count / length, make([]chebyshev.Interpolant, int(count))}
	for i := range t.pieces {
		from, to := t.start+float64(i)/t.perWidth, t.start+float64(i+1)/t.perWidth
		var means, variances [chebyshev.Terms]float64
		nodes := chebyshev.Nodes(from, to)
		mixture.Apply(means[:], variances[:], nodes[:])
		t.pieces[i] = chebyshev.Through(from, to, &means, &variances)
	}
	return t
}

func (t *table) at(field float64) (mean, variance float64, covered bool) {
	place := (field - t.start) * t.perWidth
	if !(place >= 0 && place < float64(len(t.pieces))) {
		return 0, 0, false
	}
	mean, variance = t.pieces[int(place)].At(field)
	return mean, max(variance, 0), true
}
