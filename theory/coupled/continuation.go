package coupled

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/roots"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// A stuck profile is a plateau between two fronts. Along the branch of such profiles the fronts leave
// the seed, travel inwards and meet. Δ falls while the seed still pushes them, and rises once they
// attract each other; on top of that it wiggles once for each block that a front passes.

const (
	// A stride moves no overlap by more than a share of the front's height. A front that is steep enough
	// to wiggle is then sampled several times a block.
	steepShare, smoothShare = 1.0 / 12, 1.0 / 3
	// A front that takes this many blocks to climb its height wiggles by less than rounding. (One shaped
	// like tanh has its poles 0.8 times that far from the axis, and wiggles by exp(−2π·distance).)
	smoothBlocks = 16
	// flat is the relative change in Δ that counts as none.
	flat       = 1e-12
	maxStrides = 20_000
	// By [station.merging], the fronts are still apart below the first, and have met above the second.
	frontsApart, frontsMet = 0.01, 0.25
)

// station is a point on the branch with the direction in which the branch goes on.
type station struct {
	point
	tangent []float64
	slope   float64  // of ln Δ along the tangent
	pin     int      // the overlap to pin for the next stride
	stride  float64  // the longest one allowed, as a multiple of the tangent
	smooth  bool     // the front does not wiggle
	before  *station // the one from which it was reached, if any
}

type walk struct {
	*chain
	ceiling  float64 // the overlap at the spinodal: a stuck profile dips below it
	jump     float64 // from the plateau up to the ceiling, at the spinodal
	terraced bool    // a further branch lets a small, steep front ride on a wide one, and wiggle however smooth that looks
}

// leastStuckDelta returns the least Δ at which a profile with its plateau on the given branch is at rest.
func leastStuckDelta(ctx context.Context, c *replica.Curve, equation *chain, plateau replica.Branch, spinodal replica.Turn) (float64, error) {
	// Start well inside the plateau's branch, where a profile settles quickly, but within the loop's depth of the
	// spinodal: from further up, nearly every stride would go to approaching a shallow loop.
	top := plateau.Start.Delta
	start := min(1.25*spinodal.Delta, (spinodal.Delta+top)/2, 2*spinodal.Delta-plateau.End.Delta)
	if top <= spinodal.Delta {
		start = top - (top-plateau.End.Delta)/1000
	}
	// Profiles also settle slowly where E = v changes stability, so keep clear of that Δ.
	const nearOrigin, aboveSpinodal = 0.05, 1.01
	if origin := c.OriginDelta(); math.Abs(start/origin-1) < nearOrigin {
		start = min(start, (spinodal.Delta+max(origin, spinodal.Delta*aboveSpinodal))/2)
	}
	level, err := c.OnBranch(plateau, start)
	if err != nil {
		return 0, err
	}
	atSpinodal, err := c.OnBranch(plateau, min(start, spinodal.Delta))
	if err != nil {
		return 0, err
	}
	w := walk{chain: equation, ceiling: c.At(spinodal.SNR).Overlap, terraced: !c.SatisfiesA3()}
	w.jump = w.ceiling - atSpinodal.Overlap
	return w.descend(ctx, point{slices.Repeat([]float64{level.Overlap}, len(equation.gain)), start})
}

// descend settles a profile and follows its branch. Two things can hide a lower Δ from that walk. Past a
// fold it may lose the branch, where a wide front or the two fronts of a terrace have more instability than
// one pin can hold. And fronts that merge may leave a better plateau, which the seed of a short ring holds
// up. State evolution itself then goes on from there, just below the least Δ so far: it either gets
// through, or rests on a branch that goes lower.
func (w walk) descend(ctx context.Context, from point) (float64, error) {
	const maxRestarts, justBelow = 1000, 1 - Accuracy/2
	least := math.Inf(1)
	for range maxRestarts {
		here, stuck, err := w.settle(ctx, from)
		if !stuck || err != nil {
			return least, err
		}
		var sure bool
		least, here, sure = w.follow(ctx, here)
		if sure {
			return least, nil
		}
		from = point{slices.Clone(here.overlaps), justBelow * least}
	}
	return 0, errs.Convergence("the branch of stuck profiles could not be followed past Δ = %g", least)
}

func (p point) middle() float64 { return p.overlaps[len(p.overlaps)-1] }

// merging is how much the middle moves with the fronts: 0 while a plateau parts them, and 1 once they are one.
func (s station) merging() float64 { return s.tangent[len(s.tangent)-1] / floats.Max(s.tangent) }

func (w walk) height(p point) float64 { return max(w.jump, w.ceiling-p.middle()) }

func (w walk) stuck(p point) bool { return p.middle() < w.ceiling }

func (w walk) solveFrom(ctx context.Context, guess point, pin int) (station, bool) {
	tangent, slope, ok := w.correct(ctx, &guess, pin, w.ceiling)
	s := station{point: guess, tangent: tangent, slope: slope}
	if ok {
		w.aim(&s)
	}
	return s, ok
}

// advance returns the station at a distance along from's tangent.
func (w walk) advance(ctx context.Context, from station, distance float64) (station, bool) {
	to, ok := w.solveFrom(ctx, from.extrapolate(distance), from.pin)
	from.before, to.before = nil, &from
	return to, ok
}

// extrapolate guesses the point at a distance along the tangent. It follows the cubic that also touches the station before,
// if that lies about as far behind, which saves Newton's method a step or two.
func (s station) extrapolate(distance float64) point {
	guess, rise := floats.AddScaledTo(make([]float64, len(s.overlaps)), s.overlaps, distance, s.tangent), distance*s.slope
	if s.before == nil || s.pin == unpinned {
		return point{guess, s.delta * math.Exp(rise)}
	}
	// The pinned overlap is the parameter. In units of it, the station before is at back, and its tangent is scaled by pace.
	back, pace := (s.before.overlaps[s.pin]-s.overlaps[s.pin])/s.tangent[s.pin], s.tangent[s.pin]/s.before.tangent[s.pin]
	const mostChange = 2
	if u := distance / back; -mostChange < u && u < 0 && 1.0/mostChange < pace && pace < mostChange {
		bend := func(change, slope, slopeBefore float64) float64 {
			return u * u * ((3-2*u)*(change-back*slope) + (u-1)*back*(pace*slopeBefore-slope))
		}
		for i := range guess {
			guess[i] += bend(s.before.overlaps[i]-s.overlaps[i], s.tangent[i], s.before.tangent[i])
		}
		rise += bend(math.Log(s.before.delta/s.delta), s.slope, s.before.slope)
	}
	return point{guess, s.delta * math.Exp(rise)}
}

// swerves reports whether a stride ended so far off its tangent that it may have passed over several folds. That happens
// on a terrace, whose lower front can jump a block while the upper one hardly moves.
func (w walk) swerves(from, to station, distance float64) bool {
	const mostSwerve = steepShare / 4
	height := w.height(from.point)
	for i, overlap := range from.overlaps {
		if math.Abs(to.overlaps[i]-overlap-distance*from.tangent[i]) > mostSwerve*max(height, overlap-w.ceiling) {
			return !from.smooth
		}
	}
	return false
}

// aim picks the pin where the tangent is largest in the norm that makes the Jacobian symmetric, since
// removing that entry takes most from its one unstable mode. Where no block responds to its neighbours, there
// is no such mode and nothing to pin. The station must be the one last evaluated.
func (w walk) aim(s *station) {
	const leastResponse = 1e-6 // of a block to its neighbours, for it to be pinned
	const mostLogStep = 0.1    // a stride's change in ln Δ
	height := w.height(s.point)
	heaviest, fastest := 0.0, 0.0
	s.smooth, s.pin = true, unpinned
	for i, rate := range s.tangent {
		rate /= max(height, s.overlaps[i]-w.ceiling) // next to the seed the overlaps may dwarf the front
		if weight := rate * math.Sqrt(w.copies(i)/w.gain[i]); weight > heaviest && w.gain[i]*w.rowSum[i] > leastResponse {
			s.pin, heaviest = i, weight
		}
		fastest = max(fastest, math.Abs(rate))
		if s.overlaps[i] < w.ceiling && (i == 0 || s.overlaps[i-1]-s.overlaps[i] > height/smoothBlocks) {
			s.smooth = false
		}
	}
	s.smooth = s.smooth && !w.terraced
	share := steepShare
	if s.smooth {
		share = smoothShare
	}
	s.stride = min(share/fastest, mostLogStep/math.Abs(s.slope))
	if w.terraced && s.pin > 0 {
		// The pinned front moves a block when its overlap reaches its neighbour's. Where fronts meet, those are level.
		const mostBlocks, mostWindows = 1.0 / 4, 8
		block := max(s.overlaps[s.pin-1]-s.overlaps[s.pin], height/float64(mostWindows*(w.window+1)))
		s.stride = min(s.stride, mostBlocks*block/math.Abs(s.tangent[s.pin]))
	}
}

// follow walks the branch until no lower Δ can come: it rises for good, or has stopped improving.
// It returns the least Δ that it met, where it ended, and whether that is clear of what [walk.descend] fears.
func (w walk) follow(ctx context.Context, here station) (least float64, last station, sure bool) {
	least = here.delta
	caution := 1.0 // the share of the longest stride that is taken
	idleStrides, massAtLeast, steady := 0, floats.Sum(here.overlaps), true
	for range maxStrides {
		next, ok := w.advance(ctx, here, caution*here.stride)
		if !ok || w.swerves(here, next, caution*here.stride) {
			caution /= 2
			const leastCaution, leastWhileMerging = 1e-9, 0.1
			pastFold := here.slope > 0 && here.merging() >= frontsApart
			if caution < leastCaution || pastFold && caution < leastWhileMerging || ctx.Err() != nil {
				break
			}
			continue
		}
		reached, ok := w.leastBetween(ctx, here, next, caution*here.stride, least)
		if !ok {
			caution /= 2
			continue
		}
		here, caution, idleStrides = next, min(1, 1.5*caution), idleStrides+1
		if reached < least*(1-flat) {
			idleStrides, massAtLeast, steady = 0, floats.Sum(here.overlaps), true
		}
		least, steady = min(least, reached), steady && (idleStrides == 0 || here.slope > 0)
		// Twice the front's width, and two whole blocks, show every wiggle that there is.
		travelled := (floats.Sum(here.overlaps) - massAtLeast) / (here.overlaps[max(0, here.pin-2*w.window-1)] - here.middle())
		// A rise that no wiggle has broken for over a block is the fronts' attraction, which only grows.
		exhausted := float64(idleStrides) > 2/steepShare && travelled > 2 || steady && travelled > 1.5
		switch levelled := here.smooth && (here.slope > 0 || float64(idleStrides) > 1/smoothShare); {
		case !w.stuck(here.point), (exhausted || levelled) && here.merging() < frontsApart:
			return least, here, true
		case here.slope > 0 && here.merging() > frontsMet:
			return least, here, false
		}
	}
	return least, here, false
}

// leastBetween returns the least Δ of the stuck profiles on one stride, refining a fold that could beat the best so far.
func (w walk) leastBetween(ctx context.Context, from, to station, stride, best float64) (least float64, ok bool) {
	least = from.delta
	if w.stuck(to.point) {
		least = min(least, to.delta)
	}
	if from.pin == unpinned { // both ends are stable, and the next stride meets any fold
		return least, true
	}
	rates := roots.Bracket{A: 1, B: 2, FA: from.slope / from.tangent[from.pin], FB: to.slope}
	gain := max(-rates.FA, rates.FB) * stride * from.tangent[from.pin]
	if rates.FA >= 0 || rates.FB <= 0 || gain < flat || min(from.delta, to.delta)*(1-gain) > best {
		return least, true
	}
	ok = true
	// Δ is stationary at the fold, so a position good to 1e-6 of the stride is plenty.
	_, err := roots.Secant(func(x float64) float64 {
		inner, solved := w.advance(ctx, from, (x-1)*stride)
		ok = ok && solved
		if ok && w.stuck(inner.point) {
			least = min(least, inner.delta)
		}
		if !ok || math.Abs(inner.slope*stride*from.tangent[from.pin]) < math.Sqrt(flat*gain) {
			return 0 // a parabola with this slope has under flat/2 left to fall
		}
		return inner.slope
	}, rates, 1e-6)
	return least, ok && err == nil
}
