package amp

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// StartSpectral makes step 0 the posterior mean given the top eigenvector, or singular vector, of the matrix. From the
// spectral threshold on that vector says nothing about the signal, and the state is left as it is. So is a tensor's.
func (s *State) StartSpectral(ctx context.Context, seed random.Seed) error {
	if orderOf(s.Matrix) > 2 || !s.spectrum().hasOutlier() {
		return nil
	}
	top, err := s.Top(ctx, seed)
	if err != nil {
		return err
	}
	return s.StartFrom(ctx, top.Vector)
}

// StartFrom is StartSpectral for a top vector of the rows that is already known, of any length and sign. It needs Δ
// below the spectral threshold: v², or √α v v_V for a rectangular matrix.
//
// The vector is a fixed point of AMP with linear denoisers. So it is a multiple of a Gaussian field, from which step 0
// is made, and the linear estimate that gave that field serves as x⁻¹.
func (s *State) StartFrom(ctx context.Context, vector []float64) error {
	n, length := len(s.Estimate), floats.Norm(vector, 2)
	if len(vector) != n || !(length > 0 && length <= math.MaxFloat64) {
		return errs.Input("the eigenvector has %d entries and norm %v: give %d finite entries, not all zero", len(vector), length, n)
	}
	if orderOf(s.Matrix) > 2 || s.rows != nil {
		return errs.Input("only a matrix has a spectral start: ask a symmetric one, or the rows of a rectangular one")
	}
	spectrum := s.spectrum()
	if !spectrum.hasOutlier() {
		return errs.Input("Δ is %v: a spectral start needs it below the spectral threshold %v", s.Delta, s.Delta*spectrum.strength)
	}
	if s.Columns == nil {
		s.setLinear(vector, spectrum.strength-1) // γ = (v² − Δ)/(vΔ)
	} else if err := s.setLinearRectangular(ctx, vector, spectrum); err != nil {
		return err
	}
	if err := s.orient(ctx); err != nil {
		return err
	}
	damping := s.Damping
	s.Damping = 0
	err := s.Denoise(ctx)
	s.Damping = damping
	return err
}

// setLinear makes the field B = γs + √γ z a multiple of the vector, given vγ. The estimate becomes the best linear
// one, B/(γ + 1/v).
func (s *State) setLinear(vector []float64, snr float64) {
	v := s.Prior.V
	s.Precision = snr / v
	length := math.Sqrt(float64(len(vector))*s.Precision) * math.Sqrt(1+snr)
	floats.ScaleTo(s.Field, length/floats.Norm(vector, 2), vector)
	floats.ScaleTo(s.Estimate, v/(1+snr), s.Field)
}

// setLinearRectangular is setLinear for both halves. With θ = α v v_V/Δ, the squared cosines of the singular vectors
// are c_u = (θ² − α)/(θ² + θ) and c_v = (θ² − α)/(θ² + αθ), and the halves have vγ = θ c_v and θ c_u/α.
func (s *State) setLinearRectangular(ctx context.Context, vector []float64, spectrum spectrum) error {
	columns, alpha := s.Columns, spectrum.alpha
	theta := spectrum.strength * math.Sqrt(alpha)
	floats.ScaleTo(s.Field, 1/floats.Norm(vector, 2), vector)
	if err := columns.Matrix.Apply(ctx, columns.Field, s.Field); err != nil {
		return err
	}
	s.setLinear(vector, (theta*theta-alpha)/(theta+alpha))
	columns.setLinear(columns.Field, (theta*theta-alpha)/(alpha*(theta+1)))
	return nil
}

// orient gives the fields and estimates the sign under which the fields are likelier.
func (s *State) orient(ctx context.Context) error {
	halves, odds := []*State{s}, 0.0
	if s.Columns != nil {
		halves = append(halves, s.Columns)
	}
	for _, half := range halves {
		if half.Prior.Symmetric {
			continue
		}
		denoiser := half.Prior.Denoiser(half.Precision)
		sums, err := parallel.Spans(ctx, len(half.Field), 1, func(lo, hi int, sums []float64) {
			for _, field := range half.Field[lo:hi] {
				sums[0] += denoiser.LogEvidence(field) - denoiser.LogEvidence(-field)
			}
		})
		if err != nil {
			return err
		}
		odds += sums[0]
	}
	if odds < 0 {
		for _, half := range halves {
			floats.Scale(-1, half.Field)
			floats.Scale(-1, half.Estimate)
		}
	}
	return nil
}
