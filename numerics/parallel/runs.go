package parallel

import (
	"context"
	"runtime"

	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

// runsShare is the share of the machine's memory that runs may fill when they go side by side.
const runsShare = 0.25

// SideBySide is how many runs of so many bytes go at once: one a core as far as they fit, and at least one.
func SideBySide(runs int, bytes float64) int {
	count := max(1, min(runs, runtime.GOMAXPROCS(0)))
	for count > 1 && !memory.Fits(bytes*float64(count)/runsShare) {
		count--
	}
	return count
}

// Runs does the independent runs of an experiment side by side, and reports each as a step of progress. A run
// takes about so many bytes. It is handed a workspace, which is zero at first and then as an earlier run left it.
func Runs[Workspace, T any](ctx context.Context, runs int, bytes float64,
	one func(ctx context.Context, workspace *Workspace, run int) (T, error),
) ([]T, error) {
	ctx, done := progress.Start(ctx, runs)
	const evenRuns = 8 // for each core, from which the last run leaves the others idle for little of the time
	atOnce := SideBySide(runs, bytes)
	if atOnce == runtime.GOMAXPROCS(0) && runs >= evenRuns*atOnce {
		ctx = context.WithValue(ctx, oneCore{}, true)
	}
	return MapReusing(ctx, runs, atOnce, func(workspace *Workspace, run int) (T, error) {
		defer done()
		return one(ctx, workspace, run)
	})
}

// oneCore marks the context of a run whose fellows fill every core. Sharing its spans would only move its vectors between caches.
type oneCore struct{}

func coresFor(ctx context.Context) int {
	if ctx.Value(oneCore{}) != nil {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}
