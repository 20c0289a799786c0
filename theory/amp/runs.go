package amp

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

// measurementBytes is the size of a Measurement, and of the slice header that may go with it.
const measurementBytes = 6*8 + 24

// plan is what plain and coupled experiments share: runs that each start, step and are measured.
// W is the memory of a run, which later runs reuse, and M is what is measured at one step.
type plan[W, M any] struct {
	runs, steps int // the most steps of any run
	// bytes is the memory of one run, and measuredBytes that of one M.
	bytes, measuredBytes float64
	// work and remedy word the refusal of an experiment that cannot fit.
	work, remedy string

	stepsOf func(index int) int
	start   func(ctx context.Context, run *W, index int) error
	step    func(ctx context.Context, run *W) error
	measure func(ctx context.Context, run *W) (M, error)
}

// drive returns the measurements of every run, from step 0.
func (p plan[W, M]) drive(ctx context.Context) ([][]M, error) {
	results := p.measuredBytes * float64(p.runs) * (float64(p.steps) + 1)
	if err := memory.Require(p.bytes+results, p.work, p.remedy); err != nil {
		return nil, err
	}
	total := 0
	for index := range p.runs {
		total += p.stepsOf(index) + 1
	}
	ctx, tick := progress.Start(ctx, total)
	return parallel.Runs(ctx, p.runs, p.bytes, func(ctx context.Context, run *W, index int) (trace []M, err error) {
		trace = make([]M, p.stepsOf(index)+1)
		for t := range trace {
			if t == 0 {
				err = p.start(ctx, run, index)
			} else {
				err = p.step(ctx, run)
			}
			if err != nil {
				return nil, err
			}
			if trace[t], err = p.measure(ctx, run); err != nil {
				return nil, err
			}
			tick()
		}
		return trace, nil
	})
}

func checkSizes(n, steps, runs int) error {
	return cmp.Or(errs.AtLeast("n", n, 1), errs.AtLeast("the number of steps", steps, 0), errs.AtLeast("the number of runs", runs, 1))
}

func checkSide(precision float64) error {
	if !(precision >= 0 && precision <= math.MaxFloat64) {
		return errs.Input("the side channel's precision is %v: give a finite number, 0 or more", precision)
	}
	return nil
}

// distinctRuns is how many runs must be looked at to see every setting: the first alone, unless they vary.
func distinctRuns(runs int, vary func(int) (float64, float64, int)) int {
	if vary == nil {
		return 1
	}
	return max(runs, 1)
}

func checkSteps(steps, most int) error {
	if steps > most {
		return errs.Input("a run has %d steps, and the experiment %d: give the experiment the most that any run has", steps, most)
	}
	return nil
}
