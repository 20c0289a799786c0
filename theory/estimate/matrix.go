package estimate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// matrixJob is one estimate of a matrix. It works on the signal divided by scale, and W by scale², so that
// the entries are of order 1 whatever the user's units.
type matrixJob struct {
	Result
	Options
	m        *model.Symmetric
	scale    float64
	spectrum spectrum
	state    *amp.State
	tick     func()
}

// FromMatrix estimates s from W = s sᵀ/√n + √Δ Z. It changes m while it works, and restores it.
// A learnt prior and the estimate are known only up to a common sign.
func FromMatrix(ctx context.Context, m *model.Symmetric, options Options) (*Result, error) {
	if err := cmp.Or(options.check(), errs.AtLeast("the size of the matrix", m.Dim(), 2)); err != nil {
		return nil, err
	}
	j := &matrixJob{Options: options, m: m}
	ctx, j.tick = progress.Start(ctx, 4)
	j.Result.Prior, j.Result.Delta = options.Prior, options.Delta
	off, on, err := meanSquare(ctx, m)
	switch {
	case err != nil:
		return nil, err
	case isDiagonal(m):
		return j.doubt(NothingFound, "every entry off the diagonal is 0"), nil
	case !(off > 1e-280 && off < 1e280):
		return nil, errs.Input("the entries' mean square is %.3g, and Δ must lie well inside float64: rescale the matrix towards 1", off)
	}
	// The diagonal holds 1/n of the information. One that stands out, as in a correlation matrix, is not noise.
	if on > 16*off {
		defer clearDiagonal(m)()
		j.Notes = append(j.Notes, "the diagonal is far larger than the other entries, and was left out")
	}
	defer func(unit float64) { m.Unit = unit }(m.Unit)
	j.scale = math.Exp2(math.Round(math.Log2(off) / 4))
	m.Unit /= j.scale * j.scale
	err = j.run(ctx, off/math.Pow(j.scale, 4))
	if unsettled := (*errs.ConvergenceError)(nil); errors.As(err, &unsettled) {
		j.Mean, j.Variance, err = nil, nil, nil
		j.doubt(NotConverged, unsettled.Message)
	}
	if err != nil {
		return nil, err
	}
	return &j.Result, nil
}

func isDiagonal(m *model.Symmetric) bool {
	for i := range m.Dim() {
		if slices.ContainsFunc(m.Upper(i)[1:], func(entry float32) bool { return entry != 0 }) {
			return false
		}
	}
	return true
}

func clearDiagonal(m *model.Symmetric) (restore func()) {
	diagonal := make([]float32, m.Dim())
	swap := func() {
		for i := range diagonal {
			diagonal[i], m.Upper(i)[0] = m.Upper(i)[0], diagonal[i]
		}
	}
	swap()
	return swap
}

func (j *matrixJob) run(ctx context.Context, total float64) (err error) {
	if j.spectrum, err = analyseSpectrum(ctx, j.m, total, j.Seed.Named("top")); err != nil {
		return err
	}
	j.tick()
	n, unit := float64(j.m.Dim()), math.Pow(j.scale, 4)
	// A float32 product errs by 1e-6 of the spike, and AMP must take that for a small part of the noise.
	floor := 1e-10 * j.spectrum.top.Value * j.spectrum.top.Value / n
	noise := max(j.spectrum.noise, floor)
	if !j.spectrum.hasOutlier() {
		noise = total
	}
	if j.Result.Delta = cmp.Or(j.Options.Delta, noise*unit); noise == floor {
		j.Notes = append(j.Notes, "the noise is fainter than float32 resolves, so Δ and the error are upper bounds")
	}
	misfit, err := j.spectrum.misfit(ctx, j.m, noise, j.Seed.Named("rest"))
	if err != nil {
		return err
	}
	j.tick()
	// The measured variance errs by 2/n for Gaussian noise.
	delta := max(j.Result.Delta/unit, floor)
	if math.Abs(math.Log(delta/noise)) > 0.05+10/n {
		misfit = fmt.Sprintf("Δ was given as %.4g, and the noise has variance %.4g", j.Options.Delta, noise*unit)
	}
	found, err := j.iterate(ctx, delta)
	if unsettled := (*errs.ConvergenceError)(nil); misfit != "" && errors.As(err, &unsettled) {
		return errs.Convergence("%v; %s", err, misfit)
	}
	j.tick()
	switch {
	case err != nil:
		return err
	case misfit != "":
		j.doubt(Misfit, misfit)
	case j.Mean == nil && found:
		j.doubt(NothingFound, "the entries have a mean, but nothing tells one row from another")
	case j.Mean == nil:
		j.doubt(NothingFound, j.noiseReason())
	default:
		return j.predict(ctx, found)
	}
	return nil
}

func (j *matrixJob) noiseReason() string {
	return fmt.Sprintf("the top eigenvalue is %.3f √(nΔ), and noise alone reaches %.3f",
		j.spectrum.top.Value/math.Sqrt(float64(j.m.Dim())*j.spectrum.total), noiseEdge(j.m.Dim())/math.Sqrt(float64(j.m.Dim())))
}

// significance is the number of standard errors at which a mean or an overlap counts as found: 3e-5 by chance.
const significance = 4

// iterate sets Mean and Variance, unless there is no prior to be had, and reports whether the data show a signal.
func (j *matrixJob) iterate(ctx context.Context, delta float64) (found bool, err error) {
	if j.Options.Prior != nil {
		return j.iterateTold(ctx, delta)
	}
	if j.state, err = amp.New(j.m, prior.MustParse("rademacher"), delta); err != nil {
		return false, err
	}
	s, n := j.state, float64(j.m.Dim())
	if found = j.spectrum.hasOutlier(); found {
		// The eigenvector is a fixed point of AMP with a linear denoiser, whose Onsager term is Δ/v times it.
		value := j.spectrum.top.Value / math.Sqrt(n)
		floats.ScaleTo(s.Estimate, math.Sqrt(n), j.spectrum.top.Vector)
		copy(s.Previous, s.Estimate)
		s.Onsager = 2 * delta / (value + math.Sqrt(max(0, value*value-4*delta)))
	} else {
		// Without an outlier a biased signal still shows, in the mean of the entries.
		floats.AddConst(1, s.Estimate)
		if err := s.Gather(ctx); err != nil {
			return false, err
		}
		if found = j.shows(read(s)); !found {
			return false, nil
		}
	}
	var learnt bool
	if j.Steps, learnt, err = learn(ctx, s); err != nil || !learnt {
		return found, err
	}
	steps, err := settle(ctx, s)
	if j.Steps += steps; err != nil {
		return found, err
	}
	sign := 1.0
	if p := s.Prior; p.Mean*p.Mean*n > 9*p.Variance && p.Mean < 0 || p.Mean*p.Mean*n <= 9*p.Variance && p.CentralMoment(3) < 0 {
		sign = -1
	}
	j.report(sign)
	j.Result.Prior, err = prior.New(rounded(scaled(s.Prior.Components, sign*j.scale)))
	return found, err
}

// shows reports whether a field's overlap is more than noise gives: α²/q has the standard error √(2Δ/n).
func (j *matrixJob) shows(r reading) bool {
	return r.snr*math.Sqrt(j.state.Delta*float64(j.m.Dim())/2) > significance
}

func (j *matrixJob) iterateTold(ctx context.Context, delta float64) (found bool, err error) {
	p, err := prior.New(scaled(j.Options.Prior.Components, 1/j.scale))
	if err == nil {
		j.state, err = amp.New(j.m, p, delta)
	}
	if err != nil {
		return false, errs.Input("the prior has v = %.3g and the entries are of size %.3g: give a prior on the matrix's scale", j.Options.Prior.V, j.scale*j.scale)
	}
	s := j.state
	if found = j.spectrum.hasOutlier(); found && delta < p.V*p.V {
		err = s.StartFrom(ctx, j.spectrum.top.Vector)
	} else if p.Centred {
		j.report(1)
		return found, nil
	} else if err = s.Gather(ctx); err == nil {
		found = found || j.shows(read(s))
	}
	if err != nil {
		return found, err
	}
	if j.Steps, err = settle(ctx, s); err == nil {
		j.report(1)
	}
	return found, err
}

// report turns the state's field into the posterior moments, in the user's units.
func (j *matrixJob) report(sign float64) {
	s := j.state
	j.Mean, j.Variance = make([]float64, len(s.Field)), make([]float64, len(s.Field))
	s.Prior.Denoiser(s.Precision).Apply(j.Mean, j.Variance, s.Field)
	floats.Scale(sign*j.scale, j.Mean)
	floats.Scale(j.scale*j.scale, j.Variance)
}

// rounded keeps six digits of a learnt prior, which is more than the data give, and of the distance between means.
func rounded(parts []prior.Component) []prior.Component {
	round := func(x float64, digits int) float64 {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it was just written
		return x
	}
	short := slices.Clone(parts)
	for k, part := range parts {
		digits := 6
		for _, other := range parts {
			if gap := math.Abs(other.Mean - part.Mean); gap > 0 && gap < math.Abs(part.Mean) {
				digits = max(digits, 6+int(math.Log10(math.Abs(part.Mean)/gap)))
			}
		}
		short[k] = prior.Component{Mass: round(part.Mass, 6), Mean: round(part.Mean, digits), Variance: round(part.Variance, 6)}
	}
	return short
}
