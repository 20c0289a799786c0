package paper

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/ring"
)

func couplingConditions() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "coupling-conditions", Source: "Conditions (i) to (v) on the coupled model (12)",
			Title: "The coupling meets its conditions",
			Statement: "The triangular coupling Λ is doubly stochastic, depends on |μ − ν| alone, is non-zero exactly within the window, is smooth, " +
				"and has a non-negative Fourier transform. The seed is the 2w + 1 blocks from −w − 1 to w − 1.",
			Formula: `\Lambda_{\mu\nu} = \frac{1}{w+1}\max\left(0,\; 1 - \frac{|\mu-\nu|}{w+1}\right)`,
			Method:  "Whole rows and columns of the matrix that both AMP and state evolution use are read, on each side of the ring's seam, and each condition is tested on them.",
		},
		Uses: checks.Coupling,
		Fixed: []evidence.Setting{
			{Prior: sparsePrior, Window: 1, Length: 3}, {Prior: sparsePrior, Window: 1, Length: 16},
			{Prior: sparsePrior, Window: 4, Length: 9}, {Prior: sparsePrior, Window: 32, Length: 500},
		},
		Check: checks.Against(paperRing, []checks.Decoy[ringVersion]{
			{Name: "a flat window", Version: flatWindow},
			{Name: "a triangle 1% too high", Version: scaledWeights(1.01)},
		}, func(ctx context.Context, t *checks.Trial) (checks.Compare[ringVersion], error) {
			r, err := ringOf(t, 4, 8)
			return func(alter ringVersion) (checks.Comparisons, error) { return compareConditions(ctx, alter(r)) }, err
		}),
	}
}

func compareConditions(ctx context.Context, r ring.Ring) (checks.Comparisons, error) {
	condition := func(name string, relation evidence.Relation) evidence.Comparison {
		return evidence.Comparison{Name: name, Relation: relation, Axis: "μ", Origin: "one rounding for each of the 2w + 1 weights"}
	}
	var (
		sums      = condition("(i) sums of the row and of the column", evidence.Equal)
		circulant = condition("(ii) largest difference from the weight at the same distance in row 0", evidence.Equal)
		banded    = condition("(iii) weights that are zero inside the window, or not zero outside it", evidence.Equal)
		smooth    = condition("(iv) largest change to the next row against 1/(w + 1)², and largest weight against 1/(w + 1)", evidence.AtMost)
		fourier   = condition("(v) least value of the Fourier transform", evidence.AtLeast)
		seed      = condition("blocks that are in the seed and should not be, or the reverse", evidence.Equal)
	)
	sums.Key = true
	w, base := r.Window(), float64(r.Window()+1)
	rounding := float64(2*w+1) * 0x1p-52
	for _, mu := range slices.Compact([]int{0, w, r.Length / 2, r.Length}) {
		var row, column, skew, change, peak, misplaced float64
		for nu := range r.Blocks() {
			weight, distance := r.Weight(mu, nu), min(r.Wrap(mu-nu), r.Wrap(nu-mu))
			row, column, peak = row+weight, column+r.Weight(nu, mu), max(peak, weight)
			skew, change = max(skew, math.Abs(weight-r.Weight(0, distance))), max(change, math.Abs(weight-r.Weight(mu+1, nu)))
			if (weight > 0) != (distance <= w) {
				misplaced++
			}
		}
		x := float64(mu)
		sums.Add(x, row, 1, rounding)
		sums.Add(x, column, 1, rounding)
		circulant.Add(x, skew, 0, rounding)
		banded.Add(x, misplaced, 0, 0)
		smooth.Add(x, change, 1/(base*base), rounding)
		smooth.Add(x, peak, 1/base, rounding)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	least, err := leastFourier(ctx, r)
	fourier.Add(0, least, 0, 8*rounding)
	misplaced := 0.0
	for mu := range r.Blocks() {
		if r.InSeed(mu) != (mu < w || mu >= r.Length-w) {
			misplaced++
		}
	}
	seed.Add(0, misplaced, 0, 0)
	return checks.Comparisons{sums, circulant, banded, smooth, fourier, seed}, err
}

// leastFourier takes every frequency of the ring, or on a long ring sixteen for each lobe of the transform.
func leastFourier(ctx context.Context, r ring.Ring) (float64, error) {
	least := math.Inf(1)
	for k := 0; 2*k <= r.Blocks() && ctx.Err() == nil; k += max(1, r.Blocks()/(16*len(r.Weights))) {
		sum := r.Weight(0, 0)
		for distance := 1; distance <= r.Window(); distance++ {
			sum += 2 * r.Weight(0, distance) * math.Cos(2*math.Pi*float64(k*distance%r.Blocks())/float64(r.Blocks()))
		}
		least = min(least, sum)
	}
	return least, ctx.Err()
}
