package twin

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
)

const (
	// The scan for turning points starts where no channel is past γ = scanStart, in its prior's units, and advances
	// none by more than scanRatio. It first tries scanBits, and doubles them while a sign is in doubt.
	scanStart   = 0.125
	scanRatio   = 1.125
	scanBits    = 40
	maxScanBits = 1280
	// doubtNats is how far above its noise T must be for its sign to count.
	doubtNats = 12
	// fallsFor ends the scan: T + 1 is under it from there on.
	fallsFor = 0.9
)

var errUnresolved = errors.New("a sign is within rounding error")

// scan brackets the zeros of T.
func (c *Curve) scan(ctx context.Context) error {
	// Only signs count at γ = 0. Unless the model is centred, T rises from −1 there.
	left := point{gamma: new(big.Float), turn: whole(c.firstSign), bend: new(big.Float)}
	if !c.centred {
		left.bend.SetInf(false)
	}
	right, err := c.resolved(ctx, big.NewFloat(scanStart))
	for err == nil && right.otherSNR > scanStart {
		right, err = c.resolved(ctx, big.NewFloat(nearest(right.gamma)*math.Sqrt(scanStart/right.otherSNR)/2))
	}
	for err == nil {
		if err = c.scanCell(ctx, left, right); err != nil || right.greatestTurn < fallsFor {
			break
		}
		left = right
		right, err = c.resolved(ctx, big.NewFloat(nearest(left.gamma)*math.Pow(scanRatio, 1/max(1, left.otherPace))))
	}
	return err
}

func (c *Curve) resolved(ctx context.Context, gamma *big.Float) (point, error) {
	at, err := c.at(ctx, gamma, false)
	if err == nil && bigfloat.LogAbs(at.turn) < at.logNoise+doubtNats {
		err = errUnresolved
	}
	return at, err
}

// scanCell also finds a pair of zeros between two nodes, from the extremum of T.
func (c *Curve) scanCell(ctx context.Context, left, right point) error {
	sign := left.turn.Sign()
	if sign*right.turn.Sign() < 0 {
		c.turns = append(c.turns, bigfloat.Bracket{Low: left.gamma, High: right.gamma, Rising: sign < 0})
		return nil
	}
	size := bigfloat.LogAbs
	reach := size(right.gamma) + max(size(left.bend), size(right.bend))
	if sign*left.bend.Sign() >= 0 || sign*right.bend.Sign() <= 0 || reach < min(size(left.turn), size(right.turn)) {
		return nil
	}
	prec, last := c.precision, right
	gamma, err := prec.Root(func(gamma *big.Float) (value, slope *big.Float, err error) {
		at, err := c.at(ctx, gamma, false)
		if err != nil {
			return nil, nil, err
		}
		slope, last = prec.Quo(prec.Sub(at.bend, last.bend), prec.Sub(gamma, last.gamma)), at
		return at.bend, slope, nil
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
