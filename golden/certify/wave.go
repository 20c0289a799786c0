package certify

import (
	"math"
	"slices"
)

const (
	// waveBudget is the most updates of a block for each of the two bounds.
	waveBudget = 6e8
	// firstWindows is the length at which a line starts, in units of w + 1.
	firstWindows = 6

	// The rest are shares, at a relative distance ε from the threshold, of the height of the front. A front that is
	// pushed by ε moves its overlaps by about ε of that height in a step, and two tails of size δ meet with a force δ².
	// An error in the overlaps counts mg′/g times.
	tableShare = 0.1  // of ε: the error of the tables
	restShare  = 0.02 // of ε: a front that moves less is taken to rest
	liftShare  = 0.15 // of ε: added to each block, so that the profile comes to lie above its own image
	closeShare = 0.02 // of ε: from E_good to the level of the wall, for a front too sharp to have a tail
	wallShare  = 0.1  // of √ε: the same for a smooth front, which then has less far to go
	tailShare  = 0.03 // of √ε: the most that the front's tail may show near the far end of the line
)

// outcome is how a trial ends. Only proved is a conclusion.
type outcome int

const (
	proved outcome = iota
	refuted
	exhausted
)

// wave runs coupled state evolution for a curve with one jump.
type wave struct {
	*prover
	window    int
	bad, good *branch
	table     *table
	gain      gainBound
	updates   float64 // left in the budget
}

// newWave prepares trials from Δ = least up, at relative distances from the threshold down to margin.
func newWave(p *prover, turns []turn, window int, least, margin float64) *wave {
	branches := p.branches(turns, least)
	w := &wave{prover: p, window: window, bad: branches[0], good: branches[1], updates: waveBudget}
	from, to := w.bad.end.before, w.good.start.after
	share := tableShare * margin / p.leverage
	w.table = p.tabulate(from.point, to.point, w.good.end.after.gamma, share)
	w.gain = p.gains(from, to, 1/least, share)
	return w
}

// levels returns a proved lower bound on every block's overlap, (C17), and an estimate of the good one.
func (w *wave) levels(lambda float64) (floor, good float64) {
	low, _ := w.fixedPoint(w.bad, lambda)
	high, _ := w.fixedPoint(w.good, lambda)
	return max(0, low.overlap.Lo), high.overlap.Lo
}

// run steps a line, which starts at floor beside a wall, until advance ends the trial. It lengthens the line whenever
// more than tail shows of the front near the far end.
func (w *wave) run(s side, lambda, wall, floor, tail float64, advance func(*line) (outcome, bool)) (outcome, int) {
	const stepsBetweenLooks = 1024
	l := &line{side: s, lambda: lambda, window: w.window, table: w.table, gain: w.gain, padded: slices.Repeat([]float64{wall}, w.window)}
	l.lengthen(firstWindows*(w.window+1), floor)
	for step := 0; w.updates > 0 && (step%stepsBetweenLooks != 0 || w.spend(0)); step++ {
		profile := l.profile()
		w.updates -= float64(len(profile))
		if result, ended := advance(l); ended {
			return result, len(profile)
		}
		if profile[len(profile)*3/4]-profile[len(profile)-1] > tail {
			l.lengthen(len(profile)/4, floor)
		}
	}
	return exhausted, 0
}

// climb returns the limit of uncoupled state evolution from an overlap, as the lower tables have it.
func (w *wave) climb(lambda, overlap float64) float64 {
	next, gainCursor, tableCursor := []float64{overlap}, []int{0}, []int{0}
	for ; w.updates > 0; w.updates-- {
		w.gain(below, lambda, next, gainCursor)
		w.table.apply(below, next, tableCursor)
		if !(next[0] > overlap) {
			break
		}
		overlap = next[0]
	}
	return overlap
}

// passes tries to prove that the wave passes on every ring at λ and above: (C17).
func (w *wave) passes(lambda, margin float64, smooth bool) outcome {
	floor, good := w.levels(lambda)
	height := good - floor
	level := good - wallShare*math.Sqrt(margin)*height
	if !smooth {
		level = w.climb(lambda, level) - closeShare*margin*height/w.leverage
	}
	level = max(level, w.good.start.after.overlap.Hi)
	result, _ := w.run(below, lambda, level, floor, tailShare*math.Sqrt(margin)*height, func(l *line) (outcome, bool) {
		l.step()
		profile, moved := l.profile(), 0.0
		for i, next := range l.next {
			if next > profile[i] {
				moved, profile[i] = moved+(next-profile[i]), next
			}
		}
		if profile[0] >= level {
			return proved, true
		}
		return refuted, moved < restShare*margin*height
	})
	return result
}

// sticks tries to prove that a ring is stuck at λ, and returns its length L: (C18). The line is half of the ring.
func (w *wave) sticks(lambda, margin float64) (length int, found bool) {
	floor, good := w.levels(lambda)
	height, ceiling, v := good-floor, w.good.start.before.overlap.Lo, w.v.Hi
	lift := liftShare * margin * height / w.leverage
	result, half := w.run(above, lambda, v, floor, tailShare*math.Sqrt(margin)*height, func(l *line) (outcome, bool) {
		profile, mirror := l.profile(), l.beyond()
		for k := range mirror {
			mirror[k] = profile[len(profile)-1-k]
		}
		if !(mirror[0] < ceiling) {
			return refuted, true
		}
		l.step()
		aboveImage := true
		for i, next := range l.next {
			aboveImage = aboveImage && (next <= profile[i] || profile[i] == v)
			profile[i] = next + lift
			if profile[i] > v {
				profile[i] = v
			}
		}
		return proved, aboveImage
	})
	return 2*half + 2*w.window, result == proved
}
