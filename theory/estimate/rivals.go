package estimate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// rivalReading returns another account of data that passed every test, if they do not rule it out and it would put
// the predicted error far off.
func (j *job) rivalReading(ctx context.Context) (string, error) {
	for side, f := range j.factors {
		if f.given == nil {
			if i := onlyEntry(f.Estimate, f.draws()); i >= 0 {
				return fmt.Sprintf("the spike is %s %d alone, which may be a signal of one entry or more noise: give the prior if it is a signal, and else scale or drop that %[1]s",
					sideNames[side], i+1), nil
			}
			continue
		}
		switch favoured, err := j.favoursAnotherPrior(ctx, side); {
		case err != nil:
			return "", err
		case favoured:
			return fmt.Sprintf("the %ss' top vector favours another prior than the given one, without refuting it: drop the prior, to have it learnt", sideNames[side]), nil
		}
	}
	if j.mayHideConstant() {
		return "the signal's mean cannot be told from a constant added to the entries, which would make the error far larger: give the prior, or centre the rows and the columns", nil
	}
	return "", nil
}

// favoursAnotherPrior holds a weak spike's top vector against the given prior. The last field is a poor witness there,
// since at a fixed point it leans towards the prior that made it, and the vector owes nothing to any prior.
func (j *job) favoursAnotherPrior(ctx context.Context, side int) (bool, error) {
	const weak, suspicion = 5, 0.05
	const leastDivergence = 0.01 // in nats an entry: many entries show a smaller one, but it moves the error little
	if !j.outlier || j.strength() > weak {
		return false, nil
	}
	f := j.factors[side]
	draws, power := j.topDraws(side)
	meanSquare := floats.Dot(f.Estimate, f.Estimate)/j.size(side) + f.Onsager // of the entries that were drawn
	gain := math.Copysign(math.Sqrt(power/meanSquare), floats.Dot(draws, f.Estimate))
	h, law := newHistogram(draws), scaled(f.given.Components, gain)
	best, err := h.choose(ctx)
	if err != nil {
		return false, err
	}
	return h.refutes(best, law, suspicion) && best.logLikelihood-h.logLikelihood(law) > leastDivergence*h.count, nil
}

// mayHideConstant reports whether the data allow an added constant that would treble the error. It merges only with a
// spike that is mostly its own mean, and only learnt priors can take it in.
func (j *job) mayHideConstant() bool {
	immune := func(f *factor) bool { return f.given != nil || f.Prior.Mean*f.Prior.Mean < f.Prior.Variance }
	if j.centred || !j.resolved || slices.ContainsFunc(j.factors, immune) {
		return false
	}
	f := j.factors[j.short()]
	// Where the error is next to 0, any bound is many times it, so the shift must also be a share n^−½ of the signal.
	return j.hiddenShift(f.Prior, j.priorStrength(f.Delta)) > 2*f.Onsager+f.Prior.V/math.Sqrt(j.size(j.short()))
}

// onlyEntry returns the entry that holds nearly all of an estimate, if the other draws are noise, and else −1.
func onlyEntry(estimate, draws []float64) int {
	const nearlyAll = 0.95
	squares, others := floats.MulTo(make([]float64, len(estimate)), estimate, estimate), float64(len(draws)-1)
	i := floats.MaxIdx(squares)
	if squares[i] < nearlyAll*floats.Sum(squares) || floats.Dot(draws, draws)-draws[i]*draws[i] > others*chiSquared(others, 1-falseAlarms) {
		return -1
	}
	return i
}
