package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// beliefs is belief propagation on the degree-corrected model of two groups, in which nodes i and j are joined with
// probability d_i d_j/2m · (1 + λ s_i s_j), and s has mean 0 and variance 1 over the ends of edges. A neighbour whose
// mean without i is x multiplies i's posterior by 1 + λ s x.
//
// In a dense graph the absent edges speak too. To second order in λ they raise each factor to the power
// β = 1/(1 − density) and leave the cavity step as it is, which makes the iteration AMP with 1/Δ = β λ² d.
type beliefs struct {
	*Graph
	power    float64 // β
	coupling float64 // λ
	volume   float64 // the share of edge ends in the upper group
	share    float64 // the share of nodes in it

	odds, next []float64 // of each node's being in the upper group
	// messages holds, for each end of an edge, the odds that the neighbour gives the node and that the node gives it.
	messages [][2]float32
}

// tally is what a pass measures, each as a mean over nodes or over the ends of edges.
type tally struct {
	change, variance float64 // over nodes
	volume, share    float64
	newton           float64 // the step in λ towards the likeliest
	evidence         float64 // the log-likelihood ratio against no groups, in total
}

// atoms returns the two values of a variable with mean 0 and variance 1, of which the upper has this mass.
func atoms(mass float64) (low, high float64) {
	return -math.Sqrt(mass / (1 - mass)), math.Sqrt((1 - mass) / mass)
}

// bound keeps the groups from vanishing and every probability of an edge positive.
func (b *beliefs) bound() {
	const leastShare, slack = 1e-4, 0.999
	b.volume, b.share = min(max(b.volume, leastShare), 1-leastShare), min(max(b.share, leastShare), 1-leastShare)
	b.coupling = min(b.coupling, slack)
}

// believe starts the beliefs at the field scale · w.in, whose precision is strength for each neighbour. The messages
// are those of the linear iteration that gave it, without which the first step would count each node twice.
func (b *beliefs) believe(w *walk, scale, strength float64) {
	low, high := atoms(b.volume)
	odds := func(logOdds float64) float64 { return math.Exp(min(max(logOdds, -10), 10)) }
	b.odds, b.next, b.messages = make([]float64, b.Nodes()), make([]float64, b.Nodes()), make([][2]float32, len(b.neighbours))
	for i, sum := range w.in {
		tilt := scale * sum * (high - low)
		b.odds[i], b.next[i] = b.share/(1-b.share)*odds(tilt-strength*b.degree(i)*(high*high-low*low)/2), odds(tilt/w.value/b.power)
	}
	for i, sent := range b.next {
		for k, j := range b.around(i) {
			b.messages[b.starts[i]+k] = [2]float32{float32(b.next[j]), float32(sent)}
		}
	}
}

// pass updates every message and every node once, keeping the share damping of the old ones.
func (b *beliefs) pass(ctx context.Context, damping float64) (tally, error) {
	const volume, gradient, curvature, evidence, width = 0, 1, 2, 3, 4
	// Each factor lies within 1e±7 of 1, so this many can be multiplied before a logarithm is taken.
	const run = 32
	low, high := atoms(b.volume)
	lambda, gap, keep := b.coupling, high-low, float32(damping)
	lambdaLow, lambdaHigh := lambda*low, lambda*high
	sums, err := b.sweep(ctx, width, func(lo, hi int, sums []float64) {
		var means, slopes, bends, logs float64
		for i := lo; i < hi; i++ {
			own, neighbours, messages := b.odds[i], b.around(i), b.messages[b.starts[i]:b.starts[i+1]]
			logRatio, logBase := 0.0, 0.0
			for start := 0; start < len(neighbours); start += run {
				uppers, lowers, pairs := 1.0, 1.0, 1.0
				for k := start; k < min(start+run, len(neighbours)); k++ {
					m, theirs := &messages[k], b.odds[neighbours[k]]
					x, y := low+gap*theirs/(theirs+float64(m[1])), low+gap*own/(own+float64(m[0]))
					upper, lower, pair := 1+lambdaHigh*x, 1+lambdaLow*x, 1+lambda*x*y
					m[0] = keep*m[0] + (1-keep)*(float32(upper)/float32(lower))
					m[1] = keep*m[1] + (1-keep)*(float32(1+lambdaHigh*y)/float32(1+lambdaLow*y))
					slope := x * y / pair
					uppers, lowers, pairs = uppers*upper, lowers*lower, pairs*pair
					means, slopes, bends = means+x, slopes+slope, bends+slope*slope
				}
				logRatio, logBase = logRatio+math.Log(uppers/lowers), logBase+math.Log(lowers/math.Sqrt(pairs))
			}
			// The loop that the node lacks, to first order in λ.
			x, loop := low+gap*b.probability(i), b.loop(i)
			b.next[i], logs = logRatio+loop*lambda*gap*x, logs+logBase+loop*lambda*x*(low-x/2)
			slopes += loop * x * x
		}
		sums[volume], sums[gradient], sums[curvature], sums[evidence] = means, slopes, bends, logs
	})
	if err != nil {
		return tally{}, err
	}
	// Degree correction: a node is compared with one that has as many neighbours, all of them average.
	ends := float64(len(b.neighbours))
	mean := sums[volume] / ends
	upper, lower, pair := math.Log1p(lambdaHigh*mean), math.Log1p(lambdaLow*mean), 1+lambda*mean*mean
	t, err := b.weigh(ctx, upper-lower, damping)
	t.volume = (mean - low) / gap
	t.evidence += b.power * (sums[evidence] - ends*(lower-math.Log(pair)/2))
	if sums[curvature] > 0 {
		t.newton = (sums[gradient] - ends*mean*mean/pair) / sums[curvature]
	}
	return t, err
}

// weigh turns the log-odds in next, less average for each neighbour, into the new odds.
func (b *beliefs) weigh(ctx context.Context, average, damping float64) (tally, error) {
	const change, variance, share, evidence, width = 0, 1, 2, 3, 4
	const mostLogOdds = 200
	prior := math.Log(b.share / (1 - b.share))
	sums, err := b.sweep(ctx, width, func(lo, hi int, sums []float64) {
		for i := lo; i < hi; i++ {
			logOdds := prior + b.power*(b.next[i]-b.degree(i)*average)
			sums[evidence] += max(logOdds, 0) + math.Log1p(math.Exp(-math.Abs(logOdds)))
			before := b.probability(i)
			b.next[i] = math.Exp(damping*math.Log(b.odds[i]) + (1-damping)*min(max(logOdds, -mostLogOdds), mostLogOdds))
			after := b.next[i] / (1 + b.next[i])
			sums[change], sums[variance], sums[share] = sums[change]+(after-before)*(after-before), sums[variance]+after*(1-after), sums[share]+after
		}
	})
	b.odds, b.next = b.next, b.odds
	n := float64(b.Nodes())
	t := tally{share: sums[share] / n, evidence: sums[evidence] + n*math.Log1p(-b.share)}
	floats.Scale(1/(n*b.share*(1-b.share)), sums)
	t.change, t.variance = sums[change], sums[variance]
	return t, err
}

func (b *beliefs) probability(i int) float64 { return b.odds[i] / (1 + b.odds[i]) }
