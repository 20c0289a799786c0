// Package estimate applies the theory to a user's data. It learns the noise and the prior of a symmetric matrix, a
// table or a graph, estimates the signal by message passing, and predicts the error where the data fit the model.
package estimate

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Options holds what the user knows. What is left zero is learnt from the data.
type Options struct {
	Prior       *prior.Prior // of a table, the rows'
	ColumnPrior *prior.Prior // only a table has one
	Delta       float64
	Seed        random.Seed
}

func (o Options) check() error {
	if o.Delta == 0 {
		return nil
	}
	return errs.Positive("Δ", o.Delta)
}

// checkOneSided is check for data that are not a table.
func (o Options) checkOneSided() error {
	if o.ColumnPrior != nil {
		return errs.Input("only a table has columns with a prior of their own: drop the column prior")
	}
	return o.check()
}

// Outcome says how far a result can be trusted.
type Outcome string

// The outcomes. Each but Estimated comes with a reason.
const (
	Estimated    Outcome = "estimated"     // the data fit the model, and the error is predicted
	Grouped      Outcome = "grouped"       // a graph has two groups, but the theory does not give their error
	NothingFound Outcome = "nothing-found" // the data look like noise
	Misfit       Outcome = "misfit"        // the data plainly do not follow the model
	Inconclusive Outcome = "inconclusive"  // there is a signal, but too little data to tell the model from a rival
	NotConverged Outcome = "not-converged" // there is no estimate
)

// Result is an estimate of the signal.
type Result struct {
	Outcome Outcome
	Reason  string
	Notes   []string // what was done to the data

	// Mean and Variance are each entry's posterior moments. They are nil if the iteration did not converge,
	// or if nothing was found and no prior was given.
	Mean, Variance []float64
	// Group is 1 for the nodes of a graph that are likelier to have the prior's upper atom, and else 0.
	Group []uint8

	Prior        *prior.Prior  // nil if none was given or learnt
	Delta        float64       // +∞ for a graph in which nothing was found
	PredictedMSE float64       // NaN if there is no prediction
	Phase        replica.Phase // empty if there is no prediction
	Steps        int

	// Model is rectangular for a table whose columns have a prior, and else the zero Model.
	Model spike.Model
	// Columns is the second factor of a table. The fields above are then the rows'.
	Columns *Factor
	// Unscaled says that no prior was given for a table, which fixes only the product of its factors' scales.
	// The columns' prior is then given E V² = 1.
	Unscaled bool
}

// Factor is the estimate of a table's columns. Its fields mean what they do in a [Result].
type Factor struct {
	Mean, Variance []float64
	Prior          *prior.Prior
	PredictedMSE   float64
}

// doubt withdraws the prediction, and says why.
func (r *Result) doubt(outcome Outcome, reason string) *Result {
	r.Outcome, r.Reason, r.PredictedMSE, r.Phase = outcome, reason, math.NaN(), ""
	if r.Columns != nil {
		r.Columns.PredictedMSE = math.NaN()
	}
	return r
}

// maxSteps bounds an iteration. State evolution needs more only within about 2% of a threshold.
const maxSteps = 400

// pace chooses the damping of an iteration from the squared size of its steps, and says when it has settled.
type pace struct {
	damping float64
	steps   int
	earlier float64 // the change at the last review
}

// settled takes the latest squared step and the posterior variance, each a mean over entries, as a share of E S².
// At a contraction rate of 0.97 it leaves the estimate within 0.1% of its variance from the fixed point.
func (p *pace) settled(change, variance float64) bool {
	const (
		review                   = 25 // steps, in which the change must halve, or the damping rises
		moreDamping, mostDamping = 0.3, 0.8
		shareOfVariance          = 1e-6
		float32Noise             = 1e-11
	)
	p.steps++
	if p.steps%review == 0 {
		if p.steps > review && change > p.earlier/2 {
			p.damping = min(mostDamping, p.damping+moreDamping)
		}
		p.earlier = change
	}
	return change <= (1-p.damping)*(1-p.damping)*(shareOfVariance*variance+float32Noise)
}
