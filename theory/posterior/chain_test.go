package posterior

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// startedChain has more variables than one band of its noise, and lies away from its signal.
func startedChain(t *testing.T, text string, start Start) *chain {
	t.Helper()
	c := newChain(Gibbs{Prior: prior.MustParse(text), N: 21, Start: start})
	if err := c.drawNoise(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	c.drawInstance(2)
	return c
}

func (c *chain) state() []float64 { return floats.AddTo(make([]float64, c.N), c.signal, c.deviation) }

// logLikelihood is that of the whole observation, from its definition.
func (c *chain) logLikelihood(x []float64, at level) (total float64) {
	root := math.Sqrt(at.lambda / float64(c.N))
	for i, s := range c.signal {
		for j := range i {
			total -= math.Pow(root*(s*c.signal[j]-x[i]*x[j])+c.sign[i]*c.sign[j]*float64(c.rows[j][i]), 2) / 2
		}
		total -= math.Pow(root*(s*s-x[i]*x[i])+float64(c.own[i]), 2) / 2
		total -= math.Pow(math.Sqrt(at.side)*(s-x[i])+float64(c.side[i]), 2) / 2
	}
	return total
}

func TestASweepDrawsEachVariableFromItsLawGivenTheOthers(t *testing.T) {
	at := level{lambda: 1.7, side: 0.4}
	for _, start := range []Start{FromSignal, FromPrior} {
		c := startedChain(t, fiveAtoms, start)
		x, atoms := c.state(), c.site.components
		rng, twinRNG := random.Seed(3).Rand(), random.Seed(3).Rand()
		for sweep := range 3 {
			want := 0.0
			for i := range x {
				logs := make([]float64, len(atoms))
				for k, atom := range atoms {
					x[i] = atom.Mean
					logs[k] = math.Log(atom.Mass) + c.logLikelihood(x, at)
				}
				reach := twinRNG.Float64()
				for k, atom := range atoms {
					mass := math.Exp(logs[k] - floats.LogSumExp(logs))
					miss := atom.Mean - c.signal[i]
					want += mass * miss * miss / float64(2*c.N)
					if reach >= 0 {
						x[i], reach = atom.Mean, reach-mass
					}
				}
			}
			// The product with the noise is kept in float32.
			if got := c.sweep(at, rng); math.Abs(got/want-1) > 1e-5 || !floats.EqualApprox(c.state(), x, 1e-12) {
				t.Fatalf("from the %v, sweep %d: error %v, want %v; state %v, want %v", start, sweep, got, want, c.state(), x)
			}
		}
	}
}

func TestTheMirrorImageIsTakenAtTheRateOfMetropolis(t *testing.T) {
	const offers = 20_000
	c, at, rng := startedChain(t, mirroredUneven, FromPrior), level{lambda: 1, side: 0.01}, random.Seed(1).Rand()
	x := c.state()
	logOdds := c.logLikelihood(floats.ScaleTo(make([]float64, c.N), -1, x), at) - c.logLikelihood(x, at)
	for _, entry := range x {
		logOdds += c.site.mirrorLogOdds(entry)
	}
	mirrored := 0.0
	for range offers {
		c.offerMirror(at, rng)
		if floats.Dot(c.state(), x) < 0 {
			mirrored++
		}
	}
	want := 1 / (1 + math.Exp(-logOdds))
	if math.Abs(mirrored/offers-want) > 4*math.Sqrt(want*(1-want)/offers) || want < 0.05 || want > 0.95 {
		t.Errorf("mirrored in a share %v of the steps, want %v", mirrored/offers, want)
	}
}

func TestTheMatrixErrorSumsOverTheObservedPairs(t *testing.T) {
	for _, text := range []string{fiveAtoms, atomsAndBells} {
		for _, start := range []Start{FromSignal, FromPrior} {
			c := startedChain(t, text, start)
			c.sweep(level{lambda: 1}, random.Seed(1).Rand())
			x, want, n := c.state(), 0.0, float64(c.N)
			for i, s := range c.signal {
				for j := range i + 1 {
					truth, sample := s*c.signal[j], x[i]*x[j]
					switch {
					case j == i && !c.Prior.Discrete:
					case start == FromPrior:
						want += 2 * truth * (truth - sample) / (n * n)
					default:
						want += (truth - sample) * (truth - sample) / (n * n)
					}
				}
			}
			if along, got := c.compare(); math.Abs(got-want) > 1e-12 || math.Abs(along-floats.Dot(c.signal, c.deviation)/n) > 1e-12 {
				t.Errorf("%s from the %v: %v, want %v", text, start, got, want)
			}
		}
	}
}

func TestAVariableThatIsToldTheOthersHasTheScalarError(t *testing.T) {
	c, at := startedChain(t, fiveAtoms, FromSignal), level{lambda: 1.2, side: 0.7}
	var errors []float64
	for seed := range random.Seed(1500) {
		if err := c.drawNoise(t.Context(), seed); err != nil {
			t.Fatal(err)
		}
		c.drawInstance(seed.Named("instance"))
		errors = append(errors, c.errorIfTold(at))
	}
	want, err := c.site.alone(t.Context(), at.lambda+at.side)
	if got, spread := meanAndError(errors); err != nil || !(math.Abs(got-want.mmse) < 4*spread && spread < 0.01*got) {
		t.Errorf("%v ± %v, want %v; %v", got, spread, want.mmse, err)
	}
}
