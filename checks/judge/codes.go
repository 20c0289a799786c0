package judge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Cause names a fault whose traces look like the one that was judged.
type Cause string

// The causes. The last three are no faults of the code, but of how the setting describes it.
const (
	NoOnsager      Cause = "no Onsager term"
	OnsagerSign    Cause = "Onsager term of the wrong sign"
	OnsagerTime    Cause = "Onsager term on the wrong iterate"
	NoFirstOnsager Cause = "no Onsager term in the first step"
	RootOfDelta    Cause = "Δ confused with √Δ"
	OffByOne       Cause = "steps off by one"
	GlobalSign     Cause = "global sign not removed"
	OtherMetric    Cause = "another metric"
	OtherStart     Cause = "another start"
	OtherDamping   Cause = "another damping"
)

// code is one way to write AMP, right or wrong. Its zero fields are those of the setting.
type code struct {
	cause  Cause // empty for a correct code
	detail string

	start            Start
	damping          float64
	noise, assumed   float64                                      // the variance of the noise, and the Δ of the updates
	before           func(run *amp.Run)                           // changes the state before a step
	between          func(run *amp.Run)                           // changes it between Gather and Denoise
	remembersDamping bool                                         // the Onsager term is damped with the estimate
	record           func(trace []amp.Measurement, t int) float64 // row t, from a trace that is one step longer
}

// correctCodes returns the codes that a trace may come from. They share their limit, and differ at finite n.
func (j *Judge) correctCodes() []code {
	codes := []code{{detail: "A from the iterate"}}
	if j.Damping > 0 {
		return append(codes, code{detail: "A from the iterate, and the Onsager term damped too", remembersDamping: true})
	}
	// A is the estimate's power over Δ, and state evolution has that power follow the overlap.
	channel, p := replica.NewChannel(j.Prior), j.Prior
	power := map[Start]float64{Mean: p.Mean * p.Mean, Spectral: channel.At(channel.Spectrum(j.Delta).SNR).Overlap, Random: p.V, Signal: p.V}[j.Start]
	path := channel.Evolve(power/j.Delta, j.Delta, j.steps+1)
	precision := func(run *amp.Run) { run.Precision = path[run.Time].SNR }
	onsager := func(run *amp.Run) {
		if run.Time > 0 {
			run.Onsager = path[run.Time-1].MMSE
		}
	}
	return append(codes, code{detail: "A from state evolution", between: precision},
		code{detail: "A and the Onsager coefficient from state evolution", before: onsager, between: precision})
}

func withoutOnsager() code {
	return code{cause: NoOnsager, detail: "the field lacks the term −bᵗ xᵗ⁻¹/Δ", before: func(run *amp.Run) { run.Onsager = 0 }}
}

// wrongCodes returns the usual faults, and the conventions that the setting does not have.
func (j *Judge) wrongCodes() []code {
	delta, root, square := j.Delta, math.Sqrt(j.Delta), j.Delta*j.Delta
	shifted := func(by int) func([]amp.Measurement, int) float64 {
		return func(trace []amp.Measurement, t int) float64 { return j.Metric.of(trace[max(0, t+by)], j.Prior) }
	}
	codes := []code{
		withoutOnsager(),
		{cause: OffByOne, detail: "row t holds step t + 1, so the start is missing", record: shifted(1)},
		{cause: OffByOne, detail: "row t holds step t − 1, so the start comes twice", record: shifted(-1)},
		{cause: RootOfDelta, detail: "the noise is drawn as Δ·Z, where √Δ·Z belongs", noise: square, assumed: delta},
		{cause: RootOfDelta, detail: "the updates divide by √Δ, where Δ belongs", noise: delta, assumed: root},
		{cause: RootOfDelta, detail: "Δ is taken for the noise's standard deviation throughout", noise: square, assumed: square},
		{cause: RootOfDelta, detail: "√Δ is taken for the noise's variance throughout", noise: root, assumed: root},
		{cause: RootOfDelta, detail: "the updates divide by Δ², where Δ belongs", noise: delta, assumed: square},
		{cause: RootOfDelta, detail: "the noise is drawn with variance √Δ", noise: root, assumed: delta},
		{cause: OnsagerSign, detail: "bᵗ xᵗ⁻¹/Δ is added to the field, and belongs subtracted", before: func(run *amp.Run) { run.Onsager = -run.Onsager }},
		{cause: OnsagerTime, detail: "bᵗ multiplies xᵗ, where xᵗ⁻¹ belongs", before: func(run *amp.Run) { copy(run.Previous, run.Estimate) }},
	}
	if j.Start == Spectral {
		codes = append(codes, code{cause: NoFirstOnsager, detail: "after a spectral start x⁻¹ is (Δ/v)·B, and not 0", before: func(run *amp.Run) {
			if run.Time == 0 {
				run.Onsager = 0
			}
		}})
	}
	if j.Prior.Symmetric && j.Metric == MSE {
		codes = append(codes, code{cause: GlobalSign, detail: "the estimate tends to −s: record the lesser of ‖x − s‖² and ‖x + s‖²",
			record: func(trace []amp.Measurement, t int) float64 { return trace[t].MSE + 4*math.Abs(trace[t].Overlap) }})
	}
	for _, metric := range metrics {
		if metric != j.Metric {
			codes = append(codes, code{cause: OtherMetric, detail: fmt.Sprintf("the trace fits --metric %s", metric),
				record: func(trace []amp.Measurement, t int) float64 { return metric.of(trace[t], j.Prior) }})
		}
	}
	for _, start := range slices.Sorted(maps.Keys(starts)) {
		if start != j.Start && (start != Spectral || delta < j.Prior.V*j.Prior.V) {
			codes = append(codes, code{cause: OtherStart, detail: fmt.Sprintf("the trace fits --start %s", start), start: start})
		}
	}
	if j.Damping > 0 && j.Damping != 0.5 {
		codes = append(codes, code{cause: OtherDamping, detail: fmt.Sprintf("the trace fits --damping %.4g, as damping is the share of the old estimate", 1-j.Damping), damping: 1 - j.Damping})
	}
	return codes
}

// simulate returns what runs of a code record.
func (j *Judge) simulate(ctx context.Context, c code, n, runs int) ([][]float64, error) {
	damping, last := cmp.Or(c.damping, j.Damping), j.steps
	if c.cause != "" {
		last = min(last, faultSteps)
	}
	steps := last
	if c.record == nil {
		c.record = func(trace []amp.Measurement, t int) float64 { return j.Metric.of(trace[t], j.Prior) }
	} else {
		steps++
	}
	reactions := make([][]float64, runs)
	traces, err := amp.Experiment{
		Prior: j.Prior, Delta: cmp.Or(c.noise, j.Delta), N: n, Steps: steps, Runs: runs, Seed: j.Seed.Named("judge"),
		Start: func(ctx context.Context, run *amp.Run) error {
			run.Delta, run.Damping = cmp.Or(c.assumed, j.Delta), damping
			return starts[cmp.Or(c.start, j.Start)](ctx, run)
		},
		Step: func(ctx context.Context, run *amp.Run) error {
			if c.remembersDamping {
				if reactions[run.Index] = dampReaction(run, reactions[run.Index]); run.Time == steps-1 {
					reactions[run.Index] = nil
				}
			}
			if c.before != nil {
				c.before(run)
			}
			if err := run.Gather(ctx); err != nil {
				return err
			}
			if c.between != nil {
				c.between(run)
			}
			return run.Denoise(ctx)
		},
	}.Run(ctx)
	recorded := make([][]float64, len(traces))
	for r, trace := range traces {
		for t := range last + 1 {
			recorded[r] = append(recorded[r], c.record(trace, t))
		}
	}
	return recorded, err
}

// dampReaction blends the Onsager term with the last one, as damping blends the estimates, and returns it.
func dampReaction(run *amp.Run, last []float64) []float64 {
	floats.Scale(run.Onsager, run.Previous)
	if run.Onsager = 1; last != nil {
		floats.Scale(1-run.Damping, run.Previous)
		floats.AddScaled(run.Previous, run.Damping, last)
	}
	return append(last[:0], run.Previous...)
}
