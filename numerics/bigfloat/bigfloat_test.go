package bigfloat_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
)

const precision = bigfloat.Precision(200)

func Example() {
	fmt.Println(bigfloat.RoundFloat(precision.Exp(big.NewFloat(1)), 40))
	fmt.Println(bigfloat.RoundFloat(precision.Pi(), 40))
	fmt.Println(bigfloat.RoundFloat(bigfloat.NewLogarithm(precision).Log(precision.New(), big.NewFloat(10)), 40))
	// Output:
	// 2.718281828459045235360287471352662497757
	// 3.141592653589793238462643383279502884197
	// 2.302585092994045684017991454684364207601
}

func TestLogUndoesExp(t *testing.T) {
	for _, p := range []bigfloat.Precision{64, 200, 1500} {
		logarithm := bigfloat.NewLogarithm(p)
		for x := 1e-9; math.Abs(x) < 1e9; x *= -1.7 {
			back := logarithm.Log(p.New(), p.Exp(big.NewFloat(x)))
			if lost := (bigfloat.LogAbs(p.Sub(back, big.NewFloat(x)))-math.Log1p(math.Abs(x)))/math.Ln2 + float64(p); lost > 2 {
				t.Errorf("ln exp %g loses %.1f of %d bits", x, lost, p)
			}
		}
	}
}

func TestPiIsRightToItsLastBit(t *testing.T) {
	fine := bigfloat.Precision(8000).Pi()
	for p := bigfloat.Precision(20); p < 4000; p += p / 3 {
		if p.Pi().Cmp(p.New().Set(fine)) != 0 {
			t.Errorf("π is wrong at %d bits", p)
		}
	}
}

func TestRoundRatFollowsItsMode(t *testing.T) {
	for _, c := range []struct {
		x                 string
		digits            int
		down, nearest, up bigfloat.Decimal
	}{
		{"0", 3, "0", "0", "0"},
		{"1/4", 1, "0.2", "0.2", "0.3"},
		{"0.35", 1, "0.3", "0.4", "0.4"},
		{"1", 3, "1.00", "1.00", "1.00"},
		{"999.6", 3, "999", "1.00e3", "1.00e3"},
		{"0.00009996", 3, "9.99e-5", "0.000100", "0.000100"},
		{"2/3", 4, "0.6666", "0.6667", "0.6667"},
		{"1e-30", 1, "1e-30", "1e-30", "1e-30"},
	} {
		x, _ := new(big.Rat).SetString(c.x)
		for mode, want := range map[big.RoundingMode]bigfloat.Decimal{big.ToNegativeInf: c.down, big.ToNearestEven: c.nearest, big.ToPositiveInf: c.up} {
			if got := bigfloat.RoundRat(x, c.digits, mode); got != want {
				t.Errorf("%s rounds %v to %s, want %s", c.x, mode, got, want)
			}
		}
	}
}

func TestRoundFloatWritesTinyNumbers(t *testing.T) {
	ln10 := bigfloat.NewLogarithm(precision).Log(precision.New(), big.NewFloat(10))
	x := precision.Mul(big.NewFloat(1.25), precision.Exp(precision.Mul(ln10, big.NewFloat(-1e8))))
	if got := bigfloat.RoundFloat(x, 20); got != "1.2500000000000000000e-100000000" || got.Float64() != 0 {
		t.Errorf("got %s, which is %g as a float64", got, got.Float64())
	}
}

func TestRootReachesAZeroFarBelowItsBracket(t *testing.T) {
	square := precision.Shift(big.NewFloat(2), -400)
	root, err := precision.Root(func(x *big.Float) (value, slope *big.Float, err error) {
		return precision.Sub(precision.Mul(x, x), square), precision.Shift(x, 1), nil
	}, bigfloat.Bracket{Low: new(big.Float), High: big.NewFloat(1), Rising: true}, 190)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := bigfloat.RoundFloat(root, 55), bigfloat.RoundFloat(precision.Sqrt(square), 55); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSolvePivotsAndKnowsASingularMatrix(t *testing.T) {
	const p = bigfloat.Precision(100)
	row := func(values ...float64) (numbers []*big.Float) {
		for _, x := range values {
			numbers = append(numbers, p.Float(x))
		}
		return numbers
	}
	first, second := row(7, 3, 10), row(1, 0, 0)
	if !p.Solve([][]*big.Float{row(0, 2, 1), row(1, 1, 0), row(4, 0, 2)}, first, second) || fmt.Sprintf("%.20g", append(first, second...)) != "[1 2 3 -0.25 0.25 0.5]" {
		t.Errorf("got %.20g and %.20g", first, second)
	}
	if p.Solve([][]*big.Float{row(1, 2), row(2, 4)}, row(1, 1)) {
		t.Error("a singular matrix was solved")
	}
}

func TestRootBisectsWhereNewtonCrawls(t *testing.T) {
	const p = bigfloat.Precision(100)
	calls := 0
	// From above, Newton's method takes only 1/40 off x in each step on x⁴⁰ − 1.
	x, err := p.Root(func(x *big.Float) (value, slope *big.Float, err error) {
		calls++
		return p.Sub(p.Pow(x, 40), p.Float(1)), p.Mul(p.Float(40), p.Pow(x, 39)), nil
	}, bigfloat.Bracket{Low: p.New(), High: p.Float(1000), Rising: true}, 60)
	if err != nil || x.Text('g', 17) != "1" || calls > 60 {
		t.Errorf("got %v (%v) after %d calls", x, err, calls)
	}
}
