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

// mixtureStep is how many points the assembly takes at a time.
const mixtureStep = 8

// Apply is At for many points. It returns the sum of the variances, and stores them unless variances is nil.
// Two terms need one exponential, of their log-odds, and no search for the likelier.
func (m Mixture) Apply(means, variances, points []float64) (sum float64) {
	done := vectorised(len(points), mixtureStep)
	if done > 0 {
		sum = m.applyVectors(means[:done], variances, points[:done], useAVX512)
	}
	if variances != nil {
		variances = variances[done:len(points)]
	}
	means, points = means[done:len(points)], points[done:]
	if len(m.Terms) == 2 {
		return sum + m.pairGo(means, variances, points)
	}
	for i, point := range points {
		mean, variance := m.At(point)
		means[i], sum = mean, sum+variance
		if variances != nil {
			variances[i] = variance
		}
	}
	return sum
}

// applyVectors is Apply in assembly. AVX-512, which wide asks for, gives the same bits as AVX2.
func (m Mixture) applyVectors(means, variances, points []float64, wide bool) float64 {
	var first *float64
	if variances != nil {
		first = &variances[:len(points)][0]
	}
	switch count := len(m.Terms); {
	case count == 2 && wide:
		return pairAVX512(&means[0], first, &points[0], len(points), &m.Terms[0], count, m.Shift)
	case count == 2:
		return pairAVX2(&means[0], first, &points[0], len(points), &m.Terms[0], count, m.Shift)
	case wide:
		return mixtureAVX512(&means[0], first, &points[0], len(points), &m.Terms[0], count, m.Shift)
	default:
		return mixtureAVX2(&means[0], first, &points[0], len(points), &m.Terms[0], count, m.Shift)
	}
}

// pairGo is Apply for two terms. Every sum has terms of one sign but the mean's, so a sharp mixture loses no digits.
// Its loops are short, so that the processor overlaps many rounds of each.
func (m Mixture) pairGo(means, variances, points []float64) (sum float64) {
	p, q := m.Terms[0], m.Terms[1]
	constant, linear, quadratic := q.Constant-p.Constant, q.Linear-p.Linear, (q.Variance-p.Variance)/2
	var block [256]float64
	for lo := 0; lo < len(points); lo += len(block) {
		points := points[lo:min(len(points), lo+len(block))]
		odds, means := block[:len(points)], means[lo:][:len(points)]
		for i, point := range points {
			b := point - m.Shift
			odds[i] = constant + b*(linear+b*quadratic)
		}
		expGo(odds)
		for i, point := range points {
			onP := 1 / (1 + odds[i])
			onQ := odds[i] * onP
			if onP == 0 {
				onQ = 1
			}
			b := point - m.Shift
			pMean, qMean := p.Mean+b*p.Variance, q.Mean+b*q.Variance
			variance := onP*(p.Variance+onQ*(qMean-pMean)*(qMean-pMean)) + onQ*q.Variance
			means[i], sum = onP*pMean+onQ*qMean, sum+variance
			if variances != nil {
				variances[lo+i] = variance
			}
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

// weightBelowTop is eˣ for x ≤ 0, at no cost for the likeliest term.
func weightBelowTop(x float64) float64 {
	switch {
	case x == 0:
		return 1
	case x < -expReach:
		return 0
	}
	return expInReach(x)
}
