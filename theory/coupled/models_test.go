package coupled_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
	"github.com/spikecheck/spikecheck/theory/spike"
)

type setting struct{ model, prior, columns string }

func (s setting) on(t testing.TB, window, length int) (*replica.Curve, ring.Ring) {
	t.Helper()
	curve, err := replica.AnalyseModel(t.Context(), spike.MustParse(s.model, s.columns), prior.MustParse(s.prior))
	if err != nil {
		t.Fatal(err)
	}
	r, err := ring.New(window, length)
	if err != nil {
		t.Fatal(err)
	}
	return curve, r
}

// oneOfEachModel has priors with a mean, v ≠ 1 and a Gaussian part, and each has a jump.
var oneOfEachModel = []setting{
	{"wigner", "mixture:0=0.97,normal(2,0.1)=0.02,3=0.01", ""},
	{"tensor:4", "atoms:-1=0.02,0=0.9,1.5=0.05,2=0.03", ""},
	{"rectangular:3", "atoms:0=0.98,2=0.02", "mixture:0=0.98,normal(1,0.2)=0.02"},
}

// plainStep is the recursion as it is written, m_μ ← m(Σ_c A_cμ g(Σ_ν A_cν m_ν)).
func plainStep(c *replica.Curve, r ring.Ring, overlaps []float64, delta float64) []float64 {
	width, snrs := r.Window()+1, make([]float64, len(overlaps))
	for first := range overlaps {
		mean := 0.0
		for k := range width {
			mean += overlaps[r.Wrap(first+k)] / float64(width)
		}
		for k := range width {
			snrs[r.Wrap(first+k)] += c.Gain(mean, delta).SNR / float64(width)
		}
	}
	next := slices.Clone(overlaps)
	for mu, snr := range snrs {
		if !r.InSeed(mu) {
			next[mu], _ = c.Overlap(snr)
		}
	}
	return next
}

func errorsOf(c *replica.Curve, overlaps []float64) []float64 {
	profile := floats.ScaleTo(make([]float64, len(overlaps)), -1, overlaps)
	floats.AddConst(c.Prior.V, profile)
	return profile
}

func TestProfilesFollowTheRecursionAsWritten(t *testing.T) {
	for _, s := range oneOfEachModel {
		c, r := s.on(t, 3, 60)
		delta, plain := 0.9*c.Thresholds.RS, make([]float64, r.Blocks())
		for mu := range plain {
			plain[mu] = c.Prior.Mean * c.Prior.Mean
			if r.InSeed(mu) {
				plain[mu] = c.Prior.V
			}
		}
		profiles, err := coupled.Profiles(t.Context(), c.Channel, r, delta, 200)
		if err != nil || len(profiles) != 201 {
			t.Fatal(s, len(profiles), err)
		}
		for step, profile := range profiles {
			if distance := floats.Distance(profile, errorsOf(c, plain), math.Inf(1)); !(distance <= 10*replica.Accuracy*c.Prior.V) {
				t.Fatalf("%v: step %d is off by %g", s, step, distance)
			}
			plain = plainStep(c, r, plain, delta)
		}
	}
}

func TestAFlatRingHasTheUncoupledPotential(t *testing.T) {
	for _, s := range oneOfEachModel {
		c, r := s.on(t, 2, 9)
		e, delta := 0.3*c.Prior.V, c.Thresholds.RS
		if got, want := coupled.Potential(c.Channel, r, slices.Repeat([]float64{e}, r.Blocks()), delta), c.Potential(e, delta); !(math.Abs(got/want-1) < 1e-11) {
			t.Errorf("%v: got %v, want %v", s, got, want)
		}
		r.Seeded = false
		for _, delta := range []float64{0.99 * c.Thresholds.RS, 1.01 * c.Thresholds.RS} {
			want, _ := c.Solve(delta)
			if got, err := coupled.LeastPotential(t.Context(), c, r, delta); err != nil || !(math.Abs(got/want.Best.Potential-1) < 1e-11) {
				t.Errorf("%v at Δ = %v: the least is %v, want %v; %v", s, delta, got, want.Best.Potential, err)
			}
		}
		if got, _ := coupled.Threshold(t.Context(), c, r); got != c.Thresholds.AMP {
			t.Errorf("%v: without a seed the threshold is %v, want %v", s, got, c.Thresholds.AMP)
		}
	}
}

// The least potential is stationary in the profile, so its slope in 1/Δ is the pools' mean error on the spike.
func TestTheLeastPotentialOfASeededRingObeysIMMSE(t *testing.T) {
	for _, s := range oneOfEachModel {
		c, r := s.on(t, 2, 40)
		for _, delta := range []float64{0.9 * c.Thresholds.RS, 1.2 * c.Thresholds.Spinodal} {
			const step = 1e-5
			less, _ := coupled.LeastPotential(t.Context(), c, r, delta/(1-step))
			more, _ := coupled.LeastPotential(t.Context(), c, r, delta/(1+step))
			wave, _ := coupled.Evolve(t.Context(), c, r, delta, 100_000)
			profile, want := wave.Profiles[len(wave.Profiles)-1], 0.0
			for mu := range profile {
				pooled := (profile[mu] + profile[r.Wrap(mu+1)] + profile[r.Wrap(mu+2)]) / 3
				want += c.InformationFactor() * c.SpikeError(pooled, delta) / float64(r.Blocks())
			}
			if got := (more - less) / (2 * step) * delta; !(math.Abs(got/want-1) < 1e-7) {
				t.Errorf("%v at Δ = %v: slope %v, want %v", s, delta, got, want)
			}
		}
	}
}

func TestWithoutNoiseASeededRingHasTheEntropyOfItsFreeBlocks(t *testing.T) {
	c, r := setting{"tensor:3", "bernoulli:0.1", ""}.on(t, 2, 19)
	got, err := coupled.LeastPotential(t.Context(), c, r, 1e-6)
	if want := c.Prior.Entropy() * 15 / 20; err != nil || !(math.Abs(got/want-1) < 1e-11) {
		t.Errorf("got %v, want %v; %v", got, want, err)
	}
}

var settingsWithAJump = append([]setting{
	{"tensor:3", "rademacher", ""}, {"tensor:10", "rademacher", ""}, {"tensor:4", "gaussian", ""},
	{"tensor:3", "bernoulli:0.1", ""}, {"tensor:10", "bernoulli:0.1", ""}, {"tensor:3", "bernoulli:0.17", ""},
	{"tensor:3", "community:0.05", ""}, {"tensor:3", "atoms:0=0.98999,1=0.01,8=0.00001", ""},
	{"rectangular:0.5", "community:0.05", ""}, {"rectangular:2", "sparse-rademacher:0.03", ""},
	{"rectangular:1", "gaussian", "bernoulli:0.001"}, {"rectangular:1.5", "community:0.1", "community:0.2"},
}, oneOfEachModel...)

func TestInEveryModelIteratingSticksJustAboveTheThresholdAndNotJustBelow(t *testing.T) {
	for _, s := range settingsWithAJump {
		for _, shape := range [][2]int{{1, 4}, {1, 13}, {2, 24}, {1, 40}, {3, 61}} {
			if !testing.Short() || shape[1] <= 13 {
				c, r := s.on(t, shape[0], shape[1])
				checkThresholdByIterating(t, c, r)
			}
		}
	}
}

func TestInEveryModelTheThresholdSaturates(t *testing.T) {
	for _, s := range settingsWithAJump {
		c, r := s.on(t, 16, 1024)
		if got, err := coupled.Threshold(t.Context(), c, r); err != nil || !(math.Abs(got/c.Thresholds.RS-1) < 1e-7) {
			t.Errorf("%v: %v, and Δ_RS is %v; %v", s, got, c.Thresholds.RS, err)
		}
	}
}

func TestAWaveKeepsEvenlySpacedProfilesAndItsLast(t *testing.T) {
	c, r := setting{"tensor:3", "rademacher", ""}.on(t, 1, 400)
	delta := 0.9 * c.Thresholds.RS
	all, _ := coupled.Profiles(t.Context(), c.Channel, r, delta, 101)
	wave, err := coupled.Evolve(t.Context(), c, r, delta, 101)
	if err != nil || wave.AtRest || wave.Stuck || len(wave.Steps) != 27 {
		t.Fatalf("steps %v, at rest = %v, stuck = %v, %v", wave.Steps, wave.AtRest, wave.Stuck, err)
	}
	for i, step := range wave.Steps {
		if step != min(4*i, 101) || !slices.Equal(wave.Profiles[i], all[step]) {
			t.Errorf("profile %d is not that of step %d", i, step)
		}
	}
}

func TestSmallErrorsKeepTheirDigits(t *testing.T) {
	const delta = 0.005
	c, r := setting{"tensor:3", "rademacher", ""}.on(t, 1, 9)
	wave, _ := coupled.Evolve(t.Context(), c, r, delta, 100)
	if got, want := wave.Profiles[len(wave.Profiles)-1][4], c.At(1/delta).MMSE; !(math.Abs(got/want-1) < 1e-11) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoFoldIsMissedWhereATerracesLowerFrontJumpsABlock(t *testing.T) {
	terrace := setting{"tensor:8", "atoms:-18.1=3.85e-07,0=0.998929714144,0.365=0.000551,0.384=8.79e-05,0.827=0.000431,194=8.56e-10", ""}
	curve, r := terrace.on(t, 4, 128)
	threshold, err := coupled.Threshold(t.Context(), curve, r)
	if err != nil {
		t.Fatal(err)
	}
	for _, offset := range []float64{-1e-6, 1e-6} {
		wave, err := coupled.Evolve(t.Context(), curve, r, threshold*(1+offset), 1_000_000)
		if err != nil || !wave.AtRest || wave.Stuck != (offset > 0) {
			t.Errorf("%v from the threshold %v: at rest %v, stuck %v, %v", offset, threshold, wave.AtRest, wave.Stuck, err)
		}
	}
}

// The lower front makes Δ wiggle by 1e-7 a block, though the upper one is a dozen blocks wide.
func TestNoWiggleIsMissedWhereASteepFrontRidesOnAWideOne(t *testing.T) {
	terrace := setting{"tensor:4", "atoms:-0.75=3.27e-05,-0.375=0.00652,-0.25=0.00109,0=0.68654397,0.0013=0.303,0.6875=0.00281,9.08=3.33e-06", ""}
	const withShorterStrides = 9.46102366588e-11 // at L = 185
	shorter := math.Inf(1)
	for _, length := range []int{185, 300, 301, 302, 303} {
		curve, r := terrace.on(t, 12, length)
		threshold, err := coupled.Threshold(t.Context(), curve, r)
		if err != nil || threshold > shorter*(1+2*coupled.Accuracy) || length == 185 && math.Abs(threshold/withShorterStrides-1) > coupled.Accuracy {
			t.Errorf("L = %d: %v, after %v (%v)", length, threshold, shorter, err)
		}
		shorter = threshold
	}
}
