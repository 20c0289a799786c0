package posterior

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Control variates are statistics of the signal and the noise alone, each with a mean of exactly zero. Whatever part
// of a measurement they explain can be taken out without moving its mean. That needs the runs to show their whole
// law, so those of the signal speak of usual signals only: see [strata].
type (
	compositionControls [2]float64
	noiseControls       [12]float64
)

// compositionControls are the excess of a usual signal's power over its mean, and that of its square.
func (s *summer) compositionControls() compositionControls {
	size := float64(s.N)
	excess := floats.Dot(s.signal, s.signal)/(size*s.Prior.V) - s.squareMean
	return compositionControls{excess, excess*excess - s.squareVariance/size}
}

// noiseControls are the terms of low order in the expansion of ln 𝒵 in the noise. With z the score of each pair, they
// sum z over single pairs, over paths of two pairs and over triangles, whose loose ends carry the signal or a constant.
// Given any signal, each has mean zero, since no product holds a pair twice.
func (s *summer) noiseControls() noiseControls {
	n, unit := s.N, math.Sqrt(s.Prior.V)
	z := func(i, j int) float64 { return s.scores[i*n+j] * s.amplitude[i*n+j] }
	var alongSignal, alongMean, across, ownSignal, ownMean, signalPaths, weightedPaths, mixedPaths, meanPaths, triangles float64
	for i := range n {
		var field, sum, fieldSquares, mixedSquares, squares float64
		for j := range n {
			term, other := z(i, j), s.signal[j]/unit
			field, sum = field+term*other, sum+term
			fieldSquares, mixedSquares, squares = fieldSquares+term*term*other*other, mixedSquares+term*term*other, squares+term*term
		}
		own := s.signal[i] / unit
		alongSignal, alongMean, across = alongSignal+field*own, alongMean+sum, across+field
		ownSignal, ownMean = ownSignal+z(i, i)*own*own, ownMean+z(i, i)
		signalPaths, weightedPaths = signalPaths+field*field-fieldSquares, weightedPaths+(field*field-fieldSquares)*own*own
		mixedPaths, meanPaths = mixedPaths+field*sum-mixedSquares, meanPaths+sum*sum-squares
		for j := range i {
			for k := range j {
				triangles += z(i, j) * z(j, k) * z(i, k)
			}
		}
	}
	return noiseControls{alongSignal, alongMean, across, ownSignal, ownMean, signalPaths, weightedPaths, mixedPaths, meanPaths, triangles, s.curvature, s.ownCurvature}
}

func (s Sum) appendControls(row []float64) []float64 {
	return append(append(row, s.composition[:]...), s.noise[:]...)
}

// leastControlledRuns leaves each half of the runs a dozen for every coefficient that is fitted to it.
const leastControlledRuns = 400

// Controlled takes one value a run, and takes out in place what the signal's composition and the noise's
// simplest statistics explain. That keeps the expected value and lowers the spread. Few runs are left as they are.
func Controlled(sums []Sum, values []float64) []float64 {
	return withoutControls(sums, values, Sum.appendControls)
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
