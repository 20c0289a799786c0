package lazy_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/lazy"
)

// The products with fixed queries are jointly Gaussian, with a known mean and covariance. Along each eigenvector of that
// covariance they must have its variance, which for the many null ones is none: a tensor is a single polynomial.
func TestALazyTensorHasTheCovarianceOfASymmetricGaussianTensor(t *testing.T) {
	const n, delta, samples = 4, 0.3, 1500
	signal := normals(n, 100)
	var queries [][]float64
	for k := range 9 { // more than n, some nearly parallel, and one repeated
		x := normals(n, random.Seed(k))
		if k%3 == 1 {
			floats.AddScaledTo(x, queries[k-1], 0.05, x)
		}
		floats.Scale(math.Sqrt(n)*(1+float64(k%2)/20)/floats.Norm(x, 2), x)
		queries = append(queries, x)
	}
	queries = append(queries, queries[2])
	size := n * len(queries)
	for _, order := range []int{2, 3, 4, 10} {
		p, covariance := float64(order), mat.NewSymDense(size, nil)
		for a := range size {
			for b := range size {
				x, y, i, j := queries[a/n], queries[b/n], a%n, b%n
				overlap := floats.Dot(x, y) / n
				value := (p - 1) * y[i] * x[j] / n * math.Pow(overlap, p-2)
				if i == j {
					value += math.Pow(overlap, p-1)
				}
				covariance.SetSym(a, b, value)
			}
		}
		var (
			eigen            mat.EigenSym
			vectors, rotated mat.Dense
			m                lazy.Symmetric
		)
		eigen.Factorize(covariance, true)
		eigen.VectorsTo(&vectors)
		noise := mat.NewDense(samples, size, nil)
		for sample := range samples {
			must(0, m.ResetTensor(signal, order, delta, random.Seed(sample)))
			for k, x := range queries {
				for i, value := range apply(&m, x) {
					noise.Set(sample, k*n+i, (value/math.Sqrt(n)-math.Pow(floats.Dot(x, signal)/n, p-1)*signal[i])/math.Sqrt(delta))
				}
			}
		}
		rotated.Mul(noise, &vectors)
		for k, want := range eigen.Values(nil) {
			// A mean of squares spreads by √(2/samples) of itself. Variances below 1e-6 are not drawn.
			if got := math.Pow(mat.Norm(rotated.ColView(k), 2), 2) / samples; math.Abs(got-want) > 4.5*math.Sqrt(2./samples)*want+2e-6 {
				t.Errorf("order %d: eigenvector %d has variance %v, want %v", order, k, got, want)
			}
		}
	}
}

// Along a converging sequence of queries the factorisation is at its worst. The field is the gradient of one
// polynomial H of degree p, with x·G(x) = p H(x), so the change of H must be the integral of G.
func TestALazyTensorStaysAGradientAlongAConvergingPath(t *testing.T) {
	const n, steps = 300, 45
	for _, order := range []int{3, 10} {
		var m lazy.Symmetric
		must(0, m.ResetTensor(make([]float64, n), order, 1, 1))
		x := normals(n, 0)
		floats.Scale(math.Sqrt(n)/floats.Norm(x, 2), x)
		g := apply(&m, x)
		for k := range steps {
			length, stride := 0.1*math.Pow(0.85, float64(k)), normals(n, random.Seed(k+1))
			floats.AddScaled(stride, 1/math.Sqrt(n), g)
			floats.Scale(length, stride)
			y := floats.AddTo(make([]float64, n), x, stride)
			floats.Scale(math.Sqrt(n)/floats.Norm(y, 2), y)
			floats.SubTo(stride, y, x)
			h := apply(&m, y)
			// In units in which H has variance 1. The trapezoid rule errs by a twelfth of H‴, and a dropped 1e-4 of a query
			// by that share of the gradient, which has norm √n.
			p := float64(order)
			change, integral := (floats.Dot(y, h)-floats.Dot(x, g))/p/n, (floats.Dot(stride, g)+floats.Dot(stride, h))/2/n
			reach := 2 * p * length
			if tolerance := reach*reach*reach*math.Sqrt(n)/12 + 3e-3; math.Abs(change-integral) > tolerance {
				t.Fatalf("order %d, step %d: H changes by %v, and G integrates to %v", order, k, change, integral)
			}
			x, g = y, h
		}
	}
}
