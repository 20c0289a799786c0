package sampling

import (
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
)

// Budget is what a case may spend on an experiment, and what the experiment needs. Work is counted, not timed, so that
// a case has the same sizes on any machine. Its unit is about a nanosecond of one core.
type Budget struct {
	Work float64
	// Cost and Bytes are the work and the memory of one run of n variables.
	Cost, Bytes func(n float64) float64
	// Runs is the number that the work is split into, if that leaves n large enough.
	Runs int
	// LeastN is the n below which an instance is too far from the limit to tell anything about it.
	LeastN float64
	// Easier says how to change a case that is out of reach.
	Easier string
}

const (
	fewestRuns = 16 // below this, Student's quantile grows quickly

	// LeastRatio is how many times the small size the large one is at least.
	LeastRatio = 4
	// AmpleRatio is how many times the small size the large one is at most.
	AmpleRatio = 16

	// mostUnasked is the multiple of its budget that a case spends, unasked, to reach its least n.
	mostUnasked = 4
	// MostOnGivenN is the multiple that it spends on an n that the user chose.
	MostOnGivenN = 30
	// MostAdvised is the multiple beyond which it does not advise a user to go.
	MostAdvised = 1000
)

// Choose fills in the trial's n and runs, and returns them with the smaller size that goes with them. It returns a
// ConvergenceError, which leaves the case undecided, if n is too small or the work is over the budget.
func (b Budget) Choose(t *checks.Trial) (Sizes, error) {
	least := RoundUp(LeastRatio * b.LeastN)
	if t.N == 0 {
		n := max(least, b.affordableN(b.Runs), min(AmpleRatio*b.LeastN, b.affordableN(fewestRuns)))
		if !(b.overspending(n) <= mostUnasked) {
			return Sizes{}, errs.Convergence("this case needs n ≥ %.2g, which is more than a default run spends: %s", least, b.advice(least))
		}
		t.N = int(RoundUp(n))
	}
	n := float64(t.N)
	if err := memory.Require(b.Bytes(n), fmt.Sprintf("a run with n = %d", t.N), "lower n"); err != nil {
		return Sizes{}, err
	}
	if n < LeastRatio*b.LeastN {
		return Sizes{}, errs.Convergence("n = %d is too small for the limit to describe this case, which needs n ≥ %.2g: %s", t.N, least, b.advice(least))
	}
	if t.Runs == 0 {
		if over := b.overspending(n); over > MostOnGivenN {
			return Sizes{}, errs.Convergence("n = %d takes %.0f times the work of a default run: give --runs %d as well to wait for it", t.N, over, fewestRuns)
		}
		t.Runs = min(b.Runs, max(fewestRuns, int(math.Round(b.Work/b.Cost(n)))))
	}
	return b.WithSmaller(Size{t.N, t.Runs}), nil
}

// WithSmaller pairs a size with a smaller one. It gives that one √r times the runs, which is the split of least variance where cost is linear in n.
func (b Budget) WithSmaller(large Size) Sizes {
	ratio := min(AmpleRatio, float64(large.N)/b.LeastN)
	return Sizes{large, Size{int(float64(large.N) / ratio), int(float64(large.Runs) * math.Sqrt(ratio))}}
}

func (b Budget) overspending(n float64) float64 { return fewestRuns * b.Cost(n) / b.Work }

// affordableN returns the largest n, within a few per cent, at which so many runs keep to the budget.
func (b Budget) affordableN(runs int) float64 {
	const stride = 1.03
	n := 1.0
	for float64(runs)*b.Cost(stride*n) <= b.Work {
		n *= stride
	}
	return n
}

// advice names an n only if it can be run.
func (b Budget) advice(n float64) string {
	if b.overspending(n) <= MostAdvised && b.Bytes(n) <= memory.Capacity()/2 {
		return fmt.Sprintf("check this claim with --n %.0f --runs %d", n, fewestRuns)
	}
	return "that is out of reach, so " + b.Easier
}

// Fewer returns the sizes with a share of the runs, for a wrong experiment that is far off.
func (s Sizes) Fewer(share float64) Sizes {
	fewer := func(size Size) Size {
		return Size{size.N, max(int(share*float64(size.Runs)), min(size.Runs, fewestRuns))}
	}
	return Sizes{fewer(s.Large), fewer(s.Small)}
}
