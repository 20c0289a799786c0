package sampling

import "github.com/spikecheck/spikecheck/theory/replica"

// InEachPhase returns a Δ below all thresholds, one between each two neighbouring ones, and one above them all.
func InEachPhase(c *replica.Curve) []float64 {
	const leastWidth = 1000 * replica.ThresholdAccuracy
	edges := c.Edges()
	if len(edges) == 0 {
		edges = []float64{c.NoiseScale()}
	}
	deltas := []float64{ShortDecimal(0.7*edges[0], 0.8*edges[0])}
	for i, high := range edges[1:] {
		if low := edges[i]; high > low*(1+leastWidth) {
			deltas = append(deltas, ShortDecimal(0.6*low+0.4*high, 0.4*low+0.6*high))
		}
	}
	last := edges[len(edges)-1]
	return append(deltas, ShortDecimal(1.2*last, 1.4*last))
}
