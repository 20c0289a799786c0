package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestWeighAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for count := range 20 {
		var values, logMasses []float64
		for range count {
			values, logMasses = append(values, rng.NormFloat64()), append(logMasses, -rng.ExpFloat64())
		}
		padded, plain := NewAtoms(values, logMasses), Atoms{values, logMasses}
		for _, floor := range []float64{math.Inf(-1), 9} {
			tilt := Tilt{Origin: rng.NormFloat64(), Field: 1.5, Precision: 2, Scale: 0.3, Noise: -0.7}
			got, want := make([]float64, len(padded.Values)+4), make([]float64, len(padded.Values)+4)
			got[0], got[1], got[2], got[3] = padded.Weigh(got[4:], tilt, floor)
			want[0], want[1], want[2], want[3] = plain.weighGo(want[4:], &tilt, floor)
			if !floats.EqualApprox(got, want, 1e-13) { // the weights that count have exponents under 36
				t.Errorf("%d atoms: got %v, want %v", count, got, want)
			}
		}
	}
}
