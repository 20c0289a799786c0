package kernel

import "math"

//go:generate go run -C gen ./mixture -out ../mixture_amd64.s -pkg kernel

// Term is one Gaussian of a mixture tilted by b. Its log-weight is Constant + b(Linear + b·Variance/2), and its
// mean is Mean + b·Variance.
type Term struct{ Constant, Linear, Mean, Variance float64 }

func (t Term) logWeight(b float64) float64 { return t.Constant + b*(t.Linear+b*t.Variance/2) }

// Mixture is a family of mixtures of Gaussians and atoms, tilted at a point x by b = x − Shift.
type Mixture struct {
	Terms []Term
	Shift float64
}

// At returns the mixture's mean and variance at one point.
func (m Mixture) At(point float64) (mean, variance float64) {
	b := point - m.Shift
	likeliest, top := m.likeliest(b)
	// Moments about the likeliest term lose no digits when the mixture is sharp.
	origin := likeliest.Mean + b*likeliest.Variance
	var total, first, second float64
	for _, t := range m.Terms {
		weight, distance := weightBelowTop(t.logWeight(b)-top), t.Mean+b*t.Variance-origin
		total += weight
		first += weight * distance
		second += weight * (distance*distance + t.Variance)
	}
	first /= total
	return origin + first, second/total - first*first
}

// Apply is At for many points. It returns the sum of the variances, and stores them unless variances is nil.
func (m Mixture) Apply(means, variances, points []float64) (sum float64) {
	done := vectorised(len(points), widenStep)
	if done > 0 {
		var first *float64
		if variances != nil {
			first = &variances[:done][0]
		}
		sum = mixtureAVX2(&means[:done][0], first, &points[0], done, &m.Terms[0], len(m.Terms), m.Shift)
	}
	for i := done; i < len(points); i++ {
		mean, variance := m.At(points[i])
		means[i], sum = mean, sum+variance
		if variances != nil {
			variances[i] = variance
		}
	}
	return sum
}

// LogWeight returns the logarithm of the terms' total weight at one point.
func (m Mixture) LogWeight(point float64) float64 {
	b := point - m.Shift
	_, top := m.likeliest(b)
	total := 0.0
	for _, t := range m.Terms {
		total += weightBelowTop(t.logWeight(b) - top)
	}
	return top + math.Log(total)
}

func (m Mixture) likeliest(b float64) (best Term, logWeight float64) {
	logWeight = math.Inf(-1)
	for _, t := range m.Terms {
		if l := t.logWeight(b); l > logWeight {
			best, logWeight = t, l
		}
	}
	return best, logWeight
}

// weightBelowTop is eˣ, at no cost for the likeliest term.
func weightBelowTop(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Exp(x)
}
