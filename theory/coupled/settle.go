package coupled

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// settle follows state evolution from p, which it owns, until the profile is no longer stuck or Newton's
// method finds a stable one.
//
// A front ξ blocks wide needs ξ² plain steps to move, and ξ grows without bound near a tricritical point.
// So after the first few, each step is an implicit one, ((1 + 1/τ)·I − D·K)·δM = m − M, which stands for τ
// plain steps. Like them it moves every overlap the way that its residual points.
func (w walk) settle(ctx context.Context, p point) (settled station, stuck bool, err error) {
	const plainSteps, maxSteps = 16, 100_000
	time := float64(plainSteps)
	for step := 0; step < maxSteps && ctx.Err() == nil; step++ {
		w.evaluate(p, w.jump)
		// Newton's method is tried at steps 8, 16, 32…, and whenever the profile hardly moves.
		tryNewton := step >= 8 && bits.OnesCount(uint(step)) == 1
		if step > plainSteps {
			var share float64
			share, time = w.stepImplicitly(ctx, p, time)
			if share < steepShare/8 {
				tryNewton = true
			}
		}
		floats.Add(p.overlaps, w.residual)
		if !w.stuck(p) {
			return settled, false, nil
		}
		if !tryNewton {
			continue
		}
		if settled, ok := w.solveFrom(ctx, point{slices.Clone(p.overlaps), p.delta}, unpinned); ok && w.stuck(settled.point) {
			return settled, true, nil
		}
	}
	return settled, false, cmp.Or(ctx.Err(), errs.Convergence("coupled state evolution at Δ = %g found no profile at rest in %d steps", p.delta, maxSteps))
}

// stepImplicitly replaces the residual by a step of the given time, or of less where the profile is unstable
// or would move more than a stride. It returns the move as a share of the front's height, and the time to try next.
func (w walk) stepImplicitly(ctx context.Context, p point, time float64) (share, next float64) {
	for !w.linearise(ctx, unpinned, 1/time) && time > 0 && ctx.Err() == nil {
		time /= 4
	}
	w.solve(w.residual)
	height := w.height(p)
	for i, move := range w.residual {
		share = max(share, math.Abs(move)/max(height, p.overlaps[i]-w.ceiling))
	}
	if share > steepShare {
		floats.Scale(steepShare/share, w.residual)
		return steepShare, time / 2
	}
	return share, 2 * time
}
