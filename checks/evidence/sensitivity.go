package evidence

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// sensitivity returns the least relative change of the prediction that the point would have rejected: in whichever
// direction for an equality, and towards the measurement for a bound. It is +∞ for a prediction of zero or infinity,
// and for an exact count.
func (p Point) sensitivity() float64 {
	predicted, tolerance := p.Predicted[p.Index], p.Tolerance[p.Index]
	slack := math.Abs(p.Measured[p.Index] - predicted)
	if p.Relation != Equal && p.Deviation() > 0 {
		slack = -slack
	}
	if share := (tolerance + slack) / math.Abs(predicted); share > 0 && tolerance > 0 {
		return share
	}
	return math.Inf(1)
}

// weight ranks what a comparison says of its claim: a key one before the others, and an equality before a bound.
func (c *Comparison) weight() (weight int) {
	if c.Key {
		weight += 2
	}
	if c.Relation == Equal {
		weight++
	}
	return weight
}

// sharpest returns the most sensitive point among the comparisons of most weight, and its case, or nil.
func sharpest(cases []Case) (best Point, in *Case) {
	for i := range cases {
		for k := range cases[i].Comparisons {
			comparison := &cases[i].Comparisons[k]
			for index := range comparison.Measured {
				point := Point{comparison, index}
				if math.IsInf(point.sensitivity(), 1) {
					continue
				}
				if in == nil || point.weight() > best.weight() || point.weight() == best.weight() && point.sensitivity() < best.sensitivity() {
					best, in = point, &cases[i]
				}
			}
		}
	}
	return best, in
}

func sensitivityOf(cases []Case) Number {
	if point, in := sharpest(cases); in != nil {
		return Number(point.sensitivity())
	}
	return 0
}

// Featured returns the point to show for the claim, and its case, or nil. That is its worst point if it is violated,
// and otherwise the one that gives its sensitivity. The case's own command features the same point.
func (c *Claim) Featured() (Point, *Case) {
	worst, worstIn := c.worst()
	if point, in := sharpest(c.Cases); in != nil && !(worstIn != nil && worst.Deviation() > 1) {
		return point, in
	}
	return worst, worstIn
}

// Share writes a relative size, as a percentage unless it is tiny or huge. It rounds up, so that it never claims too much.
func Share(share float64) string {
	const leastPercentage, mostPercentage, digits = 1e-4, 99, 2
	const roundingSlack = 1 - 1e-12 // so that a share of just two digits stays as it is
	unit := math.Pow(10, math.Floor(math.Log10(share))+1-digits)
	share = math.Ceil(share/unit*roundingSlack) * unit
	if share < leastPercentage || share > mostPercentage {
		return fmt.Sprintf("%.2g", share)
	}
	return fmt.Sprintf("%.4g%%", 100*share)
}

// Power says in one line what the check could have noticed: its sensitivity, how its decoys fared, and what it left out.
func (c *Claim) Power() string {
	var parts, survivors, coinciding, leftOut []string
	if c.Sensitivity > 0 && c.Verdict != Violated {
		parts = append(parts, "sensitivity "+Share(float64(c.Sensitivity)))
	}
	for _, decoy := range c.Decoys {
		switch quoted := "“" + decoy.Name + "”"; {
		case decoy.Coincides:
			coinciding = append(coinciding, quoted)
		case !decoy.Rejected:
			survivors = append(survivors, quoted)
		}
	}
	if len(c.Decoys) == 0 {
		parts = append(parts, "no decoys")
	} else {
		parts = append(parts, fmt.Sprintf("%d/%d decoys rejected", len(c.Decoys)-len(survivors)-len(coinciding), len(c.Decoys)))
	}
	for _, each := range c.Cases {
		for _, omitted := range each.LeftOut {
			if !slices.Contains(leftOut, omitted.Title) {
				leftOut = append(leftOut, omitted.Title)
			}
		}
	}
	for _, list := range []struct {
		heading string
		names   []string
	}{{"survived", survivors}, {"no different here", coinciding}, {"left out", leftOut}} {
		if len(list.names) > 0 {
			parts = append(parts, list.heading+": "+strings.Join(list.names, ", "))
		}
	}
	return strings.Join(parts, "; ")
}
