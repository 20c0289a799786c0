package interval

// leastNormal is 2⁵³ times the most that a product can lose to underflow.
const leastNormal = 0x1p-1022

// Term is a weight at a place, which each call of [PowerSums] multiplies by a ratio.
type Term struct{ weight, ratio, place Interval }

// NewTerm takes enclosures of a weight ≥ 0, a ratio ≥ 0 and a place from 0 to 1.
func NewTerm(weight, ratio, place Interval) Term {
	// Neither end of the weight starts subnormal, so a rising weight never magnifies an underflow.
	if weight.Lo < leastNormal {
		weight = Interval{0, max(weight.Hi, leastNormal)}
	}
	// The ratio moves outward by more than the rounding of each product with it.
	return Term{weight, Interval{max(down(ratio.Lo), 0), up(ratio.Hi)}, Interval{max(place.Lo, 0), min(place.Hi, 1)}}
}

// Weight encloses the weight as the last call of [PowerSums] left it.
func (t *Term) Weight() Interval { return t.weight.Widen(leastNormal) }

// PowerSums multiplies each weight by its ratio, and then encloses Σ weight · placeⁱ for i from 0 to 4.
// It takes up to 2²⁰ terms, and as many calls on each.
//
// Nothing is negative, so the ends are summed apart and moved outward once. Each of n terms meets at most
// n + 4 roundings here, and that move adds three, so (n + 8)·2⁻⁵³ bounds the relative error. Fused
// multiply-adds only remove roundings. All underflows together come to less than leastNormal.
func PowerSums(terms []Term) [5]Interval {
	var lo0, lo1, lo2, lo3, lo4, hi0, hi1, hi2, hi3, hi4 float64 // An array would not stay in registers.
	for k := range terms {
		t := &terms[k]
		lo, hi := float64(t.weight.Lo*t.ratio.Lo), float64(t.weight.Hi*t.ratio.Hi)
		t.weight = Interval{lo, hi}
		lo0, hi0, lo, hi = lo0+lo, hi0+hi, lo*t.place.Lo, hi*t.place.Hi
		lo1, hi1, lo, hi = lo1+lo, hi1+hi, lo*t.place.Lo, hi*t.place.Hi
		lo2, hi2, lo, hi = lo2+lo, hi2+hi, lo*t.place.Lo, hi*t.place.Hi
		lo3, hi3, lo, hi = lo3+lo, hi3+hi, lo*t.place.Lo, hi*t.place.Hi
		lo4, hi4 = lo4+lo, hi4+hi
	}
	slack := float64(len(terms)+8) * 0x1p-53
	outward := func(lo, hi float64) Interval { return Interval{lo*(1-slack) - leastNormal, hi*(1+slack) + leastNormal} }
	return [5]Interval{outward(lo0, hi0), outward(lo1, hi1), outward(lo2, hi2), outward(lo3, hi3), outward(lo4, hi4)}
}
