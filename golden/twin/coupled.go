package twin

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

const (
	// maxFreeBlocks bounds the blocks outside the seed. On a longer ring the wave is too slow for a bisection.
	maxFreeBlocks = 64
	// The bisection ends at a relative width of bisected. The fold found from there must lie within foldReach of it.
	bisected, foldReach = 1e-8, 1e-5
	// tableNodes leaves an interpolated m an error well under foldReach.
	tableNodes = 400
	// rounding is how far a step may move a profile at rest, as a share of v.
	rounding = 1e-15
	// maxRoughSteps ends a wave that neither passes nor rests.
	maxRoughSteps = 10_000_000
)

// chain is the blocks outside the seed of a ring. Coupled state evolution is m_μ ← m(γ_μ), where γ_μ is the mean of g
// over the w + 1 windows that hold μ, and each g is taken at the mean overlap of its window's w + 1 blocks. The
// profile is symmetric, so only the half from the seed to the middle is kept.
type chain struct{ window, free int }

// inSeed stands for the entry of a block in the seed, whose overlap is v.
const inSeed = -1

func (c chain) size() int { return (c.free + 1) / 2 }

// entry returns the entry of block j − w, so that window k holds the entries of j = k … k + w.
func (c chain) entry(j int) int {
	return max(inSeed, min(j-c.window, c.free-1-(j-c.window)))
}

// CoupledThreshold returns Δ_AMP,w,L of a short ring, or nothing if it never gets stuck. It needs A3.
//
// It starts from the definition: state evolution, iterated in float64, inside a bisection. The last profile at rest
// is then carried, at full precision, to the fold where its branch ends.
func (c *Curve) CoupledThreshold(ctx context.Context, window, length, digits int) (Decimal, error) {
	if err := cmp.Or(CheckDigits(digits), errs.AtLeast("the window w", window, 1)); err != nil {
		return "", err
	}
	ring := chain{window, length - 2*window}
	switch {
	case ring.free < 1 || window > length:
		return "", errs.Input("the window w is %d and the length L is %d: give a length above 2w", window, length)
	case ring.free > maxFreeBlocks || window > maxFreeBlocks:
		return "", errs.Limit("exact digits need w and L − 2w to be at most %d: shorten the ring", maxFreeBlocks)
	case len(c.turns) > 2:
		return "", errs.Input("exact digits of a coupled threshold need A3, and Δ(γ) has %d turning points", len(c.turns))
	case len(c.turns) == 0:
		return "", nil
	}
	ctx, step := progress.Start(ctx, 2)
	defer step()
	f, err := c.bisectRing(ctx, ring)
	step()
	if f == nil || err != nil {
		return "", err
	}
	rough := nearest(f.delta)
	if err := f.descend(ctx, scanBits); err != nil {
		return "", err
	}
	return confirmOne(digits, func(bits int) (value, error) {
		err := f.descend(ctx, bits)
		if err == nil && math.Abs(nearest(f.delta)/rough-1) > foldReach {
			err = errs.Convergence("the fold of the stuck profiles is not where the ring first sticks: take a shorter ring")
		}
		return value{rest: f.delta}.times(c.unit), err
	})
}

// roughOverlap interpolates m up to γ = most.
func (p *prior) roughOverlap(ctx context.Context, most float64) (func(gamma float64) float64, error) {
	var gammas, overlaps, slopes []float64
	for i := range tableNodes + 1 {
		gamma := most * float64(i*i) / (tableNodes * tableNodes)
		at, err := p.sample(ctx, big.NewFloat(gamma), scanBits, false)
		if err != nil {
			return nil, err
		}
		gammas, overlaps, slopes = append(gammas, gamma), append(overlaps, nearest(at.overlap)), append(slopes, nearest(at.slope))
	}
	var cubic interp.PiecewiseCubic
	cubic.FitWithDerivatives(gammas, overlaps, slopes)
	return cubic.Predict, nil
}

// roughWave is coupled state evolution in float64.
type roughWave struct {
	chain
	v       float64
	ceiling float64 // the overlap at the spinodal: a profile at rest is stuck if it dips below this
	overlap func(gamma float64) float64
	snr     func(overlap, delta float64) float64
}

// bisectRing returns the last profile at rest, or nil if the wave passes up to the spinodal.
func (c *Curve) bisectRing(ctx context.Context, ring chain) (*fold, error) {
	if err := c.refine(ctx, scanBits); err != nil {
		return nil, err
	}
	spinodal := c.knots[len(c.turns)]
	high := nearest(spinodal.delta) * (1 - foldReach)
	low := max(nearest(slices.MinFunc(c.knots, byDelta).delta), high/4) // If the ring sticks there, no fold is found near it.
	strongest, _ := c.strongest.Float64()
	wave := roughWave{chain: ring}
	var rowsErr, modelErr error
	wave.overlap, rowsErr = c.rows.roughOverlap(ctx, strongest/low)
	wave.snr, modelErr = c.model.roughSNR(ctx, low)
	if err := cmp.Or(rowsErr, modelErr); err != nil {
		return nil, err
	}
	wave.v, _ = c.rows.v.Float64()
	wave.ceiling = wave.overlap(nearest(spinodal.gamma))

	// A profile at rest lies below the limit at any smaller Δ, and so may start its iteration.
	resting := make([]float64, ring.size())
	pin, stuck, err := wave.settle(ctx, resting, high)
	if !stuck || err != nil {
		return nil, err
	}
	for high-low > bisected*high {
		middle, trial := (low+high)/2, slices.Clone(resting)
		front, stuck, err := wave.settle(ctx, trial, middle)
		switch {
		case err != nil:
			return nil, err
		case stuck:
			high, resting, pin = middle, trial, front
		default:
			low = middle
		}
	}
	// The branch has a fold for each block that the front passes. If the front also rests a block further on, that
	// fold lies within the bisection's last interval too, and may be the lower.
	further := append([]float64{resting[0]}, resting[:len(resting)-1]...)
	moved := floats.Sum(further) - floats.Sum(resting)
	_, stuck, err = wave.settle(ctx, further, high*(1+bisected))
	if stuck && floats.Sum(further)-floats.Sum(resting) > moved/2 && len(resting) > 1 {
		err = errs.Convergence("two folds of the stuck profiles are within %.0e of each other: take a shorter ring", bisected)
	}
	return newFold(c, ring, resting, high, pin), err
}

// settle iterates until the wave passes or rests. It returns the entry that moved most in the last step.
func (w roughWave) settle(ctx context.Context, profile []float64, delta float64) (front int, stuck bool, err error) {
	snrs, moves, blocks := make([]float64, w.size()+w.window), make([]float64, w.size()), float64(w.window+1)
	for step := 0; step < maxRoughSteps && ctx.Err() == nil; step++ {
		for k := range snrs {
			sum := 0.0
			for j := k; j <= k+w.window; j++ {
				if i := w.entry(j); i == inSeed {
					sum += w.v
				} else {
					sum += profile[i]
				}
			}
			snrs[k] = w.snr(sum/blocks, delta)
		}
		for i := range profile {
			moves[i] = w.overlap(floats.Sum(snrs[i:i+w.window+1])/blocks) - profile[i]
		}
		floats.Add(profile, moves)
		if floats.Min(profile) >= w.ceiling {
			return 0, false, nil
		}
		// At a relative distance ε past the fold, the front still moves by about ε of its height in each step.
		if floats.Norm(moves, math.Inf(1)) < bisected/100*(w.ceiling-floats.Min(profile))+rounding*w.v {
			return floats.MaxIdx(moves), true, nil
		}
	}
	return 0, false, cmp.Or(ctx.Err(), errs.Convergence("the wave neither passed nor came to rest in %d steps: take a shorter ring", maxRoughSteps))
}
