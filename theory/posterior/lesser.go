package posterior

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// Sizes count the entries that carry the signal, n·v²/E S⁴, which is nρ for a Bernoulli prior.
const (
	// Below leastFixedSize a signal of fixed composition is too coarse to stand for the limit.
	leastFixedSize = 20
	// Below ampleFixedSize, fixing the composition moves I/n by more than a per cent or so.
	ampleFixedSize = 100
)

// NewGibbs sets up the sampler for n variables, given each Δ at which the equilibrium jumps. These decide only
// whether the signal's composition is fixed. It returns an *errs.ConvergenceError where no chain can be trusted:
// between two jumps, which neither start reaches, and where n is too small to tell on which side of a jump it lies.
func NewGibbs(p *prior.Prior, delta float64, n int, jumps []float64) (Gibbs, error) {
	g := Gibbs{Prior: p, Delta: delta, N: n}
	if err := errs.AtLeast("n", n, 2); err != nil {
		return g, err
	}
	if len(jumps) > 1 && slices.Min(jumps) < delta && delta < slices.Max(jumps) {
		return g, errs.Convergence("at Δ = %v every path of integration crosses a first-order transition, which Gibbs sampling cannot follow: "+
			"give a Δ below %.4g or above %.4g, or use exact sums", delta, slices.Min(jumps), slices.Max(jumps))
	}
	kurtosis := p.Moment(4) / p.V / p.V
	size := float64(n) / kurtosis
	// An instance of independent entries feels Δ(v/v̂)², where v̂ is its own second moment. It keeps within
	// four standard deviations of v, the upper end widened for the skew of small counts.
	spread := math.Sqrt(max(0, kurtosis-1) / float64(n))
	low, high := max(0, 1-4*spread), (1+2*spread)*(1+2*spread)
	strays := slices.ContainsFunc(jumps, func(jump float64) bool { return jump*low*low < delta && delta < jump*high*high })
	g.Independent = size >= 1 && size < ampleFixedSize && !strays
	// Rounding must not turn nρ = 20 into 19.99…
	if needed := math.Round(leastFixedSize * kurtosis); !g.Independent && float64(n) < needed {
		return g, errs.Convergence("at n = %d only about %.2g entries carry the signal, too few for Gibbs sampling here: it needs n ≥ %.0f", n, size, needed)
	}
	return g, nil
}

// Lesser is the information at equilibrium, as the measurement finds it.
type Lesser struct {
	// ByStart is what each [Start] gave, and Start is the one that counts.
	ByStart [2]Sampled
	Start   Start
	// FiniteSize is the distance to a run at n/4. If the bias falls at least as n^−½, the mean lies no further than
	// that from the large-n limit. With independent entries it is how far the mean may lie from I/n at this n.
	FiniteSize float64
}

// Lesser integrates from both starts, whatever g.Start is, and takes the lesser. A chain that lags, or that is held
// on the wrong side of a transition, can only make its integral too large. Each mean is first raised by two standard
// errors, so that of two that agree the more precise one counts.
func (g Gibbs) Lesser(ctx context.Context, runs int, seed random.Seed) (Lesser, error) {
	var result Lesser
	adaptive := g.Sweeps == 0
	if adaptive {
		g.Sweeps = firstSweeps
	}
	for pending := []Start{FromSignal, FromPrior}; len(pending) > 0; g.Sweeps *= 2 {
		for _, start := range pending {
			g.Start = start
			sampled, err := g.Information(ctx, runs, seed.Named(start.String()))
			if err != nil {
				return result, err
			}
			result.ByStart[start] = sampled
		}
		result.Start = FromSignal
		if result.ByStart[FromPrior].ceiling < result.ByStart[FromSignal].ceiling {
			result.Start = FromPrior
		}
		pending = slices.DeleteFunc(pending, func(start Start) bool { return !adaptive || !result.mayChange(start) })
		if len(pending) > 0 && g.Sweeps >= mostSweeps {
			return result, result.ByStart[pending[0]].unsettled()
		}
	}
	g.Start, g.Sweeps = result.Start, result.ByStart[result.Start].Sweeps
	var err error
	result.FiniteSize, err = g.finiteSize(ctx, runs, seed.Named("smaller"), result.ByStart[result.Start].mean)
	return result, err
}

// mayChange reports whether longer chains from a start could change the result. They lower its integral, by a few
// times its drift at most: each doubling of a chain that approaches its limit as 1/√t takes 29% of what is left.
func (l Lesser) mayChange(start Start) bool {
	const driftsLeft = 4
	own := l.ByStart[start]
	return own.drifts(informationDrift) && (start == l.Start || own.ceiling-driftsLeft*own.Drift < l.ByStart[l.Start].mean)
}

func (g Gibbs) finiteSize(ctx context.Context, runs int, seed random.Seed, atFullSize float64) (float64, error) {
	if g.Independent {
		return g.MirrorTerm(), nil
	}
	const shrink, leastN = 4, 2
	g.N = max(leastN, g.N/shrink)
	smaller, err := g.Information(ctx, runs, seed)
	return math.Abs(smaller.mean - atFullSize), err
}
