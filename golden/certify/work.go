package certify

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/interval"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

const (
	// workBudget is the most terms that one certificate may evaluate. A term is one atom at one node of a quadrature.
	workBudget = 2e10
	// nodeTerms is what a node costs by itself, as does setting up an atom.
	nodeTerms = 50
)

const outOfRange = "float64 intervals cannot enclose this prior's thresholds"

type enclosure = interval.Interval

// work is what one certificate has spent, and whether it has failed.
type work struct {
	ctx           context.Context
	budget, spent float64
	percent       int // of the budget, as reported through step
	step          func()
	err           error // the first failure; after it every evaluation is NaN, and no result is used
}

func newWork(ctx context.Context, budget float64) *work {
	w := &work{budget: budget}
	w.ctx, w.step = progress.Start(ctx, 100)
	return w
}

// spend reports whether the work may go on with so many more terms.
func (w *work) spend(terms float64) bool {
	w.spent += terms
	if !(w.spent <= w.budget) {
		w.giveUp("the budget of %.0e terms ran out; fewer atoms, or a narrower range of them, would cost less", w.budget)
	}
	for ; w.err == nil && float64(w.percent+1)*w.budget < 100*w.spent; w.percent++ {
		w.step()
	}
	if w.err == nil {
		w.err = w.ctx.Err()
	}
	return w.err == nil
}

func (w *work) giveUp(format string, args ...any) {
	if w.err == nil {
		w.err = errs.Convergence("no certificate: "+format, args...)
	}
}

func exactly(x float64) enclosure { return interval.Point(x) }
func unknown() enclosure          { return interval.Point(math.NaN()) }
