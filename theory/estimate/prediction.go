package estimate

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/theory/replica"
)

// predict sets the error and the phase that the theory gives, if the last field bears them out.
func (j *matrixJob) predict(ctx context.Context, found bool) error {
	defer j.tick()
	curve, err := replica.Analyse(ctx, j.Result.Prior)
	if err != nil {
		return err
	}
	solution, err := curve.Solve(j.state.Delta * math.Pow(j.scale, 4))
	if err != nil {
		return err
	}
	j.Outcome, j.PredictedMSE, j.Phase = Estimated, solution.AMP.MMSE, solution.Phase
	p, n := j.Result.Prior, float64(j.m.Dim())
	if !found {
		// The outlier that the given parameters promise, less four of its standard errors, must not be missing.
		promised := curve.Spectrum(solution.Delta).Eigenvalue/math.Sqrt(solution.Delta) - significance*math.Sqrt(2/n)
		if promised*math.Sqrt(n) > noiseEdge(j.m.Dim()) || p.Mean*p.Mean*math.Sqrt(n/2/solution.Delta) > 2*significance || j.PredictedMSE < 0.8*p.Variance {
			j.doubt(NothingFound, j.noiseReason()+", though the given prior should show")
		} else {
			j.Outcome, j.Reason = NothingFound, j.noiseReason()
		}
		return nil
	}
	if j.state.Precision == 0 {
		j.doubt(Misfit, "an eigenvalue stands out from the noise, and the given prior is too weak to make one: drop the prior, to have it learnt")
		return nil
	}
	implied, doubt, err := j.impliedError(ctx)
	if err != nil {
		return err
	}
	// State evolution itself is off by O(n^−½), and by far more near a threshold, where it is then no guide.
	if math.Abs(implied-j.PredictedMSE) > (0.2+significance/math.Sqrt(n))*max(implied, j.PredictedMSE)+doubt {
		j.doubt(Misfit, fmt.Sprintf("the theory gives an error of %.3g, and the data imply %.3g: the prior is not the signal's, or n is too small for it",
			j.PredictedMSE, implied))
	}
	return nil
}

// impliedError returns the estimate's error under the prior that fits AMP's last field best, and its uncertainty.
func (j *matrixJob) impliedError(ctx context.Context) (implied, doubt float64, err error) {
	s, square, n := j.state, j.scale*j.scale, float64(j.m.Dim())
	if err := s.Gather(ctx); err != nil {
		return 0, 0, err
	}
	r := read(s)
	fit, err := newHistogram(r.draws).choose(ctx)
	if err != nil {
		return 0, 0, err
	}
	best, err := r.priorOf(fit)
	if best == nil || err != nil {
		// The field is too weak to show more than the signal's mean, so it bears out any prior of that mean.
		return stat.Mean(j.Variance, nil), 0, err
	}
	errors, denoiser := make([]float64, len(r.draws)), best.Denoiser(r.snr)
	for i, draw := range r.draws {
		mean, variance := denoiser.At(draw * math.Sqrt(r.snr))
		errors[i] = (variance + (mean-s.Estimate[i])*(mean-s.Estimate[i])) * square
	}
	implied, spread := stat.MeanStdDev(errors, nil)
	// Each fitted parameter adds about 1/(n·snr), the overlap α errs by √(Δ/n), and one wrong entry costs Var S/n.
	return implied, significance * (spread/math.Sqrt(n) + square*(float64(2*len(fit.parts))/r.snr+s.Delta/best.V+s.Prior.Variance)/n), nil
}
