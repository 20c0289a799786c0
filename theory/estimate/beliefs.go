package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// beliefs is belief propagation on the degree-corrected model of two groups, in which nodes i and j are joined with
// probability d_i d_j/2m · (1 + λ s_i s_j), and s has mean 0 and variance 1 over the ends of edges. A neighbour whose
// mean without i is x multiplies i's posterior by 1 + λ s x. The groups prefer each other if λ < 0.
//
// In a dense graph the absent edges speak too. To second order in λ they raise each factor to the power
// β = 1/(1 − density) and leave the cavity step as it is, which makes the iteration AMP with 1/Δ = β λ² d.
type beliefs struct {
	*Graph
	power    float64 // β
	coupling float64 // λ
	volume   float64 // the share of edge ends in the upper group
	share    float64 // the share of nodes in it

	logOdds, next []float64 // of each node's being in the upper group
	narrow        []float32 // the odds, in half the cache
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
	// The products of two atoms run from −1 to the larger of the two odds.
	b.coupling = min(max(b.coupling, -slack*min(b.volume/(1-b.volume), (1-b.volume)/b.volume)), slack)
}

// believe starts the beliefs at the field scale · w.in, whose precision is strength for each neighbour. The messages
// are those of the linear iteration that gave it, without which the first step would count each node twice.
func (b *beliefs) believe(ctx context.Context, w *walk, scale, strength float64) error {
	low, high := atoms(b.volume)
	n := b.Nodes()
	b.logOdds, b.next, b.narrow = make([]float64, n), make([]float64, n), make([]float32, n)
	sent := make([]float32, n) // the odds that each node gives its neighbours
	for i, sum := range w.in {
		tilt := scale * sum * (high - low)
		b.set(i, math.Log(b.share/(1-b.share))+clamp(tilt-strength*b.degree(i)*(high*high-low*low)/2, 10))
		sent[i] = float32(math.Exp(clamp(tilt/w.value/b.power, 10)))
	}
	b.messages = make([][2]float32, b.ends())
	_, err := b.sweep(ctx, 0, func(lo, hi int, _ []float64) {
		for i := lo; i < hi; i++ {
			for k, j := range b.around(i) {
				b.messages[b.starts[i]+k] = [2]float32{sent[j], sent[i]}
			}
		}
	})
	return err
}

// edgeSums is what the messages into some nodes add up to. With x a neighbour's mean without the node, and y the
// node's mean without the neighbour, the edge's likelihood is 1 + λxy.
type edgeSums struct {
	upper, lower, pair float64 // the products of 1 + λsx at the two atoms, and of 1 + λxy
	mean               float64 // Σ x
	slope, bend        float64 // the derivative of Σ ln(1 + λxy) in λ, and minus the next
}

// exchange holds the constants of one pass.
type exchange struct{ low, gap, lambda, keep float32 }

// update renews the messages between a node and its neighbours, given the odds of each, and adds them to sums.
func (e exchange) update(sums *edgeSums, messages [][2]float32, theirs []float32, own float32) {
	// Each factor lies within 1e±4 of 1, so this many can be multiplied in float32.
	const run = 8
	lambdaLow, lambdaHigh, renew := e.lambda*e.low, e.lambda*(e.low+e.gap), 1-e.keep
	for len(theirs) > 0 {
		count := min(run, len(theirs))
		var uppers, lowers, pairs, mean, slope, bend float32 = 1, 1, 1, 0, 0, 0
		for k, odds := range theirs[:count] {
			in, out := messages[k][0], messages[k][1]
			x, y := e.low+e.gap*odds/(odds+out), e.low+e.gap*own/(own+in)
			upper, lower, pair := 1+lambdaHigh*x, 1+lambdaLow*x, 1+e.lambda*x*y
			messages[k] = [2]float32{e.keep*in + renew*upper/lower, e.keep*out + renew*(1+lambdaHigh*y)/(1+lambdaLow*y)}
			u := x * y / pair
			uppers, lowers, pairs, mean, slope, bend = uppers*upper, lowers*lower, pairs*pair, mean+x, slope+u, bend+u*u
		}
		sums.upper, sums.lower, sums.pair = sums.upper*float64(uppers), sums.lower*float64(lowers), sums.pair*float64(pairs)
		sums.mean, sums.slope, sums.bend = sums.mean+float64(mean), sums.slope+float64(slope), sums.bend+float64(bend)
		messages, theirs = messages[count:], theirs[count:]
	}
}

// pass updates every message and every node once, keeping the share damping of the old ones.
func (b *beliefs) pass(ctx context.Context, damping float64) (tally, error) {
	const volume, gradient, curvature, evidence, width = 0, 1, 2, 3, 4
	const run = 32 // factors that float64 can multiply, twice over, before a logarithm is taken
	low, high := atoms(b.volume)
	lambda, gap := b.coupling, high-low
	e := exchange{float32(low), float32(gap), float32(lambda), float32(damping)}
	sums, err := b.sweep(ctx, width, func(lo, hi int, sums []float64) {
		var (
			total  edgeSums
			theirs []float32
			base   = 1.0 // the part of the evidence that awaits its logarithm
		)
		for i := lo; i < hi; i++ {
			// The loop that the node lacks, to first order in λ.
			x, loop := low+gap*b.probability(i), b.loop(i)
			b.next[i], sums[evidence], total.slope = loop*lambda*gap*x, sums[evidence]+loop*lambda*x*(low-x/2), total.slope+loop*x*x
			theirs = theirs[:0]
			for _, j := range b.around(i) { // a loop that only fetches keeps many cache misses in flight
				theirs = append(theirs, b.narrow[j])
			}
			for k := 0; k < len(theirs); k += run {
				total.upper, total.lower, total.pair = 1, 1, 1
				e.update(&total, b.messages[b.starts[i]+k:], theirs[k:min(k+run, len(theirs))], b.narrow[i])
				b.next[i] += math.Log(total.upper / total.lower)
				base *= total.lower / math.Sqrt(total.pair)
				if base < 1e-50 || base > 1e50 {
					sums[evidence], base = sums[evidence]+math.Log(base), 1
				}
			}
		}
		sums[volume], sums[gradient], sums[curvature], sums[evidence] = total.mean, total.slope, total.bend, sums[evidence]+math.Log(base)
	})
	if err != nil {
		return tally{}, err
	}
	// Degree correction: a node is compared with one that has as many neighbours, all of them average.
	ends := float64(b.ends())
	mean := sums[volume] / ends
	upper, lower, pair := math.Log1p(lambda*high*mean), math.Log1p(lambda*low*mean), 1+lambda*mean*mean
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
	prior := math.Log(b.share / (1 - b.share))
	sums, err := b.sweep(ctx, width, func(lo, hi int, sums []float64) {
		product := 1.0 // the part of the evidence that awaits its logarithm
		for i := lo; i < hi; i++ {
			logOdds, before := prior+b.power*(b.next[i]-b.degree(i)*average), b.probability(i)
			sums[evidence] += max(logOdds, 0)
			product *= 1 + math.Exp(-math.Abs(logOdds))
			if product > 1e100 || i == hi-1 {
				sums[evidence], product = sums[evidence]+math.Log(product), 1
			}
			b.set(i, damping*b.logOdds[i]+(1-damping)*logOdds)
			after := b.probability(i)
			sums[change], sums[variance], sums[share] = sums[change]+(after-before)*(after-before), sums[variance]+after*(1-after), sums[share]+after
		}
	})
	n := float64(b.Nodes())
	t := tally{share: sums[share] / n, evidence: sums[evidence] + n*math.Log1p(-b.share)}
	floats.Scale(1/(n*b.share*(1-b.share)), sums)
	t.change, t.variance = sums[change], sums[variance]
	return t, err
}

// set gives node i its log-odds. Past e⁶⁰ no message can turn the odds, and they stay inside float32.
func (b *beliefs) set(i int, logOdds float64) {
	b.logOdds[i], b.narrow[i] = logOdds, float32(math.Exp(clamp(logOdds, 60)))
}

func (b *beliefs) probability(i int) float64 {
	return float64(b.narrow[i]) / (1 + float64(b.narrow[i]))
}

func clamp(x, most float64) float64 { return min(max(x, -most), most) }
