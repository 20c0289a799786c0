package parallel

import "context"

// Span is the longest range that Spans hands out: a few vectors of this length stay in the nearest cache.
const Span = 4096

// Spans cuts 0 … n−1 into ranges [lo, hi) that start at multiples of Span, and runs task on each. A task
// adds its share to the width sums it is given. The cuts and the order of addition depend on n alone, so the
// totals have the same bits on any number of cores.
func Spans(ctx context.Context, n, width int, task func(lo, hi int, sums []float64)) ([]float64, error) {
	const mostGroups, leastSpans, cacheLine = 64, 4, 8
	length := Span * max(leastSpans, (n+Span*mostGroups-1)/(Span*mostGroups))
	groups, stride := (n+length-1)/length, width+cacheLine
	sums := make([]float64, max(groups, 1)*stride)
	// Groups that run at once lie far apart. Neighbours would both fault on a fresh huge page, and each would clear it.
	lanes := min(max(groups, 1), coresFor(ctx))
	perLane := (groups + lanes - 1) / lanes
	err := Reusing(ctx, lanes*perLane, make([]struct{}, lanes), func(_ *struct{}, turn int) error {
		g := turn%lanes*perLane + turn/lanes
		end := min(n, (g+1)*length)
		for lo := g * length; lo < end && ctx.Err() == nil; lo += Span {
			task(lo, min(end, lo+Span), sums[g*stride:][:width])
		}
		return ctx.Err()
	})
	for g := 1; g < groups; g++ {
		for i := range width {
			sums[i] += sums[g*stride+i]
		}
	}
	return sums[:width], err
}
