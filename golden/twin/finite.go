package twin

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

const (
	// maxFiniteTerms bounds the work of one grid, in signals times nodes. A node's logarithm counts as logarithmTerms.
	maxFiniteTerms = 1e9
	logarithmTerms = 20
)

// FiniteInformation returns I(s; W)/n of the paper's model for n = 1 or 2 and a discrete prior. W is then a mixture of
// Gaussians in one or three dimensions, and I is its entropy, by the trapezoid rule, less that of the noise.
func FiniteInformation(ctx context.Context, s *spec.Spec, n int, delta *big.Rat, digits int) (Decimal, error) {
	if n != 1 && n != 2 || !s.Discrete() {
		return "", errs.Input("exact digits of I/n need a discrete prior, and n = 1 or 2")
	}
	if err := checkDelta(delta); err != nil {
		return "", err
	}
	masses, entries := signals(s, n)
	snr := quotient(power(s.ScaleSquared, 2), product(big.NewRat(int64(n), 1), delta))
	return confirmOne(digits, func(bits int) (value, error) {
		if len(entries) == 0 {
			return value{exact: new(big.Rat)}, nil
		}
		// A weak signal gives I ≈ snr · Σ Var(entry)/2, and no signal gives much more than the least mass.
		logLeast := logRat(slices.MinFunc(masses, (*big.Rat).Cmp)) + min(0, logRat(product(snr, power(extent(entries[0]), 2))))
		information, err := outputInformation(ctx, masses, entries, snr, float64(bits)*math.Ln2-logLeast)
		if err != nil {
			return value{}, err
		}
		return value{rest: information}.times(big.NewRat(1, int64(n))), nil
	})
}

// signals lists the mass of every signal, and for each i ≤ j its s_i s_j. An entry that is the same for all is left out.
func signals(s *spec.Spec, n int) (masses []*big.Rat, entries [][]*big.Rat) {
	entries = make([][]*big.Rat, n*(n+1)/2)
	for _, a := range s.Components {
		if n == 1 {
			masses, entries[0] = append(masses, a.Mass), append(entries[0], power(a.Mean, 2))
			continue
		}
		for _, b := range s.Components {
			masses = append(masses, product(a.Mass, b.Mass))
			for i, entry := range []*big.Rat{power(a.Mean, 2), product(a.Mean, b.Mean), power(b.Mean, 2)} {
				entries[i] = append(entries[i], entry)
			}
		}
	}
	return masses, slices.DeleteFunc(entries, func(entry []*big.Rat) bool { return extent(entry).Sign() == 0 })
}

func extent(values []*big.Rat) *big.Rat {
	return difference(slices.MaxFunc(values, (*big.Rat).Cmp), slices.MinFunc(values, (*big.Rat).Cmp))
}

// axis is the grid of one entry of W/√Δ, whose means run from 0 to span.
type axis struct {
	span, radius, step float64
	bells              [][]*big.Float // exp(−(y − mean)²/2), by node and signal
}

// newAxis chooses the step. The density has no zero within π/span of the real axis.
func newAxis(span, nats float64) axis {
	radius := math.Sqrt(2 * nats)
	strip := min(math.Pi/span, radius)
	return axis{span: span, radius: radius, step: 2 * math.Pi * strip / (nats + strip*strip/2)}
}

func (a axis) nodes() float64 { return math.Ceil((a.span+2*a.radius)/a.step) + 1 }

func (a *axis) fill(prec bigfloat.Precision, entry []*big.Rat, rootSNR *big.Float) {
	least := slices.MinFunc(entry, (*big.Rat).Cmp)
	for node := range int(a.nodes()) {
		y, bells := prec.Sub(prec.Mul(big.NewFloat(a.step), whole(node)), big.NewFloat(a.radius)), make([]*big.Float, len(entry))
		for k, mean := range entry {
			z := prec.Sub(y, prec.Mul(rootSNR, prec.Rat(difference(mean, least))))
			bells[k] = prec.Exp(prec.Mul(prec.Mul(z, z), big.NewFloat(-0.5)))
		}
		a.bells = append(a.bells, bells)
	}
}

// outputInformation returns −∫ F ln F dy/(2π)^(d/2) − d/2 to within e^−nats, where F is (2π)^(d/2) times the density.
func outputInformation(ctx context.Context, masses []*big.Rat, entries [][]*big.Rat, snr *big.Rat, nats float64) (*big.Float, error) {
	nats += 2 * math.Log(nats) // the shell of nodes at the radius, each weighed by its logarithm
	prec := bigfloat.Precision(min(nats, maxNats)/math.Ln2) + guardBits
	rootSNR, axes, terms := prec.Sqrt(prec.Rat(snr)), make([]axis, len(entries)), float64(len(masses)+logarithmTerms)
	for i, entry := range entries {
		axes[i] = newAxis(nearest(prec.Mul(rootSNR, prec.Rat(extent(entry)))), nats)
		terms *= axes[i].nodes()
	}
	if !(terms <= maxFiniteTerms && nats <= maxNats) {
		return nil, errs.Limit("I/n would need %.2g terms, and the limit is %.0e: ask for fewer digits, or take a Δ nearer the prior's scale", terms, maxFiniteTerms)
	}
	cell, weights := prec.Float(1), make([]*big.Float, len(masses))
	for i := range axes {
		axes[i].fill(prec, entries[i], rootSNR)
		cell = prec.Quo(prec.Mul(cell, big.NewFloat(axes[i].step)), prec.Sqrt(prec.Shift(prec.Pi(), 1)))
	}
	for k, mass := range masses {
		weights[k] = prec.Rat(mass)
	}
	logarithm := bigfloat.NewLogarithm(prec)
	parts, err := parallel.Map(ctx, len(axes[0].bells), func(node int) (*big.Float, error) {
		sum := entropySum{prec, logarithm.Fork(), -nats}
		return sum.from(weights, axes[0].bells[node], axes[1:]), nil
	})
	total := prec.New()
	for _, part := range parts {
		total.Sub(total, part)
	}
	return prec.Sub(prec.Mul(total, cell), big.NewFloat(float64(len(axes))/2)), cmp.Or(err, ctx.Err())
}

// entropySum adds F ln F over the nodes where F is above e^floor.
type entropySum struct {
	prec      bigfloat.Precision
	logarithm *bigfloat.Logarithm
	floor     float64
}

// from takes the signals' weights to one node of an axis, and sums over the axes that remain.
func (e entropySum) from(weights, bells []*big.Float, remaining []axis) *big.Float {
	prec := e.prec
	density, sum, next := prec.New(), prec.New(), make([]*big.Float, len(weights))
	for k, weight := range weights {
		next[k] = prec.Mul(weight, bells[k])
		density.Add(density, next[k])
	}
	switch {
	case bigfloat.LogAbs(density) < e.floor:
		return sum
	case len(remaining) == 0:
		return prec.Mul(density, e.logarithm.Log(sum, density))
	}
	for _, bells := range remaining[0].bells {
		sum.Add(sum, e.from(next, bells, remaining[1:]))
	}
	return sum
}
