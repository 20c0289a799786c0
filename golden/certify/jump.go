package certify

import "github.com/spikecheck/spikecheck/numerics/roots"

// leastCrossing is the share of the spinodal down to which a crossing is sought, where Δ_AMP is 0.
const leastCrossing = 1e-6

// branch is a stretch on which Δ(γ) falls, from one turning point to the next.
type branch struct {
	start, end turn
	guess      float64 // the latest minimiser on it
}

// branches lists them by rising γ. The last ends past the fixed point of every Δ from least on. If the curve starts
// by rising, the first is the single point γ = 0.
func (p *prover) branches(turns []turn, least float64) (branches []*branch) {
	last := turns[len(turns)-1]
	far := p.at(2*max(p.strongest.Hi/least, last.after.gamma), last.after, false)
	ends := append([]turn{{before: p.first, after: p.first}}, append(turns[:len(turns):len(turns)], turn{before: far, after: far})...)
	if len(turns)%2 == 1 {
		ends = append(ends[:1:1], ends...)
	}
	for i := 0; i < len(ends); i += 2 {
		branches = append(branches, &branch{start: ends[i], end: ends[i+1]})
	}
	return branches
}

// firstJump encloses Δ_RS by (C13). Every crossing of two branches lies in bounds.
func (p *prover) firstJump(turns []turn, bounds enclosure) enclosure {
	search := bounds
	if !(bounds.Lo > 0) {
		search.Lo = leastCrossing * turns[len(turns)-1].delta.Lo
	}
	branches, first := p.branches(turns, search.Lo), exactly(bounds.Hi)
	for _, rival := range branches[:len(branches)-1] {
		first = first.Min(p.crossing(rival, branches[len(branches)-1], bounds, search))
	}
	return first
}

// crossing encloses the Δ at which two branches have the same least potential, by trials within search: (C14).
func (p *prover) crossing(rival, good *branch, bounds, search enclosure) enclosure {
	leastRate := good.start.before.energy.Sub(rival.end.after.energy).Lo
	if !(leastRate > 0) {
		return bounds
	}
	// Each step of the search narrows the enclosure, so it does not matter how the search ends.
	found := bounds
	_, _ = roots.Newton(func(delta float64) (float64, float64) {
		lambda := 1 / delta
		excess, slope := p.excess(rival, good, lambda)
		zero := exactly(lambda).Add(excess.Div(exactly(leastRate)).Hull(exactly(0)))
		found.Lo = max(found.Lo, exactly(1).Div(exactly(zero.Hi)).Lo)
		if zero.Lo > 0 {
			found.Hi = min(found.Hi, exactly(1).Div(exactly(zero.Lo)).Hi)
		}
		if excess.Sign() == 0 {
			return 0, slope
		}
		return delta * excess.Mid(), slope
	}, roots.Bracket{A: search.Lo, B: search.Hi, FA: -3, FB: 1}, 1e-14) // Most crossings lie high in the loop.
	return found
}

// excess encloses X_B, the least Φ on the good branch minus the least on its rival. It estimates the slope of Δ·X_B in Δ.
func (p *prover) excess(rival, good *branch, lambda float64) (enclosure, float64) {
	low, lowRest := p.minimiser(rival, lambda)
	high, highRest := p.minimiser(good, lambda)
	low, high = p.at(low.gamma, low, true), p.at(high.gamma, high, true)
	gained := high.gained.Sub(low.gained)
	return gained.Sub(high.energy.Sub(low.energy).Scale(lambda)).Add(highRest).Sub(lowRest), gained.Mid()
}

// fixedPoint returns two close places on a branch. The first is its start, or 1/Δ(γ) < λ is proved there. The second is
// its end, or 1/Δ(γ) > λ is proved there.
func (p *prover) fixedPoint(b *branch, lambda float64) (left, right place) {
	gradient := probe[place]{p.work, func(gamma float64) place { return p.at(gamma, b.start.after, false) }, func(at place) (enclosure, float64) {
		return at.lambda.Sub(exactly(lambda)), at.rise
	}}
	if b.end.before.gamma == 0 {
		return p.first, p.first
	}
	left, right = gradient.pin(b.start.after, b.end.before, b.guess)
	b.guess = left.gamma
	return left, right
}

// minimiser returns a place just below the minimiser of Φ on a branch, and encloses the least Φ minus Φ there.
func (p *prover) minimiser(b *branch, lambda float64) (place, enclosure) {
	if b.end.after.gamma == 0 {
		return p.first, exactly(0)
	}
	left, right := p.fixedPoint(b, lambda)
	between := left.lambda.Hull(right.lambda) // 1/Δ(γ), which is monotone but for the turning points
	if !(left.lambda.Hi < lambda) && b.start.after.gamma > 0 {
		left = b.start.before
		between = between.Hull(left.lambda).Hull(exactly(1).Div(b.start.delta))
	}
	if !(right.lambda.Lo > lambda) {
		right = b.end.after
		between = between.Hull(right.lambda).Hull(exactly(1).Div(b.end.delta))
	}
	return left, between.Sub(exactly(lambda)).Mul(right.energy.Sub(left.energy).Hull(exactly(0)))
}
