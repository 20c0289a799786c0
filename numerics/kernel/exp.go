package kernel

import "math"

//go:generate go run -C gen ./exp -out ../exp_amd64.s -pkg kernel

// Exp replaces each x by eˣ, within two units in the last place. It may give 0 below x = −708, where
// eˣ is under 4e-308, and +∞ above 709.
func Exp(values []float64) {
	done := vectorised(len(values), widenStep)
	if done > 0 {
		expAVX2(&values[0], done)
	}
	for i := done; i < len(values); i++ {
		values[i] = math.Exp(values[i])
	}
}

// Expm1 replaces each x by eˣ − 1, within four units in the last place, and as [Exp] does above 709.
func Expm1(values []float64) {
	done := vectorised(len(values), widenStep)
	if done > 0 {
		expm1AVX2(&values[0], done)
	}
	for i := done; i < len(values); i++ {
		values[i] = math.Expm1(values[i])
	}
}

// Log replaces each x, which must be positive, finite and normal, by ln x, within four units in the last place.
func Log(values []float64) {
	done := vectorised(len(values), widenStep)
	if done > 0 {
		logAVX2(&values[0], done)
	}
	for i := done; i < len(values); i++ {
		values[i] = math.Log(values[i])
	}
}

// expReach is the |x| up to which eˣ and its inverse are normal numbers.
const expReach = 708

// expGo replaces each x by eˣ, which is 0 or +∞ beyond expReach.
func expGo(values []float64) {
	for i, x := range values {
		switch {
		case x < -expReach:
			values[i] = 0
		case x > expReach:
			values[i] = math.Inf(1)
		default:
			values[i] = expInReach(x)
		}
	}
}

// rootBits is the logarithm of the length of rootsOfTwo, which holds the bits of 2^(j/256).
const rootBits = 8

var rootsOfTwo = func() (roots [1 << rootBits]uint64) {
	for j := range roots {
		roots[j] = math.Float64bits(math.Exp2(float64(j) / (1 << rootBits)))
	}
	return roots
}()

// expInReach is eˣ. With x = k·ln 2/256 + r, the series of eʳ to degree 4 errs by 4e-17, and the rounding of r is no
// worse than that of x itself.
func expInReach(x float64) float64 {
	const rounder, unit = 0x1.8p52, math.Ln2 / (1 << rootBits) // adding the rounder leaves k in the lowest bits
	shifted := x*(1/unit) + rounder
	k, r := math.Float64bits(shifted), x-(shifted-rounder)*unit
	return math.Float64frombits(rootsOfTwo[uint8(k)]+k>>rootBits<<52) * (1 + r*(1+r*(1.0/2+r*(1.0/6+r*(1.0/24)))))
}
