package estimate

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// sampled returns an instance with a spike of strength 2, and its signal by side. It is symmetric without columns.
func sampled(t *testing.T, priors []*prior.Prior, sizes ...int) (o *observation, signals [][]float64, delta float64) {
	for side, size := range sizes {
		signals = append(signals, make([]float64, size))
		priors[side].SampleComposition(signals[side], random.Seed(side))
	}
	if len(sizes) == 1 {
		delta = priors[0].V * priors[0].V / 4
		m, err := model.Observe(t.Context(), signals[0], model.Gaussian{Variance: delta}, 7)
		succeed(t, err)
		return observeMatrix(m), signals, delta
	}
	delta = math.Sqrt(float64(sizes[1])/float64(sizes[0])) * priors[0].V * priors[1].V / 2
	m, err := model.NewRectangular(sizes[0], sizes[1])
	succeed(t, err)
	succeed(t, m.Observe(t.Context(), signals[0], signals[1], model.Gaussian{Variance: delta}, 7))
	return observeTable(m), signals, delta
}

func TestTheFieldsFromTheOutlierAreTheSignalInNoiseOfTheirPrecision(t *testing.T) {
	if testing.Short() {
		t.Skip("the instances are large")
	}
	priors := []*prior.Prior{prior.MustParse("atoms:-1=0.5,0=0.2,1=0.1,3=0.2"), prior.MustParse("atoms:-4=0.3,1=0.7")}
	for _, c := range []struct {
		sizes []int
		given Options
	}{
		{[]int{2000}, Options{Prior: priors[0]}},
		{[]int{1000, 2500}, Options{Prior: priors[0], ColumnPrior: priors[1]}},
		{[]int{2500, 1000}, Options{ColumnPrior: priors[1]}},
	} {
		o, signals, delta := sampled(t, priors, c.sizes...)
		j := newJob(o, c.given)
		j.scale = 1
		succeed(t, j.inspect(t.Context(), 1.01*delta))
		succeed(t, j.newFactors(delta))
		j.startAtOutlier()
		// Each of these is a mean over 1000 entries or more, with a standard error of about √(2/1000).
		const tolerance = 0.15
		near(t, "the noise", j.noise/delta, 1, 0.005)
		// The outlier errs by √(2(1 + 2κt)/p)·√(1 − 1/t²), and t by that over 1 − 1/t², which is 5% of it.
		near(t, "the strength", j.strength(), 2, 4*0.05)
		f, signal := j.factors[j.opposite(0)], signals[j.opposite(0)]
		succeed(t, f.Gather(t.Context()))
		near(t, "the field's share of the signal", floats.Dot(f.Field, signal)/floats.Dot(signal, signal)/f.Precision, 1, tolerance)
		noise := floats.AddScaledTo(make([]float64, len(signal)), f.Field, -f.Precision, signal)
		near(t, "the field's noise", floats.Dot(noise, noise)/float64(len(noise))/f.Precision, 1, tolerance)
		if j.symmetric() {
			near(t, "the measured snr", f.measuredSNR()/f.Precision, 1, tolerance)
		}
	}
}

func TestCrowdingIsASumOverPairs(t *testing.T) {
	// Two hubs of degree 5 share an edge and four leaves, so there are 18 ends.
	g, err := NewGraph(t.Context(), 6, []Edge{{0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}, {1, 2}, {1, 3}, {1, 4}, {1, 5}})
	succeed(t, err)
	density, excess, err := g.crowding(t.Context())
	succeed(t, err)
	near(t, "the density", density, (1+8*10.0/18)/9, 1e-15)
	near(t, "the excess", excess, 4*(25.0/18-1)/18, 1e-15)
	near(t, "the branching", g.branching(), (2*5*4+4*2*1)/18.0, 1e-15)
	if !g.isClique([]int32{0, 1, 2}) || g.isClique([]int32{0, 2, 3}) || g.isClique(nil) {
		t.Error("the cliques are wrong")
	}
}
