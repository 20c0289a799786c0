package twin

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"sync"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

// integrateMixture is [prior.integrate] for a prior with a Gaussian part. I is the entropy of Y, less that of Z.
func (p *prior) integrateMixture(ctx context.Context, gamma *big.Float, allowed tolerance, derivatives bool) (integrals, error) {
	logError, informative := min(allowed.mmse, allowed.information), !math.IsInf(allowed.information, 1)
	if len(p.mass) == 1 {
		return p.integrateGaussian(gamma, logError, informative)
	}
	sums, err := p.average(ctx, gamma, logError, func(at posterior) (terms moments) {
		prec := at.prec
		terms[0] = at.variance
		if derivatives {
			terms[1] = prec.Mul(at.variance, at.variance)
			terms[2] = prec.Sub(prec.Mul(at.skew, at.skew), prec.Shift(prec.Mul(terms[1], at.variance), 1))
		}
		if informative {
			terms[3] = prec.Sub(big.NewFloat(-0.5), at.logDensity())
		}
		return terms
	})
	return integrals{sums[0], sums[1], sums[2], sums[3]}, err
}

// integrateGaussian has closed forms: σ = τ/(1 + γτ) at every output, and I = ½ ln(1 + γτ).
func (p *prior) integrateGaussian(gamma *big.Float, logError float64, informative bool) (sums integrals, err error) {
	if -logError > maxNats {
		return sums, tooManyDigits(-logError)
	}
	prec := bigfloat.Precision(max(32, -logError)/math.Ln2) + guardBits
	width := prec.Add(whole(1), prec.Mul(gamma, prec.Rat(p.variance)))
	sums.mmse = prec.Quo(prec.Rat(p.variance), width)
	sums.slope, sums.curvature = prec.Pow(sums.mmse, 2), prec.Mul(whole(-2), prec.Pow(sums.mmse, 3))
	if informative {
		sums.information = prec.Shift(bigfloat.NewLogarithm(prec).Log(prec.New(), width), -1)
	}
	return sums, nil
}

// posterior is the law of S given one output.
type posterior struct {
	prec                 bigfloat.Precision
	mean, variance, skew *big.Float        // η, σ and M₃
	logDensity           func() *big.Float // ln(√(2π) f) at the output
}

// moments are the functions of the posterior that one pass averages. Those not wanted are nil.
type moments [4]*big.Float

// add adds weight · terms.
func (m *moments) add(prec bigfloat.Precision, terms moments, weight *big.Float) {
	for i, term := range terms {
		if term != nil {
			m[i] = prec.Add(cmp.Or(m[i], new(big.Float)), prec.Mul(term, weight))
		}
	}
}

// average returns the mean of the integrand over the output, to an absolute error of e^logError, for any prior.
func (p *prior) average(ctx context.Context, gamma *big.Float, logError float64, integrand func(posterior) moments) (total moments, err error) {
	// The integrands have poles of order up to 5, whose share of the rule's error grows like nats⁴.
	nats := max(16, -logError)
	nats += 4*math.Log(nats) + math.Log(float64(len(p.mass)))
	if nats > maxNats {
		return total, tooManyDigits(nats)
	}
	prec := bigfloat.Precision(nats/math.Ln2) + guardBits
	var strips []strip
	for _, l := range p.layers(prec, gamma, nats) {
		strips = append(strips, l.strips(ctx, nats)...)
	}
	shared := sync.OnceValue(func() *bigfloat.Logarithm { return bigfloat.NewLogarithm(prec) })
	_, step := progress.Start(ctx, len(strips))
	parts, err := parallel.Map(ctx, len(strips), func(i int) (moments, error) {
		defer step()
		return strips[i].sum(prec, sync.OnceValue(func() *bigfloat.Logarithm { return shared().Fork() }), integrand), nil
	})
	norm := prec.Sqrt(prec.Shift(prec.Pi(), 1))
	for i, part := range parts {
		total.add(prec, part, prec.Quo(prec.Mul(strips[i].width, big.NewFloat(strips[i].step)), norm))
	}
	return total, cmp.Or(err, ctx.Err())
}

// runner follows one component along a strip. Its weight √(2π) w_k has geometric ratios, and its mean is linear.
type runner struct {
	weight, ratio, bend *big.Float
	mean, drift         *big.Float // of the posterior within the component, from the layer's origin
	variance            *big.Float
}

func (s strip) runners(prec bigfloat.Precision, members []member) []runner {
	step := big.NewFloat(s.step)
	z := prec.Add(big.NewFloat(s.start), prec.Mul(step, whole(s.first)))
	gauss := func(x, y *big.Float) *big.Float { return prec.Exp(prec.Mul(prec.Mul(x, y), big.NewFloat(-0.5))) }
	runners := make([]runner, len(members))
	for i, m := range members {
		t, stride := prec.Sub(prec.Mul(m.exactRate, z), m.exactCentre), prec.Mul(m.exactRate, step)
		runners[i] = runner{
			weight: prec.Mul(m.height, gauss(t, t)), ratio: gauss(stride, prec.Add(prec.Shift(t, 1), stride)), bend: gauss(stride, prec.Shift(stride, 1)),
			mean: prec.Add(m.offset, prec.Mul(m.gain, t)), drift: prec.Mul(m.gain, stride), variance: m.variance,
		}
	}
	return runners
}

// sum adds, over the strip's nodes, what the layer's own components change in √(2π) f times the integrand.
func (s strip) sum(prec bigfloat.Precision, logarithm func() *bigfloat.Logarithm, integrand func(posterior) moments) (total moments) {
	earlier, own := s.runners(prec, s.earlier), s.runners(prec, s.own)
	addPosterior := func(sums [4]*big.Float, sign int) {
		mean, second := prec.Quo(sums[1], sums[0]), prec.Quo(sums[2], sums[0])
		variance := prec.Sub(second, prec.Mul(mean, mean))
		total.add(prec, integrand(posterior{
			prec: prec, mean: prec.Add(s.origin, mean), variance: variance,
			skew:       prec.Sub(prec.Quo(sums[3], sums[0]), prec.Mul(mean, prec.Add(second, prec.Shift(variance, 1)))),
			logDensity: func() *big.Float { return logarithm().Log(prec.New(), sums[0]) },
		}), prec.Mul(sums[0], whole(sign)))
	}
	for range s.nodes {
		var sums moments // of w_k times the raw moments 0 to 3 within each component
		for i := range earlier {
			earlier[i].advance(prec, &sums)
		}
		if len(earlier) > 0 {
			addPosterior(sums, -1)
		}
		for i := range own {
			own[i].advance(prec, &sums)
		}
		addPosterior(sums, 1)
	}
	return total
}

// advance adds the component's share at this node, and moves to the next.
func (r *runner) advance(prec bigfloat.Precision, sums *moments) {
	second := prec.Add(prec.Mul(r.mean, r.mean), r.variance)
	sums.add(prec, moments{whole(1), r.mean, second, prec.Mul(r.mean, prec.Add(second, prec.Shift(r.variance, 1)))}, r.weight)
	r.weight, r.ratio, r.mean = prec.Mul(r.weight, r.ratio), prec.Mul(r.ratio, r.bend), prec.Add(r.mean, r.drift)
}
