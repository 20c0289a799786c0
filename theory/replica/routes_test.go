package replica

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

const (
	fiveAtoms   = "atoms:-1.5=0.1,0.2=0.45,0.5=0.2,1.1=0.24,3=0.01"
	threeWidths = "mixture:-1=0.3,normal(0.5,0.2)=0.6,normal(2,0.7)=0.1"
)

func agree(t *testing.T, name string, accuracy float64, want, got []float64) {
	t.Helper()
	if !floats.EqualFunc(want, got, func(a, b float64) bool { return math.Abs(a-b) <= accuracy*math.Abs(a) }) {
		t.Errorf("%s:\n got %v\nwant %v", name, got, want)
	}
}

// plainAverage is E f over the output y, by a fine trapezoid rule. f is given the posterior's moments ⟨xⁿ⟩, and ln P(y).
func plainAverage(p *prior.Prior, snr float64, f func(x1, x2, x3, logDensity float64) float64) (sum float64) {
	const step = 1.0 / 64
	root := math.Sqrt(snr)
	for y := -60.0; y <= 60; y += step {
		var density, x1, x2, x3 float64
		for _, part := range p.Components {
			spread, distance := 1+snr*part.Variance, y-root*part.Mean
			weight := part.Mass * math.Exp(-distance*distance/spread/2) / math.Sqrt(2*math.Pi*spread)
			mean, variance := part.Mean+root*part.Variance*distance/spread, part.Variance/spread
			density, x1 = density+weight, x1+weight*mean
			x2, x3 = x2+weight*(mean*mean+variance), x3+weight*mean*(mean*mean+3*variance)
		}
		if density > 1e-200 {
			sum += step * density * f(x1/density, x2/density, x3/density, math.Log(density))
		}
	}
	return sum
}

func TestTheChannelMatchesAPlainSum(t *testing.T) {
	for _, text := range []string{fiveAtoms, threeWidths, "mixture:normal(1,0.7)=1"} {
		p := prior.MustParse(text)
		c := NewChannel(p)
		for _, snr := range []float64{0.02, 0.7, 5, 20} {
			average := func(f func(x1, x2, x3, logDensity float64) float64) float64 { return plainAverage(p, snr, f) }
			want := []float64{
				average(func(x1, _, _, _ float64) float64 { return x1 * x1 }),
				average(func(x1, x2, _, _ float64) float64 { return x2 - x1*x1 }),
				average(func(x1, x2, _, _ float64) float64 { return (x2 - x1*x1) * (x2 - x1*x1) }),
				average(func(x1, x2, x3, _ float64) float64 {

					variance, third := x2-x1*x1, x3-3*x2*x1+2*x1*x1*x1
					return third*third - 2*variance*variance*variance

				}),
				average(func(_, _, _, logDensity float64) float64 { return -logDensity - math.Log(2*math.Pi*math.E)/2 }),
			}
			at := c.At(snr)
			agree(t, fmt.Sprint(text, snr), Accuracy, want, []float64{at.Overlap, at.MMSE, at.Slope, at.curvature * math.Pow(c.unit, 6), c.Information(snr)})
		}
	}
}

// Many light components in one place act as a heavy one, whose pole lies nearer than that of any of them.
func TestACrowdOfComponentsKeepsTheChannelsDigits(t *testing.T) {
	const count = 300
	parts := []prior.Component{{Mass: 0.1}}
	for k := range count {
		parts = append(parts, prior.Component{Mass: 0.9 / count, Mean: 1.4 + 0.002*float64(k)/count, Variance: 2e-4})
	}
	p, err := prior.New(parts)
	if err != nil {
		t.Fatal(err)
	}
	for snr := 3.0; snr < 20; snr *= 1.3 { // the plain sum keeps 13 digits of so large an mmse
		want := plainAverage(p, snr, func(x1, x2, _, _ float64) float64 { return x2 - x1*x1 })
		agree(t, fmt.Sprint(snr), Accuracy, []float64{want}, []float64{NewChannel(p).At(snr).MMSE})
	}
}

func TestTheGridMatchesThePanelsWhereverItApplies(t *testing.T) {
	for _, text := range []string{
		fiveAtoms, "rademacher", "bernoulli:0.02", "bernoulli:1e-9", "bernoulli:1e-40", "sparse-rademacher:1e-20", "community:0.001",
		"atoms:0=0.98,1=0.01,1.0000003=0.01", "atoms:0=0.98999,1=0.01,8=0.00001", "atoms:-1=0.5,1=0.5,-9=1e-30",
	} {
		c, used := NewChannel(prior.MustParse(text)), 0
		for snr := 1e-7; snr < 1e4; snr *= 1.2 {
			if got, applies := c.momentsOnGrid(snr); applies {
				want, _ := c.momentsOnPanels(snr)
				agree(t, fmt.Sprint(text, " at ", snr), tableTolerance, []float64{want.gain, want.mmse, want.slope}, []float64{got.gain, got.mmse, got.slope})
				used++
			}
			if got, applies := c.informationOnGrid(snr); applies {
				agree(t, fmt.Sprint(text, " at ", snr), tableTolerance, []float64{c.informationOnPanels(snr)}, []float64{got})
			}
		}
		if used < 30 {
			t.Errorf("%s: the grid served %d times", text, used)
		}
	}
}

func TestTheSeriesAtTheOriginJoinsTheQuadrature(t *testing.T) {
	for _, text := range []string{fiveAtoms, threeWidths, "community:0.2", "community:0.01"} {
		c := NewChannel(prior.MustParse(text))
		below, _ := c.at(seriesLimit * (1 - 0x1p-52))
		above, _ := c.at(seriesLimit)
		agree(t, text, 1e-14, []float64{above.gain, above.MMSE, above.Slope}, []float64{below.gain, below.MMSE, below.Slope})
		agree(t, text, 1e-11, []float64{above.curvature}, []float64{below.curvature})
		limit := seriesLimit / c.unit / c.unit
		agree(t, text, 1e-14, []float64{c.Information(limit)}, []float64{c.Information(limit * (1 - 0x1p-52))})
		further, _ := c.at(1e-5)
		agree(t, text, 1e-3, []float64{(further.curvature - c.origin[1]) / 1e-5}, c.origin[2:])
	}
}

func TestEachRuleForTheAreaMatchesTheInformation(t *testing.T) {
	for _, text := range []string{fiveAtoms, threeWidths, "community:0.02"} {
		c := NewChannel(prior.MustParse(text))
		running := runningArea{channel: c}
		for _, ends := range [][2]float64{{1, 1.014}, {1, 1.1}, {0, 0.04}, {0.3, 9}, {0.303, 8.9}, {0.3, 8.91}} {
			a, b := ends[0], ends[1]
			want := (b-a)*c.Prior.V - 2*(c.Information(b)-c.Information(a))
			agree(t, fmt.Sprint(text, ends), Accuracy, []float64{want, want}, []float64{c.area(c.At(a), c.At(b)), running.between(c.At(a), c.At(b))})
		}
	}
}

func TestTheElasticityStaysUnderItsCeilingFromThenOn(t *testing.T) {
	for _, text := range []string{fiveAtoms, threeWidths, "gaussian", "rademacher", "bernoulli:1e-4", "gauss-bernoulli:0.01"} {
		c, highest := NewChannel(prior.MustParse(text)), 0.0
		for snr := 1e6; snr > 1e-3; snr /= 1.2 {
			p := c.probeAfter(c.originProbe(), snr)
			highest = max(highest, p.elasticity())
			if ceiling := c.elasticityCeiling(p); !(highest <= ceiling*(1+Accuracy)) {
				t.Errorf("%s from γ = %v: %v above %v", text, snr, highest, ceiling)
			}
		}
	}
	// Inside, rademacher has span ½ and v = 1/16. So k = mmse/m, and the two bounds cross at γv = 2 if k = 3/2.
	c := NewChannel(prior.MustParse("rademacher"))
	ceilingAt := func(snr float64) float64 {
		return c.elasticityCeiling(probe{Point: Point{SNR: snr, MMSE: 0.03, Overlap: 0.02}})
	}
	agree(t, "ceilings", 1e-15, []float64{3, 3, 0.5}, []float64{ceilingAt(1), ceilingAt(20), ceilingAt(7 * 16)})
}

func TestASiteHasTheSlopeOfStateEvolutionAndItsBend(t *testing.T) {
	for _, model := range []spike.Model{{}, spike.MustParse("tensor:4", ""), spike.MustParse("rectangular:3", threeWidths)} {
		c := NewModelChannel(model, prior.MustParse(fiveAtoms))
		const snr, step = 7, 1e-4
		siteAt := func(snr float64) site { return c.law.siteAfter(c.law.originSite(), snr) }
		weighed := func(s site) float64 {
			if c.Columns != nil {
				return s.excess
			}
			return s.excess * s.rows.Overlap / siteAt(snr).rows.Overlap
		}
		here, p := siteAt(snr), c.At(snr/c.unit/c.unit)
		g := c.exactGain(p.Overlap, c.law.siteDelta(here))
		agree(t, model.String(), 1e-8, []float64{p.SNR, p.Slope*g.Slope - 1, (weighed(siteAt(snr+step)) - weighed(siteAt(snr-step))) / (2 * step)},
			[]float64{g.SNR, here.excess, here.bend})
	}
}

func TestAFlatCurveCarriesItsSurplusOn(t *testing.T) {
	// For a centred prior γm′ − m = m″(0)·γ²/2 near 0, and m = m′(0)·γ.
	c := NewChannel(prior.MustParse("community:0.1"))
	p := c.originProbe()
	for _, snr := range []float64{1e-30, 1e-14, 3e-14, 4e-14} {
		p = c.probeAfter(p, snr)
		agree(t, fmt.Sprint(snr), Accuracy, []float64{c.origin[1] * snr / (2 * c.origin[0])}, []float64{p.surplus})
	}
}

func TestTheCorrectionHasItsDefinition(t *testing.T) {
	for text, delta := range map[string]float64{fiveAtoms: 0.2, threeWidths: 0.3, "atoms:-2=0.3,0=0.4,2=0.3": 3, "community:0.3": 1.7} {
		p := prior.MustParse(text)
		curve, _ := Analyse(t.Context(), p)
		solution, _ := curve.Solve(delta)
		q, lambda := solution.Best.Overlap, 1/delta
		a := func(n float64) float64 {
			return plainAverage(p, lambda*q, func(x1, x2, _, _ float64) float64 { return math.Pow(x2, 2-n) * math.Pow(x1, 2*n) }) - q*q
		}
		mu1, mu2 := lambda*(a(0)-2*a(1)+a(2)), lambda*(a(0)-3*a(1)+2*a(2))
		want := []float64{lambda * (2*p.Moment(4) - p.V*p.V - a(0) - q*q) / 4, -math.Log(1-mu1) / 4, math.Log(1-mu2) / 2, -lambda * (4*a(1) - 3*a(2)) / (1 - mu1) / 4, 0}
		if p.Symmetric {
			want[4] = -math.Ln2
		}
		k, exists := solution.Correction()
		if got := []float64{k.Diagonal, k.LogMu1, k.LogMu2, k.Shift, k.Sign}; !exists || !floats.EqualApprox(append(got, k.Kappa), append(want, floats.Sum(want)), Accuracy) {
			t.Errorf("%s: got %+v, want %v", text, k, want)
		}
	}
}

// For a Gaussian prior κ has a closed form with a finite limit, though two of its terms grow as 1/Δ.
func TestTheCorrectionKeepsItsDigitsAsTheNoiseVanishes(t *testing.T) {
	for _, delta := range []float64{0.5, 1e-3, 1e-9, 1e-30} {
		// σ = Δ at every y, and η is Gaussian with variance q.
		q := 1 - delta
		mu1, mu2 := delta, delta-q
		want := (12-6*delta-(2-delta)-delta-6*q)/4 - (4*delta*q+2*q*q)/(4*q) - math.Log(1-mu1)/4 + math.Log(1-mu2)/2 - math.Ln2
		curve, _ := Analyse(t.Context(), prior.MustParse("gaussian"))
		solution, _ := curve.Solve(delta)
		if k, _ := solution.Correction(); !scalar.EqualWithinRel(k.Kappa, want, Accuracy) {
			t.Errorf("Δ = %v: got %v, want %v", delta, k.Kappa, want)
		}
	}
}

func TestTheCorrectionIsAbsentAtATransitionAndInOtherModels(t *testing.T) {
	for _, model := range []string{"wigner", "tensor:3", "rectangular:1"} {
		for _, text := range []string{"bernoulli:0.01", "rademacher"} {
			curve, _ := AnalyseModel(t.Context(), spike.MustParse(model, ""), prior.MustParse(text))
			for _, shift := range []float64{-1e-9, -1e-11, 0, 1e-11, 1e-9} {
				solution, _ := curve.Solve(curve.Thresholds.RS * (1 + shift))
				if _, exists := solution.Correction(); exists != (model == "wigner" && math.Abs(shift) > ThresholdAccuracy) {
					t.Errorf("%s, %s at %v from Δ_RS: exists = %v", model, text, shift, exists)
				}
			}
		}
	}
}
