package twin

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
)

// rectangular has g = α m_V(h)/Δ, where the columns' channel is at h = m/Δ. On the curve α h m_V(h) = γ m(γ). The
// columns add α times their own area to A, and B = α m m_V/2.
type rectangular struct {
	rows, columns *prior
	alpha         *big.Rat
	solved        []balance
}

// balance is a value of h m_V(h), with its h and its slope there.
type balance struct{ load, snr, slope *big.Float }

func (r *rectangular) facts() facts {
	f := facts{
		unit: product(r.rows.unit, r.columns.unit), centred: r.rows.centred && r.columns.centred, firstSign: -1,
		strongest: product(r.alpha, r.columns.v),
	}
	f.energy = product(product(f.strongest, r.rows.v), big.NewRat(1, 2))
	if f.centred {
		// T leaves 0 like γm″/(2v²) + h m_V″/(2v_V²), with h = γv/(√α v_V). So it has the sign of a√α + b.
		signedSquare := func(p *prior) *big.Rat {
			share := quotient(p.firstCurvature(), power(p.v, 3))
			return product(share, new(big.Rat).Abs(share))
		}
		f.firstSign = new(big.Rat).Add(product(r.alpha, signedSquare(r.rows)), signedSquare(r.columns)).Sign()
	}
	return f
}

// spectral is √α v v_V, as a fraction if it is one.
func (r *rectangular) spectral(prec bigfloat.Precision) value {
	moments := product(r.rows.v, r.columns.v)
	root := new(big.Rat).SetFrac(new(big.Int).Sqrt(r.alpha.Num()), new(big.Int).Sqrt(r.alpha.Denom()))
	if power(root, 2).Cmp(r.alpha) == 0 {
		return value{exact: product(root, moments)}
	}
	return value{rest: prec.Mul(prec.Sqrt(prec.Rat(r.alpha)), prec.Rat(moments))}
}

// spectralSNR is α v_V c_v/Δ. With θ = α v v_V/Δ, the columns' squared cosine is c_v = (θ² − α)/(θ(θ + α)).
func (r *rectangular) spectralSNR(delta *big.Rat) *big.Rat {
	theta := quotient(product(r.alpha, product(r.rows.v, r.columns.v)), delta)
	margin := difference(power(theta, 2), r.alpha)
	if margin.Sign() <= 0 {
		return new(big.Rat)
	}
	return quotient(margin, product(r.rows.v, theta.Add(theta, r.alpha)))
}

func (r *rectangular) pointAt(ctx context.Context, rows sample, bits int) (point, error) {
	prec := max(rows.prec, r.columns.precision(bits))
	alpha := prec.Rat(r.alpha)
	h, err := r.columnSNR(ctx, prec, prec.Quo(prec.Mul(rows.gamma, rows.overlap), alpha), bits)
	if err != nil {
		return point{}, err
	}
	columns, err := r.columns.sample(ctx, h, bits, rows.area != nil)
	if err != nil {
		return point{}, err
	}
	e, slope := rows.elasticity()
	columnE, columnSlope := columns.elasticity()
	stiffness := prec.Add(whole(1), columnE)
	pace := prec.Quo(prec.Add(whole(1), e), stiffness) // d ln h/d ln γ
	turn := prec.Sub(prec.Mul(e, columnE), whole(1))
	at := point{
		gamma: rows.gamma, delta: prec.Quo(rows.overlap, h), turn: turn, steepness: prec.Quo(turn, stiffness),
		bend:     prec.Add(prec.Mul(slope, columnE), prec.Mul(prec.Mul(e, columnSlope), prec.Mul(pace, prec.Quo(h, rows.gamma)))),
		energy:   prec.Shift(prec.Mul(alpha, prec.Mul(rows.overlap, columns.overlap)), -1),
		logNoise: max(rows.logNoise, columns.logNoise), greatestTurn: rows.greatestElasticity() * columns.greatestElasticity(),
		otherSNR: nearest(h), otherPace: nearest(pace),
	}
	if rows.area != nil {
		at.area = prec.Add(rows.area, prec.Mul(alpha, columns.area))
	}
	return at, nil
}

// columnSNR solves h m_V(h) = load, from the nearest load solved before. m_V lies between v_V and the best
// linear estimate's overlap, which is at least Var · min(1, h Var)/2.
func (r *rectangular) columnSNR(ctx context.Context, prec bigfloat.Precision, load *big.Float, bits int) (*big.Float, error) {
	twice := prec.Shift(load, 1)
	bracket := bigfloat.Bracket{
		Low:  prec.Shift(prec.Quo(load, prec.Rat(r.columns.v)), -1),
		High: prec.Quo(prec.Add(twice, prec.Sqrt(twice)), prec.Rat(r.columns.variance)), Rising: true,
	}
	if len(r.solved) > 0 {
		distance := func(b balance) float64 {
			return bigfloat.LogAbs(prec.Sub(b.load, load)) - max(bigfloat.LogAbs(b.load), bigfloat.LogAbs(load))
		}
		near := slices.MinFunc(r.solved, func(a, b balance) int { return cmp.Compare(distance(a), distance(b)) })
		bracket.Guess = prec.Add(near.snr, prec.Quo(prec.Sub(load, near.load), near.slope))
	}
	var last balance
	h, err := prec.Root(func(h *big.Float) (value, slope *big.Float, err error) {
		at, err := r.columns.sample(ctx, h, bits, false)
		if err != nil {
			return nil, nil, err
		}
		last = balance{prec.Mul(h, at.overlap), h, prec.Add(at.overlap, prec.Mul(h, at.slope))}
		return prec.Sub(last.load, load), last.slope, nil
	}, bracket, bits+2*max(0, -bracket.High.MantExp(nil)))
	if err != nil {
		return nil, err
	}
	const remembered = 8 // enough for the stretches that are compared in turn
	r.solved = append(r.solved[max(0, len(r.solved)-remembered+1):], balance{load, h, last.slope})
	return h, nil
}

func (r *rectangular) snr(ctx context.Context, overlap, delta *big.Float, bits int) (response, error) {
	prec := r.rows.precision(bits)
	columns, err := r.columns.sample(ctx, prec.Quo(overlap, delta), bits, false)
	if err != nil {
		return response{}, err
	}
	gain := prec.Quo(prec.Rat(r.alpha), delta)
	snr, slope := prec.Mul(gain, columns.overlap), prec.Quo(prec.Mul(gain, columns.slope), delta)
	return response{snr, slope, prec.New().Neg(prec.Add(snr, prec.Mul(overlap, slope)))}, nil
}

func (r *rectangular) roughSNR(ctx context.Context, least float64) (func(overlap, delta float64) float64, error) {
	alpha, _ := r.alpha.Float64()
	v, _ := r.rows.v.Float64()
	columns, err := r.columns.roughOverlap(ctx, v/least)
	return func(overlap, delta float64) float64 { return alpha * columns(overlap/delta) / delta }, err
}

// potential is α I_V(h) + α mmse · mmse_V/(2Δ).
func (r *rectangular) potential(ctx context.Context, mmse, overlap, delta *big.Float, bits int) (*big.Float, error) {
	prec := r.rows.precision(bits)
	h := prec.Quo(overlap, delta)
	weight := prec.Shift(prec.Quo(mmse, delta), -1)
	logError := r.columns.logLeastInformation(bigfloat.LogAbs(h)) - float64(bits)*math.Ln2
	columns, err := r.columns.integrate(ctx, h, tolerance{logError - max(0, bigfloat.LogAbs(weight)), logError}, false)
	if err != nil {
		return nil, err
	}
	return prec.Mul(prec.Rat(r.alpha), prec.Add(columns.information, prec.Mul(weight, columns.mmse))), nil
}

// spikeError is v v_V − m m_V(h) = mmse · v_V + m · mmse_V(h).
func (r *rectangular) spikeError(ctx context.Context, mmse, overlap, delta *big.Float, bits int) (*big.Float, error) {
	prec := r.rows.precision(bits)
	columns := integrals{mmse: prec.Rat(r.columns.variance)}
	if overlap.Sign() > 0 {
		var err error
		if columns, err = r.columns.channel(ctx, prec.Quo(overlap, delta), bits, false); err != nil {
			return nil, err
		}
	}
	return prec.Add(prec.Mul(mmse, prec.Rat(r.columns.v)), prec.Mul(overlap, columns.mmse)), nil
}
