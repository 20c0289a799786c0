package chart

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/spikecheck/spikecheck/checks/report/internal/notation"
)

// ticks returns package plot's ticks, at their positions in [0, 1] and labelled as a paper does. A label takes
// extent(label) of the axis' length, and is dropped if it would touch the one before it.
func (s scale) ticks(length vg.Length, extent func(label string) vg.Length) plot.ConstantTicks {
	var ticks []plot.Tick
	switch {
	case !s.log:
		ticks = s.evenTicks(s.low, s.high)
	case s.high-s.low < 0.9:
		ticks = s.evenTicks(math.Pow(10, s.low), math.Pow(10, s.high))
	default:
		ticks = s.decadeTicks()
	}
	ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return !s.holds(t.Value) })
	slices.SortStableFunc(ticks, func(a, b plot.Tick) int { return cmp.Compare(a.Value, b.Value) })
	taken := vg.Length(math.Inf(-1))
	for i := range ticks {
		t := &ticks[i]
		if t.Value = s.position(t.Value); t.IsMinor() {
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

// evenTicks asks in units of the range's power of ten, because package plot treats small ranges as empty.
func (s scale) evenTicks(low, high float64) []plot.Tick {
	unit := math.Pow10(int(math.Floor(math.Log10(high - low))))
	if unit == 0 {
		return nil
	}
	ticks := plot.DefaultTicks{}.Ticks(low/unit, high/unit)
	for i := range ticks {
		t := &ticks[i]
		if t.Value = math.Round(t.Value*1000) / 1000 * unit; !t.IsMinor() {
			t.Label = notation.Number(t.Value, 14)
		}
	}
	return slices.DeleteFunc(ticks, func(t plot.Tick) bool { return s.whole && math.Abs(t.Value-math.Round(t.Value)) > 1e-9 })
}

// decadeTicks labels up to eight powers of ten, and on a short axis 2 and 5 times them too.
func (s scale) decadeTicks() []plot.Tick {
	decades := s.high - s.low
	stride := int(math.Ceil(decades / 8))
	var ticks []plot.Tick
	for power := int(math.Floor(s.low)); float64(power) <= s.high; power++ {
		for _, t := range (plot.LogTicks{}).Ticks(1, 10) {
			digit, label := t.Value, ""
			switch {
			case digit == 10, digit == 1 && t.IsMinor(), digit > 1 && decades > 6, decades > 60 && power%stride != 0:
				continue
			case decades < 2.2 && (digit <= 2 || digit == 5):
				label = notation.Number(digit*math.Pow10(power), 1)
			case digit == 1 && power%stride == 0:
				label = "10^" + notation.Number(float64(power), 3)
			}
			ticks = append(ticks, plot.Tick{Value: digit * math.Pow10(power), Label: label})
		}
	}
	return ticks
}
