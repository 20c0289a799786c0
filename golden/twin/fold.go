package twin

import (
	"context"
	"math/big"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

const (
	// foldBits covers the conditioning of the profile, and the flatness of Δ along the branch.
	foldBits = 24
	// firstMove is the share of the pinned overlap by which the secant method first moves it.
	firstMove = 1e-4
	// maxFoldSteps is many times what either iteration needs when it converges.
	maxFoldSteps = 60
)

var errNoFold = errs.Convergence("Newton's method did not reach the fold of the stuck profiles: take a shorter ring")

// fold is a profile at rest, near the least Δ of its branch. The branch is followed by one overlap on the front,
// the pin, and ln Δ takes that one's place among the unknowns.
type fold struct {
	chain
	curve     *Curve
	overlaps  []*big.Float
	delta     *big.Float
	pin       int
	curvature *big.Float // of ln Δ along the branch, as last estimated
}

func newFold(c *Curve, ring chain, profile []float64, delta float64, pin int) *fold {
	f := &fold{chain: ring, curve: c, delta: big.NewFloat(delta), pin: pin}
	for _, overlap := range profile {
		f.overlaps = append(f.overlaps, big.NewFloat(overlap))
	}
	return f
}

// descend moves to the zero of d ln Δ/d m_pin by the secant method. Δ is stationary there, so half the bits of the pin
// give it in full.
func (f *fold) descend(ctx context.Context, bits int) error {
	bits += foldBits
	prec := f.curve.rows.precision(bits)
	var move, lastSlope *big.Float
	for range maxFoldSteps {
		tangent, err := f.correct(ctx, prec, bits)
		if err != nil {
			return err
		}
		slope := tangent[f.pin]
		if move != nil {
			f.curvature = prec.Quo(prec.Sub(slope, lastSlope), move)
		}
		switch {
		case f.curvature == nil:
			move = prec.Mul(f.overlaps[f.pin], big.NewFloat(firstMove))
		case f.curvature.Sign() <= 0:
			return errNoFold
		default:
			move = prec.Quo(slope, prec.New().Neg(f.curvature))
			if f.negligible(move, bits/2) {
				return nil
			}
		}
		lastSlope = slope
		f.overlaps[f.pin] = prec.Add(f.overlaps[f.pin], move)
		f.shift(prec, tangent, move)
	}
	return errNoFold
}

func (f *fold) negligible(move *big.Float, bits int) bool {
	return move.Sign() == 0 || move.MantExp(nil) < f.overlaps[f.pin].MantExp(nil)-bits
}

// shift adds by · direction to the unknowns.
func (f *fold) shift(prec bigfloat.Precision, direction []*big.Float, by *big.Float) {
	for i, rate := range direction {
		if change := prec.Mul(rate, by); i == f.pin {
			f.delta = prec.Add(f.delta, prec.Mul(f.delta, change))
		} else {
			f.overlaps[i] = prec.Add(f.overlaps[i], change)
		}
	}
}

// correct brings the profile to rest by Newton's method, and returns the slopes of the unknowns in m_pin.
func (f *fold) correct(ctx context.Context, prec bigfloat.Precision, bits int) (tangent []*big.Float, err error) {
	for range maxFoldSteps {
		jacobian, byLogDelta, residual, err := f.linearise(ctx, prec, bits)
		if err != nil {
			return nil, err
		}
		tangent = make([]*big.Float, f.size())
		for i, row := range jacobian {
			tangent[i], row[f.pin] = prec.New().Neg(row[f.pin]), byLogDelta[i]
		}
		if !prec.Solve(jacobian, residual, tangent) {
			break
		}
		f.shift(prec, residual, whole(-1))
		residual[f.pin] = prec.Mul(residual[f.pin], f.overlaps[f.pin]) // a change of ln Δ, on the scale of the overlaps
		if !slices.ContainsFunc(residual, func(move *big.Float) bool { return !f.negligible(move, (bits+foldBits)/2) }) {
			return tangent, nil
		}
	}
	return nil, errNoFold
}

// linearise returns the residual m(γ_i) − m_i, with its slopes in the overlaps and in ln Δ.
func (f *fold) linearise(ctx context.Context, prec bigfloat.Precision, bits int) (jacobian [][]*big.Float, byLogDelta, residual []*big.Float, err error) {
	if f.delta.Sign() <= 0 {
		return nil, nil, nil, errNoFold
	}
	blocks, windows := whole(f.window+1), make([]response, f.size()+f.window)
	for k := range windows {
		sum := prec.New()
		for j := k; j <= k+f.window; j++ {
			if i := f.entry(j); i == inSeed {
				sum = prec.Add(sum, prec.Rat(f.curve.rows.v))
			} else if f.overlaps[i].Sign() > 0 { // Rounding may leave a plateau at 0 just below it.
				sum = prec.Add(sum, f.overlaps[i])
			}
		}
		if windows[k], err = f.curve.model.snr(ctx, prec.Quo(sum, blocks), f.delta, bits); err != nil {
			return nil, nil, nil, err
		}
	}
	for i, overlap := range f.overlaps {
		gamma, drift := prec.New(), prec.New()
		for _, g := range windows[i : i+f.window+1] {
			gamma, drift = prec.Add(gamma, g.snr), prec.Add(drift, g.byLogDelta)
		}
		if gamma.MantExp(nil) < -2*int(prec) { // Ahead of a centred tensor's front, γ falls doubly exponentially.
			gamma = prec.New()
		}
		at, err := f.curve.rows.sample(ctx, prec.Quo(gamma, blocks), bits, false)
		if err != nil {
			return nil, nil, nil, err
		}
		gain, row := prec.Quo(at.slope, blocks), slices.Repeat([]*big.Float{prec.New()}, f.size())
		row[i] = whole(-1)
		for k := i; k <= i+f.window; k++ {
			share := prec.Quo(prec.Mul(gain, windows[k].byOverlap), blocks)
			for j := k; j <= k+f.window; j++ {
				if column := f.entry(j); column != inSeed {
					row[column] = prec.Add(row[column], share)
				}
			}
		}
		jacobian, byLogDelta, residual = append(jacobian, row), append(byLogDelta, prec.Mul(gain, drift)), append(residual, prec.Sub(at.overlap, overlap))
	}
	return jacobian, byLogDelta, residual, nil
}
