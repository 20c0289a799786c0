package conjecture

import "math"

const (
	epsilon = 0x1p-52
	// leastNormal is where the channel flushes a value to 0.
	leastNormal = 0x1p-1022
)

// number is a value that is known to within a radius. A value of NaN has no meaning.
type number struct{ value, radius float64 }

func exact(value float64) number { return number{value: value} }

// within returns a value of this relative accuracy. An infinite one stands for an absent threshold, and is exact.
func within(accuracy, value float64) number {
	if math.IsInf(value, 0) {
		return exact(value)
	}
	return number{value, accuracy * math.Abs(value)}
}

// rounded returns the result of one operation, or a decimal as written. Whole numbers stay exact, so that counts do.
func rounded(value float64) number {
	if value == math.Trunc(value) && math.Abs(value) < 1/epsilon {
		return exact(value)
	}
	const libraryUlps = 2 // math.Exp errs by up to 1.6
	return within(libraryUlps*epsilon, value)
}

// apply returns f(x, y), with a radius that reaches f at each corner of their intervals. Those are so small that f is
// monotone across them, or else flat.
func apply(f func(x, y float64) float64, x, y number) number {
	result := rounded(f(x.value, y.value))
	if x.radius == 0 && y.radius == 0 {
		return result
	}
	spread := 0.0
	for _, dx := range [2]float64{-x.radius, x.radius} {
		for _, dy := range [2]float64{-y.radius, y.radius} {
			// A corner outside f's domain is NaN, and so is the distance between two like infinities.
			if distance := math.Abs(f(x.value+dx, y.value+dy) - result.value); distance > spread {
				spread = distance
			}
		}
	}
	result.radius = spread + within(2*epsilon, result.value).radius
	return result
}

var arithmetic = map[string]func(x, y float64) float64{
	"+":  func(x, y float64) float64 { return x + y },
	"-":  func(x, y float64) float64 { return x - y },
	"*":  func(x, y float64) float64 { return x * y },
	"/":  func(x, y float64) float64 { return x / y },
	"**": math.Pow,
	"^":  math.Pow,
}

// The usual mathematics. min and max take any number of arguments.
var (
	unaryFunctions = map[string]func(float64) float64{
		"abs": math.Abs, "sqrt": math.Sqrt, "cbrt": math.Cbrt, "exp": math.Exp, "expm1": math.Expm1,
		"log": math.Log, "ln": math.Log, "log2": math.Log2, "log10": math.Log10, "log1p": math.Log1p,
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "atanh": math.Atanh,
		"erf": math.Erf, "erfc": math.Erfc, "floor": math.Floor, "ceil": math.Ceil,
	}
	binaryFunctions = map[string]func(x, y float64) float64{"min": math.Min, "max": math.Max, "pow": math.Pow}
)
