// Package amp runs approximate message passing (AMP) on a symmetric operator W, and measures its errors.
// It predicts nothing. From the estimate xᵗ, one step is
//
//	B = W xᵗ/(Δ√n) − bᵗ xᵗ⁻¹/Δ,   A = ‖xᵗ‖²/(nΔ),   xᵗ⁺¹ = η(B,A),   bᵗ⁺¹ = mean σ(B,A).
package amp

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// State is AMP between two steps. A step is Gather and then Denoise, and every exported field may be changed before
// either: to learn the prior and Δ, to take A from state evolution, or to try another Onsager term.
type State struct {
	Matrix model.Operator
	Prior  *prior.Prior
	Delta  float64
	// Damping, in [0, 1), is the share of the old estimate that a step keeps: xᵗ⁺¹ = (1 − d) η + d xᵗ.
	Damping float64
	// OnsagerWeight multiplies the Onsager term. It starts at 1, the only value at which state evolution holds.
	OnsagerWeight float64
	// SideField, if set, is a second observation h s + √h z of the signal, with h = SidePrecision. Gather adds them
	// to B and to A.
	SideField     []float64
	SidePrecision float64

	Estimate  []float64 // xᵗ
	Previous  []float64 // xᵗ⁻¹
	Onsager   float64   // bᵗ, the mean posterior variance
	Field     []float64 // B: after Denoise, the field that gave the estimate
	Precision float64   // A
}

// stateBytes is the memory that a State takes for each variable.
const stateBytes = 3 * 8

// New returns AMP at step 0, started from the prior's mean. A centred prior never leaves that start:
// see [State.StartSpectral].
func New(matrix model.Operator, p *prior.Prior, delta float64) (*State, error) {
	s := new(State)
	return s, s.Reset(matrix, p, delta)
}

// Reset is New in the memory of s.
func (s *State) Reset(matrix model.Operator, p *prior.Prior, delta float64) error {
	if err := cmp.Or(errs.AtLeast("n", matrix.Dim(), 1), checkScales(p, delta)); err != nil {
		return err
	}
	if err := memory.Require(stateBytes*float64(matrix.Dim()), "AMP", "lower n"); err != nil {
		return err
	}
	s.reset(matrix.Dim(), p, delta)
	s.Matrix = matrix
	return nil
}

func (s *State) reset(n int, p *prior.Prior, delta float64) {
	if len(s.Estimate) != n {
		s.Estimate, s.Previous, s.Field = memory.Large[float64](n), memory.Large[float64](n), memory.Large[float64](n)
	} else {
		clear(s.Previous)
		clear(s.Field)
	}
	for i := range s.Estimate {
		s.Estimate[i] = p.Mean
	}
	s.Prior, s.Delta, s.Damping, s.Onsager, s.Precision = p, delta, 0, 0, 0
	s.OnsagerWeight, s.SideField, s.SidePrecision = 1, nil, 0
}

// checkScales refuses what float64 cannot hold: the exponents of the posterior, which are of size v²/Δ, and the
// differences between entries of a prior that sits far from zero.
func checkScales(p *prior.Prior, delta float64) error {
	if err := errs.Positive("Δ", delta); err != nil {
		return err
	}
	if ratio := delta / p.V / p.V; !(ratio >= 1e-100 && ratio <= 1e100) {
		return errs.Input("Δ is %v and v² is %.3g: AMP needs them within a factor 1e100 of each other", delta, p.V*p.V)
	}
	return checkShift(p, 1e9, "AMP", "move the prior nearer to zero")
}

func checkShift(p *prior.Prior, most float64, subject, remedy string) error {
	if shift := math.Abs(p.Mean) / math.Sqrt(p.Variance); shift > most {
		return errs.Limit("the prior's mean is %.3g times its standard deviation, and %s keeps enough digits only up to %g: %s",
			shift, subject, most, remedy)
	}
	return nil
}

// Step takes one step.
func (s *State) Step(ctx context.Context) error {
	if err := s.Gather(ctx); err != nil {
		return err
	}
	return s.Denoise(ctx)
}

// Gather is the first half of a step: it sets Field and Precision.
func (s *State) Gather(ctx context.Context) error {
	if err := checkScales(s.Prior, s.Delta); err != nil {
		return err
	}
	if err := s.Matrix.Apply(ctx, s.Field, s.Estimate); err != nil {
		return err
	}
	power, err := s.react(ctx, s.Onsager)
	s.Precision = power/s.Delta + s.SidePrecision
	return err
}

// react turns the product in Field into B, and returns ‖x‖²/n.
func (s *State) react(ctx context.Context, onsager float64) (power float64, err error) {
	n := float64(len(s.Estimate))
	sums, err := parallel.Spans(ctx, len(s.Estimate), 1, func(lo, hi int, sums []float64) {
		floats.Scale(1/math.Sqrt(n)/s.Delta, s.Field[lo:hi])
		floats.AddScaled(s.Field[lo:hi], -s.OnsagerWeight*onsager/s.Delta, s.Previous[lo:hi])
		if s.SideField != nil {
			floats.Add(s.Field[lo:hi], s.SideField[lo:hi])
		}
		sums[0] += floats.Dot(s.Estimate[lo:hi], s.Estimate[lo:hi])
	})
	return sums[0] / n, err
}

// Denoise is the second half of a step: it sets Estimate, Previous and Onsager. It returns a ConvergenceError if
// the iteration has left the finite numbers.
func (s *State) Denoise(ctx context.Context) error {
	if !(s.Damping >= 0 && s.Damping < 1) {
		return errs.Input("the damping is %v: give 0 or more, and less than 1", s.Damping)
	}
	denoiser := s.Prior.DenoiserFor(s.Precision, len(s.Field))
	s.Estimate, s.Previous = s.Previous, s.Estimate
	sums, err := parallel.Spans(ctx, len(s.Estimate), 2, func(lo, hi int, sums []float64) {
		x := s.Estimate[lo:hi]
		sums[0] += denoiser.Apply(x, nil, s.Field[lo:hi])
		if s.Damping > 0 {
			floats.Scale(1-s.Damping, x)
			floats.AddScaled(x, s.Damping, s.Previous[lo:hi])
		}
		sums[1] += floats.Dot(x, x)
	})
	s.Onsager = sums[0] / float64(len(s.Estimate))
	if err == nil && !(sums[0]+sums[1] <= math.MaxFloat64) {
		return errs.Convergence("AMP diverged: its estimate is no longer finite")
	}
	return err
}

// Variances returns each entry's posterior variance σ(B,A).
func (s *State) Variances() []float64 {
	means, variances := make([]float64, len(s.Field)), make([]float64, len(s.Field))
	s.Prior.Denoiser(s.Precision).Apply(means, variances, s.Field)
	return variances
}
