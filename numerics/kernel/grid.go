package kernel

//go:generate go run -C gen ./grid -out ../grid_amd64.s -pkg kernel

// GridLanes is how many nodes of a [Grid] are taken at a time.
const GridLanes = 8

// Grid is a law on a few values whose odds are geometric from node to node, as they are when a Gaussian
// observation moves in equal steps. So no node needs an exponential.
type Grid struct {
	Values []float64
	Odds   []float64 // GridLanes for each value: its odds at the first nodes
	Ratios []float64 // for each value, the factor by which its odds grow in GridLanes nodes
}

// MomentSums are sums over the nodes of weight × total odds × a function of the law's mean η, its variance σ and its
// third central moment M₃.
type MomentSums struct {
	MeanSquared     float64 // η²
	Variance        float64 // σ
	VarianceSquared float64 // σ²
	Curvature       float64 // M₃² − 2σ³
}

func (s *MomentSums) add(weight, mean, variance, skew float64) {
	s.MeanSquared += weight * mean * mean
	s.Variance += weight * variance
	s.VarianceSquared += weight * variance * variance
	s.Curvature += weight * (skew*skew - 2*variance*variance*variance)
}

// Sum runs over the nodes, which are a positive multiple of GridLanes, and stores each one's total odds. It uses up Odds.
// The moments are taken about the mean, so nothing cancels in them.
func (g Grid) Sum(weights, totals []float64) (sums MomentSums) {
	count := len(g.Values)
	g.Odds, g.Ratios, totals = g.Odds[:GridLanes*count], g.Ratios[:count], totals[:len(weights)]
	switch whole := len(weights)%GridLanes == 0; {
	case whole && useAVX512:
		gridSumsAVX512(&sums, &weights[0], &totals[0], len(weights), &g.Values[0], &g.Odds[0], &g.Ratios[0], count)
	case whole && useAVX2:
		gridSumsAVX2(&sums, &weights[0], &totals[0], len(weights), &g.Values[0], &g.Odds[0], &g.Ratios[0], count)
	default:
		sums = g.sumInGo(weights, totals)
	}
	return sums
}

func (g Grid) sumInGo(weights, totals []float64) (sums MomentSums) {
	for i, weight := range weights {
		odds := g.Odds[i%GridLanes:]
		var total, first, second, third float64
		for k, value := range g.Values {
			total += odds[k*GridLanes]
			first += odds[k*GridLanes] * value
		}
		share := 1 / total
		mean := first * share
		for k, value := range g.Values {
			distance := value - mean
			square := odds[k*GridLanes] * distance * distance
			second, third = second+square, third+square*distance
			odds[k*GridLanes] *= g.Ratios[k]
		}
		totals[i] = total
		sums.add(weight*total, mean, second*share, third*share)
	}
	return sums
}
