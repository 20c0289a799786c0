package estimate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spikecheck/spikecheck/numerics/lanczos"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// standard is the symmetric operator on W's short side whose spectrum is a [bulk] if W is noise of the given
// variance: W/√(nΔ), or (WᵀW/(NΔ) − 1)/κ for a table whose long side is N. It acts on the complement of some vectors.
type standard struct {
	*observation
	bulk
	variance float64
	without  [][]float64 // orthonormal
	negated  bool
}

func (s standard) Dim() int { return s.sizes[s.short()] }

func (s standard) Apply(ctx context.Context, dst, x []float64) error {
	x = slices.Clone(x)
	s.project(x)
	long := s.opposite(s.short())
	image := make([]float64, s.sizes[long])
	err := s.times[long](ctx, image, x)
	unit := math.Sqrt(s.observation.size(long) * s.variance)
	if s.symmetric() {
		floats.ScaleTo(dst, 1/unit, image)
	} else if err == nil {
		err = s.times[s.short()](ctx, dst, image)
		floats.Scale(1/(unit*unit*s.skew), dst)
		floats.AddScaled(dst, -1/s.skew, x)
	}
	s.project(dst)
	if s.negated {
		floats.Scale(-1, dst)
	}
	return err
}

func (s standard) project(x []float64) {
	for _, vector := range s.without {
		floats.AddScaled(x, -floats.Dot(x, vector), vector)
	}
}

// eigenvalue returns what a term of this size has.
func (s standard) eigenvalue(size float64) float64 {
	x := size / math.Sqrt(s.observation.size(s.opposite(s.short()))*s.variance)
	if s.symmetric() {
		return x
	}
	return (x*x - 1) / s.skew
}

// along returns z·Mᵏz for each k up to the degree, where M is the operator, after projecting z.
func (s standard) along(ctx context.Context, z []float64) (moments, error) {
	s.project(z)
	once, twice := make([]float64, len(z)), make([]float64, len(z))
	if err := s.Apply(ctx, once, z); err != nil {
		return moments{}, err
	}
	err := s.Apply(ctx, twice, once)
	return moments{floats.Dot(z, z), floats.Dot(z, once), floats.Dot(once, once), floats.Dot(once, twice), floats.Dot(twice, twice)}, err
}

// traces estimates the trace of each power. Probe k has random signs at the places k modulo their number, so
// as many probes as places give the traces exactly, and fewer add the variance 2(size/probes − 1) to a harmonic's.
func (s standard) traces(ctx context.Context, probes int, seed random.Seed) (sums moments, err error) {
	rng := seed.Rand()
	for k := range probes {
		z := make([]float64, s.Dim())
		for i := k; i < len(z); i += probes {
			z[i] = float64(2*rng.IntN(2) - 1)
		}
		part, err := s.along(ctx, z)
		if err != nil {
			return sums, err
		}
		floats.Add(sums[:], part[:])
	}
	return sums, nil
}

// complete returns the term whose vector on the short side is the given one.
func (o *observation) complete(ctx context.Context, vector []float64) (term, error) {
	t, long := o.noTerm(), o.opposite(o.short())
	err := o.times[long](ctx, t.vectors[long], vector)
	if o.symmetric() {
		t.size = floats.Dot(t.vectors[long], vector)
	} else {
		t.size = floats.Norm(t.vectors[long], 2)
		if t.size > 0 {
			floats.Scale(1/t.size, t.vectors[long])
		}
	}
	t.vectors[o.short()] = vector
	return t, err
}

// spectrum is W's top term, and what remains without it.
type spectrum struct {
	top       term
	steps     int       // that Lanczos took to find it
	rest      standard  // on the complement of top, and of the constant vector if W is centred
	residuals residuals // of W − top
	total     float64   // the entries' mean square
	noise     float64   // the same for the residuals, by their degrees of freedom, which estimates Δ
	resolved  bool      // the noise is well above float32's rounding
	centred   bool      // each row, or each column, along the short side sums to 0
}

func (o *observation) analyse(ctx context.Context, total float64, seed random.Seed) (s spectrum, err error) {
	short, long := o.size(o.short()), o.size(o.opposite(o.short()))
	s.total, s.rest = total, standard{observation: o, bulk: bulk{size: short}, variance: total}
	if !o.symmetric() {
		s.rest.skew = math.Sqrt(short / long)
	}
	if err := s.findTop(ctx, seed); err != nil {
		return s, err
	}
	if s.residuals, err = o.sumResiduals(ctx, s.top); err != nil {
		return s, err
	}
	s.rest.without = [][]float64{s.top.vectors[o.short()]}
	// A product in float32 errs by under 1e-6 of the stored numbers, and an offset is subtracted in float64.
	unit := *o.unit * *o.unit
	rounding := 1e-11*unit*s.residuals.stored/o.places(0) + 1e-26*total
	s.noise = unit * s.residuals.second / o.places(1)
	s.resolved = s.noise > rounding

	level, sums := constant(o.sizes[o.short()]), make([]float64, int(long))
	if err := o.times[o.opposite(o.short())](ctx, sums, level); err != nil {
		return s, err
	}
	// Data that were centred sum to 0 along the short side, far more nearly than noise would.
	const shareOfNoise = 1e-3
	s.centred = short > 3 && floats.Dot(sums, sums) < shareOfNoise*long*s.noise
	if s.centred {
		s.rest.without = append(s.rest.without, level)
		s.total, s.noise = total*short/(short-1), s.noise*(short-1)/(short-2)
	}
	s.rest.variance = max(s.noise, rounding)
	return s, nil
}

func (s *spectrum) findTop(ctx context.Context, seed random.Seed) error {
	o := s.rest.observation
	top, err := lanczos.Top(ctx, s.rest, lanczos.Options{Tolerance: 1e-3, MaxSteps: 1000, Seed: seed})
	if err != nil {
		return err
	}
	s.steps = top.Steps
	if s.top, err = o.complete(ctx, top.Vector); err != nil {
		return err
	}
	// An error ε in the vector passes for noise of ε² times the total. Where the noise is a small share of the total,
	// a step of power iteration multiplies ε² by that share.
	const dominant = 0.9
	if s.top.size*s.top.size < dominant*s.total*o.size(0)*o.size(o.opposite(0)) || s.top.size < 0 {
		return nil
	}
	for range 2 {
		vector := make([]float64, len(top.Vector))
		if err := o.times[o.short()](ctx, vector, s.top.vectors[o.opposite(o.short())]); err != nil {
			return err
		}
		floats.Scale(1/floats.Norm(vector, 2), vector)
		if s.top, err = o.complete(ctx, vector); err != nil {
			return err
		}
	}
	return nil
}

// height returns the top eigenvalue against the most noise that the data allow: the total, or the residuals' at
// the far end of their χ² law.
func (s spectrum) height() float64 {
	const tail = 1e-4
	whole := s.rest
	whole.variance = min(s.total, s.rest.variance/chiSquared(s.rest.places(1), tail))
	return whole.eigenvalue(s.top.size)
}

// strength returns the t of the spike that makes the top eigenvalue.
func (s spectrum) strength() float64 { return s.rest.strength(s.rest.eigenvalue(s.top.size)) }

// constant returns the unit vector with equal entries.
func constant(size int) []float64 {
	return slices.Repeat([]float64{1 / math.Sqrt(float64(size))}, size)
}

// chiSquared returns a quantile of the mean of so many squared standard normal variables.
func chiSquared(freedom, probability float64) float64 {
	if freedom > 1000 { // Wilson and Hilferty's cube, right to 1e-4 here
		return math.Pow(1-2/(9*freedom)+distuv.UnitNormal.Quantile(probability)*math.Sqrt(2/(9*freedom)), 3)
	}
	return distuv.ChiSquared{K: freedom}.Quantile(probability) / freedom
}
