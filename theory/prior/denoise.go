package prior

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/kernel"
)

// Denoiser is the posterior ∝ P₀(x) exp(Bx − Ax²/2) at one precision A, as a function of the field B.
// It is safe for concurrent use.
type Denoiser struct {
	centre  float64
	mixture kernel.Mixture
	table   *table
}

// Denoiser returns the posterior at a precision A ≥ 0.
func (p *Prior) Denoiser(precision float64) *Denoiser {
	return &Denoiser{centre: p.Mean, mixture: p.tilted(make([]kernel.Term, 0, len(p.Components)), precision)}
}

// DenoiserFor is Denoiser for about so many fields of the form A·S + √A·Z. Where that is quicker, Apply then
// interpolates, to rounding, at a cost that does not grow with the number of atoms.
func (p *Prior) DenoiserFor(precision float64, fields int) *Denoiser {
	d := p.Denoiser(precision)
	d.table = p.tabulate(d.mixture, precision, fields)
	return d
}

// Denoise returns η(B,A) and σ(B,A) for a single field. Many fields of one precision are faster through Denoiser.
func (p *Prior) Denoise(field, precision float64) (mean, variance float64) {
	var few [8]kernel.Term
	return p.tilted(few[:0], precision).At(field)
}

// tilted writes the posterior in the centred field b = B − A·E S, in which a shifted prior keeps its digits.
// A component of variance τ, at an offset μ from E S, has with k = 1/(1 + Aτ) the posterior variance kτ, the mean
// E S + k(μ + τb), and the weight mass · √k · exp(k(bμ − Aμ²/2 + b²τ/2)).
func (p *Prior) tilted(terms []kernel.Term, precision float64) kernel.Mixture {
	for k, c := range p.Components {
		shrink, offset := 1/(1+precision*c.Variance), p.Offset(k)
		terms = append(terms, kernel.Term{
			Constant: math.Log(c.Mass*math.Sqrt(shrink)) - shrink*precision*offset*offset/2,
			Linear:   shrink * offset,
			Mean:     shrink*c.Mean + shrink*precision*c.Variance*p.Mean,
			Variance: shrink * c.Variance,
		})
	}
	return kernel.Mixture{Terms: terms, Shift: precision * p.Mean}
}

// At returns the posterior mean η(B,A) and variance σ(B,A) = ∂η/∂B.
func (d *Denoiser) At(field float64) (mean, variance float64) { return d.mixture.At(field) }

// Apply sets means to η of each field and variances, unless it is nil, to σ. It returns the sum of σ.
// means may be fields itself.
func (d *Denoiser) Apply(means, variances, fields []float64) float64 {
	if d.table == nil {
		return d.mixture.Apply(means, variances, fields)
	}
	sum := 0.0
	for i, field := range fields {
		mean, variance, covered := d.table.at(field)
		if !covered {
			mean, variance = d.At(field)
		}
		means[i], sum = mean, sum+variance
		if variances != nil {
			variances[i] = variance
		}
	}
	return sum
}

// LogEvidence returns ln E exp(BS − AS²/2): the log-likelihood of the field under B = AS + √A Z, against pure noise.
func (d *Denoiser) LogEvidence(field float64) float64 {
	return d.mixture.LogWeight(field) + d.centre*(field-d.mixture.Shift/2)
}
