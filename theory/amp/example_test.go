package amp_test

import (
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// AMP on a lazy matrix, from a spectral start.
func Example() {
	traces, err := amp.Experiment{Prior: prior.MustParse("rademacher"), Delta: 0.25, N: 100_000, Steps: 6, Runs: 1}.Run(context.Background())
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.1f\n", traces[0][6].MSE)
	// Output: 0.1
}

// AMP on a stored table of 1000 samples by 2000 features, one half of a step at a time.
func ExampleNewRectangular() {
	const rows, columns, delta = 1000, 2000, 0.05
	ctx, sparse, signs := context.Background(), prior.MustParse("bernoulli:0.2"), prior.MustParse("rademacher")
	u, v := make([]float64, rows), make([]float64, columns)
	sparse.SampleComposition(u, 1)
	signs.SampleComposition(v, 2)
	table, _ := model.NewRectangular(rows, columns)
	_ = table.Observe(ctx, u, v, model.Gaussian{Variance: delta}, 3)
	state, _ := amp.NewRectangular(table, sparse, signs, delta)
	for range 5 {
		_ = state.Columns.Step(ctx) // either half's Prior, and Delta, may change between these calls
		_ = state.Step(ctx)
	}
	m, _ := state.MeasureRectangular(ctx, u, v)
	fmt.Printf("the rows' error is %.2f\n", m.MSE)
	// Output: the rows' error is 0.00
}
