package amp

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/internal/operand"
)

// Step takes one step.
func (s *State) Step(ctx context.Context) error {
	if err := s.Gather(ctx); err != nil {
		return err
	}
	return s.Denoise(ctx)
}

// Gather is the first half of a step: it sets Field and Precision. If the Columns have not stepped since the rows'
// last Denoise, they do so first.
func (s *State) Gather(ctx context.Context) error {
	if !s.isSet {
		return errs.Input("the state of AMP was built by hand: make it with New, NewRectangular or Reset")
	}
	if s.rows != nil {
		s.Delta, s.OnsagerWeight = s.rows.Delta, s.rows.OnsagerWeight
	}
	source, order := s.source(), orderOf(s.Matrix)
	if err := checkScales(order, s.Prior, source.Prior, s.Delta); err != nil {
		return err
	}
	if err := s.answer(ctx); err != nil {
		return err
	}
	if err := s.Matrix.Apply(ctx, s.Field, source.Estimate); err != nil {
		return err
	}
	n, p := s.size(), float64(order)
	// The source's estimate depends on the noise through the vector from which its own field was gathered.
	onsager, echoed := source.Onsager*float64(len(source.Estimate))/n, s.Estimate
	if source == s {
		echoed = s.Previous
	}
	earlier := source.Estimate // a matrix has no use for xᵗ·xᵗ⁻¹, and is spared reading xᵗ⁻¹
	if order > 2 {
		earlier = s.Previous
	}
	square, withEarlier, err := operand.Products(ctx, source.Estimate, earlier)
	onsager *= (p - 1) * math.Pow(withEarlier/n, p-2)
	return cmp.Or(err, s.react(ctx, onsager, echoed, math.Pow(square/n, p-1)))
}

// source is the State whose estimate the matrix multiplies.
func (s *State) source() *State { return cmp.Or(s.Columns, s.rows, s) }

// size is n, which for both halves of a rectangular matrix is its number of rows.
func (s *State) size() float64 { return float64(len(cmp.Or(s.rows, s).Estimate)) }

// react turns the product in Field into B, by the Onsager term onsager · echoed/Δ, and sets A = power/Δ.
func (s *State) react(ctx context.Context, onsager float64, echoed []float64, power float64) error {
	_, err := parallel.Spans(ctx, len(s.Field), 0, s.reaction(onsager, echoed, power))
	return err
}

// spanTask works on the entries from lo to hi, and adds to some sums.
type spanTask = func(lo, hi int, sums []float64)

// reaction sets A, and returns the rest of [State.react].
func (s *State) reaction(onsager float64, echoed []float64, power float64) spanTask {
	s.Precision = power/s.Delta + s.SidePrecision
	return func(lo, hi int, _ []float64) {
		kernel.Combine(s.Field[lo:hi], 1/math.Sqrt(s.size())/s.Delta, s.Field[lo:hi], -s.OnsagerWeight*onsager/s.Delta, echoed[lo:hi])
		if s.SideField != nil {
			floats.Add(s.Field[lo:hi], s.SideField[lo:hi])
		}
	}
}

// Denoise is the second half of a step: it sets Estimate, Previous and Onsager. It returns a ConvergenceError if
// the iteration has left the finite numbers.
func (s *State) Denoise(ctx context.Context) error {
	if !(s.Damping >= 0 && s.Damping < 1) {
		return errs.Input("the damping is %v: give 0 or more, and less than 1", s.Damping)
	}
	sums, err := parallel.Spans(ctx, len(s.Estimate), denoisingSums, s.denoising())
	if err != nil {
		return err
	}
	return s.conclude(sums)
}

// The sums that denoising takes: Σ σ, Σ x² and, on a tensor, Σ η²σ.
const (
	ofVariances = iota
	ofSquares
	ofWeightedSquares
	denoisingSums
)

// denoising makes the estimate the previous one, and returns the task that writes the new one.
func (s *State) denoising() spanTask {
	denoiser, isTensor := s.Prior.DenoiserFor(s.Precision, len(s.Field)), orderOf(s.Matrix) > 2
	s.Estimate, s.Previous = s.Previous, s.Estimate
	cmp.Or(s.rows, s).answered = s.rows != nil
	return func(lo, hi int, sums []float64) {
		x := s.Estimate[lo:hi]
		if isTensor {
			var variances [parallel.Span]float64
			sums[ofVariances] += denoiser.Apply(x, variances[:len(x)], s.Field[lo:hi])
			sums[ofWeightedSquares] += weightedSquares(x, variances[:len(x)])
		} else {
			sums[ofVariances] += denoiser.Apply(x, nil, s.Field[lo:hi])
		}
		if s.Damping > 0 {
			kernel.Combine(x, 1-s.Damping, x, s.Damping, s.Previous[lo:hi])
		}
		square, _ := kernel.Products(x, x)
		sums[ofSquares] += square
	}
}

// conclude ends a step, given the sums of denoising.
func (s *State) conclude(sums []float64) error {
	floats.Scale(1/float64(len(s.Estimate)), sums)
	s.Onsager = sums[ofVariances]
	if !(sums[ofVariances]+sums[ofSquares] <= math.MaxFloat64) {
		return errs.Convergence("AMP diverged: its estimate is no longer finite")
	}
	if orderOf(s.Matrix) > 2 {
		s.steady(sums[ofSquares], sums[ofWeightedSquares])
	}
	return nil
}

// Variances returns each entry's posterior variance σ(B,A).
func (s *State) Variances() []float64 {
	means, variances := make([]float64, len(s.Field)), make([]float64, len(s.Field))
	s.Prior.Denoiser(s.Precision).Apply(means, variances, s.Field)
	return variances
}
