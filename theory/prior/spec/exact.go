package spec

import (
	"fmt"
	"math/big"
	"strings"
)

// Changes lists, in words, how the law of s differs from the one that its text states. Merged duplicates and
// dropped masses of 0 leave the law as it is, and are not listed.
func (s *Spec) Changes() []string {
	var changes []string
	if s.writtenMass != nil && s.writtenMass.Cmp(big.NewRat(1, 1)) != 0 {
		changes = append(changes, "the masses were divided by their sum, "+exactText(s.writtenMass))
	}
	if s.shift != nil && s.shift.Sign() != 0 {
		changes = append(changes, fmt.Sprintf("the values were shifted by %.6g, to a mean of exactly 0", new(big.Float).SetRat(s.shift)))
	}
	return changes
}

// Exact returns a text that states the law of s exactly: its own, unless there are [Spec.Changes].
func (s *Spec) Exact() string {
	if len(s.Changes()) == 0 {
		return s.Text
	}
	// A named prior is never changed, and a list has no scale.
	entries := make([]string, len(s.Components))
	for k, c := range s.Components {
		place := exactText(c.Mean)
		if c.Variance.Sign() > 0 {
			place = "normal(" + place + "," + exactText(c.Variance) + ")"
		}
		entries[k] = place + "=" + exactText(c.Mass)
	}
	if s.Discrete() {
		return "atoms:" + strings.Join(entries, ",")
	}
	return "mixture:" + strings.Join(entries, ",")
}

// exactText writes x as a decimal if that ends, and otherwise as a fraction.
func exactText(x *big.Rat) string {
	if places, ends := x.FloatPrec(); ends {
		return x.FloatString(places)
	}
	return x.RatString()
}
