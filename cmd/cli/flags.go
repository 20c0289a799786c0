package cli

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// noiseFlags give Δ in either of two ways.
type noiseFlags struct {
	Delta  *float64 `help:"Noise variance Δ." placeholder:"D" xor:"noise"`
	Lambda *float64 `help:"λ = 1/Δ, in place of --delta." placeholder:"L" xor:"noise"`
}

// optionalDelta returns Δ, or 0 if neither flag was given.
func (f noiseFlags) optionalDelta() (float64, error) {
	switch {
	case f.Delta != nil:
		return *f.Delta, errs.Positive("--delta", *f.Delta)
	case f.Lambda == nil:
		return 0, nil
	}
	if err := errs.Positive("--lambda", *f.Lambda); err != nil {
		return 0, err
	}
	return 1 / *f.Lambda, errs.Positive("Δ = 1/λ", 1 / *f.Lambda)
}

func (f noiseFlags) delta() (float64, error) {
	if f.Delta == nil && f.Lambda == nil {
		return 0, errs.Input("the noise level is missing: give --delta or --lambda")
	}
	return f.optionalDelta()
}

type seedFlag struct {
	Seed uint64 `default:"1" help:"Seed of all random draws."`
}

// maxPoints bounds a sweep, far above what a table or a figure can show.
const maxPoints = 100_000

// sweepFlags give a range of values.
type sweepFlags struct {
	From   *float64 `help:"First value of the sweep." placeholder:"A" and:"sweep"`
	To     *float64 `help:"Last value of the sweep." placeholder:"B" and:"sweep"`
	Points int      `default:"50" help:"Number of values in the sweep."`
	Log    bool     `help:"Space the values evenly in their logarithm."`
}

func (f sweepFlags) values() ([]float64, error) {
	if f.From == nil || f.To == nil {
		return nil, errs.Input("the range is missing: give --from and --to")
	}
	from, to := *f.From, *f.To
	switch {
	case math.IsNaN(to-from) || math.IsInf(to-from, 0):
		return nil, errs.Input("the range is %v to %v: give two finite numbers", from, to)
	case f.Log && (from <= 0 || to <= 0):
		return nil, errs.Input("the range is %v to %v: with --log, give two numbers above 0", from, to)
	case f.Points > maxPoints:
		return nil, errs.Limit("--points is %d, and the limit is %d: split the range", f.Points, maxPoints)
	case f.Points <= 1:
		return []float64{from}, errs.AtLeast("--points", f.Points, 1)
	}
	span := floats.Span
	if f.Log {
		span = floats.LogSpan
	}
	values := span(make([]float64, f.Points), from, to)
	values[0], values[f.Points-1] = from, to
	return values, nil
}
