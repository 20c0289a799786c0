package agreement

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

const (
	// spotDigits leaves the twin's rounding below that of float64.
	spotDigits = 18
	// clearance is the relative distance that a Δ keeps from every transition and turning point. Beside one, a
	// stationary point is ill-conditioned.
	clearance = 0.02
	// fewComponents is the most for which a trajectory or a ring takes the twin about a second.
	fewComponents = 12
)

// entryOf looks the trial up in the table, or else runs the twin.
func entryOf(ctx context.Context, t *checks.Trial) (golden.Entry, error) {
	subject := golden.Subject{Prior: t.Prior}
	subject.Model, subject.ColumnPrior = t.Curve.Model.Texts()
	if entry, found, err := golden.Lookup(subject); found || err != nil {
		return entry, err
	}
	t.Notef("The case is not in the table, so the twin was run at %d digits.", spotDigits)
	b, err := golden.NewBuilder(ctx, subject, spotDigits)
	if err == nil {
		err = b.Add(ctx, golden.Recipe{SNRs: snrsOf(t.Curve)})
	}
	if err != nil {
		return golden.Entry{}, err
	}
	for _, extra := range extrasOf(t) {
		err := b.Add(ctx, extra.Recipe)
		_, refused := errors.AsType[*errs.LimitError](err)
		if _, undecided := errors.AsType[*errs.ConvergenceError](err); refused || undecided {
			t.LeaveOut(extra.name, "The twin stopped %v.", err)
		} else if err != nil {
			return golden.Entry{}, err
		}
	}
	return b.Entry, nil
}

// snrsOf runs from weak to strong signals, and holds each turning point.
func snrsOf(c *replica.Curve) []string {
	components, widest := c.Prior.Components, 0.0
	for _, component := range components {
		widest = max(widest, component.Variance)
	}
	span := c.Prior.Gap(len(components)-1, 0) + math.Sqrt(widest)
	var snrs []float64
	for _, strength := range []float64{1e-9, 1e-3, 1, 30, 1000} {
		snrs = append(snrs, strength/span/span)
	}
	for _, turn := range c.Turns {
		snrs = append(snrs, turn.SNR)
	}
	slices.Sort(snrs)
	return decimals(snrs)
}

// extra is a part of an entry that the twin may find too costly.
type extra struct {
	name string
	golden.Recipe
}

func extrasOf(t *checks.Trial) []extra {
	c := t.Curve
	deltas := decimals(slices.DeleteFunc([]float64{0.85 * c.NoiseScale(), 1.5 * c.NoiseScale()}, func(delta float64) bool {
		near := func(edge float64) bool { return math.Abs(delta/edge-1) < clearance }
		return slices.ContainsFunc(c.Edges(), near) || c.CheckDelta(delta) != nil
	}))
	extras := []extra{{"stationary points", golden.Recipe{Deltas: deltas}}}
	if c.Model.Kind == spike.Wigner {
		extras = append(extras, extra{"κ", golden.Recipe{Corrections: deltas}})
	}
	if t.Effort == checks.Quick {
		return extras
	}
	if components := len(c.Prior.Components); t.Effort == checks.Standard && components > fewComponents {
		t.LeaveOut("trajectories and rings", "For %d components the twin is slow, and they are left to --thorough.", components)
		return extras
	}
	extras = append(extras, extra{"trajectories", golden.Recipe{Evolutions: deltas[:min(1, len(deltas))]}})
	if c.Jumps() && c.SatisfiesA3() {
		extras = append(extras, extra{"the coupled threshold", golden.Recipe{Rings: []golden.Ring{{Window: 1, Length: 16}}}})
	}
	return extras
}

func decimals(values []float64) (texts []string) {
	for _, x := range values {
		texts = append(texts, strconv.FormatFloat(x, 'g', 3, 64))
	}
	return texts
}
