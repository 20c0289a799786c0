package twin

import (
	"context"
	"math/big"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// ThresholdValues are the thresholds of a prior. One that is infinite or absent is empty.
type ThresholdValues struct {
	AMP           Decimal    `json:"delta_amp"`
	RS            Decimal    `json:"delta_rs"`
	Spinodal      Decimal    `json:"delta_spinodal"`
	Spectral      Decimal    `json:"delta_spectral"`
	Transitions   []Decimal  `json:"transitions"`    // each Δ at which min i_RS is not analytic, rising
	Jumps         int        `json:"jumps"`          // how many of them are jumps; a continuous one can only come last
	TurningPoints int        `json:"turning_points"` // of Δ(γ), as found by a scan; package certify proves the count
	Lambda        [4]Decimal `json:"-"`              // 1/Δ for the four thresholds, in the order above
}

// Thresholds is [Curve.Thresholds] for the paper's model.
func Thresholds(ctx context.Context, s *spec.Spec, digits int) (ThresholdValues, error) {
	c, err := Analyse(ctx, s, spike.Model{})
	if err != nil {
		return ThresholdValues{}, err
	}
	return c.Thresholds(ctx, digits)
}

// Thresholds computes every threshold.
func (c *Curve) Thresholds(ctx context.Context, digits int) (ThresholdValues, error) {
	if err := CheckDigits(digits); err != nil {
		return ThresholdValues{}, err
	}
	ctx, step := progress.Start(ctx, 2)
	defer step()
	solver := &thresholdSolver{Curve: c, crossings: map[[2]int]*crossing{}}
	// Cheap runs leave starting points from which a costly one needs a single Newton step.
	for _, bits := range slices.Compact([]int{scanBits, max(scanBits, firstBits(digits)/2+8)}) {
		if _, err := solver.run(ctx, bits); err != nil {
			return ThresholdValues{}, err
		}
	}
	step()
	rounded, err := confirm(digits, func(bits int) ([]value, error) { return solver.run(ctx, bits) })
	if err != nil {
		return ThresholdValues{}, err
	}
	return ThresholdValues{
		AMP: rounded[0], RS: rounded[1], Spinodal: rounded[2], Spectral: rounded[3], Lambda: [4]Decimal(rounded[4:8]),
		Transitions: rounded[8:], Jumps: solver.jumpCount, TurningPoints: len(c.turns),
	}, nil
}

type thresholdSolver struct {
	*Curve
	crossings map[[2]int]*crossing // by pair of stretches
	jumpCount int
}

// crossing is the latest estimate of where two stretches have the same least potential.
type crossing struct {
	delta  *big.Float
	gammas [2]*big.Float
}

// run returns Δ_AMP, Δ_RS, Δ_spinodal, Δ_spectral, their inverses, and then the transitions.
func (t *thresholdSolver) run(ctx context.Context, bits int) ([]value, error) {
	if err := t.refine(ctx, bits); err != nil {
		return nil, err
	}
	values := []value{t.start(), t.start(), {}, t.model.spectral(t.precision)}
	var jumps []value
	final := 0 // the stretch on which the minimiser ends
	if len(t.turns) > 0 {
		lowest, highest := slices.MinFunc(t.knots, byDelta), slices.MaxFunc(t.knots[1:], byDelta)
		var err error
		if jumps, final, err = t.jumps(ctx, lowest.delta, highest.delta); err != nil {
			return nil, err
		}
		if lowest.gamma.Sign() > 0 {
			values[0] = value{rest: lowest.delta}
		}
		values[1], values[2] = jumps[0], value{rest: t.knots[len(t.turns)].delta}
	}
	values, t.jumpCount = append(values, jumps...), len(jumps)
	// A centred prior's minimiser may be left to slide down the first stretch to γ = 0.
	if t.centred && final == 0 && (jumps == nil || jumps[len(jumps)-1].rest.Cmp(t.knots[0].delta) < 0) {
		values = append(values, t.start())
	}
	for i := range values {
		values[i] = values[i].times(t.unit)
	}
	return slices.Insert(values, 4, values[0].inverse(), values[1].inverse(), values[2].inverse(), values[3].inverse()), nil
}

// jumps follows the minimiser as Δ rises. It starts on the last stretch, and moves each time to the
// falling stretch of smaller γ that first matches its potential. It also returns the stretch reached last.
func (t *thresholdSolver) jumps(ctx context.Context, low, high *big.Float) (jumps []value, current int, err error) {
	for current = len(t.turns); current > 0; {
		var first *big.Float
		next := 0
		for rival := current - 2; rival >= -1; rival -= 2 {
			pair := [2]int{rival, current}
			if t.crossings[pair] == nil { // Start high in the loop between them, as most crossings lie there.
				top := slices.MaxFunc(t.knots[rival+1:current+1], byDelta).delta
				t.crossings[pair] = &crossing{delta: t.precision.Sub(top, t.precision.Shift(t.precision.Sub(top, low), -2))}
			}
			delta, err := t.precision.Root(func(delta *big.Float) (value, slope *big.Float, err error) {
				return t.excess(ctx, pair, delta)
			}, bigfloat.Bracket{Low: low, High: high, Rising: true, Guess: t.crossings[pair].delta}, t.bits)
			if err != nil {
				return nil, 0, err
			}
			t.crossings[pair].delta = delta
			if first == nil || delta.Cmp(first) <= 0 {
				first, next = delta, rival
			}
		}
		jumps, current = append(jumps, value{rest: first}), next
	}
	return jumps, current, nil
}

// excess returns Δ times the difference of the least potentials, A − B/Δ, on the second stretch and on the first.
// Its slope is that at fixed γ, which is exact where the potentials are equal.
func (t *thresholdSolver) excess(ctx context.Context, pair [2]int, delta *big.Float) (value, slope *big.Float, err error) {
	prec, gammas := t.precision, &t.crossings[pair].gammas
	var ends [2]point
	for i, stretch := range pair {
		// The potential is stationary at a fixed point, so the last iterate gives it in full. In the
		// first run the iterates are too many to each take the area.
		gammas[i], _, err = t.fixedPoint(stretch, delta, gammas[i], func(gamma *big.Float) (_ point, err error) {
			ends[i], err = t.at(ctx, gamma, t.bits > scanBits+t.lostBits)
			return ends[i], err
		})
		if err == nil && ends[i].area == nil {
			ends[i], err = t.at(ctx, gammas[i], true)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	slope = prec.Sub(ends[1].area, ends[0].area)
	return prec.Sub(prec.Mul(slope, delta), prec.Sub(ends[1].energy, ends[0].energy)), slope, nil
}
