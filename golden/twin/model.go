package twin

import (
	"context"
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// model is all that depends on how the signal is observed. State evolution is m ← m(g(m)), and each γ > 0 is its
// fixed point at one Δ(γ). Everything is in the units of the priors, where Δ is divided by the model's unit.
type model interface {
	// facts returns what is known exactly.
	facts() facts
	// spectral is Δ_spectral.
	spectral(prec bigfloat.Precision) value
	// spectralSNR is that of the top eigenvector or singular vector of a centred model, or 0 if it tells nothing.
	spectralSNR(delta *big.Rat) *big.Rat
	// pointAt completes the rows' sample, at γ > 0, to a point of the curve.
	pointAt(ctx context.Context, rows sample, bits int) (point, error)
	// snr evaluates g, to a relative error of 2^−bits.
	snr(ctx context.Context, overlap, delta *big.Float, bits int) (response, error)
	// roughSNR returns g in float64, for Δ from least on.
	roughSNR(ctx context.Context, least float64) (func(overlap, delta float64) float64, error)
	// potential returns i_RS − I(γ) at a fixed point, without cancellation.
	potential(ctx context.Context, mmse, overlap, delta *big.Float, bits int) (*big.Float, error)
	// spikeError returns the mean square error on the spike's entries, likewise.
	spikeError(ctx context.Context, mmse, overlap, delta *big.Float, bits int) (*big.Float, error)
}

type facts struct {
	unit      *big.Rat
	centred   bool     // γ = 0 is a fixed point at every Δ
	firstSign int      // of the slope of Δ(γ) just after 0, or 0 if it starts flat
	energy    *big.Rat // B at m = v
	strongest *big.Rat // bounds Δ·g
}

// response is g with its slopes in m and in ln Δ.
type response struct{ snr, byOverlap, byLogDelta *big.Float }

// point is the curve at one γ. Up to a term in Δ alone, the potential is A − B/Δ. Along the curve dA = dB/Δ(γ), so it
// is stationary at the fixed points.
type point struct {
	gamma, delta *big.Float
	turn, bend   *big.Float // T = (γm′/m)(mg′/g) − 1, which has the sign of the slope of Δ(γ), and dT/dγ
	steepness    *big.Float // d ln Δ/d ln γ
	area, energy *big.Float // A and B; A only if the sample has it

	logNoise     float64 // bounds the error of T
	greatestTurn float64 // bounds T + 1 from here on
	otherSNR     float64 // of another channel that the scan must resolve, or 0
	otherPace    float64 // d ln otherSNR/d ln γ
}

func newModel(rows *prior, m spike.Model) model {
	if m.Kind == spike.Rectangular {
		return &rectangular{rows: rows, columns: newPrior(m.Columns.Spec), alpha: m.ExactAlpha}
	}
	return tensor{rows, m.Order()}
}

// tensor has g = m^(p−1)/Δ and B = m^p/(2p). The paper's model is p = 2.
type tensor struct {
	*prior
	order int
}

func (t tensor) facts() facts {
	f := facts{
		unit: power(t.unit, t.order), centred: t.centred, firstSign: -1,
		energy: quotient(power(t.v, t.order), big.NewRat(int64(2*t.order), 1)), strongest: power(t.v, t.order-1),
	}
	switch {
	case t.centred && t.order > 2:
		f.firstSign = 1
	case t.centred:
		f.firstSign = t.firstCurvature().Sign()
	}
	return f
}

func (t tensor) spectral(bigfloat.Precision) value {
	if t.order > 2 {
		return value{}
	}
	return value{exact: power(t.v, 2)}
}

// spectralSNR is (v² − Δ)/(vΔ).
func (t tensor) spectralSNR(delta *big.Rat) *big.Rat {
	margin := difference(power(t.v, 2), delta)
	if t.order > 2 || margin.Sign() <= 0 {
		return new(big.Rat)
	}
	return quotient(margin, product(t.v, delta))
}

func (t tensor) pointAt(_ context.Context, rows sample, _ int) (point, error) {
	prec, degree := rows.prec, whole(t.order-1)
	e, slope := rows.elasticity()
	turn := prec.Sub(prec.Mul(degree, e), whole(1))
	return point{
		gamma: rows.gamma, delta: prec.Quo(prec.Pow(rows.overlap, t.order-1), rows.gamma),
		turn: turn, bend: prec.Mul(degree, slope), steepness: turn,
		area: rows.area, energy: prec.Quo(prec.Pow(rows.overlap, t.order), whole(2*t.order)),
		logNoise: rows.logNoise, greatestTurn: float64(t.order-1) * rows.greatestElasticity(),
	}, nil
}

func (t tensor) snr(_ context.Context, overlap, delta *big.Float, bits int) (response, error) {
	prec := t.precision(bits)
	ratio := prec.Quo(prec.Pow(overlap, t.order-2), delta)
	snr := prec.Mul(ratio, overlap)
	return response{snr, prec.Mul(ratio, whole(t.order-1)), prec.New().Neg(snr)}, nil
}

func (t tensor) roughSNR(context.Context, float64) (func(overlap, delta float64) float64, error) {
	return func(overlap, delta float64) float64 { return math.Pow(overlap, float64(t.order-1)) / delta }, nil
}

// potential is (v^p − p v m^(p−1) + (p − 1) m^p)/(2pΔ) = E² Σ (k + 1) m^k v^(p−2−k)/(2pΔ), for k up to p − 2.
func (t tensor) potential(_ context.Context, mmse, overlap, delta *big.Float, bits int) (*big.Float, error) {
	prec := t.precision(bits)
	sum := prec.New()
	for k := range t.order - 1 {
		sum = prec.Add(prec.Mul(sum, prec.Rat(t.v)), prec.Mul(whole(k+1), prec.Pow(overlap, k)))
	}
	return prec.Quo(prec.Mul(sum, prec.Mul(mmse, mmse)), prec.Mul(whole(2*t.order), delta)), nil
}

// spikeError is v^p − m^p = E Σ m^k v^(p−1−k), for k up to p − 1.
func (t tensor) spikeError(_ context.Context, mmse, overlap, _ *big.Float, bits int) (*big.Float, error) {
	prec := t.precision(bits)
	sum := prec.New()
	for k := range t.order {
		sum = prec.Add(prec.Mul(sum, prec.Rat(t.v)), prec.Pow(overlap, k))
	}
	return prec.Mul(sum, mmse), nil
}
