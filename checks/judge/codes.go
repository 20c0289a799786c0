package judge

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spikecheck/spikecheck/theory/spike"
)

// Cause names a code whose traces look like the one that was judged.
type Cause string

// The faults, which make a trace violated.
const (
	NoOnsager   Cause = "no Onsager term"
	OnsagerSign Cause = "Onsager term of the wrong sign"
	OnsagerTime Cause = "Onsager term on the wrong iterate"
	RootOfDelta Cause = "Δ confused with √Δ"
)

// The conventions. A code may have them and be correct, so they make a trace inconclusive.
const (
	NoFirstOnsager Cause = "no Onsager term in the first step"
	OffByOne       Cause = "steps off by one"
	GlobalSign     Cause = "global sign not removed"
	OtherMetric    Cause = "another metric"
	OtherStart     Cause = "another start"
	OtherDamping   Cause = "another damping"
)

// code is one way to write AMP, right or wrong. Its zero fields are those of the setting.
type code struct {
	cause  Cause  // empty for a correct code that the setting describes
	detail string // no two codes have the same

	start                            starter
	damping                          *damping
	evolvedPrecision, evolvedOnsager bool // A, or b, comes from state evolution

	noise, assumed float64 // the variance of the noise, and the Δ of the updates
	onsagerLost    float64 // the Onsager term is multiplied by 1 − onsagerLost
	echoesEstimate bool    // it has xᵗ for xᵗ⁻¹

	metric Metric
	shift  int // row t holds step t + shift

	draw func(*rand.Rand) code // if set, each run is of another code
}

// damping is one way to damp AMP: each chosen quantity becomes (1 − share)·new + share·old.
type damping struct {
	share                      float64
	estimate, variance, fields bool // x; b; A and B
	reaction                   bool // the Onsager term b·x as a whole, on a symmetric matrix
	fromZero                   bool // the old A and B of the first step are 0; otherwise that step leaves them whole
}

// correctCodes returns the codes that the setting describes. The undamped ones share their limit, and differ at finite n.
func (j *Judge) correctCodes() []code {
	if j.Damping == 0 {
		return []code{
			{detail: "A from the iterate"},
			{detail: "A from state evolution", evolvedPrecision: true},
			{detail: "A and the Onsager coefficient from state evolution", evolvedPrecision: true, evolvedOnsager: true},
		}
	}
	codes := []code{
		{detail: "x damped"},
		{detail: "A and B damped after the first step", damping: &damping{share: j.Damping, fields: true}},
		{detail: "A and B damped from 0", damping: &damping{share: j.Damping, fields: true, fromZero: true}},
	}
	if j.Model.Kind == spike.Wigner {
		codes = append(codes, code{detail: "x and the Onsager term damped", damping: &damping{share: j.Damping, estimate: true, reaction: true}})
	}
	return codes
}

var withoutOnsager = code{cause: NoOnsager, detail: "the field lacks the term −bᵗ xᵗ⁻¹/Δ", onsagerLost: 1}

// faults returns the usual ways to get AMP wrong.
func (j *Judge) faults() []code {
	delta, root, square := j.Delta, math.Sqrt(j.Delta), j.Delta*j.Delta
	return []code{
		withoutOnsager,
		{cause: OnsagerSign, detail: "bᵗ xᵗ⁻¹/Δ is added to the field, and belongs subtracted", onsagerLost: 2},
		{cause: OnsagerTime, detail: "bᵗ multiplies xᵗ, where xᵗ⁻¹ belongs", echoesEstimate: true},
		{cause: RootOfDelta, detail: "the noise is drawn as Δ·Z, where √Δ·Z belongs", noise: square, assumed: delta},
		{cause: RootOfDelta, detail: "the updates divide by √Δ, where Δ belongs", noise: delta, assumed: root},
		{cause: RootOfDelta, detail: "Δ is taken for the noise's standard deviation throughout", noise: square, assumed: square},
		{cause: RootOfDelta, detail: "√Δ is taken for the noise's variance throughout", noise: root, assumed: root},
		{cause: RootOfDelta, detail: "the updates divide by Δ², where Δ belongs", noise: delta, assumed: square},
		{cause: RootOfDelta, detail: "the noise is drawn with variance √Δ", noise: root, assumed: delta},
	}
}

// conventions returns correct codes that the setting does not describe, and that have a name.
func (j *Judge) conventions() (codes []code) {
	if j.spectralOverlap() > 0 {
		codes = append(codes,
			code{cause: NoFirstOnsager, detail: "after a spectral start x⁻¹ is the linear estimate from the top vector, and not 0", start: withoutMemory},
			code{detail: "any multiple of the top vector", draw: j.drawTopVector})
	}
	if j.Damping > 0 && j.Damping != 0.5 {
		codes = append(codes, code{cause: OtherDamping, damping: &damping{share: 1 - j.Damping, estimate: true},
			detail: fmt.Sprintf("the trace fits --damping %.4g, as damping is the share of the old estimate", 1-j.Damping)})
	}
	if j.Metric == Moments {
		return codes
	}
	codes = append(codes,
		code{cause: OffByOne, detail: "row t holds step t + 1, so the start is missing", shift: 1},
		code{cause: OffByOne, detail: "row t holds step t − 1, so the start comes twice", shift: -1},
		code{cause: OtherMetric, detail: "the trace fits the cosine of x and s: record x·s/n, or the error", metric: cosine})
	for _, metric := range metrics {
		if metric != j.Metric {
			codes = append(codes, code{cause: OtherMetric, detail: fmt.Sprintf("the trace fits --metric %s", metric), metric: metric})
		}
	}
	for _, start := range slices.Sorted(maps.Keys(starts)) {
		if start != j.Start && (start != Spectral || j.spectralOverlap() > 0) {
			codes = append(codes, code{cause: OtherStart, detail: fmt.Sprintf("the trace fits --start %s", start), start: starts[start]})
		}
	}
	return codes
}

// unknownCodes returns families of the correct codes that have no name: damped ones, from the described start and from any
// that records about first at step 0. A family must be narrow for one density to describe it.
func (j *Judge) unknownCodes(first, spread float64) []code {
	started := func(c code, leastPower, mostPower float64, rng *rand.Rand) code {
		if j.Metric != Moments { // there the start is the trace's own
			c.start = j.startNear(first+spread*rng.NormFloat64(), leastPower, mostPower, rng)
		}
		return c
	}
	// A longer start zigzags, and so comes nearest to a missing Onsager term.
	var codes []code
	growths := []float64{1, 1.4, 2, 3, 8} // of the start's power, at the ends of the families
	for i, most := range growths[1:] {
		codes = append(codes, code{detail: fmt.Sprint("a start up to ", most, " times as long at ", first), draw: func(rng *rand.Rand) code {
			return started(code{}, growths[i]*j.startPower(), most*j.startPower(), rng)
		}})
	}
	shares := []float64{0, 0.3, 0.6, 0.8, 0.95} // of the damping, likewise
	for i, most := range shares[1:] {
		damped := func(kind damping, rng *rand.Rand) code {
			oneIn := func(n int) bool { return rng.IntN(n) == 0 }
			kind.share, kind.estimate = shares[i]+(most-shares[i])*rng.Float64(), !kind.fields || oneIn(4)
			kind.variance, kind.reaction = oneIn(3), oneIn(3) && j.Model.Kind == spike.Wigner
			return code{damping: &kind}
		}
		kinds := []damping{{}, {fields: true}, {fields: true, fromZero: true}}
		for _, kind := range kinds {
			codes = append(codes, code{detail: fmt.Sprint("damping up to ", most, kind), draw: func(rng *rand.Rand) code { return damped(kind, rng) }})
		}
		codes = append(codes, code{detail: fmt.Sprint("damping up to ", most, " and any start at ", first), draw: func(rng *rand.Rand) code {
			power := j.Prior.V * math.Pow(rng.Float64(), 3)
			return started(damped(kinds[rng.IntN(len(kinds))], rng), power, growths[len(growths)-1]*power, rng)
		}})
	}
	return codes
}
