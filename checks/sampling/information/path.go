package information

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// A Route is a way to I/n, as an integral of AMP's measured error. With λ = 1/Δ, and a side channel √h s + z,
//
//	d(I/n)/dλ = f · (least error on the spike)      d(I/n)/dh = ½ · (least error on s)
//
// where f is the model's InformationFactor. No estimator has less than the least error, so one gives a bound.
type Route struct {
	curve  *replica.Curve
	system system
	delta  float64
	// lay lays the path for a size, which decides how far it must go.
	lay func(ctx context.Context, size sampling.Size) (path, error)
}

// A path gives I/n as anchor(n) + ∫ integrand dx, from x = from to x = to.
type path struct {
	from, to float64
	scale    float64 // the integrand changes with ln(x + scale)
	nodeAt   func(x float64) node
	// integrand takes the readings up to the step at which AMP is stopped.
	integrand func(readings []reading) float64
	startStep int // the step at which AMP has not yet moved the integrand
	anchor    func(n float64) float64
	slack     float64 // the part of the anchor that is there only to keep a bound a bound
	floor     float64 // bounds the anchor's error, and the tail that is left out
	// doubt, if set, bounds the entropy that is left at the end of the path, from the vector error there.
	doubt func(vectorError float64) float64
}

func last(readings []reading) reading { return readings[len(readings)-1] }

// UpperBound integrates the error of AMP from the prior, from λ = 0.
func UpperBound(c *replica.Curve, delta float64) Route {
	return priorBranch(c, uncoupled{curve: c}, delta)
}

func priorBranch(c *replica.Curve, s system, delta float64) Route {
	return Route{c, s, delta, func(_ context.Context, size sampling.Size) (path, error) {
		return rising(c, delta, nudge(c, delta, size.N)), nil
	}}
}

// LowerBound subtracts the integral of that error, from λ on, from the signal's entropy. Where there is no entropy,
// or AMP cannot leave the prior by itself, it raises a side channel instead.
func LowerBound(c *replica.Curve, delta float64) Route {
	return Route{c, uncoupled{curve: c}, delta, func(ctx context.Context, size sampling.Size) (path, error) {
		if !ReachesEntropy(c) {
			return raising(ctx, c, delta, size)
		}
		return falling(c, uncoupled{curve: c}, delta, nudge(c, 0, size.N), 1, size)
	}}
}

// ReachesEntropy reports whether [LowerBound] starts from the entropy, so that the bracket has one width at every Δ.
func ReachesEntropy(c *replica.Curve) bool {
	const faintMean = 0.01 // (E S)²/v
	p := c.Prior
	return p.Discrete && c.Model.Kind != spike.Rectangular && (c.Model.Kind == spike.Wigner || p.Mean*p.Mean >= faintMean*p.V)
}

// RingBounds are the two bounds on I/(n(L + 1)) from coupled AMP, on a seeded ring of the paper's model with a discrete prior.
func RingBounds(c *replica.Curve, r ring.Ring, delta float64) (upper, lower Route) {
	system, free := onRing{curve: c, ring: r}, 1-float64(2*r.Window()+1)/float64(r.Blocks())
	return Route{c, system, delta, func(context.Context, sampling.Size) (path, error) { return rising(c, delta, 0), nil }},
		Route{c, system, delta, func(_ context.Context, size sampling.Size) (path, error) {
			return falling(c, system, delta, 0, free, size)
		}}
}

// nudge returns the precision h of a faint side channel, where AMP could not otherwise leave zero at noise levels down
// to delta. It stands for the paper's vanishing bias, and tells I(s; Y)/n ≤ h·Var S/2, by which each bound is widened.
func nudge(c *replica.Curve, delta float64, n int) float64 {
	p, spectral := c.Prior, c.Thresholds.Spectral
	if c.Model.Kind == spike.Tensor || delta >= spectral {
		return 0
	}
	// It gives an overlap h·Var² with a relative spread of 1/√(nh·Var). At the smaller size that must be four standard
	// deviations from zero, or two where the sign does not matter. Before a jump the overlap grows faster than
	// exponentially, and so does its spread.
	clearance := 4.0
	if c.Jumps() {
		clearance = 8
	} else if p.Symmetric {
		clearance = 2
	}
	const faint = 0.1
	side := min(clearance*clearance*sampling.AmpleRatio/float64(n), faint) / p.Variance
	if unaided, _ := c.Overlap(c.Gain(p.Mean*p.Mean, spectral).SNR); unaided >= side*p.Variance*p.Variance {
		return 0
	}
	return side
}

// inLambda is the part that both paths in λ share.
func inLambda(c *replica.Curve, side, sign float64) path {
	return path{
		scale: 1 / c.NoiseScale(), slack: side * c.Prior.Variance / 2,
		nodeAt: func(lambda float64) node {
			const nearZero = 1e-30 // stands for λ = 0
			at := node{delta: 1 / max(lambda, nearZero/c.NoiseScale())}
			if at.delta < c.Thresholds.Spectral { // above it a vanishing bias does nothing, and a finite one would
				at.side = side
			}
			return at
		},
		integrand: func(readings []reading) float64 { return sign * c.InformationFactor() * last(readings).spike },
	}
}

func rising(c *replica.Curve, delta, side float64) path {
	p := inLambda(c, side, 1)
	p.to, p.anchor = 1/delta, func(float64) float64 { return p.slack }
	return p
}

// falling ends where AMP is expected to misread no entry. A share free of the entries is unknown at first.
func falling(c *replica.Curve, s system, delta, side, free float64, size sampling.Size) (path, error) {
	p := inLambda(c, side, -1)
	gap := math.Inf(1)
	for k := 1; k < len(c.Prior.Components); k++ {
		gap = min(gap, c.Prior.Gap(k, k-1))
	}
	// An entry that is nearer to another atom than to its own errs by half their gap or more.
	misread := func(vectorError float64) float64 { return 4 * vectorError / gap / gap }
	p.from = 1 / delta
	p.anchor = func(n float64) float64 { return free*compositionEntropy(c.Prior, n) - p.slack }
	p.doubt = func(vectorError float64) float64 {
		return fano(misread(vectorError)+UnseenEvents(size.N*doubtRuns(size), 1), len(c.Prior.Components)) + math.Ln2/float64(size.N) // and the global sign
	}
	var err error
	p.to, err = firstFarEnough(max(p.from, p.scale), func(lambda float64) bool {
		at := p.nodeAt(lambda)
		at.steps = s.mostSteps(size)
		return misread(last(s.evolve(at)).vector) < 1/variables(size)
	})
	return p, err
}

// compositionEntropy is H(s)/n for a signal of fixed composition: the logarithm of a multinomial coefficient.
func compositionEntropy(p *prior.Prior, n float64) float64 {
	logFactorial := func(x float64) float64 {
		value, _ := math.Lgamma(x + 1)
		return value
	}
	entropy := logFactorial(n)
	for _, c := range p.Components {
		entropy -= logFactorial(n * c.Mass)
	}
	return entropy / n
}

// fano bounds the entropy of an entry that is guessed wrongly with at most this probability, among so many atoms.
func fano(wrong float64, atoms int) float64 {
	wrong = min(wrong, 1-1/float64(atoms))
	return -wrong*math.Log(wrong) - (1-wrong)*math.Log1p(-wrong) + wrong*math.Log(float64(atoms-1))
}

// firstFarEnough returns the first x that is far enough, in steps of √2 from a start.
func firstFarEnough(start float64, farEnough func(x float64) bool) (float64, error) {
	const farthest = 1e18
	for x := start * math.Sqrt2; x < start*farthest; x *= math.Sqrt2 {
		if farEnough(x) {
			return x, nil
		}
	}
	return 0, errs.Convergence("AMP would resolve this prior only at a signal-to-noise ratio beyond rounding: take atoms that lie further apart")
}
