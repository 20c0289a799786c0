// Package chebyshev interpolates a smooth function and its slope by polynomials, piece by piece.
package chebyshev

import (
	"math"
	"sync"
)

const (
	terms = 16
	// maxHalvings stops the refinement where rounding in the function hides the decay of the series.
	maxHalvings = 8
)

// Interpolant approximates a pair of functions on an interval. It is one series for each, or two halves.
type Interpolant struct {
	middle, scale float64
	series        [terms][2]float64
	halves        *[2]Interpolant
}

// cosines[k][j] is T_k at node j.
var cosines = sync.OnceValue(func() *[terms][terms]float64 {
	var table [terms][terms]float64
	for k := range terms {
		for j := range terms {
			table[k][j] = math.Cos(math.Pi * float64(k*(2*j+1)%(4*terms)) / (2 * terms))
		}
	}
	return &table
})

// Fit halves [a, b] until the last two coefficients of the value sum to less than tolerance times its
// least size on the piece. The companion, such as a slope, is fitted on the same pieces.
func Fit(f func(x float64) (value, companion float64), a, b, tolerance float64) *Interpolant {
	p := new(Interpolant)
	p.fit(f, a, b, tolerance, maxHalvings)
	return p
}

func (p *Interpolant) fit(f func(float64) (float64, float64), a, b, tolerance float64, halvings int) {
	p.middle, p.scale = (a+b)/2, 2/(b-a)
	table, least := cosines(), math.Inf(1)
	for j, node := range table[1] {
		value, companion := f(p.middle + node/p.scale)
		least = min(least, math.Abs(value))
		for k := range terms {
			p.series[k][0] += value * table[k][j] * (2.0 / terms)
			p.series[k][1] += companion * table[k][j] * (2.0 / terms)
		}
	}
	if halvings > 0 && math.Abs(p.series[terms-1][0])+math.Abs(p.series[terms-2][0]) > tolerance*least {
		p.halves = new([2]Interpolant)
		p.halves[0].fit(f, a, p.middle, tolerance, halvings-1)
		p.halves[1].fit(f, p.middle, b, tolerance, halvings-1)
	}
}

// At evaluates both functions by Clenshaw's recurrence.
func (p *Interpolant) At(x float64) (value, companion float64) {
	for p.halves != nil {
		if x < p.middle {
			p = &p.halves[0]
		} else {
			p = &p.halves[1]
		}
	}
	t := (x - p.middle) * p.scale
	var a1, a2, b1, b2 float64
	for k := terms - 1; k > 0; k-- {
		a1, a2 = 2*t*a1+(p.series[k][0]-a2), a1
		b1, b2 = 2*t*b1+(p.series[k][1]-b2), b1
	}
	return t*a1 + (p.series[0][0]/2 - a2), t*b1 + (p.series[0][1]/2 - b2)
}
