// Package chebyshev interpolates a smooth function and its slope by polynomials, piece by piece.
package chebyshev

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// Terms is the length of each series, and the number of values it is found from.
	Terms = 16
	// maxHalvings stops the refinement where rounding in the function hides the decay of the series.
	maxHalvings = 8
)

// Interpolant approximates a pair of functions on an interval. It is one polynomial for each, or two halves.
type Interpolant struct {
	middle, scale    float64
	value, companion polynomial
	tail             float64 // the last two Chebyshev coefficients of the value, in size
	halves           *[2]Interpolant
}

// polynomial holds the coefficients of 1, t, t², … on [−1, 1]. Those of T_k sum to under (1 + √2)^k in size, so this
// form loses no digits for a series that falls faster, as one must to converge within so few terms.
type polynomial [Terms]float64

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

// Jet is a function's value and slope at one place.
type Jet struct{ Value, Slope float64 }

// Fit halves [a, b] until the last two coefficients of the value sum to less than tolerance times its least size on the
// piece. The companion is fitted on the same pieces. A piece takes values and slopes at the zeros of T₈, which is as good
// as values at those of T₁₆.
func Fit(f func(x float64) (value, companion Jet), a, b, tolerance float64) *Interpolant {
	p := fit(f, a, b, tolerance, maxHalvings)
	return &p
}

func fit(f func(float64) (Jet, Jet), a, b, tolerance float64, halvings int) Interpolant {
	var values, companions [Terms]float64
	least, half := math.Inf(1), (b-a)/2
	for j := range jets {
		value, companion := f((a+b)/2 + half*math.Cos(jetAngle(j)))
		values[j], values[jets+j] = value.Value, value.Slope*half
		companions[j], companions[jets+j] = companion.Value, companion.Slope*half
		least = min(least, math.Abs(value.Value))
	}
	p := piece(a, b, seriesOfJets(values), seriesOfJets(companions))
	if halvings > 0 && p.tail > tolerance*least {
		p.halves = &[2]Interpolant{fit(f, a, p.middle, tolerance, halvings-1), fit(f, p.middle, b, tolerance, halvings-1)}
	}
	return p
}

// jets is the number of places at which [Fit] asks for a value and a slope.
const jets = Terms / 2

func jetAngle(j int) float64 { return math.Pi * float64(2*j+1) / (2 * jets) }

// fromJets takes the values and then the slopes to the coefficients. It inverts T_k = cos kθ and T_k′ = k·sin kθ/sin θ.
var fromJets = sync.OnceValue(func() *mat.Dense {
	matrix := mat.NewDense(Terms, Terms, nil)
	for j := range jets {
		for k := range Terms {
			sin, cos := math.Sincos(float64(k) * jetAngle(j))
			matrix.Set(j, k, cos)
			matrix.Set(jets+j, k, float64(k)*sin/math.Sin(jetAngle(j)))
		}
	}
	_ = matrix.Inverse(matrix) // Hermite interpolation has one solution
	return matrix
})

func seriesOfJets(data [Terms]float64) (series [Terms]float64) {
	level := data[0] // taken out first, so that only the variation is rounded
	floats.AddConst(-level, data[:jets])
	for k := range series {
		series[k] = floats.Dot(data[:], fromJets().RawRowView(k))
	}
	series[0] += level
	return series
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
	return piece(a, b, seriesThrough(values), seriesThrough(companions))
}

func piece(a, b float64, value, companion [Terms]float64) Interpolant {
	return Interpolant{
		middle: (a + b) / 2, scale: 2 / (b - a), value: inPowers(value), companion: inPowers(companion),
		tail: math.Abs(value[Terms-1]) + math.Abs(value[Terms-2]),
	}
}

// seriesThrough returns the coefficients of T₀, T₁, … from the values at the nodes.
func seriesThrough(values *[Terms]float64) (series [Terms]float64) {
	for k := range series {
		series[k] = floats.Dot(values[:], cosines()[k][:]) * (2.0 / Terms)
	}
	series[0] /= 2
	return series
}

// powersOfT[k] is T_k, from T_k = 2t·T_(k−1) − T_(k−2).
var powersOfT = sync.OnceValue(func() *[Terms]polynomial {
	table := [Terms]polynomial{{1}, {0, 1}}
	for k := 2; k < Terms; k++ {
		floats.ScaleTo(table[k][1:], 2, table[k-1][:Terms-1])
		floats.Sub(table[k][:], table[k-2][:])
	}
	return &table
})

func inPowers(series [Terms]float64) (p polynomial) {
	for k := Terms - 1; k >= 0; k-- { // the small terms first
		floats.AddScaled(p[:], series[k], powersOfT()[k][:])
	}
	return p
}

// At evaluates both functions.
func (p *Interpolant) At(x float64) (value, companion float64) {
	for p.halves != nil {
		if x < p.middle {
			p = &p.halves[0]
		} else {
			p = &p.halves[1]
		}
	}
	t := (x - p.middle) * p.scale
	return p.value.at(t), p.companion.at(t)
}

// at is Estrin's scheme, whose products do not wait for one another as those of Horner's or Clenshaw's do.
func (c *polynomial) at(t float64) float64 {
	t2 := t * t
	t4 := t2 * t2
	cubic := func(k int) float64 { return c[k] + c[k+1]*t + (c[k+2]+c[k+3]*t)*t2 }
	return cubic(0) + (cubic(4)+(cubic(8)+cubic(12)*t4)*t4)*t4
}
