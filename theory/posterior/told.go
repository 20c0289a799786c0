package posterior

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Told is the information per variable that remains when each entry is told all the others, and so faces a scalar
// channel. An integral from the signal starts there. It is found by a quadrature of this package's own.
type Told struct {
	// Entries is that of one entry, or of one row.
	Entries float64
	// Columns is I(v; W | u)/n in the rectangular model, and otherwise 0.
	Columns float64
}

// ToldAccuracy bounds the relative error of both parts of a [Told].
const ToldAccuracy = 1e-6

// ToldInformation returns the Told of a model at noise level delta.
//
// An entry of a tensor of order p takes part in n^(p−1)/(p−1)! observations, whose signal-to-noise ratios add up to
// v^(p−1)/Δ. A column of the rectangular model sees the rows at v/Δ, and a row sees the αn estimated columns.
func ToldInformation(ctx context.Context, model spike.Model, p *prior.Prior, delta float64) (Told, error) {
	var told Told
	snr := math.Pow(p.V, float64(model.Order())) / delta // at the scale v = 1, as alone takes it
	if model.Kind == spike.Rectangular {
		columnSNR := p.V * model.Columns.V / delta
		column, err := newSite(model.Columns).alone(ctx, columnSNR)
		if err != nil {
			return told, err
		}
		told.Columns, snr = model.Alpha*column.information, model.Alpha*(1-column.mmse)*columnSNR
	}
	entry, err := newSite(p).alone(ctx, snr)
	told.Entries = entry.information
	return told, err
}

// A lone variable is one seen through √γ S + Z, at the scale v = 1.
type lone struct {
	information, mmse float64
	// fading is the rise in γ over which the error falls by a factor e: E σ/E σ².
	fading float64
}

// alone integrates over the field. Within one component it is a Gaussian t, and the trapezoid rule converges
// geometrically. A Gaussian component is represented by s = E[S | t], whose residual variance gives the last term.
func (s *site) alone(ctx context.Context, snr float64) (lone, error) {
	const reach, coarsest, mostRefined = 9, 0.1, 2000
	var (
		result          lone
		varianceSquared float64
	)
	for _, c := range s.components {
		if err := ctx.Err(); err != nil {
			return result, err
		}
		sharpness := snr * c.Variance
		spread, step := math.Sqrt(snr)*math.Sqrt(1+sharpness), coarsest/min(mostRefined, math.Sqrt(1+sharpness))
		for t := step/2 - reach; t < reach; t += step {
			mass := c.Mass * step * math.Exp(-t*t/2) / math.Sqrt(2*math.Pi)
			first, second := s.condition(pull{Origin: c.Mean + sharpness*t/spread, Field: snr * t / spread, Precision: snr})
			sigma := max(0, second-first*first)
			result.information -= mass * (s.top + math.Log(s.total))
			result.mmse, varianceSquared = result.mmse+mass*sigma, varianceSquared+mass*sigma*sigma
		}
		result.information -= c.Mass * sharpness / (1 + sharpness) / 2
	}
	result.fading = snr
	if varianceSquared > 0 {
		result.fading = result.mmse / varianceSquared
	}
	return result, nil
}
