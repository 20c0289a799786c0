package replica

import (
	"context"

	"github.com/spikecheck/spikecheck/numerics/roots"
)

// Turn is a turning point of the curve of fixed points Δ(γ).
type Turn struct {
	SNR, Delta float64
	Maximum    bool
}

// site is a point of the curve, in the channels' inner units.
type site struct {
	rows, columns probe
	// excess is m′g′ − 1, the slope of state evolution less 1. It has the sign of dΔ/dγ.
	excess float64
	// bend is (w·excess)′/w for a positive function w of γ, which the law chooses.
	bend float64
}

// scanner is the part of a [law] that lays sites along the curve.
type scanner interface {
	originSite() site
	// firstSite lies before every turning point.
	firstSite() site
	// nextSite is near enough that the bend changes sign at most once on the way.
	nextSite(left site) site
	siteAfter(earlier site, snr float64) site
	siteDelta(s site) float64
	// pastEveryTurn reports whether a bound shows that the curve only falls from here on.
	pastEveryTurn(s site) bool
	// straightBelow is the γ up to which no channel has passed [straightLimit].
	straightBelow() float64
}

// turnTolerance is on γ. Δ is stationary there, so its own error is the square of this.
const turnTolerance = 1e-9

// TurningPoints finds the turning points of Δ(γ) by rising γ, at a fraction of the cost of [Analyse].
//
// They are the fixed points at which state evolution has slope 1: for the paper's model, the zeros of γm′ − m. That is
// monotone between the zeros of its derivative, so splitting there finds a pair however close together they are.
func (c *Channel) TurningPoints(ctx context.Context) ([]Turn, error) {
	var found []Turn
	for left := c.law.firstSite(); !c.law.pastEveryTurn(left); {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		right := c.law.nextSite(left)
		ends := []site{right}
		if mayHidePair(left, right) {
			extremum, err := c.extremumBetween(left, right)
			if err != nil {
				return nil, err
			}
			ends = []site{extremum, right}
		}
		start := left
		for _, end := range ends {
			if start.rising() != end.rising() {
				turn, err := c.turnBetween(left, start, end)
				if err != nil {
					return nil, err
				}
				found = append(found, turn)
			}
			start = end
		}
		left = right
	}
	return found, nil
}

func (s site) rising() bool { return s.excess > 0 }

// mayHidePair reports whether the excess has one sign at both sites, and between them heads for zero and turns back.
func mayHidePair(left, right site) bool {
	rising := left.rising()
	return rising == right.rising() && (left.bend > 0) != rising && (right.bend > 0) == rising
}

func (c *Channel) extremumBetween(left, right site) (site, error) {
	bracket := roots.Bracket{A: left.rows.SNR, B: right.rows.SNR, FA: left.bend, FB: right.bend}
	snr, err := roots.Secant(func(snr float64) float64 { return c.law.siteAfter(left, snr).bend }, bracket, turnTolerance)
	return c.law.siteAfter(left, snr), err
}

func (c *Channel) turnBetween(earlier, start, end site) (Turn, error) {
	last := start // within the tolerance of the turn, once the search has ended
	if end.excess == 0 {
		last = end
	}
	snr, err := roots.Newton(func(snr float64) (float64, float64) {
		last = c.law.siteAfter(earlier, snr)
		return last.excess, last.bend
	}, roots.Bracket{A: start.rows.SNR, B: end.rows.SNR, FA: start.excess, FB: end.excess}, turnTolerance)
	return Turn{SNR: snr / c.unit / c.unit, Delta: c.law.siteDelta(last), Maximum: start.rising()}, err
}

// SNRRange returns the γ between which the curve Δ(γ) has its shape. Below low the overlap, and that of any columns,
// is a straight line to one part in a million. Above high the curve only falls.
func (c *Channel) SNRRange() (low, high float64) { return c.snrRange() }

func (c *Channel) findSNRRange() (low, high float64) {
	high = 1
	for origin := c.law.originSite(); !c.law.pastEveryTurn(c.law.siteAfter(origin, high)); {
		high *= 2
	}
	return c.law.straightBelow() / c.unit / c.unit, high / c.unit / c.unit
}
