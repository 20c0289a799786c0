package prior_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/prior"
)

// bruteForce integrates the posterior over x, each Gaussian by the trapezoid rule.
func bruteForce(p *prior.Prior, field, precision float64) (mean, variance, logEvidence float64) {
	const step = 0.05
	var total, first, second float64
	for _, c := range p.Components {
		for z := -12.0; z <= 12; z += step {
			x := c.Mean + math.Sqrt(c.Variance)*z
			weight := c.Mass * step * math.Exp(field*x-precision*x*x/2-z*z/2) / math.Sqrt(2*math.Pi)
			total, first, second = total+weight, first+weight*x, second+weight*x*x
		}
	}
	return first / total, second/total - first*first/total/total, math.Log(total)
}

func TestTheDenoiserIsThePosteriorByBruteForce(t *testing.T) {
	fields := floats.Span(make([]float64, 11), -3, 3)
	for _, text := range []string{"bernoulli:0.02", "community:0.2", "gaussian", "gauss-bernoulli:0.3", "mixture:-2=0.1,normal(1,0.5)=0.6,normal(-1,2)=0.3"} {
		p := prior.MustParse(text)
		for _, precision := range []float64{0, 0.7, 5} {
			means, variances := make([]float64, len(fields)), make([]float64, len(fields))
			d := p.Denoiser(precision)
			sum := d.Apply(means, variances, fields)
			for i, field := range fields {
				mean, variance, logEvidence := bruteForce(p, field, precision)
				oneMean, oneVariance := p.Denoise(field, precision)
				got := []float64{means[i], variances[i], oneMean, oneVariance, d.LogEvidence(field), sum}
				if want := []float64{mean, variance, mean, variance, logEvidence, floats.Sum(variances)}; !floats.EqualApprox(got, want, 1e-10) {
					t.Errorf("%s at B = %v, A = %v: got %v, want %v", text, field, precision, got, want)
				}
			}
		}
	}
}

func TestTheDenoiserFollowsAnyScaleOrShift(t *testing.T) {
	const field, precision = 1.25, 2
	mean, variance := prior.MustParse("mixture:0=0.7,normal(1,0.5)=0.3").Denoise(field, precision)
	for _, c := range []struct{ scale, shift float64 }{{1e-75, 0}, {1e75, 0}, {1, 1 << 26}} {
		p, err := prior.New([]prior.Component{{Mass: 0.7, Mean: c.shift}, {Mass: 0.3, Mean: c.shift + c.scale, Variance: c.scale * c.scale / 2}})
		if err != nil {
			t.Fatal(err)
		}
		gotMean, gotVariance := p.Denoise((field+precision*c.shift)/c.scale, precision/c.scale/c.scale)
		got := []float64{(gotMean - c.shift) / c.scale, gotVariance / c.scale / c.scale}
		if !floats.EqualApprox(got, []float64{mean, variance}, 1e-14*(1+c.shift)) {
			t.Errorf("%+v: got %v, want %v and %v", c, got, mean, variance)
		}
	}
}

func TestASharpPosteriorKeepsTheDigitsOfItsVariance(t *testing.T) {
	fields, variances := []float64{300, -300, 1e200, -1e200}, make([]float64, 4)
	prior.MustParse("rademacher").Denoiser(10).Apply(fields, variances, fields)
	if want := 4 * math.Exp(-600); !floats.Equal(fields, []float64{1, -1, 1, -1}) || math.Abs(variances[0]/want-1) > 1e-12 || variances[2] != 0 {
		t.Errorf("means %v and variances %v, want %v first", fields, variances, want)
	}
}

func evenAtoms(count int, first, rareMass float64) *prior.Prior {
	components := make([]prior.Component, count)
	for k := range components {
		components[k] = prior.Component{Mass: rareMass, Mean: first + float64(k)/float64(count)}
	}
	components[0].Mass = 1 - float64(count-1)*rareMass
	return prior.MustParse(prior.Format(components))
}

func TestInterpolationGivesTheDenoiserToRounding(t *testing.T) {
	const count = 200_000
	for _, p := range []*prior.Prior{evenAtoms(32, 0, 1.0/32), evenAtoms(40, 0, 1e-12), evenAtoms(200, -0.5, 1e-3), evenAtoms(32, 100, 0.01)} {
		for _, precision := range []float64{1e-9, 1, 30, 1000} {
			low, high := p.Components[0].Mean, p.Components[len(p.Components)-1].Mean
			fields := floats.Span(make([]float64, 2001), precision*low-12*math.Sqrt(precision), precision*high+12*math.Sqrt(precision))
			means, variances, exact := make([]float64, len(fields)), make([]float64, len(fields)), p.Denoiser(precision)
			p.DenoiserFor(precision, count).Apply(means, variances, fields)
			for i, field := range fields {
				// A log-weight is of size |B| + A, and its rounding is the relative error of a weight.
				mean, variance := exact.At(field)
				tolerance := 1e-14 * (10 + math.Abs(field) + precision)
				if !(math.Abs(means[i]-mean) <= tolerance*(math.Abs(mean)+math.Sqrt(variance)) && math.Abs(variances[i]-variance) <= tolerance*variance) {
					t.Fatalf("%d atoms at A = %v, B = %v: got %v and %v, want %v and %v", len(p.Components), precision, field, means[i], variances[i], mean, variance)
				}
			}
			direct := make([]float64, len(fields))
			exact.Apply(direct, nil, fields)
			if floats.Equal(direct, means) {
				t.Errorf("%d atoms at A = %v: nothing was interpolated", len(p.Components), precision)
			}
		}
	}
}

func ExamplePrior_Denoise() {
	mean, variance := prior.MustParse("gaussian").Denoise(2, 3)
	fmt.Println(mean, variance)
	// Output: 0.5 0.25
}

func BenchmarkDenoiser(b *testing.B) {
	fields, means := floats.Span(make([]float64, 4096), -5, 5), make([]float64, 4096)
	for _, atoms := range []int{2, 8, 16, 200} {
		p := evenAtoms(atoms, 0, 1/float64(atoms))
		for _, count := range []int{1, 1e6} {
			d := p.DenoiserFor(2, count)
			b.Run(fmt.Sprint(atoms, " atoms, for ", count), func(b *testing.B) {
				for b.Loop() {
					d.Apply(means, nil, fields)
				}
			})
		}
	}
}
