package sampling

import (
	"cmp"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// GibbsPlan is a Gibbs sampler set up for its phase. The prediction chooses where the chains start, and
// sizes the finite-size terms; it does not enter what is measured.
type GibbsPlan struct {
	posterior.Gibbs
	Solution replica.Solution
}

const (
	// leastEffectiveSize is the smallest n·v²/E S⁴ at which the finite-size terms have been confirmed.
	leastEffectiveSize = 20
	// Below this effective size, fixing the composition would move I/n by more than a per cent or so.
	fixedCompositionSize = 100
)

// PlanGibbs sets up the sampler for n variables at delta. It returns an *errs.ConvergenceError where
// neither start gives the equilibrium, or where n is too small to tell on which side of a jump it lies.
func PlanGibbs(c *replica.Curve, delta float64, n int) (GibbsPlan, error) {
	if err := errs.AtLeast("n", n, 2); err != nil {
		return GibbsPlan{}, err
	}
	plan, err := chooseStart(c, delta)
	if plan.N = n; err != nil || plan.EffectiveSize() >= fixedCompositionSize {
		return plan, err
	}
	// An instance of independent entries feels Δ(v/v̂)², where v̂ is its own second moment. It keeps within
	// four standard deviations of v, the upper end widened for the skew of small counts.
	spread := math.Sqrt(max(0, 1/plan.EffectiveSize()-1/float64(n)))
	low, high := max(0, 1-4*spread), (1+2*spread)*(1+2*spread)
	plan.Independent = plan.EffectiveSize() >= 1 && !slices.ContainsFunc(c.Transitions, func(t replica.Transition) bool {
		return t.From != t.To && t.Delta*low*low < delta && delta < t.Delta*high*high
	})
	if plan.Independent {
		return plan, nil
	}
	return plan, plan.checkSize()
}

func chooseStart(c *replica.Curve, delta float64) (GibbsPlan, error) {
	solution, err := c.Solve(delta)
	plan := GibbsPlan{posterior.Gibbs{Prior: c.Prior, Delta: delta}, solution}
	if err != nil {
		return plan, err
	}
	fromPrior := !slices.ContainsFunc(c.Transitions, func(t replica.Transition) bool { return t.From != t.To && t.Delta >= delta })
	fromSignal := solution.Best.SNR == solution.Good.SNR && sideChannelIsSmooth(c, solution)
	switch {
	case fromPrior && (!fromSignal || plan.favoursPrior()):
		plan.Start = posterior.FromPrior
	case !fromSignal:
		err = errs.Convergence("at Δ = %v every path of integration crosses a first-order transition, which Gibbs sampling cannot follow: "+
			"give a Δ below %.4g or above %.4g, or use exact sums", delta, c.Thresholds.AMP, c.Transitions[len(c.Transitions)-1].Delta)
	}
	return plan, err
}

// favoursPrior chooses where both starts work. The path from Δ = ∞ has the smaller spread while little is
// learnt, and less still is allowed if its chains would be slow to learn it. But its relative spread grows as
// √(v/Var S), and that of the other path falls as 1/√(γv), which favours the signal when the mean is large.
func (p GibbsPlan) favoursPrior() bool {
	best, mostLearnt := p.Solution.Best, 0.4
	if p.feedback() > 0.5 {
		mostLearnt = 0.15
	}
	return best.MMSE > (1-mostLearnt)*p.Prior.Variance && p.Prior.V*math.Sqrt(best.SNR/p.Prior.Variance) < 10
}

// sideChannelIsSmooth reports whether the good fixed point moves without a jump as a side channel of
// precision h = γ − m(γ)/Δ is added. That needs m′ < Δ at every larger γ.
func sideChannelIsSmooth(c *replica.Curve, s replica.Solution) bool {
	// The search can end where γ²Δ = E Z⁴, since m′ = E σ² ≤ E (Z/√γ)⁴.
	const stride, tail = 1.25, 3
	for snr := max(stride*s.Good.SNR, 1e-3/c.Prior.V); snr*snr*s.Delta < tail; snr *= stride {
		if c.At(snr).Slope > s.Delta {
			return false
		}
	}
	return true
}

// EffectiveSize is n v²/E S⁴, the number of entries that carry the signal: nρ for a Bernoulli prior.
func (p GibbsPlan) EffectiveSize() float64 {
	return float64(p.N) * p.Prior.V * p.Prior.V / p.Prior.Moment(4)
}

// sizeFor returns the n, rounded up to a hundred, that has the given effective size.
func (p GibbsPlan) sizeFor(effective float64) float64 {
	return 100 * math.Ceil(effective*p.Prior.Moment(4)/p.Prior.V/p.Prior.V/100)
}

func (p GibbsPlan) checkSize() error {
	if size := p.EffectiveSize(); size < leastEffectiveSize*(1-1e-9) {
		return errs.Convergence("at n = %d only about %.2g entries carry the signal, too few for Gibbs sampling here: it needs n ≥ %.6g",
			p.N, size, p.sizeFor(leastEffectiveSize))
	}
	return nil
}

// feedback is the slope T′ of state evolution at the minimiser. As it nears 1, chains slow down.
func (p GibbsPlan) feedback() float64 { return p.Solution.Best.Slope / p.Delta }

// Stiffness is 1 − T′, by which the overlap resists fluctuations. A finite size keeps it from vanishing.
func (p GibbsPlan) Stiffness() float64 { return max(1-p.feedback(), 1/math.Sqrt(p.EffectiveSize())) }

// FiniteSize bounds how far the mean of the sampled information lies from its large-n limit or, with
// independent entries, from I/n at this n.
//
// The diagonal and the pairs it displaces are a share 1/n_eff of what is observed, and feedback amplifies
// that by 1/(1 − T′). From the signal, only the fluctuations about one state are sampled. They add up to
// O(1) + ln 1/(1 − T′) nats in all. The constants are 1.5 where the leading order gives at most 1.
func (p GibbsPlan) FiniteSize() float64 {
	if p.Independent {
		return p.MirrorTerm()
	}
	const margin = 1.5
	bound := margin * p.Solution.Best.Potential / (p.EffectiveSize() * p.Stiffness())
	if p.Start == posterior.FromSignal {
		return min(2*bound, (margin-math.Log(p.Stiffness()))/float64(p.N))
	}
	return bound
}

// PlanSampling sets up the sampler of a trial, at a fixed composition. It gives the trial the n that has
// the effective size asked for, within what the effort allows.
func PlanSampling(t *checks.Trial, effectiveSize func(GibbsPlan) float64) (GibbsPlan, error) {
	t.Delta = cmp.Or(t.Delta, informativeNoise(t.Curve))
	plan, err := chooseStart(t.Curve, t.Delta)
	if err != nil {
		return plan, err
	}
	least, most := checks.ByEffort(t.Effort, 200.0, 400, 1000), checks.ByEffort(t.Effort, 1500.0, 8000, 16000)
	if plan.Solution.Phase == replica.Hard {
		least = checks.ByEffort(t.Effort, 200.0, 2000, 4000)
	} else if plan.Start == posterior.FromPrior {
		least *= 2
	}
	t.N = cmp.Or(t.N, int(min(most, max(least, plan.sizeFor(checks.ByEffort(t.Effort, 0.5, 1, 2)*effectiveSize(plan))))))
	plan.N = t.N
	if plan.Start == posterior.FromPrior {
		t.Notef("The chains start from the prior, since no jump lies at a larger Δ.")
	} else {
		t.Notef("The chains start from the signal, which is a sample of the posterior.")
	}
	return plan, plan.checkSize()
}

// GibbsCases plans one case in which much of the signal is learnt, in the hard phase if chains mix well
// there, and one above every transition.
func GibbsCases(c *replica.Curve) []evidence.Setting {
	informative, edges := informativeNoise(c), append(c.Edges(), c.NoiseScale())
	if low, high := c.Thresholds.AMP, c.Thresholds.RS; c.Jumps() && high > 1.01*low {
		hard := ShortDecimal(0.85*low+0.15*high, 0.7*low+0.3*high)
		if _, mixes := errorLeft(c, hard, 0.6); mixes {
			informative = hard
		}
	}
	weak := firstNoise(slices.Max(edges), 1.3, func(delta float64) bool {
		left, mixes := errorLeft(c, delta, 0.45)
		return mixes && left > 0.7
	})
	return []evidence.Setting{{Delta: informative}, {Delta: weak}}
}

// informativeNoise returns a Δ at which the error is under a quarter of the variance, and chains mix well.
func informativeNoise(c *replica.Curve) float64 {
	return firstNoise(min(c.Thresholds.AMP, 3*c.NoiseScale()), 0.85, func(delta float64) bool {
		left, mixes := errorLeft(c, delta, 0.45)
		return mixes && left < 0.25
	})
}

// firstNoise steps away from a Δ until one suits, or else returns the first step.
func firstNoise(from, stride float64, suits func(delta float64) bool) float64 {
	at := func(step int) float64 {
		delta := from * math.Pow(stride, float64(step))
		return ShortDecimal(0.97*delta, 1.03*delta)
	}
	for step := 1; step <= 40; step++ {
		if suits(at(step)) {
			return at(step)
		}
	}
	return at(1)
}

// errorLeft returns the MMSE as a share of the prior's variance, and whether chains mix well at delta.
func errorLeft(c *replica.Curve, delta, mostFeedback float64) (share float64, mixes bool) {
	plan, err := chooseStart(c, delta)
	return plan.Solution.Best.MMSE / c.Prior.Variance, err == nil && plan.feedback() <= mostFeedback
}
