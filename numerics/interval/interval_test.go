package interval_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/spikecheck/spikecheck/fuzz/gen"
	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/interval"
)

// exact holds any sum or product of two float64 numbers. fine is for the results that no precision holds.
const exact, fine = bigfloat.Precision(2200), bigfloat.Precision(200)

func Example() {
	third := interval.Point(1).Div(interval.Point(3))
	fmt.Println(third.Scale(3).Sub(interval.Point(1)).Sign(), third.Exp().Log().Sub(interval.Point(0.333)).Sign())
	// Output: 0 1
}

// float draws ±(1 to 2)·2^e with e from low to high. Rapid favours the ends of both ranges.
func float(t *rapid.T, low, high int) float64 {
	mantissa := 1 + float64(rapid.Uint64Range(0, 1<<52-1).Draw(t, "mantissa")*0x9e3779b97f4a7c15>>12)*0x1p-52
	return rapid.SampledFrom([]float64{1, -1}).Draw(t, "sign") * math.Ldexp(mantissa, rapid.IntRange(low, high).Draw(t, "exponent"))
}

// operand draws an interval, a single point half of the time, and the members at which results are extreme.
func operand(t *rapid.T) (interval.Interval, []*big.Float) {
	reach := rapid.SampledFrom([]int{3, 60, 1080}).Draw(t, "reach")
	x := interval.Point(float(t, -reach, min(reach, 500)))
	if rapid.Bool().Draw(t, "wide") {
		x = x.Hull(interval.Point(float(t, -reach, min(reach, 500))))
	}
	members := []*big.Float{big.NewFloat(x.Lo), big.NewFloat(x.Hi)}
	if x.Sign() == 0 {
		members = append(members, new(big.Float))
	}
	return x, members
}

func mustContain(t rapid.TB, name string, got interval.Interval, want *big.Float) {
	t.Helper()
	if math.IsNaN(got.Lo) || math.IsNaN(got.Hi) || big.NewFloat(got.Lo).Cmp(want) > 0 || big.NewFloat(got.Hi).Cmp(want) < 0 {
		t.Fatalf("%s: %v does not contain %.25g", name, got, want)
	}
}

func mustBeNarrow(t rapid.TB, name string, got interval.Interval) {
	t.Helper()
	if !(got.Hi-got.Lo <= 1e-14*got.Magnitude()+1e-303) {
		t.Fatalf("%s: %v is wide", name, got)
	}
}

func TestArithmeticContainsTheExactResult(t *testing.T) {
	gen.Check(t, 5000, func(t *rapid.T) {
		x, xs := operand(t)
		y, ys := operand(t)
		for _, a := range xs {
			mustContain(t, "Square", x.Square(), exact.Mul(a, a))
			mustContain(t, "Scale", x.Scale(y.Lo), exact.Mul(a, ys[0]))
			mustContain(t, "Widen", x.Widen(math.Abs(y.Lo)), exact.Add(a, ys[0]))
			if a.Sign() >= 0 {
				mustContain(t, "Sqrt", x.Sqrt(), fine.Sqrt(a))
			}
			for _, b := range ys {
				mustContain(t, "Add", x.Add(y), exact.Add(a, b))
				mustContain(t, "Sub", x.Sub(y), exact.Sub(a, b))
				mustContain(t, "Mul", x.Mul(y), exact.Mul(a, b))
				// A compiler that fuses would do so here.
				mustContain(t, "Mul and Add", x.Mul(y).Add(x), exact.Add(exact.Mul(a, b), a))
				if y.Sign() != 0 && x.Magnitude()/min(math.Abs(y.Lo), math.Abs(y.Hi)) < 1e308 {
					mustContain(t, "Div", x.Div(y), fine.Quo(a, b))
				}
			}
		}
	})
}

func TestExpAndLogContainTheBigFloatResultAndAreNarrow(t *testing.T) {
	logarithm := bigfloat.NewLogarithm(fine)
	gen.Check(t, 5000, func(t *rapid.T) {
		x := float(t, -60, 10)
		mustContain(t, "Exp", interval.Point(x).Exp(), fine.Exp(big.NewFloat(x)))
		mustContain(t, "Expm1", interval.Point(x).Expm1(), exact.Sub(fine.Exp(big.NewFloat(x)), big.NewFloat(1)))
		if x < 700 {
			mustBeNarrow(t, "Exp", interval.Point(x).Exp())
		}
		if x > -1 {
			mustContain(t, "Log1p", interval.Point(x).Log1p(), logarithm.Log(fine.New(), fine.Add(big.NewFloat(1), big.NewFloat(x))))
		}
		if math.Abs(x) < 0.25 {
			mustBeNarrow(t, "Expm1", interval.Point(x).Expm1())
			mustBeNarrow(t, "Log1p", interval.Point(x).Log1p())
		}
		if y := math.Abs(float(t, -1074, 1023)); y != 1 {
			mustContain(t, "Log", interval.Point(y).Log(), logarithm.Log(fine.New(), big.NewFloat(y)))
		}
	})
}

func TestConstantsAndFractionsAreContained(t *testing.T) {
	mustContain(t, "Pi", interval.Pi(), fine.Pi())
	for _, text := range []string{"1/3", "-1/10", "1e-320", "1e-400", "1/4"} {
		x, _ := new(big.Rat).SetString(text)
		mustContain(t, text, interval.FromRat(x), fine.Rat(x))
		mustBeNarrow(t, text, interval.FromRat(x))
	}
}

func TestWhatCannotBeBoundedHasNoSign(t *testing.T) {
	one := interval.Point(1)
	failed := one.Div(interval.Interval{Lo: -1, Hi: 1})
	for name, x := range map[string]interval.Interval{
		"a division by zero": failed, "its square plus 1": failed.Square().Add(one), "its exp": failed.Exp(),
		"its hull": failed.Hull(one), "its intersection": failed.Intersect(one), "ln 0": interval.Point(0).Log(),
	} {
		if x.Sign() != 0 {
			t.Errorf("%s is %v", name, x)
		}
	}
}

func TestPowerSumsContainTheExactSums(t *testing.T) {
	gen.Check(t, 300, func(t *rapid.T) {
		positive := func(low, high int) float64 { return math.Abs(float(t, low, high)) }
		least := rapid.SampledFrom([]int{-1, -60, -1074}).Draw(t, "least")
		mass, ratio, place := positive(least, least+60), positive(-3, 3), positive(least/4-1, -1)
		// Equal terms make the roundings of a sum lean one way.
		count := rapid.SampledFrom([]int{1, 2, 1000}).Draw(t, "count")
		terms := slices.Repeat([]interval.Term{interval.NewTerm(interval.Point(mass), interval.Point(ratio), interval.Point(place))}, count)
		weight := big.NewFloat(mass)
		for range 32 {
			sums := interval.PowerSums(terms)
			weight = exact.Mul(weight, big.NewFloat(ratio))
			mustContain(t, "Weight", terms[0].Weight(), weight)
			want := exact.Mul(weight, big.NewFloat(float64(count)))
			for i, sum := range sums {
				mustContain(t, fmt.Sprint("power ", i), sum, want)
				want = exact.Mul(want, big.NewFloat(place))
			}
		}
	})
}

// big.Rat.Float64 calls its 0 exact for a power of two below float64's range.
func TestAFractionThatUnderflowsIsContained(t *testing.T) {
	x := new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Lsh(big.NewInt(1), 1100))
	mustContain(t, "2⁻¹¹⁰⁰", interval.FromRat(x), fine.Rat(x))
}
