package lazy

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/memory"
)

// fixedVariance is the conditional variance below which a number of variance about 1 is taken to be known.
const fixedVariance = 1e-6

// tensorLaw is the law of a symmetric Gaussian tensor of order p that is invariant under rotation. Its contraction
// with p − 1 copies of a query is a Gaussian field G, with
//
//	E (a·G(x)) (b·G(y)) = (a·b)(x·y)^(p−1) + (p − 1)(a·y)(b·x)(x·y)^(p−2).
//
// The features φ_k are the powers of the queries, made orthonormal. Along a direction u_j that came after φ_k,
// u_j·G(φ_k) = u_j·g_k, and these "outer" numbers are independent standard Gaussians. The "inner" ones, u_j·G(x) for
// the directions known when x comes, are drawn given all earlier numbers of both kinds, by a Cholesky factorisation
// that grows with them and skips those that are already fixed. T queries have T²/2 inner numbers.
type tensorLaw struct {
	order int
	rng   *rand.Rand

	anchors  [][]float64 // the coordinates of the query that brought each feature
	cholesky triangle    // of the anchors' (x·y)^(p−1): row k has anchor k's features
	pivots   []*inner    // the inner numbers that were not fixed by those before them
	draws    []float64   // the standard Gaussian that each pivot brought
}

// inner is the number u_j·G(x), as a combination of independent standard Gaussians.
type inner struct {
	j        int
	x        []float64
	onOuter  []float64 // by direction, and then by feature
	onDraws  []float64
	variance float64 // what those leave unexplained
}

// dot is the product of two vectors that continue with zeros.
func dot(a, b []float64) float64 {
	n := min(len(a), len(b))
	return floats.Dot(a[:n], b[:n])
}

// entry is x[j], for a vector that continues with zeros.
func entry(x []float64, j int) float64 {
	if j < len(x) {
		return x[j]
	}
	return 0
}

func (t *tensorLaw) features(along []float64) []float64 {
	features := make([]float64, len(t.anchors))
	for k, anchor := range t.anchors {
		features[k] = power(dot(anchor, along), t.order-1)
	}
	t.cholesky.solve(features)
	outside := power(dot(along, along), t.order-1) - dot(features, features)
	if outside > spanTolerance*spanTolerance {
		features = append(features, math.Sqrt(outside))
		t.anchors, t.cholesky = append(t.anchors, along), append(t.cholesky, features)
	}
	return features
}

func (t *tensorLaw) correction(ctx context.Context, l *link) ([]float64, error) {
	correction, err := t.drawInner(ctx, l.overlaps)
	if err != nil {
		return nil, err
	}
	newest := len(t.anchors) - 1
	features := t.cholesky[newest]
	// G(x) = Σ_k features_k G(φ_k), and only the newest term is not yet known.
	for k, feature := range features {
		floats.AddScaled(correction, -feature, l.overlaps[k])
		if k < newest {
			floats.AddScaled(correction[:len(l.corrections[k])], -feature, l.corrections[k])
		}
	}
	floats.Scale(1/features[newest], correction)
	return correction, nil
}

// drawInner returns u_j·G(x) for the newest anchor x and every direction, given u_j·g_k by k and then j.
func (t *tensorLaw) drawInner(ctx context.Context, overlaps [][]float64) ([]float64, error) {
	x := t.anchors[len(t.anchors)-1]
	held := float64(len(t.pivots) + len(x))
	if err := memory.Require(8*held*(held+float64(len(x)*len(t.anchors)/2)), "the lazy tensor", "lower the number of steps"); err != nil {
		return nil, err
	}
	numbers := make([]*inner, len(x))
	for j := range numbers {
		numbers[j] = t.newInner(j)
	}
	for _, pivot := range t.pivots {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t.condition(numbers, pivot)
	}
	// The least determined number goes first, which keeps the factorisation stable.
	for {
		freest := *slices.MaxFunc(numbers, func(a, b *inner) int { return cmp.Compare(a.variance, b.variance) })
		if !(freest.variance > fixedVariance) {
			break
		}
		t.pivots, t.draws = append(t.pivots, &freest), append(t.draws, t.rng.NormFloat64())
		t.condition(numbers, &freest)
	}
	outer := t.listOuter(func(j, k int) float64 { return overlaps[k][j] })
	values := make([]float64, len(numbers))
	for j, number := range numbers {
		values[j] = dot(number.onOuter, outer) + dot(number.onDraws, t.draws)
	}
	return values, nil
}

// listOuter lists a value for each outer number u_j·G(φ_k). Later lists continue earlier ones.
func (t *tensorLaw) listOuter(value func(j, k int) float64) []float64 {
	directions := len(t.anchors[len(t.anchors)-1])
	list := make([]float64, 0, directions*len(t.anchors)/2)
	for j := range directions {
		for k := 0; len(t.anchors[k]) <= j; k++ {
			list = append(list, value(j, k))
		}
	}
	return list
}

// newInner returns u_a·G(x) for the newest anchor x, given the outer numbers alone.
func (t *tensorLaw) newInner(a int) *inner {
	newest := len(t.anchors) - 1
	x, features := t.anchors[newest], t.cholesky[newest]
	crossed := make([]float64, len(t.anchors)) // the covariance's second term, without its factor b·x, for each feature
	for k, y := range t.anchors {
		crossed[k] = float64(t.order-1) * entry(y, a) * power(dot(x, y), t.order-2)
	}
	t.cholesky.solve(crossed)
	number := &inner{j: a, x: x, onDraws: make([]float64, 0, len(t.draws)+len(x))}
	number.onOuter = t.listOuter(func(j, k int) float64 {
		if j == a {
			return features[k] + x[j]*crossed[k]
		}
		return x[j] * crossed[k]
	})
	number.variance = t.unexplained(number, number, dot(x, x))
	return number
}

// condition gives the numbers, which share one query, their coefficients on the pivot's draw.
func (t *tensorLaw) condition(numbers []*inner, pivot *inner) {
	overlap, size := dot(numbers[0].x, pivot.x), math.Sqrt(pivot.variance)
	for _, number := range numbers {
		coefficient := t.unexplained(number, pivot, overlap) / size
		number.onDraws = append(number.onDraws, coefficient)
		number.variance -= coefficient * coefficient
	}
}

// unexplained is the covariance of two numbers less what their coefficients account for. Their queries have the given overlap.
func (t *tensorLaw) unexplained(a, b *inner, overlap float64) float64 {
	covariance := float64(t.order-1) * entry(b.x, a.j) * entry(a.x, b.j)
	if a.j == b.j {
		covariance += overlap
	}
	return covariance*power(overlap, t.order-2) - dot(a.onOuter, b.onOuter) - dot(a.onDraws, b.onDraws)
}

// power is xⁿ for a small n ≥ 0.
func power(x float64, n int) float64 {
	product := 1.0
	for range n {
		product *= x
	}
	return product
}
