package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// sameArithmetic tells whether two runs had one build and one processor, and so owe each other the same bits.
func sameArithmetic(a, b evidence.Provenance) bool {
	return a.Version == b.Version && a.Commit == b.Commit && a.Go == b.Go && a.Processor == b.Processor && a.Kernel == b.Kernel
}

// disagreement names the first thing in which two results for one case differ, if there is any.
func disagreement(a, b *evidence.Case, exact bool) string {
	if len(a.Comparisons) != len(b.Comparisons) {
		return "the number of comparisons"
	}
	for k, comparison := range a.Comparisons {
		if !agree(comparison, b.Comparisons[k], exact) {
			return comparison.Name
		}
	}
	if outcome(a) != outcome(b) {
		return "the outcome"
	}
	// Rounding can change which comparison a decoy does worst on, so other builds are held only to its fate.
	if !slices.EqualFunc(a.Decoys, b.Decoys, func(x, y evidence.DecoyTrial) bool {
		return x.Name == y.Name && (x.Margin() > 1) == (y.Margin() > 1) && (!exact || agree(x.Comparison, y.Comparison, exact))
	}) {
		return "the decoys"
	}
	return ""
}

func outcome(c *evidence.Case) evidence.Verdict {
	verdict, _ := c.Outcome()
	return verdict
}

// agree allows two builds the sum of their tolerances. An inequality's tolerance says nothing of a value
// far from its bound, so they are also allowed the ninth digit.
func agree(a, b evidence.Comparison, exact bool) bool {
	if a.Name != b.Name || a.Relation != b.Relation || len(a.X) != len(b.X) {
		return false
	}
	for i := range a.X {
		for _, pair := range [][2]float64{{a.X[i], b.X[i]}, {a.Measured[i], b.Measured[i]}, {a.Predicted[i], b.Predicted[i]}, {a.Tolerance[i], b.Tolerance[i]}} {
			allowed := a.Tolerance[i] + b.Tolerance[i] + 1e-9*min(math.Abs(pair[0]), math.Abs(pair[1]))
			if cmp.Compare(pair[0], pair[1]) != 0 && (exact || !(math.Abs(pair[0]-pair[1]) <= allowed)) {
				return false
			}
		}
	}
	return true
}
