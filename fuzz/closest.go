package fuzz

import (
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// nearness is how near a case came to contradicting its claim.
type nearness struct {
	point evidence.Point
	// room is the share of its tolerance that an equality left unused, or the distance to a bound as a share of the larger side.
	room float64
}

// nearestToFailing looks at the case's key comparisons, or at all of them if it has none. It returns nil if nothing
// that they compare is finite.
func nearestToFailing(c evidence.Case) (nearest *nearness) {
	for k := range c.Comparisons {
		for i, measured := range c.Comparisons[k].Measured {
			point := evidence.Point{Comparison: &c.Comparisons[k], Index: i}
			distance := math.Abs(measured - point.Predicted[i])
			room := 1 - point.Deviation()
			if point.Relation != evidence.Equal && point.Deviation() == 0 {
				room = distance / max(math.Abs(measured), math.Abs(point.Predicted[i]), math.SmallestNonzeroFloat64)
			} else if point.Relation != evidence.Equal {
				room = 0
			}
			if candidate := (&nearness{point, room}); distance < math.Inf(1) && candidate.nearerThan(nearest) {
				nearest = candidate
			}
		}
	}
	return nearest
}

func (n *nearness) nearerThan(other *nearness) bool {
	if n == nil || other == nil {
		return n != nil
	}
	if n.point.Key != other.point.Key {
		return n.point.Key
	}
	return n.room < other.room
}

func (n *nearness) String() string {
	switch {
	case n.point.Relation == evidence.Equal:
		return fmt.Sprintf("%v; it used %.2g%% of that", n.point, 100*(1-n.room))
	case n.room == 0:
		return fmt.Sprintf("%v; the bound is attained", n.point)
	}
	return fmt.Sprintf("%v; %s short of the bound", n.point, evidence.Share(n.room))
}
