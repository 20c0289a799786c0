package judge

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// cloud is the simulated runs of one code. Its band says whether a trace could be one of them, and its density how
// likely that is.
type cloud struct {
	code
	band
	runs  [][]float64 // each run's series
	width int         // the values in a step
}

func (j *Judge) newCloud(c code, runs [][]float64, shrink float64) *cloud {
	// At low noise the error moves in jumps, as single entries land on the wrong atom, and the simulations may see
	// none. The second term is the rounding of a code in float32.
	components, width := j.Prior.Components, j.Metric.width()
	span := components[len(components)-1].Mean - components[0].Mean
	floor := (span*span/2/float64(j.simulated) + 1e-6*j.Prior.Variance) * j.Metric.unit(j.Prior)
	return &cloud{c, newBand(features(runs, width), min(floor, j.scale/20), shrink, j.scale), runs, width}
}

// features returns, step by step, each run's values and then their changes from step 1, which for step 1 are those
// from step 0. An instance's luck moves all its steps together, so the changes are the narrower. Unlike those between
// neighbouring steps, they do not vanish as AMP converges, and so do not magnify harmless differences between codes.
func features(runs [][]float64, width int) [][]float64 {
	all := make([][]float64, len(runs))
	for r, run := range runs {
		for t := range len(run) / width {
			all[r] = append(all[r], run[t*width:][:width]...)
			for k := range width {
				all[r] = append(all[r], run[t*width+k]-run[baseStep(t)*width+k])
			}
		}
	}
	return all
}

// baseStep is the step from which the change at step t is taken.
func baseStep(t int) int { return min(1, max(0, t-1)) }

// breach is a place where a trace leaves a band.
type breach struct {
	step, run                  int // the run is −1 for the mean of the runs
	quantity                   int // which of the step's values
	change                     bool
	value, expected, tolerance float64
}

// onsagerLeeway widens the band of the code without the Onsager term, whose runs are skewed, and of which hardly one
// may be missed. That band only admits a trace to a contest, whose limit is found with the same band.
const onsagerLeeway = 1.5

// firstBreach returns the earliest place at which a run or their mean is outside the band, or nil.
// Steps past the band's end are held to its last one.
func (c *cloud) firstBreach(tr trace) *breach {
	runs, perStep := features(tr.runs, c.width), 2*c.width
	single, pooled := c.tolerances(len(runs)), c.meanTolerances(len(runs))
	if c.cause == NoOnsager {
		floats.Scale(onsagerLeeway, single)
	}
	for i := range runs[0] {
		own := min(i, len(c.mean)-perStep+i%perStep)
		b := breach{step: i / perStep, quantity: i % c.width, change: i%perStep >= c.width, expected: c.mean[own]}
		rounding := tr.rounding
		if b.change {
			rounding *= 2
		}
		outside := func(run int, value, tolerance float64) bool {
			b.run, b.value, b.tolerance = run, value, tolerance+rounding
			return !(math.Abs(value-b.expected) <= b.tolerance)
		}
		values := column(runs, i)
		for r, value := range values {
			if outside(r, value, single[own]) {
				return &b
			}
		}
		if tr.pooled && outside(-1, stat.Mean(values, nil), pooled[own]) {
			return &b
		}
	}
	return nil
}

// values returns, of something that the band has for each feature, what belongs to one quantity's values.
func (c *cloud) values(byFeature []float64, quantity int) (byStep []float64) {
	for i := quantity; i < len(byFeature); i += 2 * c.width {
		byStep = append(byStep, byFeature[i])
	}
	return byStep
}

// atRealSize returns the runs' first values, with their deviations from the mean shrunk to what the real n gives.
func (c *cloud) atRealSize(length int) [][]float64 {
	runs, narrowing := make([][]float64, len(c.runs)), min(1, c.narrowing(1))
	for r, run := range c.runs {
		for i, value := range run[:length] {
			mean := c.mean[i/c.width*2*c.width+i%c.width]
			runs[r] = append(runs[r], mean+narrowing*(value-mean))
		}
	}
	return runs
}

// density is the logarithm of a probability density of runs, less a constant that depends on their length alone.
type density func(run []float64) float64

// density fits a multivariate Student law to runs of the trace's length. Through the covariance between steps it
// knows a path's shape apart from its level: a correct run is smooth, and one without the Onsager term zigzags.
// The law only ranks runs, and no false-alarm rate rests on it.
func (c *cloud) density(tr trace) density {
	const degreesOfFreedom = 20 // the runs' tails are heavier than a Gaussian's
	length := len(tr.runs[0])
	runs, means := mat.NewDense(len(c.runs), length, nil), make([]float64, length)
	for r, run := range c.atRealSize(length) {
		runs.SetRow(r, run)
		floats.AddScaled(means, 1/float64(len(c.runs)), run)
	}
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, runs, nil)
	// Values are blurred by a small part of the band's floor, as more would hide the zigzag.
	// The last term keeps the matrix positive definite in float64.
	blur := math.Pow(c.floor*c.narrowing(1)/8+c.bias+tr.rounding, 2) + 1e-12*covariance.Trace()
	for i := range length {
		covariance.SetSym(i, i, covariance.At(i, i)+blur)
	}
	var factor mat.Cholesky
	if !factor.Factorize(&covariance) { // the code's values overflow
		return func([]float64) float64 { return math.Inf(-1) }
	}
	centre, logVolume := mat.NewVecDense(length, means), factor.LogDet()/2
	return func(run []float64) float64 {
		distance := stat.Mahalanobis(mat.NewVecDense(length, run), centre, &factor)
		return -logVolume - float64(degreesOfFreedom+length)/2*math.Log1p(distance*distance/degreesOfFreedom)
	}
}
