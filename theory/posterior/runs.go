package posterior

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

// eachRun does the runs on as many cores as fit in half the memory. Each core builds one workspace,
// which takes the given bytes, and reuses it for all its runs.
func eachRun[W, T any](ctx context.Context, runs int, bytes float64, build func() W,
	one func(ctx context.Context, workspace W, run int) (T, error),
) ([]T, error) {
	ctx, step := progress.Start(ctx, runs)
	results := make([]T, runs)
	var next atomic.Int64
	workers := min(runs, runtime.GOMAXPROCS(0))
	for workers > 1 && !memory.Fits(2*bytes*float64(workers)) {
		workers--
	}
	err := parallel.For(ctx, workers, func(int) (err error) {
		workspace := build()
		for run := int(next.Add(1)) - 1; run < runs; run = int(next.Add(1)) - 1 {
			if results[run], err = one(ctx, workspace, run); err != nil {
				next.Store(int64(runs))
				return err
			}
			step()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}
