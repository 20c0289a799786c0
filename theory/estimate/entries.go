package estimate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
)

// kurtosis returns that of the residuals, which is 3 for Gaussian noise.
func (s spectrum) kurtosis() float64 {
	return s.residuals.fourth * s.rest.places(0) / (s.residuals.second * s.residuals.second)
}

// againstEntries returns what single entries have against the model: noise with heavy tails, or none under the spike.
func (e *examination) againstEntries() string {
	o, variance := e.rest.observation, e.residuals.second/e.rest.places(1)
	// One entry of (rows · columns)^¼ standard deviations makes an outlier by itself, and the top term then takes a
	// fifth of it or more. Noise with Laplace's tails, which count as light, passes the other bound once in 400 matrices.
	bound := max(0.8*math.Pow(o.size(0)*o.size(o.opposite(0)), 0.25), (math.Log(o.places(0))+6)/math.Sqrt2)
	// The entry is the cause unless the rest has a far larger eigenvalue than twice the entry would make.
	size, alone := math.Sqrt(e.residuals.largest/variance), e.rest.eigenvalue(2**o.unit*math.Sqrt(e.residuals.largest))
	if size > bound && max(e.ends[0].Value, e.ends[1].Value) < max(alone, 0)+e.rest.skew+e.rest.reach() {
		return fmt.Sprintf("an entry lies %.3g standard deviations out, far beyond the noise's size: clip such entries, as the model's noise has light tails", size)
	}
	// A unit vector u spreads over k = 1/Σu⁴ entries, and the fit leaves entry i the share 1 − u_i² of its noise.
	expected, freedom := variance, min(1, 2/(e.kurtosis()-1))
	for _, side := range []int{0, o.opposite(0)} {
		fourth := 0.0
		for _, u := range e.top.vectors[side] {
			fourth += u * u * u * u
		}
		expected, freedom = expected*(1-fourth), freedom*(1/fourth-1)
	}
	if o.symmetric() {
		expected, freedom = expected/2, freedom/2
	}
	const leastFreedom = 2
	if share := e.residuals.carrying / expected; e.outlier && freedom >= leastFreedom && share < min(0.5, chiSquared(freedom, falseAlarm)) {
		return fmt.Sprintf("the entries that carry the spike have only %.2g of the others' noise: if they were filled in or clipped, give their measured values", share)
	}
	return ""
}

// unevenness returns the relative spread of the noise variance between rows, or columns, beyond what chance gives.
// It is 0 up to 15%, below which treating them alike changes the error by a few percent at most.
func (s spectrum) unevenness() (spread float64, reason string) {
	const mostUneven = 0.15
	o := s.rest.observation
	for side, sums := range s.residuals.bySide {
		variances := make([]float64, len(sums))
		for i, u := range s.top.vectors[side] {
			variances[i] = sums[i] / max(1-u*u, 1e-9)
		}
		mean, between := stat.MeanVariance(variances, nil)
		chance := (s.kurtosis() - 1) / max(1, o.size(o.opposite(side))-2) * chiSquared(o.size(side)-1, 1-falseAlarm)
		if excess := math.Sqrt(max(0, between/(mean*mean)-chance)); excess > max(spread, mostUneven) {
			spread, reason = excess, fmt.Sprintf("the noise variance differs by %.0f%% between %ss: scale them to one variance", 100*excess, sideNames[side])
		}
	}
	return spread, reason
}

// placeholder names the largest entry if it is ten times any other, as a code for a missing value is. The matrix
// holds the user's entries divided by unit.
func (o *observation) placeholder(unit float64) string {
	const gap, leastPlaces = 10, 20
	e := o.extreme()
	if e.next == 0 || math.Abs(e.value) < gap*e.next || o.places(0) < leastPlaces {
		return ""
	}
	others := ""
	if e.count > 1 {
		others = fmt.Sprintf(", as are %d more", e.count-1)
	}
	return fmt.Sprintf("row %d, column %d is %.6g%s, far beyond the noise and all other entries: if that stands for a missing value, put 0 there or drop those rows",
		e.row, e.column, e.value*unit, others)
}
