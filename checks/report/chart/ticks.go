package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/spikecheck/spikecheck/checks/report/internal/notation"
)

// ticks returns the ticks at their positions in [0, 1], labelled as a paper does. A label takes
// extent(label) of the axis' length, and is dropped if it would touch the one before it.
func (s scale) ticks(length vg.Length, extent func(label string) vg.Length) plot.ConstantTicks {
	var ticks []plot.Tick
	fits := func(label string, count float64) bool { return (extent(label)+margin)*vg.Length(count) <= length }
	switch {
	case !s.log:
		ticks = s.evenTicks(s.low, s.high, fits)
	case s.high-s.low < 0.9:
		ticks = s.evenTicks(math.Pow(10, s.low), math.Pow(10, s.high), fits)
	default:
		ticks = s.decadeTicks()
	}
	ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return !s.holds(t.Value) })
	slices.SortStableFunc(ticks, func(a, b plot.Tick) int { return cmp.Compare(a.Value, b.Value) })
	taken := vg.Length(math.Inf(-1))
	for i := range ticks {
		t := &ticks[i]
		t.Value = s.position(t.Value)
		if t.IsMinor() {
			continue
		}
		if centre, half := vg.Length(t.Value)*length, extent(t.Label)/2; centre-half < taken {
			t.Label = ""
		} else {
			taken = centre + half + margin
		}
	}
	return ticks
}

// evenTicks returns the multiples of the least step of 1, 2 or 5 times a power of ten at which as many labels fit.
// Package plot's own choice is three labels such as 0.004, 0.016 and 0.028, from which no value can be read.
func (s scale) evenTicks(low, high float64, fits func(label string, count float64) bool) (ticks []plot.Tick) {
	const mostSteps = 8
	unit := math.Pow10(int(math.Floor(math.Log10((high - low) / mostSteps))))
	for _, multiple := range []float64{1, 2, 5, 10, 20} {
		step := multiple * unit
		steps := (high - low) / step
		if !(steps <= mostSteps) || s.whole && step < 1 {
			continue
		}
		if ticks != nil && steps < 2 {
			break // the axis might be left with one label
		}
		ticks = nil
		for i := range int(steps) + 1 {
			value := (math.Ceil(low/step) + float64(i)) * step
			ticks = append(ticks, plot.Tick{Value: value, Label: notation.Number(value, 15)})
		}
		if !slices.ContainsFunc(ticks, func(t plot.Tick) bool { return !fits(t.Label, steps) }) {
			break
		}
	}
	return ticks
}

// decadeTicks labels up to eight powers of ten, and on a short axis 2 and 5 times them too.
func (s scale) decadeTicks() (ticks []plot.Tick) {
	const (
		mostLabels   = 8
		shortAxis    = 2.2 // decades
		mostForMinor = 6
	)
	decades := s.high - s.low
	stride := math.Ceil(decades / mostLabels)
	for power := stride * math.Floor(s.low/stride); power <= s.high; power += stride {
		for digit := 1.0; digit == 1 || digit < 10 && decades <= mostForMinor; digit++ {
			t := plot.Tick{Value: digit * math.Pow(10, power)}
			if decades < shortAxis && (digit <= 2 || digit == 5) {
				t.Label = notation.Number(t.Value, 1)
			} else if digit == 1 {
				t.Label = "10^" + notation.Number(power, 3)
			}
			ticks = append(ticks, t)
		}
	}
	return ticks
}
