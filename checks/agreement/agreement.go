// Package agreement sets the float64 predictions against the arbitrary-precision twin. A claim can assert that they
// agree, and a search can ask whether the numbers behind a counterexample are right.
package agreement

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/golden/twin"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Topic is one kind of golden value.
type Topic int

// The topics.
const (
	Channel Topic = iota
	Thresholds
	Solutions
	Corrections
	Trajectories
	Rings
	FiniteSizes
)

var comparers = [...]func(context.Context, *replica.Curve, golden.Entry) (checks.Comparisons, error){
	Channel: compareChannel, Thresholds: compareThresholds, Solutions: compareSolutions, Corrections: compareCorrections,
	Trajectories: compareTrajectories, Rings: compareRings, FiniteSizes: compareFiniteSizes,
}

// Compare sets the float64 results of a curve against an entry's values on the topic, if it has any.
func (topic Topic) Compare(ctx context.Context, c *replica.Curve, entry golden.Entry) (checks.Comparisons, error) {
	comparisons, err := comparers[topic](ctx, c, entry)
	return slices.DeleteFunc(comparisons, func(c evidence.Comparison) bool { return len(c.X) == 0 }), err
}

// Spoiled is a way to spoil the float64 results on one topic. The zero value leaves them as they are.
type Spoiled struct {
	Topic Topic
	// Alter changes the measured values of the topic's comparisons.
	Alter func(v float64, comparisons checks.Comparisons)
}

// TooHigh raises every value of a topic, but no count, by a share of itself.
func TooHigh(topic Topic, share float64) Spoiled {
	return Spoiled{topic, func(_ float64, comparisons checks.Comparisons) {
		for _, c := range comparisons {
			for i := 0; i < len(c.Measured) && c.Origin != exactCount; i++ {
				c.Measured[i] *= 1 + share
			}
		}
	}}
}

// BySubtraction takes the mmse as v minus the overlap or, if ofMMSE is false, the overlap as v minus the mmse.
func BySubtraction(ofMMSE bool) Spoiled {
	return Spoiled{Channel, func(v float64, comparisons checks.Comparisons) {
		target, source := comparisons[0].Measured, comparisons[1].Measured
		if !ofMMSE {
			target, source = source, target
		}
		for i := range target {
			target[i] = v - source[i]
		}
	}}
}

// Prepare finds the exact values for a trial's prior and model, and returns their comparison with the float64 ones.
func Prepare(ctx context.Context, t *checks.Trial) (checks.Compare[Spoiled], error) {
	entry, err := entryOf(ctx, t)
	var byTopic [len(comparers)]checks.Comparisons
	for topic := 0; topic < len(byTopic) && err == nil; topic++ {
		byTopic[topic], err = Topic(topic).Compare(ctx, t.Curve, entry)
	}
	return func(version Spoiled) (checks.Comparisons, error) {
		if version.Alter == nil {
			return slices.Concat(byTopic[:]...), nil
		}
		spoiled := slices.Clone(byTopic[version.Topic])
		for i := range spoiled {
			spoiled[i].Measured = slices.Clone(spoiled[i].Measured)
		}
		if len(spoiled) > 0 {
			version.Alter(t.P0.V, spoiled)
		}
		if slices.EqualFunc(spoiled, byTopic[version.Topic], measureAlike) { // as infinite thresholds do, however scaled
			return nil, nil
		}
		return spoiled, nil
	}, err
}

func measureAlike(a, b evidence.Comparison) bool { return slices.Equal(a.Measured, b.Measured) }

// relative sets float64 results against exact ones, at a relative accuracy.
type relative struct {
	evidence.Comparison
	accuracy float64
}

func toChannelAccuracy(name string) *relative {
	return &relative{evidence.Comparison{Name: name, Relation: evidence.Equal, Axis: "γ", Origin: "the channel's accuracy, 1e-12 relative"}, replica.Accuracy}
}

func toThresholdAccuracy(name, axis string) *relative {
	return &relative{evidence.Comparison{Name: name, Relation: evidence.Equal, Axis: axis, Origin: "the thresholds' accuracy, 1e-10 relative"}, replica.ThresholdAccuracy}
}

func (c *relative) add(x, measured float64, exact twin.Decimal) {
	predicted, tolerance := golden.Float64(exact), 0.0
	if !math.IsInf(predicted, 1) {
		tolerance = c.accuracy * math.Abs(predicted)
	}
	c.Add(x, measured, predicted, tolerance)
}

const exactCount = "none: a count is exact"

// CompareCount compares two counts, which must be the same.
func CompareCount(name string, measured, predicted int) evidence.Comparison {
	comparison := evidence.Comparison{Name: name, Relation: evidence.Equal, Origin: exactCount}
	comparison.Add(0, float64(measured), float64(predicted), 0)
	return comparison
}
