package posterior

import (
	"math"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

const (
	fiveAtoms      = "atoms:-2=0.1,-1=0.25,0.5=0.3,2=0.2,3=0.15"
	atomsAndBells  = "mixture:normal(-2,0.3)=0.2,-1=0.1,0=0.3,normal(1.5,0.8)=0.4"
	mirroredUneven = "atoms:-3=0.1,-1=0.3,1=0.4,3=0.2"
)

// listLaw returns the values of d = x − s at the scale v = 1 with their probabilities, by the definition of a site.
// It lays a fine grid over each Gaussian.
func listLaw(p *prior.Prior, at pull) (shifts, masses []float64) {
	total := 0.0
	add := func(x, mass float64) {
		d := x/math.Sqrt(p.V) - at.Origin
		own := at.Scale * (x*x/p.V - at.Origin*at.Origin)
		mass *= math.Exp(at.Field*d - at.Precision*d*d/2 + own*at.Noise - own*own/2)
		shifts, masses, total = append(shifts, d), append(masses, mass), total+mass
	}
	for _, c := range p.Components {
		if c.Variance == 0 {
			add(c.Mean, c.Mass)
			continue
		}
		const step = 0.125
		for z := -12.0; z <= 12; z += step {
			add(c.Mean+math.Sqrt(c.Variance)*z, c.Mass*step*math.Exp(-z*z/2)/math.Sqrt(2*math.Pi))
		}
	}
	for k := range masses {
		masses[k] /= total
	}
	return shifts, masses
}

func momentOf(shifts, masses []float64, order float64) (moment float64) {
	for k, d := range shifts {
		moment += masses[k] * math.Pow(d, order)
	}
	return moment
}

func TestASiteHasTheLawOfItsDefinition(t *testing.T) {
	for _, text := range []string{fiveAtoms, manyAtoms(9), atomsAndBells} {
		p := prior.MustParse(text)
		s, rng := newSite(p), random.Seed(1).Rand()
		at := pull{Origin: s.components[1].Mean, Field: 0.9, Precision: 1.3}
		if p.Discrete {
			at.Scale, at.Noise = 0.4, -0.6
		}
		shifts, masses := listLaw(p, at)
		if first, second := s.condition(at); math.Abs(first-momentOf(shifts, masses, 1)) > 1e-12 || math.Abs(second-momentOf(shifts, masses, 2)) > 1e-12 {
			t.Errorf("%s: moments %v and %v, want %v and %v", text, first, second, momentOf(shifts, masses, 1), momentOf(shifts, masses, 2))
		}
		var powers [3][]float64
		for range 40_000 {
			d, _ := s.draw(at, rng)
			for k := range powers {
				powers[k] = append(powers[k], math.Pow(d, float64(k+1)))
			}
		}
		for k, values := range powers {
			if got, spread := meanAndError(values); math.Abs(got-momentOf(shifts, masses, float64(k+1))) > 4*spread {
				t.Errorf("%s: moment %d of the draws is %v ± %v, want %v", text, k+1, got, spread, momentOf(shifts, masses, float64(k+1)))
			}
		}
	}
}

func TestTheOddsOfTheMirrorImageAreThoseOfThePrior(t *testing.T) {
	s := newSite(prior.MustParse(mirroredUneven))
	for k, want := range []float64{2, 4.0 / 3, 3.0 / 4, 0.5} {
		if got := math.Exp(s.mirrorLogOdds(s.components[k].Mean * (1 + 1e-15))); math.Abs(got-want) > 1e-12 {
			t.Errorf("atom %d: %v, want %v", k, got, want)
		}
	}
	if !s.mirrored || newSite(prior.MustParse(fiveAtoms)).mirrored || !newSite(prior.MustParse("gaussian")).mirrored {
		t.Error("only a prior whose values are symmetric has a mirror image")
	}
}

func TestALoneVariableIsTheScalarChannel(t *testing.T) {
	for _, text := range []string{"bernoulli:0.02", "community:0.05", "gauss-bernoulli:0.1", fiveAtoms, atomsAndBells} {
		p := prior.MustParse(text)
		channel := replica.NewChannel(p)
		for _, snr := range []float64{1e-3, 0.4, 5, 1e4} {
			got, err := newSite(p).alone(t.Context(), snr)
			if want := channel.Information(snr / p.V); err != nil || !(math.Abs(got.information/want-1) < ToldAccuracy) {
				t.Errorf("%s at γv = %v: information %v, want %v; %v", text, snr, got.information, want, err)
			}
			if want := channel.At(snr / p.V); snr < 1 && !(math.Abs(got.mmse*p.V/want.MMSE-1) < 1e-6 && math.Abs(got.fading/p.V*want.Slope/want.MMSE-1) < 1e-6) {
				t.Errorf("%s at γv = %v: %+v, want %+v", text, snr, got, want)
			}
		}
	}
}

func TestToldInformationIsThePotentialAtNoError(t *testing.T) {
	p := prior.MustParse(fiveAtoms)
	for _, model := range []spike.Model{{}, spike.MustParse("tensor:4", ""), spike.MustParse("rectangular:3", atomsAndBells)} {
		const delta = 12
		told, err := ToldInformation(t.Context(), model, p, delta)
		want := replica.NewModelChannel(model, p).Potential(0, delta)
		if err != nil || !(math.Abs((told.Entries+told.Columns)/want-1) < ToldAccuracy) || (told.Columns > 0) != (model.Kind == spike.Rectangular) {
			t.Errorf("%v: %+v, want %v in all; %v", model, told, want, err)
		}
	}
}
