package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// instanceControls are statistics of the signal and the noise alone, each with a mean of exactly zero.
// Whatever part of a measurement they explain can be taken out without moving its mean.
type instanceControls [8]float64

// controls describes how untypical the signal is, and how the noise leans on it and on the prior's mean.
func (s *summer) controls() instanceControls {
	n, size, unit := s.N, float64(s.N), math.Sqrt(s.Prior.V)
	var alongSignal, alongMean, across, fields, weighted float64
	for i, own := range s.signal {
		var field, squares float64
		for j, other := range s.signal {
			score := s.scores[min(i, j)*n+max(i, j)] * s.amplitude[i*n+j]
			field, squares = field+score*other/unit, squares+score*score*other*other/s.Prior.V
			alongMean += score
		}
		alongSignal += field * own / unit
		across += field
		fields += field*field - squares
		weighted += (field*field - squares) * own * own / s.Prior.V
	}
	excess := floats.Dot(s.signal, s.signal)/(size*s.Prior.V) - 1
	return instanceControls{
		excess, excess*excess - (s.fourthMoment/s.Prior.V/s.Prior.V-1)/size,
		alongSignal, alongMean, across, fields, weighted, s.curvature,
	}
}

// leastControlledRuns leaves each half of the runs some twenty for every coefficient that is fitted to it.
const leastControlledRuns = 400

// Controlled takes one value a run, and takes out in place what the signal's composition and the noise's
// simplest statistics explain. That keeps the expected value and lowers the spread. Few runs are left as they are.
func Controlled(sums []Sum, values []float64) []float64 {
	return withoutControls(sums, values, func(s Sum, row []float64) []float64 { return append(row, s.controls[:]...) })
}

// withoutControls fits the controls to each half of the runs and subtracts the fit from the other half,
// so that no run meets coefficients that depend on it, and the mean stays unbiased.
func withoutControls(sums []Sum, values []float64, appendControls func(Sum, []float64) []float64) []float64 {
	if len(sums) < leastControlledRuns {
		return values
	}
	width := len(appendControls(sums[0], nil)) + 1
	data := make([]float64, 0, width*len(sums))
	for r, s := range sums {
		data = append(appendControls(s, data), values[r])
	}
	half := len(sums) / 2
	slopes := [2][]float64{regress(data[half*width:], width), regress(data[:half*width], width)}
	for r := range values {
		if slope := slopes[min(1, r/half)]; slope != nil {
			values[r] -= floats.Dot(slope, data[r*width:][:width-1])
		}
	}
	return values
}

// regress returns the least-squares slopes of the last column on the others, or nil if there are none.
func regress(data []float64, width int) []float64 {
	var covariance mat.SymDense
	stat.CovarianceMatrix(&covariance, mat.NewDense(len(data)/width, width, data), nil)
	count := width - 1
	normal, right := mat.NewSymDense(count, nil), mat.NewVecDense(count, nil)
	for i := range count {
		// A control that varies only by rounding is left out, and the ridge settles those that coincide.
		const rounding, ridge = 1e-20, 1e-9
		normal.SetSym(i, i, 1)
		if covariance.At(i, i) < rounding {
			continue
		}
		for j := range i {
			normal.SetSym(i, j, covariance.At(i, j))
		}
		normal.SetSym(i, i, covariance.At(i, i)*(1+ridge))
		right.SetVec(i, covariance.At(i, count))
	}
	var (
		factor mat.Cholesky
		slopes mat.VecDense
	)
	if !factor.Factorize(normal) || factor.SolveVecTo(&slopes, right) != nil {
		return nil
	}
	return slopes.RawVector().Data
}
