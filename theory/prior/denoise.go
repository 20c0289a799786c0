package prior

import "math"

// Denoiser is the posterior ∝ P₀(x) exp(Bx − Ax²/2) at one precision A, as a function of the field B.
// It is safe for concurrent use.
type Denoiser struct {
	centre, precision float64
	terms             []term
}

// term is one component's share of the posterior, in the centred field b = B − A·E S, in which a shifted prior
// keeps its digits. Its log-weight is constant + b(linear + b·variance/2), and its mean is mean + b·variance.
type term struct{ constant, linear, mean, variance float64 }

func (t term) logWeight(b float64) float64 { return t.constant + b*(t.linear+b*t.variance/2) }

// Denoiser returns the posterior at a precision A ≥ 0.
func (p *Prior) Denoiser(precision float64) *Denoiser {
	d := &Denoiser{centre: p.Mean, terms: make([]term, len(p.Components))}
	p.tune(d, precision)
	return d
}

// Denoise returns η(B,A) and σ(B,A) for a single field. Many fields of one precision are faster through Denoiser.
func (p *Prior) Denoise(field, precision float64) (mean, variance float64) {
	var few [8]term
	d := Denoiser{centre: p.Mean, terms: append(few[:0], make([]term, len(p.Components))...)}
	p.tune(&d, precision)
	return d.At(field)
}

func (p *Prior) tune(d *Denoiser, precision float64) {
	d.precision = precision
	for k, c := range p.Components {
		shrink, offset := 1/(1+precision*c.Variance), p.Offset(k)
		d.terms[k] = term{
			constant: math.Log(c.Mass*math.Sqrt(shrink)) - shrink*precision*offset*offset/2,
			linear:   shrink * offset,
			mean:     shrink*c.Mean + shrink*precision*c.Variance*p.Mean,
			variance: shrink * c.Variance,
		}
	}
}

// At returns the posterior mean η(B,A) and variance σ(B,A) = ∂η/∂B.
func (d *Denoiser) At(field float64) (mean, variance float64) {
	b := field - d.precision*d.centre
	likeliest, top := d.likeliest(b)
	// Moments about the likeliest component lose no digits when the posterior is sharp.
	origin := likeliest.mean + b*likeliest.variance
	var total, first, second float64
	for _, t := range d.terms {
		weight, distance := math.Exp(t.logWeight(b)-top), t.mean+b*t.variance-origin
		total += weight
		first += weight * distance
		second += weight * (distance*distance + t.variance)
	}
	first /= total
	return origin + first, second/total - first*first
}

// Apply sets means to η of each field and variances, unless it is nil, to σ. It returns the sum of σ.
func (d *Denoiser) Apply(means, variances, fields []float64) float64 {
	sum := 0.0
	for i, field := range fields {
		mean, variance := d.At(field)
		means[i] = mean
		if variances != nil {
			variances[i] = variance
		}
		sum += variance
	}
	return sum
}

// LogEvidence returns ln E exp(BS − AS²/2): the log-likelihood of the field under B = AS + √A Z, against pure noise.
func (d *Denoiser) LogEvidence(field float64) float64 {
	b := field - d.precision*d.centre
	_, top := d.likeliest(b)
	total := 0.0
	for _, t := range d.terms {
		total += math.Exp(t.logWeight(b) - top)
	}
	return top + math.Log(total) + d.centre*(field+b)/2
}

func (d *Denoiser) likeliest(b float64) (best term, logWeight float64) {
	logWeight = math.Inf(-1)
	for _, t := range d.terms {
		if l := t.logWeight(b); l > logWeight {
			best, logWeight = t, l
		}
	}
	return best, logWeight
}
