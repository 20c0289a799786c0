package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/lanczos"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/model"
)

// Iterate is one step of plain AMP.
type Iterate struct {
	amp.Measurement
	Estimate  []float64 // overwritten by later steps
	Precision float64   // the A that gave the estimate
	Onsager   float64   // bᵗ
}

// Trace runs undamped AMP with the given prior and Δ, shows steps 0 … steps to see, and returns the last.
// A centred prior starts from the top eigenvector, which for a sign-symmetric one is given the signal's sign.
func Trace(ctx context.Context, m model.Operator, signal []float64, options Options, steps int, see func(Iterate)) (*Result, error) {
	p := options.Prior
	if p == nil || len(signal) != m.Dim() {
		return nil, errs.Input("a trace needs the prior, and a signal of %d entries: give both", m.Dim())
	}
	s, err := amp.New(m, p, options.Delta)
	if err != nil {
		return nil, err
	}
	if p.Centred && options.Delta < p.V*p.V {
		top, err := lanczos.Top(ctx, m, lanczos.Options{Tolerance: 1e-7, MaxSteps: 1000, Seed: options.Seed})
		if err != nil {
			return nil, err
		}
		floats.Scale(math.Copysign(1, floats.Dot(top.Vector, signal)), top.Vector)
		if err := s.StartFrom(ctx, top.Vector); err != nil {
			return nil, err
		}
	}
	ctx, tick := progress.Start(ctx, steps)
	for t := 0; ; t++ {
		measured, err := s.Measure(ctx, signal)
		if err != nil {
			return nil, err
		}
		see(Iterate{measured, s.Estimate, s.Precision, s.Onsager})
		if t >= steps {
			r := &Result{Mean: s.Estimate, Variance: s.Variances(), Prior: p, Delta: options.Delta, Steps: t}
			return r.doubt(NotConverged, "plain AMP was stopped after a fixed number of steps"), nil
		}
		if err := s.Step(ctx); err != nil {
			return nil, err
		}
		tick()
	}
}

// Error returns ‖x ∓ s‖²/n with the better sign, since W = s sᵀ/√n + noise does not tell s from −s.
func Error(estimate, signal []float64) float64 {
	sign := math.Copysign(1, floats.Dot(estimate, signal))
	difference := floats.AddScaledTo(make([]float64, len(signal)), estimate, -sign, signal)
	return floats.Dot(difference, difference) / float64(len(signal))
}

// UnscaledError returns ‖c x − s‖²/n with the best c, for a factor whose scale the data leave open.
func UnscaledError(estimate, signal []float64) float64 {
	best := 0.0
	if power := floats.Dot(estimate, estimate); power > 0 {
		best = floats.Dot(estimate, signal) / power
	}
	return Error(floats.ScaleTo(make([]float64, len(estimate)), best, estimate), signal)
}
