package chart

import (
	"math"
	"unicode/utf8"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report/internal/notation"
)

// largest keeps the differences of drawn values finite.
const largest = 1e300

func finite(x float64) bool { return math.Abs(x) <= largest }

// scale maps the values of one axis to [0, 1]. On a logarithmic axis low and high are powers of ten.
type scale struct {
	log       bool
	low, high float64
	// whole tells that the values are several integers, between which no tick belongs.
	whole bool
}

// fitScales returns the scales that hold every point of the figure that can be drawn, and its error bar.
func fitScales(figure evidence.Figure) (x, y scale) {
	x = scale{log: figure.X.Log, low: math.Inf(1), high: math.Inf(-1), whole: true}
	y = scale{log: figure.Y.Log, low: math.Inf(1), high: math.Inf(-1)}
	for _, s := range figure.Series {
		for i, value := range s.Y {
			if x.shows(s.X[i]) && y.shows(value) {
				x.include(s.X[i])
				y.include(value, value-errorAt(s, i), value+errorAt(s, i))
			}
		}
	}
	return x.padded(), y.padded()
}

func (s scale) shows(value float64) bool { return finite(value) && (!s.log || value > 0) }

func (s scale) coordinate(value float64) float64 {
	if s.log {
		return math.Log10(max(value, 0))
	}
	return value
}

func (s *scale) include(values ...float64) {
	for _, value := range values {
		if s.shows(value) {
			s.low, s.high = min(s.low, s.coordinate(value)), max(s.high, s.coordinate(value))
			s.whole = s.whole && value == math.Trunc(value)
		}
	}
}

// padded leaves room for markers at both ends, and opens a range that is empty or no wider than rounding.
func (s scale) padded() scale {
	size := max(math.Abs(s.low), math.Abs(s.high))
	room := (s.high - s.low) / 25
	switch {
	case s.low > s.high:
		return scale{log: s.log, high: 1}
	case s.log && room < 1e-12, !s.log && size < 1/largest:
		room = 1
	case room < 1e-14*size:
		room = size / 10
	}
	s.low, s.high, s.whole = s.low-room, s.high+room, s.whole && s.low < s.high
	return s
}

// position clamps, which only the end of an error bar needs.
func (s scale) position(value float64) float64 {
	return min(max((s.coordinate(value)-s.low)/(s.high-s.low), 0), 1)
}

// A tick without a label is a minor one.
type tick struct {
	position float64
	label    string
}

// ticks returns the axis' ticks, by position.
func (s scale) ticks() []tick {
	switch {
	case !s.log:
		return s.evenTicks(s.low, s.high)
	case s.high-s.low < 0.9:
		return s.evenTicks(math.Pow(10, s.low), math.Pow(10, s.high))
	}
	var ticks []tick
	decades := s.high - s.low
	stride := int(math.Ceil(decades / 8))
	for power := int(math.Floor(s.low)); float64(power) <= s.high; power++ {
		for digit := 1; digit <= 9; digit++ {
			value, label := float64(digit)*math.Pow10(power), ""
			switch {
			case s.coordinate(value) < s.low || s.coordinate(value) > s.high, digit > 1 && decades > 6, digit == 1 && decades > 60 && power%stride != 0:
				continue
			case decades < 2.2 && (digit <= 2 || digit == 5):
				label = notation.Number(value, 1)
			case digit == 1 && power%stride == 0:
				label = "10^" + notation.Number(float64(power), 3)
			}
			ticks = append(ticks, tick{s.position(value), label})
		}
	}
	return ticks
}

// evenTicks returns the multiples of the least step of 1, 2 or 5 times a power of ten whose labels fit side by side.
func (s scale) evenTicks(low, high float64) []tick {
	const mostTicks, mostLetters = 7, 56
	unit := math.Pow10(int(math.Floor(math.Log10((high - low) / mostTicks))))
	var ticks []tick
	for _, multiple := range []float64{1, 2, 5, 10, 20} {
		step, letters := multiple*unit, 0
		if !((high-low)/step <= mostTicks) || s.whole && step < 1 {
			continue
		}
		ticks = nil
		for i := range mostTicks + 1 {
			if value := (math.Ceil(low/step) + float64(i)) * step; value <= high {
				ticks = append(ticks, tick{s.position(value), notation.Number(value, 15)})
				letters = max(letters, utf8.RuneCountInString(ticks[i].label))
			}
		}
		if float64(letters+1)*(high-low)/step <= mostLetters {
			break
		}
	}
	return ticks
}
