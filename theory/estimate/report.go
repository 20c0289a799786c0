package estimate

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// report turns the factors' fields into posterior moments and priors, in the user's units.
func (j *job) report() (err error) {
	units := slices.Repeat([]float64{j.scale}, len(j.factors))
	if !slices.ContainsFunc(j.factors, func(f *factor) bool { return f.given != nil }) {
		// The sign makes the rows' mean positive or, within three standard errors of 0, their skew.
		p := j.factors[0].Prior
		lean := p.Mean
		if p.Mean*p.Mean*j.size(0) <= 9*p.Variance {
			lean = p.CentralMoment(3)
		}
		floats.Scale(math.Copysign(1, lean), units)
		j.Unscaled = !j.symmetric()
		if j.Unscaled {
			size := j.scale * math.Sqrt(j.factors[1].Prior.V)
			units[0], units[1] = units[0]*size, units[1]/size
		}
	}
	for side, f := range j.factors {
		out := Factor{Mean: make([]float64, len(f.Field)), Variance: make([]float64, len(f.Field)), Prior: j.given[side]}
		f.Prior.Denoiser(f.Precision).Apply(out.Mean, out.Variance, f.Field)
		floats.Scale(units[side], out.Mean)
		floats.Scale(units[side]*units[side], out.Variance)
		if f.given == nil {
			// A component's mean is that of its entries' fields, which costs them 1/A in all.
			f.fitting = units[side] * units[side] * float64(len(f.Prior.Components)) / (j.size(side) * f.Precision)
			if out.Prior, err = prior.New(rounded(scaled(f.Prior.Components, units[side]))); err != nil {
				return err
			}
		}
		if side == 0 {
			j.Mean, j.Variance, j.Prior = out.Mean, out.Variance, out.Prior
		} else {
			j.Columns = &out
		}
	}
	return j.nameModel()
}

// nameModel sets the model of a table whose columns have a prior.
func (j *job) nameModel() (err error) {
	if j.Columns != nil && j.Columns.Prior != nil {
		j.Model, err = spike.Parse(fmt.Sprintf("rectangular:%d/%d", j.sizes[1], j.sizes[0]), j.Columns.Prior.String())
	}
	return err
}

// rounded keeps six digits of a learnt prior, which is more than the data give, and of the distance between means.
func rounded(parts []prior.Component) []prior.Component {
	round := func(x float64, digits int) float64 {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it was just written
		return x
	}
	short := slices.Clone(parts)
	for k, part := range parts {
		digits := 6
		for _, other := range parts {
			if gap := math.Abs(other.Mean - part.Mean); gap > 0 && gap < math.Abs(part.Mean) {
				digits = max(digits, 6+int(math.Log10(math.Abs(part.Mean)/gap)))
			}
		}
		short[k] = prior.Component{Mass: round(part.Mass, 6), Mean: round(part.Mean, digits), Variance: round(part.Variance, 6)}
	}
	return short
}
