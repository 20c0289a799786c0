package estimate

import "math"

// bulk is the Marchenko–Pastur law with mean 0 and variance 1, as the spectrum of a matrix of some size. It has one
// parameter, its skewness κ. The Gram matrix of N × size independent entries has κ = √(size/N), and κ = 0 is
// Wigner's semicircle. It fills [κ − 2, κ + 2].
type bulk struct{ skew, size float64 }

// samples returns N.
func (b bulk) samples() float64 { return b.size / (b.skew * b.skew) }

// edgeSpread is the scale on which the top eigenvalue has the Tracy–Widom law. The bottom one's is no larger.
func (b bulk) edgeSpread() float64 { return math.Pow(1+b.skew, 4.0/3) * math.Pow(b.size, -2.0/3) }

// reach is how far from κ an eigenvalue of noise lies at most: the Tracy–Widom law passes 4 with probability 2e-4.
func (b bulk) reach() float64 { return 2 + significance*b.edgeSpread() }

// edge is where the top eigenvalue starts to count as a signal: the law passes 3 with probability 2e-3.
func (b bulk) edge() float64 { return b.skew + 2 + 3*b.edgeSpread() }

func (b bulk) holds(eigenvalue float64) bool { return math.Abs(eigenvalue-b.skew) <= b.reach() }

// outlier is the top eigenvalue that a spike of strength t makes, where t = 1 at the spectral threshold.
func (b bulk) outlier(strength float64) float64 {
	strength = max(strength, 1)
	return b.skew + strength + 1/strength
}

// strength is the inverse of outlier.
func (b bulk) strength(outlier float64) float64 {
	half := max(1, (outlier-b.skew)/2)
	return half + math.Sqrt(half*half-1)
}

// overlap is the squared cosine between the outlier's vector and the spike's. The long side of a table has 1/κ for κ.
func (b bulk) overlap(strength float64) float64 {
	return (strength*strength - 1) / (strength * (strength + b.skew))
}

// degree is that of the highest polynomial by which a spectrum is tested.
const degree = 4

// moments are the means of 1, x, x², … under some measure.
type moments [degree + 1]float64

func powersOf(x float64) moments { return moments{1, x, x * x, x * x * x, x * x * x * x} }

// harmonics returns the means of the law's orthonormal polynomials, P₀ = 1, P₁ = x and P_{k+1} = (x − κ) P_k − P_{k−1}.
// Under the law itself all but the first are 0.
func (b bulk) harmonics(m moments) (means moments) {
	previous, current := moments{1}, moments{0, 1} // coefficients
	means[0] = m[0]
	for k := 1; k <= degree; k++ {
		var next moments
		for power, coefficient := range current {
			means[k] += coefficient * m[power]
			next[power] -= b.skew*coefficient + previous[power]
			if power < degree {
				next[power+1] = coefficient
			}
		}
		previous, current = current, next
	}
	return means
}

// mean returns the mean of f under the law, for κ ≤ 1, by the midpoint rule in the angle of x = κ + 2 cos φ.
func (b bulk) mean(f func(x float64) float64) (sum float64) {
	const nodes = 256
	for k := range nodes {
		sin, cos := math.Sincos(math.Pi * (float64(k) + 0.5) / nodes)
		x := b.skew + 2*cos
		sum += f(x) * 2 * sin * sin / (1 + b.skew*x) / nodes
	}
	return sum
}
