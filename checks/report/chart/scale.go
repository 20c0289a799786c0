package chart

import (
	"math"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// largest keeps the differences of drawn values finite.
const largest = 1e300

func finite(x float64) bool { return math.Abs(x) <= largest }

// scale maps the values of one axis to [0, 1]. On a logarithmic axis low and high are logarithms to base ten.
type scale struct {
	log       bool
	low, high float64
	// whole tells that the values are several integers, between which no tick belongs.
	whole bool
}

// fitScales returns the scales that hold every point of the figure that can be drawn, its error bar, and the bands.
// Curves alone run to both ends of the x axis.
func fitScales(figure evidence.Figure) (x, y scale) {
	x = scale{log: figure.X.Log, low: math.Inf(1), high: math.Inf(-1), whole: true}
	y = scale{log: figure.Y.Log, low: math.Inf(1), high: math.Inf(-1)}
	markers := x
	x.include(figure.X.Reach...)
	y.include(figure.Y.Reach...)
	for _, s := range figure.Series {
		for i, value := range s.Y {
			if !x.shows(s.X[i]) || !y.shows(value) {
				continue
			}
			x.include(s.X[i])
			y.include(value, value-errorAt(s, i), value+errorAt(s, i))
			if s.Style == evidence.Points {
				markers.include(s.X[i])
			}
		}
	}
	for _, region := range figure.Regions {
		for i := range regionLength(region) {
			if region.Band {
				y.include(region.Low[i], region.High[i])
			} else {
				x.include(region.X[i])
			}
		}
	}
	x, y = x.opened(), y.opened()
	return x.around(markers), y.around(y)
}

func (s scale) shows(value float64) bool { return finite(value) && (!s.log || value > 0) }

func (s scale) holds(value float64) bool {
	return s.shows(value) && s.low <= s.coordinate(value) && s.coordinate(value) <= s.high
}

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

// opened widens a range that is empty, or too narrow for its ticks to differ.
func (s scale) opened() scale {
	const narrowest = 1e-12
	size, room := max(math.Abs(s.low), math.Abs(s.high)), 0.0
	switch {
	case s.low > s.high:
		return scale{log: s.log, high: 1}
	case s.log && s.high-s.low < narrowest*(1+size), !s.log && size < 1/largest:
		room = 1
	case s.high-s.low < narrowest*size:
		room = size / 10
	}
	s.low, s.high, s.whole = s.low-room, s.high+room, s.whole && room == 0
	return s
}

// around leaves room for markers at both ends of the inner range.
func (s scale) around(inner scale) scale {
	room := (s.high - s.low) / 25
	s.low, s.high = min(s.low, inner.low-room), max(s.high, inner.high+room)
	return s
}

// position clamps, as the ends of error bars and of regions need.
func (s scale) position(value float64) float64 {
	return min(max((s.coordinate(value)-s.low)/(s.high-s.low), 0), 1)
}
