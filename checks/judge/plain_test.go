package judge_test

import (
	"cmp"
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
	columns        int // of a rectangular matrix, whose other factor is Gaussian

	noOnsager, rootInUpdates, noRootInNoise, fromStep1 bool
	exactComposition, informed, overlap, moments       bool
	wrongPrior, flipped, dampFields                    bool
	damping                                            float64
	cosine, spectral                                   bool                                    // the spectral start is that of entries ±1
	start                                              func(rng *rand.Rand, s float64) float64 // each entry of x⁰
}

// runs returns traces on fresh signals. They share the noise, to which each is all but orthogonal.
func (p plain) runs(count int, seed uint64) [][]float64 {
	rng := rand.New(rand.NewPCG(seed, 7))
	width := cmp.Or(p.columns, p.n)
	z := blas32.General{Rows: p.n, Cols: width, Stride: width, Data: make([]float32, p.n*width)}
	for i := range p.n {
		for j := range cmp.Or(p.columns, i+1) {
			z.Data[i*width+j] = float32(rng.NormFloat64())
			if p.columns == 0 {
				z.Data[j*width+i] = z.Data[i*width+j]
			}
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
		s[i], x[i] = p.low, float32(p.low+p.rho*(p.high-p.low))
		if u < p.rho {
			s[i] = p.high
		}
		if p.start != nil {
			x[i] = float32(p.start(rng, s[i]))
		}
		if p.informed {
			x[i] = float32(s[i])
		}
	}
	odds, gap := (1-p.rho)/p.rho, p.high-p.low
	if p.wrongPrior {
		odds = 1
	}
	fields, precision, onsager := make([]float64, p.n), 0.0, 0.0
	v, columnEstimate, zu := make([]float64, p.columns), make([]float32, p.columns), make([]float32, p.columns)
	for j := range v {
		v[j] = rng.NormFloat64()
	}
	if p.spectral {
		onsager = p.startSpectral(z, s, v, x, previous, columnEstimate)
	}
	for t := 0; ; t++ {
		var mse, overlap, power, signalPower, variance float64
		for i, value := range x {
			xi := float64(value)
			mse, overlap, power = mse+(xi-s[i])*(xi-s[i])/n, overlap+xi*s[i]/n, power+xi*xi/n
			signalPower += s[i] * s[i] / n
		}
		alignment := overlap
		if p.cosine {
			alignment /= math.Sqrt(power * signalPower)
		}
		switch {
		case p.fromStep1 && t == 0:
		case p.moments:
			trace = append(trace, alignment, power)
		case p.overlap:
			trace = append(trace, alignment)
		case p.flipped:
			trace = append(trace, mse+2*(overlap+math.Abs(overlap)))
		default:
			trace = append(trace, mse)
		}
		if t > p.steps || t == p.steps && !p.fromStep1 {
			return trace
		}
		oldEstimate, oldField := p.damping, 0.0 // the shares that are kept
		if p.dampFields {
			oldEstimate, oldField = 0, p.damping*float64(min(t, 1))
		}
		source := x
		if p.columns > 0 { // the columns step first, by their linear denoiser
			blas32.Gemv(blas.Trans, 1, z, vector(x), 0, vector(zu))
			shrink, rowOverlap := 1/(1+power/delta), overlap
			overlap, power = 0, 0
			for j := range v {
				estimate := shrink * (rowOverlap*v[j] + deviation*float64(zu[j])/math.Sqrt(n) - onsager*float64(columnEstimate[j])) / delta
				columnEstimate[j], overlap, power = float32(estimate), overlap+estimate*v[j]/n, power+estimate*estimate/n
			}
			source = columnEstimate
			if !p.noOnsager {
				onsager = shrink * float64(p.columns) / n
			}
			copy(previous, x)
		}
		blas32.Gemv(blas.NoTrans, 1, z, vector(source), 0, vector(zx))
		precision = (1-oldField)*power/delta + oldField*precision
		for i := range x {
			field := (overlap*s[i] + deviation*float64(zx[i])/math.Sqrt(n) - onsager*float64(previous[i])) / delta
			fields[i] = (1-oldField)*field + oldField*fields[i]
			upper := 1 / (1 + odds*math.Exp(-gap*(fields[i]-precision*(p.high+p.low)/2)))
			previous[i], x[i] = x[i], float32((1-oldEstimate)*(p.low+gap*upper)+oldEstimate*float64(x[i]))
			variance += gap * gap * upper * (1 - upper) / n
		}
		if !p.noOnsager {
			onsager = variance
		}
	}
}

// startSpectral sets x⁰ and the vector that the first Onsager term multiplies, and returns that term's coefficient.
func (p plain) startSpectral(z blas32.General, s, v []float64, x, previous, columns []float32) (onsager float64) {
	n, alpha := float64(p.n), float64(p.columns)/float64(p.n)
	// apply sets dst to the unit vector along (W/√n + shift) from.
	apply := func(way blas.Transpose, dst, from []float32, own, other []float64, shift float32) {
		overlap := 0.0
		for i, value := range from {
			overlap += other[i] * float64(value) / n
		}
		blas32.Gemv(way, float32(math.Sqrt(p.delta/n)), z, vector(from), 0, vector(dst))
		for i := range dst {
			dst[i] += float32(overlap*own[i]) + shift*from[min(i, len(from)-1)]
		}
		blas32.Scal(1/blas32.Nrm2(vector(dst)), vector(dst))
	}
	for i := range x {
		x[i] = float32(s[i]) // which gives the top vector the signal's sign
	}
	for range 50 {
		if p.columns == 0 {
			apply(blas.NoTrans, previous, x, s, s, 0.5)
			apply(blas.NoTrans, x, previous, s, s, 0.5)
		} else {
			apply(blas.Trans, columns, x, v, s, 0)
			apply(blas.NoTrans, x, columns, s, v, 0)
		}
	}
	gain := math.Sqrt(n*(1-p.delta)) / p.delta
	if theta := alpha / p.delta; p.columns > 0 {
		ofRows, ofColumns := (theta*theta-alpha)/(theta*theta+theta), (theta*theta-alpha)/(theta*theta+alpha*theta)
		gain = (theta*ofColumns + 1) * math.Sqrt(n*ofRows)
		blas32.Scal(float32(math.Sqrt(alpha*n*ofColumns)), vector(columns))
	}
	for i, entry := range x {
		mean := math.Tanh(gain * float64(entry))
		x[i], previous[i] = float32(mean), float32(p.delta*gain)*entry
		if !p.noOnsager {
			onsager += (1 - mean*mean) / n
		}
	}
	return onsager
}

func vector(x []float32) blas32.Vector { return blas32.Vector{N: len(x), Inc: 1, Data: x} }
