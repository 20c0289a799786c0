package estimate

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/lanczos"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// significance is the number of standard errors at which a statistic counts: 3e-5 by chance, on one side.
const significance = 4

// falseAlarms is the probability with which a likelihood ratio counts by chance.
const falseAlarms = 1e-4

// examination holds the tests of the model that need no estimate: with the top term removed, is the rest noise?
type examination struct {
	spectrum
	ends   [2]lanczos.Pair // of the rest's spectrum: the top, and the bottom negated
	traces moments
	probes int

	edge    float64 // that the top eigenvalue of noise stays under
	outlier bool    // the top term stands out
	misfit  string  // what the data have against the model, if anything
	// correlations says that a symmetric matrix is noise with the spectrum of sample correlations, and nothing more.
	correlations bool
	// unseen bounds the strength of a second spike, times its squared cosine with the constant vector.
	unseen float64
}

func examine(ctx context.Context, s spectrum, seed random.Seed) (e *examination, err error) {
	e = &examination{spectrum: s, edge: s.rest.edge(), unseen: math.Inf(1)}
	e.outlier = s.height() > e.edge
	if !s.resolved || s.rest.Dim() < 3 {
		return e, nil
	}
	if err := e.measure(ctx, seed); err != nil {
		return nil, err
	}
	// Dependent noise may be skewed by too little to show and still move its edge. So do the entries' tails, by the
	// fourth free cumulant that they add.
	fitted := e.skewed()
	o, stretch := s.rest.observation, 1+s.rest.skew
	tails := max(0, s.kurtosis()-3) * stretch * stretch / math.Sqrt(o.size(0)*o.size(o.opposite(0)))
	e.edge = fitted.edge() + min(tails, fitted.edgeSpread())
	e.outlier = s.height() > e.edge
	e.correlations = !e.outlier && e.likeCorrelations()
	if e.correlations {
		return e, nil
	}
	if e.misfit, err = e.againstBulk(ctx); e.misfit == "" && e.outlier && err == nil {
		e.misfit, err = e.againstConstant(ctx)
	}
	return e, err
}

func (e *examination) measure(ctx context.Context, seed random.Seed) (err error) {
	for end := range e.ends {
		rest := e.rest
		rest.negated = end == 1
		// A Ritz value never exceeds the eigenvalue, so a loose tolerance raises no false alarm.
		if e.ends[end], err = lanczos.Top(ctx, rest, lanczos.Options{Tolerance: 0.015, Seed: seed.Named("ends")}); err != nil {
			return err
		}
	}
	// Small matrices get exact traces. Large ones get as many products as Lanczos took, which is more near the edge,
	// where the skewness matters most.
	const cheapEntries, leastProbes = 2e7, 4
	e.probes = min(e.rest.Dim(), max(leastProbes, e.steps/2, int(cheapEntries/e.rest.places(0))))
	e.traces, err = e.rest.traces(ctx, e.probes, seed.Named("probes"))
	return err
}

// skewed returns, for a symmetric matrix, the bulk of the sample correlations that would have the rest's skewness.
// It keeps to 20 samples or more, since the correlations of fewer are a few spikes.
func (e *examination) skewed() bulk {
	const leastSamples = 20
	const removed = 2 // the top took P₃ = 4 with it if it was noise, and next to nothing if it was a spike
	b := e.rest.bulk
	if skew := (b.harmonics(e.traces)[3] + removed) / b.size; e.rest.symmetric() && skew > 0 && b.size/(skew*skew) >= leastSamples {
		b.skew = skew
	}
	return b
}

// likeCorrelations reports whether the rest is too skewed for independent noise, and has the spectrum of correlations.
func (e *examination) likeCorrelations() bool {
	b := e.skewed()
	return b != e.rest.bulk && !e.follows(e.rest.bulk, 3) && e.follows(b, 4) && b.holds(e.ends[0].Value)
}

// follows reports whether the sum of P_k over the rest's eigenvalues is what the bulk allows. Eigenvalues repel, so
// the sum's variance does not grow with their number: it is about 2(k + 1)(1 + κ²). Its mean is moved by the entries'
// kurtosis, and by at most P_k at the edge when the top is removed.
func (e *examination) follows(b bulk, k int) bool {
	variance := 2*float64(k+1)*(1+b.skew*b.skew) + 2*(b.size/float64(e.probes)-1)
	shift := b.harmonics(powersOf(b.skew + 2))[k]/2 + math.Abs(e.kurtosis()-3)*(1+b.skew)
	if b != e.rest.bulk { // a fitted skewness, of a matrix that lacks its diagonal
		shift += b.size * b.skew * b.skew / 4
	}
	return math.Abs(b.harmonics(e.traces)[k]) <= significance*math.Sqrt(variance)+shift
}

// againstBulk returns what the entries and the spectrum of the rest have against independent noise of one variance.
func (e *examination) againstBulk(ctx context.Context) (string, error) {
	if reason := e.againstEntries(); reason != "" {
		return reason, nil
	}
	uneven, unevenReason := e.unevenness()
	end, beyond := 0, 0.0 // the end that lies further out, in units of the noise's reach
	for k, sign := range []float64{1, -1} {
		if distance := (e.ends[k].Value - sign*e.rest.skew) / e.rest.reach(); distance > beyond {
			end, beyond = k, distance
		}
	}
	shaped := e.follows(e.rest.bulk, 2) && e.follows(e.rest.bulk, 3) && e.follows(e.rest.bulk, 4)
	switch {
	case e.likeCorrelations():
		return fmt.Sprintf("the noise has the spectrum of correlations between about %.0f samples, so its entries are not independent: give the table of samples itself",
			e.skewed().samples()), nil
	case uneven > 0 && beyond <= 1+uneven: // which is as far as uneven noise reaches
		return unevenReason, nil
	case beyond > 1:
		reason, err := e.nameOutlier(ctx, end, beyond)
		if uneven > 0 {
			reason += "; also, " + unevenReason
		}
		return reason, err
	case !shaped:
		return "with the top eigenvalue removed, the spectrum does not have the shape of independent noise: the entries' noise is dependent, or there are many weak spikes", nil
	}
	return "", nil
}

// nameOutlier says what a second eigenvalue outside the noise stands for.
func (e *examination) nameOutlier(ctx context.Context, end int, beyond float64) (string, error) {
	second, err := e.rest.complete(ctx, e.ends[end].Vector)
	if err != nil {
		return "", err
	}
	// The constant vector lies within the two terms if this share of its square does.
	const mostly = 0.8
	for side, size := range e.rest.sizes {
		level := constant(size)
		if math.Pow(floats.Dot(level, e.top.vectors[side]), 2)+math.Pow(floats.Dot(level, second.vectors[side]), 2) > mostly {
			return fmt.Sprintf("a second spike lies %.3g times as far out as noise reaches, and the two hold a constant: %s", beyond, e.rest.centringAdvice(side)), nil
		}
	}
	switch {
	case end == 0:
		return fmt.Sprintf("a second eigenvalue lies %.3g times as far out as noise reaches: there are several spikes, and the model has one", beyond), nil
	case e.rest.symmetric():
		return fmt.Sprintf("a negative eigenvalue lies %.3g times as far out as noise reaches: if the signal is −s sᵀ, negate the matrix", beyond), nil
	}
	return fmt.Sprintf("a combination of %ss has far less noise than the rest: drop those that repeat others, or are made from them", sideNames[e.rest.short()]), nil
}
