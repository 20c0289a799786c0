package information

import (
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Expansion holds exact sums for I(S; W) at four sizes, each about twice the one before, to be set against
// I = n·i + κ + b/n + …
type Expansion struct {
	Sizes       [4]int
	Information [4]evidence.Estimate // I, and not I/n
	unseen      float64              // in I at the largest size
}

// ExpansionOrigin describes the tolerance of what an [Expansion] finds.
const ExpansionOrigin = "the standard error between instances, how far the lines in 1/n through smaller sizes end from each other, and events that no run showed"

// LeastExpandedN leaves four distinct sizes.
const LeastExpandedN = 4

// MeasureExpansion sums at the trial's n and runs, and at three smaller sizes. It returns a ConvergenceError where the
// expansion cannot have set in, for a reason that the sums would not show.
func MeasureExpansion(ctx context.Context, t *checks.Trial) (Expansion, error) {
	e := Expansion{Sizes: [4]int{max(1, t.N/8), max(2, t.N/4), max(3, t.N/2), t.N}, unseen: float64(t.N) * UnseenMisreadings(t, t.N, t.Runs)}
	if err := checkExpandable(t); err != nil {
		return e, err
	}
	for k, n := range e.Sizes {
		values, err := GaussianModel(t, n).Information(ctx, t.Runs, t.Stream("sums").At(n))
		if err != nil {
			return e, err
		}
		e.Information[k] = sampling.Combine([]float64{float64(n)}, evidence.MeanOf(values))
	}
	return e, nil
}

// checkExpandable tests the two conditions under which I − n·i is flat in n while far from κ.
func checkExpandable(t *checks.Trial) error {
	const (
		enoughEntries = 4 // of each atom: then one signal in fifty lacks it
		enoughNats    = 4 // between the signal and its mirror image, for the same odds
	)
	p, n := t.P0, float64(t.N)
	if t.N < LeastExpandedN {
		return errs.Convergence("n = %d leaves too few sizes to compare: give --n %d or more", t.N, LeastExpandedN)
	}
	// While no pair tells a nat, I is a power series in 1/Δ, whose terms are polynomials in 1/n and the masses.
	if math.Pow(posterior.ProductRange(p), 2) <= t.Delta {
		return nil
	}
	for _, c := range p.Components {
		if n*c.Mass < enoughEntries {
			return errs.Convergence("a signal of %d entries often lacks the atom of mass %.2g, so the expansion has not set in: %s", t.N, c.Mass, heavierNoise(t))
		}
	}
	solution, err := t.Curve.Solve(t.Delta)
	if err == nil && !p.Symmetric && t.Delta < p.V*p.V && n*mirrorDivergence(p, solution.Best.SNR) < enoughNats {
		return errs.Convergence("%d entries hardly tell the signal from its negative, so the expansion has not set in: %s", t.N, heavierNoise(t))
	}
	return err
}

func heavierNoise(t *checks.Trial) string {
	return fmt.Sprintf("check this claim with --delta %v", max(SeriesNoise(t.Curve), sampling.ShortDecimal(2*t.Delta, 3*t.Delta)))
}

// mirrorDivergence is the Kullback–Leibler divergence from the law of the field γS + √γ Z to that of its negative.
// Unlike that of the priors, it does not tell apart atoms that the noise does not.
func mirrorDivergence(p *prior.Prior, snr float64) (divergence float64) {
	const reach, step = 6, 0.25
	denoiser := p.Denoiser(snr)
	for _, c := range p.Components {
		for z := -float64(reach); z <= reach; z += step {
			field := snr*c.Mean + math.Sqrt(snr)*z
			divergence += c.Mass * step * math.Exp(-z*z/2) / math.Sqrt(2*math.Pi) * (denoiser.LogEvidence(field) - denoiser.LogEvidence(-field))
		}
	}
	return divergence
}

// Excess returns I − n·limit at the size with this index.
func (e Expansion) Excess(k int, limit float64) evidence.Estimate {
	excess := e.Information[k]
	excess.Value -= float64(e.Sizes[k]) * limit
	return excess
}

// line returns where the line in 1/n through the excesses at sizes k − 1 and k meets 1/n = 0.
func (e Expansion) line(k int, limit float64) evidence.Estimate {
	small, large := float64(e.Sizes[k-1]), float64(e.Sizes[k])
	return sampling.Combine([]float64{large / (large - small), -small / (large - small)}, e.Excess(k, limit), e.Excess(k-1, limit))
}

// Constant returns κ, given the limit i of I/n. The allowance is the whole way that the three lines in 1/n move,
// which for a next term in 1/n² is fifteen times the error of the last. It returns a ConvergenceError unless the sums
// show that the expansion has set in: the excess moves by much less than a nat, and by less at the last doubling.
func (e Expansion) Constant(t *checks.Trial, limit float64) (kappa evidence.Estimate, allowance float64, err error) {
	const (
		mostMoved  = 0.1  // nats
		shrinking  = 0.8  // a term in 1/n gives 0.5
		negligible = 0.01 // of the excess
	)
	var steps [3]evidence.Estimate
	moved := 0.0
	for k := range steps {
		steps[k] = sampling.Combine([]float64{1, -1}, e.Excess(k+1, limit), e.Excess(k, limit))
		moved += max(0, math.Abs(steps[k].Value)-2*steps[k].StandardError)
	}
	kappa = e.line(3, limit)
	lastStep := math.Abs(steps[2].Value) - 3*math.Hypot(steps[2].StandardError, steps[1].StandardError)
	// Sizes that are not quite doubled move a term in 1/n by as much more or less.
	inverse := func(k int) float64 { return 1/float64(e.Sizes[k]) - 1/float64(e.Sizes[k+1]) }
	expected := math.Abs(steps[1].Value) * 2 * inverse(2) / inverse(1)
	if moved > mostMoved || lastStep > max(shrinking*expected, negligible*math.Abs(kappa.Value)) {
		return kappa, 0, errs.Convergence("from n = %d to %d, I − n·i still moves by %.2g, and by %.2g at the last doubling, so the expansion has not set in: %s",
			e.Sizes[0], e.Sizes[3], moved, math.Abs(steps[2].Value), heavierNoise(t))
	}
	before, first := e.line(2, limit), e.line(1, limit)
	return kappa, math.Abs(kappa.Value-before.Value) + math.Abs(before.Value-first.Value) + 2*e.unseen, nil
}

// Limit returns the limit i of I/n, given κ: the one at which Constant would return that κ. It is judged as there.
func (e Expansion) Limit(t *checks.Trial, kappa float64) (limit evidence.Estimate, allowance float64, err error) {
	// The line through the last two excesses ends lower by the sum of their sizes, for each unit of i.
	lever := float64(e.Sizes[2] + e.Sizes[3])
	limit = e.line(3, 0)
	limit.Value, limit.StandardError = (limit.Value-kappa)/lever, limit.StandardError/lever
	_, allowance, err = e.Constant(t, limit.Value)
	return limit, allowance / float64(e.Sizes[3]), err
}

// SeriesNoise returns a Δ at which the expansion has set in on any discrete prior, even among a few variables.
func SeriesNoise(c *replica.Curve) float64 {
	delta := max(2*math.Pow(posterior.ProductRange(c.Prior), 2), 12*c.NoiseScale())
	return sampling.ShortDecimal(delta, 1.2*delta)
}
