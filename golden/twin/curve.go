package twin

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

const (
	// The scan for turning points starts at γ = scanStart, in units where the atoms span 1, and
	// advances by scanRatio. It first tries scanBits, and doubles them while a sign is in doubt.
	scanStart   = 0.125
	scanRatio   = 1.125
	scanBits    = 40
	maxScanBits = 1280
)

var errUnresolved = errors.New("a sign is within rounding error")

// curve is Δ(γ) = m(γ)/γ, on which every fixed point with γ > 0 lies. It turns at the zeros of G = γm′ − m.
type curve struct {
	*prior
	turns     []bigfloat.Bracket // by rising γ; Rising at a minimum of Δ; Guess is the latest estimate
	lostBits  int                // to the closeness of a tricritical point
	bits      int
	precision bigfloat.Precision

	// Set by refine. Stretch i runs from knots[i] to knots[i+1], or to ∞.
	knots []knot
}

// knot is the start of the curve or a turning point.
type knot struct{ gamma, delta *big.Float }

func byDelta(a, b knot) int { return a.delta.Cmp(b.delta) }

// point is the channel at one γ.
type point struct {
	gamma, overlap, slope, curvature *big.Float
	turn                             *big.Float // G
	area                             *big.Float // Ψ = ½∫m = vγ/2 − I, if asked for
}

func newCurve(ctx context.Context, p *prior) (*curve, error) {
	for bits := scanBits; bits <= maxScanBits; bits *= 2 {
		c := &curve{prior: p}
		c.aimAt(bits)
		if err := c.scan(ctx); !errors.Is(err, errUnresolved) {
			c.lostBits = bits - scanBits
			return c, err
		}
	}
	return nil, errs.Convergence("%d bits cannot tell whether Δ(γ) turns: move the prior off its tricritical point", maxScanBits)
}

func (c *curve) aimAt(bits int) {
	c.bits = bits + c.lostBits
	// m = v − mmse cancels up to v/Var², and more near γ = 0, which at adds.
	c.precision = bigfloat.Precision(float64(c.bits+64) + (logRat(c.v)-2*c.logVariance)/math.Ln2)
}

// logNoise is the absolute error allowed in m and G. Near a tricritical point at γ = 0, G is of order γ³.
func (c *curve) logNoise(gamma *big.Float) float64 {
	logGamma := bigfloat.LogAbs(gamma)
	return c.logLeastGain(logGamma) + 2*min(0, logGamma) - float64(c.bits)*math.Ln2
}

func (c *curve) at(ctx context.Context, gamma *big.Float, withArea bool) (point, error) {
	prec := c.precision
	if gamma.Sign() == 0 {
		slope := product(c.variance, c.variance)
		curvature := new(big.Rat).Sub(product(c.thirdMoment, c.thirdMoment), product(big.NewRat(2, 1), product(slope, c.variance)))
		return point{gamma, prec.Rat(c.meanSquared), prec.Rat(slope), prec.Rat(curvature), prec.Rat(new(big.Rat).Neg(c.meanSquared)), gamma}, nil
	}
	allowed := tolerance{c.logNoise(gamma), math.Inf(1)}
	if withArea {
		allowed.information = allowed.mmse + bigfloat.LogAbs(gamma)
	}
	sums, err := c.integrate(ctx, gamma, allowed, true)
	if err != nil {
		return point{}, err
	}
	prec += bigfloat.Precision(3 * max(0, -gamma.MantExp(nil)))
	v := prec.Rat(c.v)
	at := point{gamma: gamma, overlap: prec.Sub(v, sums.mmse), slope: sums.slope, curvature: sums.curvature}
	at.turn = prec.Sub(prec.Mul(gamma, at.slope), at.overlap)
	if withArea {
		at.area = prec.Sub(prec.Shift(prec.Mul(v, gamma), -1), sums.information)
	}
	return at, nil
}

// scan brackets the zeros of G.
func (c *curve) scan(ctx context.Context) error {
	left, err := c.at(ctx, new(big.Float), false)
	if err != nil {
		return err
	}
	for gamma := scanStart; gamma == scanStart || !c.fallsBeyond(left); gamma *= scanRatio {
		right, err := c.resolved(ctx, big.NewFloat(gamma))
		if err != nil {
			return err
		}
		if left.turn.Sign() == 0 { // A centred prior: G leaves 0 like γ² m″(0)/2.
			left.turn = left.curvature
		}
		if err := c.scanCell(ctx, left, right); err != nil {
			return err
		}
		left = right
	}
	return nil
}

// fallsBeyond reports whether G < 0 from a point on. For any L ≥ 3, γm′ ≤ L·mmse + 3√L exp(−L/2)/γ, which
// falls with γ while m rises. docs/methods/certificates.md has the proof, as (C3).
func (c *curve) fallsBeyond(at point) bool {
	gamma, _ := at.gamma.Float64()
	overlap, _ := at.overlap.Float64()
	mmse, _ := c.precision.Sub(c.precision.Rat(c.v), at.overlap).Float64()
	level := max(3, 2*math.Log(200/(gamma*overlap)))
	return level*mmse+3*math.Sqrt(level)*math.Exp(-level/2)/gamma < 0.9*overlap
}

func (c *curve) resolved(ctx context.Context, gamma *big.Float) (point, error) {
	at, err := c.at(ctx, gamma, false)
	if err == nil && bigfloat.LogAbs(at.turn) < c.logNoise(gamma)+12 {
		err = errUnresolved
	}
	return at, err
}

// scanCell also finds a pair of zeros between two nodes, from the extremum of G, where G′ = γm″ vanishes.
func (c *curve) scanCell(ctx context.Context, left, right point) error {
	sign := left.turn.Sign()
	if sign*right.turn.Sign() < 0 {
		c.turns = append(c.turns, bigfloat.Bracket{Low: left.gamma, High: right.gamma, Rising: sign < 0})
		return nil
	}
	size := bigfloat.LogAbs
	reach := 2*size(right.gamma) + max(size(left.curvature), size(right.curvature))
	if sign*left.curvature.Sign() >= 0 || sign*right.curvature.Sign() <= 0 || reach < min(size(left.turn), size(right.turn)) {
		return nil
	}
	prec, last := c.precision, right
	gamma, err := prec.Root(func(gamma *big.Float) (value, slope *big.Float, err error) {
		at, err := c.at(ctx, gamma, false)
		if err != nil {
			return nil, nil, err
		}
		slope, last = prec.Quo(prec.Sub(at.curvature, last.curvature), prec.Sub(gamma, last.gamma)), at
		return at.curvature, slope, nil
	}, bigfloat.Bracket{Low: left.gamma, High: right.gamma, Rising: sign > 0}, c.bits)
	if err != nil {
		return err
	}
	extremum, err := c.resolved(ctx, gamma)
	if err == nil && extremum.turn.Sign() != sign {
		c.turns = append(c.turns, bigfloat.Bracket{Low: left.gamma, High: gamma, Rising: sign < 0}, bigfloat.Bracket{Low: gamma, High: right.gamma, Rising: sign > 0})
	}
	return err
}

// refine locates the turning points to the given bits.
func (c *curve) refine(ctx context.Context, bits int) error {
	c.aimAt(bits)
	prec := c.precision
	c.knots = []knot{{new(big.Float), new(big.Float).SetInf(false)}}
	if c.centred {
		c.knots[0].delta = prec.Rat(product(c.v, c.v))
	}
	for i := range c.turns {
		var last point
		gamma, err := prec.Root(func(gamma *big.Float) (value, slope *big.Float, err error) {
			if last, err = c.at(ctx, gamma, false); err != nil {
				return nil, nil, err
			}
			return last.turn, prec.Mul(gamma, last.curvature), nil
		}, c.turns[i], c.bits)
		if err != nil {
			return err
		}
		// Δ is stationary here, so the last iterate gives it in full.
		c.turns[i].Guess, c.knots = gamma, append(c.knots, knot{gamma, prec.Quo(last.overlap, last.gamma)})
	}
	return nil
}

// falls reports whether Δ(γ) falls on a stretch. The last one does.
func (c *curve) falls(stretch int) bool { return (len(c.turns)-stretch)%2 == 0 }

// fixedPoint returns the γ inside a stretch at which Δ(γ) = delta or, if there is none, the end that comes
// nearest. Stretch −1 is the single point γ = 0. The search starts at guess, if that is not nil.
func (c *curve) fixedPoint(stretch int, delta, guess *big.Float, evaluate func(gamma *big.Float) (point, error)) (gamma *big.Float, inside bool, err error) {
	prec, falls := c.precision, c.falls(stretch)
	left, right := c.knots[max(stretch, 0)], knot{prec.Shift(prec.Quo(prec.Rat(c.v), delta), 1), new(big.Float)}
	if stretch < len(c.turns) {
		right = c.knots[stretch+1]
	}
	direction := 1
	if falls {
		direction = -1
	}
	switch {
	case direction*delta.Cmp(left.delta) <= 0:
		return left.gamma, false, nil
	case direction*delta.Cmp(right.delta) >= 0:
		return right.gamma, false, nil
	}
	gamma, err = prec.Root(func(gamma *big.Float) (value, slope *big.Float, err error) {
		at, err := evaluate(gamma)
		if err != nil {
			return nil, nil, err
		}
		return prec.Sub(prec.Mul(gamma, delta), at.overlap), prec.Sub(delta, at.slope), nil
	}, bigfloat.Bracket{Low: left.gamma, High: right.gamma, Rising: falls, Guess: guess}, c.bits)
	return gamma, true, err
}
