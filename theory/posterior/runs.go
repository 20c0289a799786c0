package posterior

import (
	"context"
	"runtime"

	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

// eachRun does the runs on as many cores as fit in half the memory. Each core builds one workspace,
// which takes the given bytes, and reuses it for all its runs.
func eachRun[W, T any](ctx context.Context, runs int, bytes float64, build func() *W,
	one func(ctx context.Context, workspace *W, run int) (T, error),
) ([]T, error) {
	ctx, step := progress.Start(ctx, runs)
	workers := min(runs, runtime.GOMAXPROCS(0))
	for workers > 1 && !memory.Fits(2*bytes*float64(workers)) {
		workers--
	}
	return parallel.MapReusing(ctx, runs, workers, func(workspace **W, run int) (T, error) {
		defer step()
		if *workspace == nil {
			*workspace = build()
		}
		return one(ctx, *workspace, run)
	})
}
