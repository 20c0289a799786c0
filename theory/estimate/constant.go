package estimate

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/prior"
)

// centringAdvice says how to remove a term that is constant along one side.
func (o *observation) centringAdvice(side int) string {
	if o.symmetric() {
		return "if a constant was added to the entries, subtract it, or centre both the rows and the columns"
	}
	return fmt.Sprintf("if the %ss have means of their own, or a constant was added, centre each %[1]s", sideNames[o.opposite(side)])
}

// againstConstant looks for a constant that was added to the entries. That merges with a biased signal into one
// outlier, and leaves a second spike too weak to stand out, along the part w of the constant vector that the top lacks.
//
// If the spike has strength t and the squared cosine m with the constant vector, the weights that w gives the rest's
// eigenvectors are independent and χ², with a mean in proportion to 1 − m + m (1 + κt)/(1 + t² − t(x − κ)).
func (e *examination) againstConstant(ctx context.Context) (string, error) {
	const leastSize, confidence = 10, 2 // the standard errors in the bound on what goes unseen
	if e.centred || e.rest.Dim() < leastSize {
		return "", nil
	}
	b, t, w := e.rest.bulk, e.strength(), constant(e.rest.Dim())
	m := min(1, math.Pow(floats.Dot(w, e.rest.without[0]), 2)/b.overlap(t))
	seen, err := e.rest.along(ctx, w)
	if err != nil || seen[0] < 1e-24 { // the top is the constant vector itself
		return "", err
	}
	weight := func(x float64) float64 { return 1 - m + m*(1+b.skew*t)/(1+t*t-t*(x-b.skew)) }
	mass := b.mean(weight)
	// A weak spike moves P₁, and one near the threshold moves every P_k alike. A constant that is missed ruins the
	// estimate, so these tests take fewer standard errors than the others.
	for highest, z := range map[int]float64{1: 3.5, degree: 3} {
		statistic := func(of moments) float64 {
			means := b.harmonics(of)
			return floats.Sum(means[1:highest+1]) / means[0]
		}
		mean := b.mean(func(x float64) float64 { return weight(x) * statistic(powersOf(x)) }) / mass
		moment := func(order float64) float64 {
			return b.mean(func(x float64) float64 { return math.Pow(weight(x)/mass*(statistic(powersOf(x))-mean), order) })
		}
		// Cornish and Fisher's quantile, from the cumulants of a sum of χ² weights.
		variance, third := 2*moment(2)/b.size, 8*moment(3)/(b.size*b.size)
		excess := statistic(seen) - mean
		if highest == 1 { // a second spike adds its strength to P₁, times its share of w
			e.unseen = seen[0] * max(0, excess+confidence*math.Sqrt(variance))
		}
		if math.Abs(excess) > z*math.Sqrt(variance)+(z*z-1)/6*math.Abs(third)/variance {
			return "with the top eigenvalue removed, a weak spike remains along the constant vector: " + e.rest.centringAdvice(e.rest.short()), nil
		}
	}
	return "", nil
}

// hiddenShift returns how far an added constant that the data do not rule out would move a signal with this prior, as
// a mean square. In the plane of the constant vector and the signal, with the squared cosine m between them, spikes of
// strengths t and t₂ at right angles are a constant plus the one spike whose mean μ and spread σ have
//
//	σ² = t (1 − m) + t₂ m,   μσ = (t − t₂) √(m (1 − m)).
//
// A constant beneath a signal that is itself nearly constant leaves no trace at any size, and is not looked for.
func (e *examination) hiddenShift(p *prior.Prior, t float64) float64 {
	const leastSpread = 0.5 // σ/μ
	across := p.Variance / p.V
	m, second := 1-across, min(e.unseen/across, t, e.rest.strength(e.rest.skew+e.rest.reach()))
	spread := math.Sqrt(t*across + second*m)
	mean := (t - second) * math.Sqrt(m*across) / spread
	if spread < leastSpread*mean {
		return 0
	}
	return p.V / t * (math.Pow(mean-math.Sqrt(t*m), 2) + math.Pow(spread-math.Sqrt(t*across), 2))
}
