package amp

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// concurrentBytes bounds the memory of runs that go side by side. Larger runs go one at a time, each on all cores.
const concurrentBytes = 512e6

// measurementBytes is the size of a Measurement, and of the slice header that may go with it.
const measurementBytes = 6*8 + 24

// eachRun returns run(workspace, 0) … run(workspace, runs−1). A workspace takes the given bytes and serves one run
// after another. There are as many as there are cores, or as fit.
func eachRun[Workspace, Result any](ctx context.Context, runs int, bytes float64,
	run func(ctx context.Context, workspace *Workspace, index int) (Result, error),
) ([]Result, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	results, fit := make([]Result, runs), int(min(concurrentBytes, memory.Capacity()/2)/bytes)
	var next atomic.Int64
	_ = parallel.For(ctx, min(runs, runtime.GOMAXPROCS(0), max(1, fit)), func(int) (err error) {
		workspace := new(Workspace)
		for i := int(next.Add(1)) - 1; i < runs && err == nil; i = int(next.Add(1)) - 1 {
			if results[i], err = run(ctx, workspace, i); err != nil {
				stop(err) // ends the other runs, and is returned as the cause
			}
		}
		return err
	})
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return results, nil
}

// sampleSignal draws n entries, into signal if it has that length.
func sampleSignal(signal []float64, n int, p *prior.Prior, fixedComposition bool, seed random.Seed) []float64 {
	if len(signal) != n {
		signal = memory.Large[float64](n)
	}
	if fixedComposition {
		p.SampleComposition(signal, seed)
	} else {
		p.Sample(signal, seed)
	}
	return signal
}

func checkSizes(n, steps, runs int) error {
	return cmp.Or(errs.AtLeast("n", n, 1), errs.AtLeast("the number of steps", steps, 0), errs.AtLeast("the number of runs", runs, 1))
}
