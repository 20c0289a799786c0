// Package chebyshev interpolates a smooth function and its slope by polynomials, piece by piece.
package chebyshev

import (
	"math"
	"sync"
)

const (
	// Terms is the length of each series, and the number of values it is found from.
	Terms = 16
	// maxHalvings stops the refinement where rounding in the function hides the decay of the series.
	maxHalvings = 8
)

// Interpolant approximates a pair of functions on an interval. It is one series for each, or two halves.
type Interpolant struct {
	middle, scale float64
	series        [Terms][2]float64
	halves        *[2]Interpolant
}

// cosines[k][j] is T_k at node j.
var cosines = sync.OnceValue(func() *[Terms][Terms]float64 {
	var table [Terms][Terms]float64
	for k := range Terms {
		for j := range Terms {
			table[k][j] = math.Cos(math.Pi * float64(k*(2*j+1)%(4*Terms)) / (2 * Terms))
		}
	}
	return &table
})

// Fit halves [a, b] until the last two coefficients of the value sum to less than tolerance times its
// least size on the piece. The companion, such as a slope, is fitted on the same pieces.
func Fit(f func(x float64) (value, companion float64), a, b, tolerance float64) *Interpolant {
	p := fit(f, a, b, tolerance, maxHalvings)
	return &p
}

func fit(f func(float64) (float64, float64), a, b, tolerance float64, halvings int) Interpolant {
	var values, companions [Terms]float64
	least := math.Inf(1)
	for j, node := range Nodes(a, b) {
		values[j], companions[j] = f(node)
		least = min(least, math.Abs(values[j]))
	}
	p := Through(a, b, &values, &companions)
	if halvings > 0 && math.Abs(p.series[Terms-1][0])+math.Abs(p.series[Terms-2][0]) > tolerance*least {
		p.halves = &[2]Interpolant{fit(f, a, p.middle, tolerance, halvings-1), fit(f, p.middle, b, tolerance, halvings-1)}
	}
	return p
}

// Nodes returns the places in [a, b] at which [Through] takes its values.
func Nodes(a, b float64) (nodes [Terms]float64) {
	for j, cosine := range cosines()[1] {
		nodes[j] = (a+b)/2 + cosine/(2/(b-a))
	}
	return nodes
}

// Through returns the one piece that has these values at the nodes of [a, b].
func Through(a, b float64, values, companions *[Terms]float64) Interpolant {
	p := Interpolant{middle: (a + b) / 2, scale: 2 / (b - a)}
	for k, row := range cosines() {
		for j, cosine := range &row {
			p.series[k][0] += values[j] * cosine * (2.0 / Terms)
			p.series[k][1] += companions[j] * cosine * (2.0 / Terms)
		}
	}
	return p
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
	for k := Terms - 1; k > 0; k-- {
		a1, a2 = 2*t*a1+(p.series[k][0]-a2), a1
		b1, b2 = 2*t*b1+(p.series[k][1]-b2), b1
	}
	return t*a1 + (p.series[0][0]/2 - a2), t*b1 + (p.series[0][1]/2 - b2)
}
