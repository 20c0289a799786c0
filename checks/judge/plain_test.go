package judge_test

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

// plain is AMP for a prior of two atoms as a user would write it, on a stored matrix. It shares no code with the
// judge. Its zero switches give the correct code.
type plain struct {
	low, high, rho float64 // the atoms, and the upper one's mass
	delta          float64
	n, steps       int

	noOnsager, rootInUpdates, noRootInNoise, fromStep1 bool
	exactComposition, informed, overlap                bool
	damping                                            float64
}

// runs returns traces on fresh signals. They share the noise, to which each is all but orthogonal.
func (p plain) runs(count int, seed uint64) [][]float64 {
	rng := rand.New(rand.NewPCG(seed, 7))
	z := blas32.General{Rows: p.n, Cols: p.n, Stride: p.n, Data: make([]float32, p.n*p.n)}
	for i := range p.n {
		for j := range i + 1 {
			z.Data[i*p.n+j] = float32(rng.NormFloat64())
			z.Data[j*p.n+i] = z.Data[i*p.n+j]
		}
	}
	traces := make([][]float64, count)
	for r := range traces {
		traces[r] = p.run(z, rng)
	}
	return traces
}

func (p plain) run(z blas32.General, rng *rand.Rand) (trace []float64) {
	n, delta, deviation := float64(p.n), p.delta, math.Sqrt(p.delta)
	if p.rootInUpdates {
		delta = deviation
	}
	if p.noRootInNoise {
		deviation = p.delta
	}
	s, x, previous, zx := make([]float64, p.n), make([]float32, p.n), make([]float32, p.n), make([]float32, p.n)
	for i := range s {
		u := rng.Float64()
		if p.exactComposition {
			u = float64(i) / n
		}
		if s[i], x[i] = p.low, float32(p.low+p.rho*(p.high-p.low)); u < p.rho {
			s[i] = p.high
		}
		if p.informed {
			x[i] = float32(s[i])
		}
	}
	for onsager := 0.0; ; {
		var mse, overlap, power, variance float64
		for i, value := range x {
			xi := float64(value)
			mse, overlap, power = mse+(xi-s[i])*(xi-s[i])/n, overlap+xi*s[i]/n, power+xi*xi/n
		}
		if trace = append(trace, map[bool]float64{false: mse, true: overlap}[p.overlap]); len(trace) == p.steps+2 {
			if p.fromStep1 {
				return trace[1:]
			}
			return trace[:p.steps+1]
		}
		blas32.Gemv(blas.NoTrans, 1, z, blas32.Vector{N: p.n, Inc: 1, Data: x}, 0, blas32.Vector{N: p.n, Inc: 1, Data: zx})
		for i := range x {
			field, gap := (overlap*s[i]+deviation*float64(zx[i])/math.Sqrt(n)-onsager*float64(previous[i]))/delta, p.high-p.low
			upper := 1 / (1 + (1-p.rho)/p.rho*math.Exp(-gap*(field-power/delta*(p.high+p.low)/2)))
			previous[i], x[i] = x[i], float32((1-p.damping)*(p.low+gap*upper)+p.damping*float64(x[i]))
			variance += gap * gap * upper * (1 - upper) / n
		}
		if !p.noOnsager {
			onsager = variance
		}
	}
}
