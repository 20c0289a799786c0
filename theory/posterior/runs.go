package posterior

import (
	"context"
	"runtime"

	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

// sideBySide is how many runs of so many bytes go at once: one a core, as far as they fit in half the memory.
func sideBySide(runs int, bytes float64) int {
	count := min(runs, runtime.GOMAXPROCS(0))
	for count > 1 && !memory.Fits(2*bytes*float64(count)) {
		count--
	}
	return count
}

// eachRun does the runs side by side. Each core builds one workspace,
// which takes the given bytes, and reuses it for all its runs.
func eachRun[W, T any](ctx context.Context, runs int, bytes float64, build func() *W,
	one func(ctx context.Context, workspace *W, run int) (T, error),
) ([]T, error) {
	ctx, step := progress.Start(ctx, runs)
	return parallel.MapReusing(ctx, runs, sideBySide(runs, bytes), func(workspace **W, run int) (T, error) {
		defer step()
		if *workspace == nil {
			*workspace = build()
		}
		return one(ctx, *workspace, run)
	})
}
