package agreement

import (
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// finiteRuns leaves I/n a standard error of about 0.2% at n = 1 and 2.
const finiteRuns = 20_000

// compareFiniteSizes averages the exact sums over instances. They are the same ones every time, so that the verdict
// on the table does not depend on a seed.
func compareFiniteSizes(ctx context.Context, c *replica.Curve, entry golden.Entry) (comparisons checks.Comparisons, _ error) {
	for _, row := range entry.Finite {
		comparison := evidence.Comparison{Name: fmt.Sprint("I/n by exact sums, at Δ = ", row.Delta), Relation: evidence.Equal, Axis: "n", Origin: "the standard error over instances"}
		for i, exact := range row.Information {
			sums := posterior.Model{Prior: c.Prior, N: i + 1, Channel: model.Gaussian{Variance: row.Delta.Float64()}}
			runs, err := sums.Information(ctx, finiteRuns, random.Seed(0).Named(comparison.Name).At(i))
			if err != nil {
				return nil, err
			}
			comparison.AddEstimate(float64(sums.N), evidence.MeanOf(runs), exact.Float64(), 0)
		}
		comparisons = append(comparisons, comparison)
	}
	return comparisons, nil
}
