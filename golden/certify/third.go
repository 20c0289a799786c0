package certify

import (
	"cmp"
	"math"
	"slices"
)

// pair is two atoms, with an upper bound on their squared distance.
type pair struct {
	j, k    int
	squared float64
}

func (p *prover) squaredDistance(j, k int) enclosure {
	return p.atoms[j].place.Sub(p.atoms[k].place).Square()
}

func (p *prover) sortedPairs() []pair {
	var pairs []pair
	for k := range p.atoms {
		for j := range k {
			pairs = append(pairs, pair{j, k, p.squaredDistance(j, k).Hi})
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(b.squared, a.squared) })
	return pairs
}

// halfWidth encloses half the distance between two points.
func halfWidth(a, b point) enclosure { return exactly(b.gamma).Sub(exactly(a.gamma)).Scale(0.5) }

// thirdDerivative bounds |m‴| between a and b by (C9). The pairs of atoms farther apart than ℓ are bounded
// one by one, and the others all together through m′. It returns the least bound over ℓ, which may be +Inf.
func (p *prover) thirdDerivative(a, b point) float64 {
	rootSlope := a.slope.Hull(b.slope).Sqrt()
	feedback := halfWidth(a, b).Mul(exactly(0.5).Sqrt())
	best, far := math.Inf(1), exactly(0)
	for _, pair := range p.pairs {
		if !(far.Hi < best) || !p.spend(3) {
			return exactly(best).Square().Hi
		}
		squared := exactly(pair.squared)
		if room := exactly(1).Sub(squared.Mul(feedback)); room.Lo > 0 {
			best = min(best, squared.Mul(rootSlope).Add(far).Div(room).Hi)
		}
		confusion := exactly(p.logConfusion(pair, enclosure{Lo: a.gamma, Hi: b.gamma})).Scale(0.5).Exp()
		far = far.Add(squared.Square().Mul(exactly(confusion.Hi)))
	}
	return exactly(min(best, far.Hi)).Square().Hi
}

// logConfusion bounds ln E[(π_j π_k)²] over a range of γ by (C8), where π is the posterior. It bounds the
// density below by a geometric mean of two of w_j, w_k and the heaviest atom's w, and takes the best.
func (p *prover) logConfusion(pair pair, gamma enclosure) float64 {
	trio := [3]int{pair.j, pair.k, p.heaviest}
	var opposite [3]enclosure // the squared distance between the other two
	for i := range trio {
		opposite[i] = p.squaredDistance(trio[(i+1)%3], trio[(i+2)%3])
	}
	// bound takes the mean w_i^θ w_{i+1}^(1−θ). For θ a multiple of 2⁻¹⁰ the powers α are exact.
	bound := func(i int, theta float64, gamma enclosure) enclosure {
		alpha := [3]float64{2, 2, 0}
		alpha[i] -= 3 * theta
		alpha[(i+1)%3] -= 3 * (1 - theta)
		var masses, spread enclosure
		for n, k := range trio {
			masses = masses.Add(p.atoms[k].logMass.Scale(alpha[n]))
			spread = spread.Add(opposite[n].Scale(alpha[(n+1)%3] * alpha[(n+2)%3]))
		}
		return masses.Sub(spread.Mul(gamma).Scale(0.5))
	}
	edges, middle := 3, exactly(gamma.Mid())
	if p.heaviest == pair.j || p.heaviest == pair.k {
		edges = 1
	}
	least := math.Inf(1)
	for i := range edges {
		// The bound is a parabola in θ.
		start, half, end := bound(i, 0, middle).Mid(), bound(i, 0.5, middle).Mid(), bound(i, 1, middle).Mid()
		vertex := 0.5 - (end-start)/(4*max(start+end-2*half, 1e-300))
		least = min(least, bound(i, math.Round(1024*min(max(vertex, 0), 1))/1024, gamma).Hi)
	}
	return least
}
