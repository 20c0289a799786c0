package judge

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/theory/amp"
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
	cause  Cause  // empty for a correct code
	detail string // no two codes have the same

	start          starter
	damping        *damping
	noise, assumed float64            // the variance of the noise, and the Δ of the updates
	before         func(run *amp.Run) // changes the state before a step
	between        func(run *amp.Run) // changes it between Gather and Denoise

	metric  Metric
	shift   int  // row t holds step t + shift
	flipped bool // the error is that of the worse sign
}

// correctCodes returns the codes that the setting describes.
func (j *Judge) correctCodes() []code {
	if d := j.Damping; d > 0 {
		return []code{
			{detail: "x damped"},
			{detail: "x and the Onsager term damped", damping: &damping{share: d, estimate: true, reaction: true}},
			{detail: "A and B damped after the first step", damping: &damping{share: d, fields: true}},
			{detail: "A and B damped from 0", damping: &damping{share: d, fields: true, fromZero: true}},
		}
	}
	// These share their limit, and differ at finite n. A is the estimate's power over Δ, and state evolution has
	// that power follow the overlap.
	p := j.Prior
	power := map[Start]float64{Mean: p.Mean * p.Mean, Spectral: j.spectralOverlap(), Random: p.V, Signal: p.V}[j.Start]
	if j.Metric == Moments {
		power = j.firstRows[0].power
	}
	path := j.channel.Evolve(j.channel.Gain(power, j.Delta).SNR, j.Delta, j.steps+1)
	precision := func(run *amp.Run) { run.Precision = path[run.Time].SNR }
	onsager := func(run *amp.Run) {
		if run.Time > 0 {
			run.Onsager = path[run.Time-1].MMSE
		}
	}
	return []code{
		{detail: "A from the iterate"},
		{detail: "A from state evolution", between: precision},
		{detail: "A and the Onsager coefficient from state evolution", before: onsager, between: precision},
	}
}

func withoutOnsager() code {
	return code{cause: NoOnsager, detail: "the field lacks the term −bᵗ xᵗ⁻¹/Δ", before: func(run *amp.Run) { run.Onsager = 0 }}
}

// faults returns the usual ways to get AMP wrong.
func (j *Judge) faults() []code {
	delta, root, square := j.Delta, math.Sqrt(j.Delta), j.Delta*j.Delta
	return []code{
		withoutOnsager(),
		{cause: OnsagerSign, detail: "bᵗ xᵗ⁻¹/Δ is added to the field, and belongs subtracted", before: func(run *amp.Run) { run.Onsager = -run.Onsager }},
		{cause: OnsagerTime, detail: "bᵗ multiplies xᵗ, where xᵗ⁻¹ belongs", before: func(run *amp.Run) { copy(run.Previous, run.Estimate) }},
		{cause: RootOfDelta, detail: "the noise is drawn as Δ·Z, where √Δ·Z belongs", noise: square, assumed: delta},
		{cause: RootOfDelta, detail: "the updates divide by √Δ, where Δ belongs", noise: delta, assumed: root},
		{cause: RootOfDelta, detail: "Δ is taken for the noise's standard deviation throughout", noise: square, assumed: square},
		{cause: RootOfDelta, detail: "√Δ is taken for the noise's variance throughout", noise: root, assumed: root},
		{cause: RootOfDelta, detail: "the updates divide by Δ², where Δ belongs", noise: delta, assumed: square},
		{cause: RootOfDelta, detail: "the noise is drawn with variance √Δ", noise: root, assumed: delta},
	}
}

var globalSign = code{cause: GlobalSign, detail: "the estimate tends to −s: record the lesser of ‖x − s‖² and ‖x + s‖²", flipped: true}

// conventions returns correct codes that the setting does not describe, and that have a name.
func (j *Judge) conventions() (codes []code) {
	if j.hasOutlier() && (j.Start == Spectral || j.Metric == Moments) {
		codes = append(codes, code{cause: NoFirstOnsager, detail: "after a spectral start x⁻¹ is (Δ/v)·B, and not 0", start: withoutMemory})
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
		code{cause: OffByOne, detail: "row t holds step t − 1, so the start comes twice", shift: -1})
	if j.signMatters() {
		codes = append(codes, globalSign)
	}
	for _, metric := range metrics {
		if metric != j.Metric {
			codes = append(codes, code{cause: OtherMetric, detail: fmt.Sprintf("the trace fits --metric %s", metric), metric: metric})
		}
	}
	for _, start := range slices.Sorted(maps.Keys(starts)) {
		if start != j.Start && (start != Spectral || j.hasOutlier()) {
			codes = append(codes, code{cause: OtherStart, detail: fmt.Sprintf("the trace fits --start %s", start), start: starts[start]})
		}
	}
	return codes
}
