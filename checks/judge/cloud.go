package judge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// cloud is the simulated runs of one code. Its band says whether a trace could be one of them, and its density how
// likely that is.
type cloud struct {
	code
	band
	runs  [][]float64 // with their spread shrunk to what the real n gives
	floor float64     // the least spread of a value
}

func (j *Judge) newCloud(c code, runs [][]float64) *cloud {
	shrink, meanError, bias := float64(j.simulated)/float64(j.N), 1/float64(len(runs)), 0.0
	if c.draw != nil { // its runs differ at any n
		shrink = 1
	}
	var means []float64
	for i := range runs[0] {
		mean, variance := stat.MeanVariance(column(runs, i), nil)
		means = append(means, mean)
		if shrink < 1 { // the mean moves with n at second order in the spread
			bias = max(bias, 4*variance/j.scale)
		}
	}
	narrowing := math.Sqrt(shrink + meanError)
	runs = mapRuns(runs, func(run []float64, i int) float64 { return means[i] + narrowing*(run[i]-means[i]) })
	// At low noise the error moves in jumps, as single entries land on the wrong atom, and the simulations may see
	// none. The second term is the rounding of a code in float32.
	span := j.Prior.Components[len(j.Prior.Components)-1].Mean - j.Prior.Components[0].Mean
	floor := narrowing * min((span*span/2/float64(j.simulated)+1e-6*j.Prior.Variance)*j.unit(), j.scale/20)
	b := newBand(features(runs, j.Metric.width()), floor)
	if c.draw != nil {
		b.envelop(features(runs, j.Metric.width()))
	}
	b.meanError, b.bias = meanError/(shrink+meanError), bias
	return &cloud{c, b, runs, floor}
}

// density is the logarithm of a probability density of runs, or of the ratio of two. It looks at their early steps.
type density func(run []float64) float64

// density fits a multivariate Student law to the runs, up to a constant. Through the covariance between steps it knows
// a path's shape apart from its level: a correct run is smooth, and one without the Onsager term zigzags.
func (c *cloud) density(tr trace) density {
	const degreesOfFreedom = 20 // the runs' tails are heavier than a Gaussian's
	length := min(len(tr.runs[0]), len(c.runs[0]))
	runs, centre := mat.NewDense(len(c.runs), length, nil), make([]float64, length)
	for r, run := range c.runs {
		runs.SetRow(r, run[:length])
		floats.AddScaled(centre, 1/float64(len(c.runs)), run[:length])
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, runs, nil)
	// More of the floor would hide the zigzag. The last term keeps the matrix positive definite in float64.
	blur := math.Hypot(c.floor/32+c.bias+tr.rounding, 1e-6*math.Sqrt(covariance.Trace()))
	for i := range length {
		covariance.SetSym(i, i, covariance.At(i, i)+blur*blur)
	}
	var factor mat.Cholesky
	if !factor.Factorize(&covariance) { // the code's values overflow
		return func([]float64) float64 { return math.Inf(-1) }
	}
	logVolume, root, whitened := factor.LogDet()/2, factor.RawU().(*mat.TriDense).RawTriangular(), make([]float64, length)
	return func(run []float64) float64 {
		blas64.Trsv(blas.Trans, root, blas64.Vector{N: length, Inc: 1, Data: floats.SubTo(whitened, run[:length], centre)})
		return -logVolume - float64(degreesOfFreedom+length)/2*math.Log1p(floats.Dot(whitened, whitened)/degreesOfFreedom)
	}
}

// logOdds returns the log-likelihood of a code, less that of the likeliest of its rivals.
func (c *cloud) logOdds(tr trace, rivals ...*cloud) density {
	own, others := c.density(tr), make([]density, len(rivals))
	for i, rival := range rivals {
		others[i] = rival.density(tr)
	}
	return func(run []float64) float64 {
		best := math.Inf(-1)
		for _, other := range others {
			best = max(best, other(run))
		}
		return own(run) - best
	}
}

// clearly is the log odds from which one code is clearly likelier than another.
const clearly = math.Ln10

// beats reports whether the trace is this code's and no rival's: its odds are clearly above even, and clearly above what
// one in 500 of the rivals' own runs reaches. Beyond that the rivals' tail falls at least as the odds rise.
func (c *cloud) beats(tr trace, rivals []*cloud) bool {
	odds, reached := c.logOdds(tr, rivals...), []float64{}
	for _, rival := range rivals {
		for _, run := range rival.runs {
			reached = append(reached, odds(run))
		}
	}
	slices.Sort(reached)
	margin := clearly
	if c.cause != NoOnsager { // the other faults are about ten guesses at once
		margin += math.Ln10
	}
	return tr.mean(odds) > margin+max(0, stat.Quantile(1-1.0/500, stat.Empirical, reached, nil))*tr.narrowing()
}
