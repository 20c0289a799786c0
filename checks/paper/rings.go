package paper

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// ringOf returns the trial's ring. Where the setting leaves them open, it takes this window, and a
// length of so many windows.
func ringOf(t *checks.Trial, window, windowsLong int) (ring.Ring, error) {
	if t.Window == 0 {
		t.Window = max(1, min(window, (cmp.Or(t.Length, ring.MaxLength)-1)/2))
	}
	t.Length = cmp.Or(t.Length, windowsLong*t.Window)
	return ring.New(t.Window, t.Length)
}

// ringVersion turns the paper's ring into the one that is claimed.
type ringVersion = func(ring.Ring) ring.Ring

func paperRing(r ring.Ring) ring.Ring { return r }

func withoutSeed(r ring.Ring) ring.Ring {
	r.Seeded = false
	return r
}

func flatWindow(r ring.Ring) ring.Ring {
	r.Weights = slices.Repeat([]float64{1 / float64(2*r.Window()+1)}, len(r.Weights))
	return r
}

// squaredWeights gives the model in which Λ stands where √Λ should.
func squaredWeights(r ring.Ring) ring.Ring {
	r.Weights = floats.MulTo(make([]float64, len(r.Weights)), r.Weights, r.Weights)
	return r
}

func scaledWeights(factor float64) ringVersion {
	return func(r ring.Ring) ring.Ring {
		r.Weights = slices.Clone(r.Weights)
		floats.Scale(factor, r.Weights)
		return r
	}
}
