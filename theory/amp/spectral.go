package amp

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/lanczos"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// StartSpectral makes step 0 the posterior mean given the top eigenvector of the matrix. For Δ ≥ v² that vector
// says nothing about the signal, and the state is left as it is.
func (s *State) StartSpectral(ctx context.Context, seed random.Seed) error {
	if s.Delta >= s.Prior.V*s.Prior.V {
		return nil
	}
	top, err := lanczos.Top(ctx, s.Matrix, SpectralSearch(s.Prior, s.Delta, len(s.Estimate), seed))
	if err != nil {
		return err
	}
	return s.StartFrom(ctx, top.Vector)
}

// SpectralSearch returns the options under which Lanczos finds the top eigenvector of an instance. The residual is
// a hundredth of the gap below the top eigenvalue, so that 1e-4 of the vector's square is wrong, or less.
// Relative to the spectrum's width the gap is (1 − √Δ/v)²/2 for an outlier, and about n^−⅔ without one.
func SpectralSearch(p *prior.Prior, delta float64, n int, seed random.Seed) lanczos.Options {
	outlying, cubeRoot := max(0, 1-math.Sqrt(delta)/p.V), math.Cbrt(float64(n))
	gap := max(outlying*outlying/2, 1/(cubeRoot*cubeRoot))
	return lanczos.Options{Tolerance: max(gap/100, 1e-7), MaxSteps: 100 + int(20*cubeRoot), Seed: seed}
}

// SpectralSteps estimates the products that [SpectralSearch] takes. Each gains a factor v/√Δ on the outlier, from an
// overlap of n^−½ to the tolerance. Without an outlier they grow as the inverse square root of the gap.
func SpectralSteps(p *prior.Prior, delta float64, n int) int {
	distance := math.Log(math.Sqrt(float64(n)) / SpectralSearch(p, delta, n, 0).Tolerance)
	return 3 + int(min(7*math.Cbrt(float64(n)), distance/max(0, math.Log(p.V/math.Sqrt(delta)))))
}

// StartFrom is StartSpectral for a top eigenvector that is already known, of any length and sign. It needs Δ < v².
//
// Scaled to ‖u‖² = n, the vector is a Gaussian channel of strength γ = (v² − Δ)/(vΔ), with field B = v√(γ/Δ) u.
// It is also a fixed point of AMP with a linear denoiser, whose estimate (Δ/v) B serves as x⁻¹.
func (s *State) StartFrom(ctx context.Context, eigenvector []float64) error {
	v, n, length := s.Prior.V, len(s.Estimate), floats.Norm(eigenvector, 2)
	if len(eigenvector) != n || !(length > 0 && length <= math.MaxFloat64) {
		return errs.Input("the eigenvector has %d entries and norm %v: give %d finite entries, not all zero", len(eigenvector), length, n)
	}
	if !(s.Delta < v*v) {
		return errs.Input("Δ is %v: a spectral start needs it below v² = %v", s.Delta, v*v)
	}
	s.Precision = v/s.Delta - 1/v
	floats.ScaleTo(s.Field, v/math.Sqrt(s.Delta)*math.Sqrt(s.Precision)*math.Sqrt(float64(n))/length, eigenvector)
	if err := s.orient(ctx); err != nil {
		return err
	}
	floats.ScaleTo(s.Estimate, s.Delta/v, s.Field)
	damping := s.Damping
	s.Damping = 0
	err := s.Denoise(ctx)
	s.Damping = damping
	return err
}

// orient gives the field the sign under which it is likelier.
func (s *State) orient(ctx context.Context) error {
	if s.Prior.Symmetric {
		return nil
	}
	denoiser := s.Prior.Denoiser(s.Precision)
	odds, err := parallel.Spans(ctx, len(s.Field), 1, func(lo, hi int, sums []float64) {
		for _, field := range s.Field[lo:hi] {
			sums[0] += denoiser.LogEvidence(field) - denoiser.LogEvidence(-field)
		}
	})
	if odds[0] < 0 {
		floats.Scale(-1, s.Field)
	}
	return err
}
