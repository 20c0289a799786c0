package replica_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// lopsided settings have a jump, and priors with a mean, v ≠ 1, and four atoms or a Gaussian part.
var lopsided = []setting{
	{"wigner", "mixture:0=0.97,normal(2,0.1)=0.02,3=0.01", ""},
	{"tensor:3", "atoms:-1=0.02,0=0.9,1.5=0.05,2=0.03", ""},
	{"tensor:5", "mixture:-1=0.3,normal(2,0.5)=0.3,0=0.4", ""},
	{"rectangular:3", "atoms:-1=0.001,0=0.98,2=0.012,2.5=0.007", "mixture:0=0.98,normal(5,0.2)=0.02"},
	{"rectangular:0.4", "mixture:normal(0.03,2)=1", "atoms:0=0.9999,7=0.0001"},
}

// slopeOf differentiates f at x > 0 to about 1e-9.
func slopeOf(f func(float64) float64, x float64) float64 {
	h := 1e-4 * x
	return (8*(f(x+h)-f(x-h)) - (f(x+2*h) - f(x-2*h))) / (12 * h)
}

// plainGain is g as it is defined.
func plainGain(c *replica.Curve, overlap, delta float64) float64 {
	if c.Columns != nil {
		return c.Model.Alpha * replica.NewChannel(c.Model.Columns).At(overlap/delta).Overlap / delta
	}
	return math.Pow(overlap, float64(c.Model.Order()-1)) / delta
}

func TestTheGainHasItsDefinitionItsDerivativesAndItsInverse(t *testing.T) {
	for _, s := range lopsided {
		c := s.analyse(t)
		m, delta := c.At(c.Turns[0].SNR).Overlap, c.Thresholds.RS
		g := c.Gain(m, delta)
		near(t, s, replica.Accuracy, []float64{plainGain(c, m, delta), delta}, []float64{g.SNR, c.DeltaFor(m, g.SNR)})
		slope := slopeOf(func(m float64) float64 { return plainGain(c, m, delta) }, m)
		drift := -delta * slopeOf(func(delta float64) float64 { return plainGain(c, m, delta) }, delta)
		near(t, s, 1e-8, []float64{slope, drift}, []float64{g.Slope, g.Drift})
	}
}

func TestStateEvolutionAndThePotentialFollowFromTheGain(t *testing.T) {
	for _, s := range lopsided {
		c := s.analyse(t)
		v, delta := c.Prior.V, c.Thresholds.RS
		e, g := 0.6*v, func(m float64) float64 { return plainGain(c, m, delta) }
		interaction := (quad.Fixed(g, v-e, v, 60, nil, 0) - e*g(v-e)) / 2
		if c.Columns != nil {
			interaction += c.Model.Alpha * c.Columns.Information(v/delta)
			near(t, s, replica.Accuracy, c.Columns.At((v-e)/delta).MMSE, c.ColumnError(v-e, delta))
		}
		near(t, s, 1e-11, []float64{interaction, interaction + c.Information(g(v-e)), c.At(g(v - e)).MMSE},
			[]float64{c.Interaction(e, delta), c.Potential(e, delta), c.Step(e, delta)})
		path := c.Evolve(g(v-e), delta, 2)
		near(t, s, 1e-11, []float64{3, g(v - e), g(path[0].Overlap), g(path[1].Overlap)}, []float64{float64(len(path)), path[0].SNR, path[1].SNR, path[2].SNR})
		near(t, s, replica.MismatchAccuracy*10, c.Step(e, delta), c.MismatchedStep(v-e, v-e, delta))
	}
}

func TestTheErrorOnTheSpikeIsTheSlopeOfTheInformation(t *testing.T) {
	for _, s := range lopsided {
		c := s.analyse(t)
		delta := 0.9 * c.Thresholds.RS
		best := solve(t, c, delta).Best
		want := math.Pow(c.Prior.V, float64(c.Model.Order())) - math.Pow(best.Overlap, float64(c.Model.Order()))
		if c.Columns != nil {
			want = c.Prior.V*c.Columns.Prior.V - best.Overlap*c.Columns.At(best.Overlap/delta).Overlap
		}
		slope := slopeOf(func(lambda float64) float64 { return solve(t, c, 1/lambda).Best.Potential }, 1/delta)
		spikeError := c.SpikeError(best.MMSE, delta)
		near(t, s, 1e-8, []float64{want, slope}, []float64{spikeError, c.InformationFactor() * spikeError})
	}
	near(t, "s·sᵀ", 0, 3.0*3-2.5*2.5, replica.NewChannel(prior.MustParse("mixture:normal(1,2)=1")).SpikeError(0.5, 1))
}

// On centred Gaussian priors the spectral estimate is optimal, so its cosines are the overlaps of state evolution.
func TestTheSpectrumIsTheFixedPointOfGaussianPriors(t *testing.T) {
	const rows, columns = "mixture:normal(0,3)=1", "mixture:normal(0,0.7)=1"
	for _, s := range []setting{{"wigner", rows, ""}, {"rectangular:2.5", rows, columns}, {"rectangular:0.3", rows, columns}} {
		c := s.analyse(t)
		v, edge := c.Prior.V, c.Thresholds.Spectral
		delta := 0.4 * edge
		best := solve(t, c, delta).Best
		want := replica.Spectrum{Eigenvalue: v + delta/v, CosineSquared: best.Overlap / v, SNR: best.SNR}
		bulk := 2.0
		if c.Columns != nil {
			alpha := c.Model.Alpha
			theta := alpha * v * 0.7 / delta
			want.Eigenvalue, bulk = math.Sqrt(delta*(1+theta)*(alpha+theta)/theta), 1+math.Sqrt(alpha)
			want.ColumnCosineSquared = c.Columns.At(best.Overlap/delta).Overlap / 0.7
		}
		near(t, s, replica.Accuracy, want, c.Spectrum(delta))
		near(t, s, replica.Accuracy, best.SNR, c.StartSNR(delta))
		near(t, s, replica.Accuracy, replica.Spectrum{Eigenvalue: bulk * math.Sqrt(1.1*edge)}, c.Spectrum(1.1*edge))
		near(t, s, replica.Accuracy, bulk*math.Sqrt(edge), c.Spectrum(edge*(1-1e-14)).Eigenvalue)
		near(t, s, 0, []float64{edge}, c.Edges())
	}
}

func TestOnlyAModelWhosePriorsAreAllCentredStartsFromItsOrigin(t *testing.T) {
	for s, want := range map[setting]float64{
		{"wigner", "sparse-rademacher:0.5", ""}:          0.25,
		{"wigner", "bernoulli:0.5", ""}:                  math.Inf(1),
		{"tensor:3", "rademacher", ""}:                   0,
		{"tensor:3", "bernoulli:0.5", ""}:                math.Inf(1),
		{"rectangular:9", "sparse-rademacher:0.5", ""}:   1.5,
		{"rectangular:9", "bernoulli:0.5", ""}:           math.Inf(1),
		{"rectangular:9", "rademacher", "bernoulli:0.5"}: math.Inf(1),
	} {
		c := s.analyse(t)
		hasStart := 0 < want && want < math.Inf(1)
		if c.OriginDelta() != want || c.Centred() == math.IsInf(want, 1) || (c.StartSNR(0.01) > 0) != hasStart {
			t.Errorf("%v: origin %v, centred %v, start %v", s, c.OriginDelta(), c.Centred(), c.StartSNR(0.01))
		}
		if phase := solve(t, c, 1e3).Phase; (phase == replica.Impossible) != c.Centred() {
			t.Errorf("%v: %s at a large Δ", s, phase)
		}
	}
}

func TestSwappingRowsAndColumnsDividesEachThresholdByAlpha(t *testing.T) {
	for _, pair := range [][2]string{
		{"bernoulli:0.01", "gauss-bernoulli:0.05"}, {"community:0.02", "rademacher"}, {"sparse-rademacher:1e-30", "rademacher"},
		{"bernoulli:1e-20", "atoms:1e6=0.5,1000001=0.5"}, {"atoms:0=0.98999,1=0.01,8=0.00001", "bernoulli:0.001"},
	} {
		for _, alpha := range []float64{1e-6, 0.25, 64} {
			c := setting{fmt.Sprint("rectangular:", alpha), pair[0], pair[1]}.analyse(t)
			swapped := setting{fmt.Sprint("rectangular:", 1/alpha), pair[1], pair[0]}.analyse(t)
			near(t, fmt.Sprint(pair, alpha), replica.ThresholdAccuracy, c.Edges(), scaled(swapped.Edges(), alpha))
			delta := 0.7 * c.NoiseScale()
			near(t, fmt.Sprint(pair, alpha), replica.ThresholdAccuracy, solve(t, c, delta).Best.Potential, alpha*solve(t, swapped, delta/alpha).Best.Potential)
		}
	}
}

func scaled(values []float64, factor float64) []float64 {
	for i := range values {
		values[i] *= factor
	}
	return values
}

func TestThresholdsScaleWithTheModelsPowerOfTheAtoms(t *testing.T) {
	for model, power := range map[string]float64{"tensor:3": 6, "tensor:10": 20, "rectangular:2": 2} {
		base := setting{model, "bernoulli:0.01", ""}.analyse(t)
		for _, scale := range []float64{3e-11, 7e12} {
			got := setting{model, fmt.Sprintf("atoms:0=0.99,%g=0.01", scale), ""}.analyse(t)
			near(t, model, replica.ThresholdAccuracy, scaled(base.Edges(), math.Pow(scale, power)), got.Edges())
		}
	}
}

func TestWhatLeavesFloat64IsRefused(t *testing.T) {
	var input *errs.InputError
	for _, text := range []string{"atoms:0=0.5,1e20=0.5", "atoms:0=0.5,1e-20=0.5", "bernoulli:1e-20"} {
		if _, err := replica.AnalyseModel(t.Context(), spike.MustParse("tensor:10", ""), prior.MustParse(text)); !errors.As(err, &input) {
			t.Errorf("%s: %v", text, err)
		}
	}
	c := setting{"tensor:3", "atoms:0=0.5,1e5=0.5", ""}.analyse(t) // v³ = 1.25e29
	for delta, refused := range map[float64]bool{1e-71: true, 2e-71: false, 1e129: false, 2e129: true} {
		if err := c.CheckDelta(delta); errors.As(err, &input) != refused {
			t.Errorf("Δ = %v: %v", delta, err)
		}
	}
}

func ExampleAnalyseModel() {
	curve, _ := replica.AnalyseModel(context.Background(), spike.MustParse("tensor:3", ""), prior.MustParse("rademacher"))
	fmt.Printf("Δ_AMP %g, Δ_RS %.8f\n", curve.Thresholds.AMP, curve.Thresholds.RS)
	// Output: Δ_AMP 0, Δ_RS 0.28286848
}
