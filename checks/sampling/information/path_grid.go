package information

import (
	"cmp"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// A grid is the plan of an integral. State evolution says where the nodes are dense and how many steps each takes,
// and serves as a control variate: a parabola in each cell is subtracted from the measurements, and its integral is
// added back. Whatever the parabolas are, the mean stays that of AMP's own error.
type grid struct {
	path
	size   sampling.Size
	rarity float64
	cells  []cell
}

type cell struct {
	low, high float64
	// State evolution at the cell's low end, middle and high end.
	evolved [3][]reading
	steps   int
	spread  float64
	share   float64 // the probability that a node falls here
}

const (
	gridCells = 64
	// fewestSteps bring in the Onsager term, so that AMP is always put to the test.
	fewestSteps = 2
	// restingSteps bring state evolution to rest, but within a sliver of a threshold.
	restingSteps = 1000
	// lagShare of a standard error is what stopping AMP early may add to an integral.
	lagShare = 0.3
)

// variables counts those of all the runs.
func variables(s sampling.Size) float64 { return float64(s.N) * float64(s.Runs) }

// newGrid starts with cells of equal ratio in x + scale, and halves those that a parabola fits worst.
func newGrid(p path, s system, size sampling.Size, rarity float64) grid {
	g, most := grid{path: p, size: size, rarity: rarity}, s.mostSteps(size)
	evolve := func(x float64) []reading {
		at := p.nodeAt(x)
		at.steps = restingSteps
		return s.evolve(at)
	}
	newCell := func(low, high float64, atLow, atHigh []reading) cell {
		return cell{low: low, high: high, evolved: [3][]reading{atLow, evolve((low + high) / 2), atHigh}, steps: most}
	}
	const firstCells = gridCells / 2
	low, atLow, span := p.from, evolve(p.from), math.Log1p((p.to-p.from)/(p.from+p.scale))
	for k := 1; k <= firstCells; k++ {
		high := p.from + (p.from+p.scale)*math.Expm1(span*float64(k)/firstCells)
		atHigh := evolve(high)
		g.cells, low, atLow = append(g.cells, newCell(low, high, atLow, atHigh)), high, atHigh
	}
	for len(g.cells) < gridCells {
		bends := sampling.Column(g.cells, func(c cell) float64 { return max(g.bend(c, most), g.bend(c, restingSteps)) })
		k := slices.Index(bends, slices.Max(bends))
		c, middle := g.cells[k], (g.cells[k].low+g.cells[k].high)/2
		g.cells = slices.Replace(g.cells, k, k+1, newCell(c.low, middle, c.evolved[0], c.evolved[1]), newCell(middle, c.high, c.evolved[1], c.evolved[2]))
	}
	g.spreadNodes()
	g.chooseSteps()
	return g
}

// values is the integrand that state evolution gives after so many steps.
func (g grid) values(c cell, steps int) (values [3]float64) {
	for i, readings := range c.evolved {
		values[i] = g.integrand(readings[:min(steps+1, len(readings))])
	}
	return values
}

// area is the integral over a cell of the parabola through those values.
func (g grid) area(c cell, steps int) float64 {
	y := g.values(c, steps)
	return (c.high - c.low) * (y[0] + 4*y[1] + y[2]) / 6
}

// bend is the area between that parabola and its chord.
func (g grid) bend(c cell, steps int) float64 {
	y := g.values(c, steps)
	return (c.high - c.low) * math.Abs(y[0]-2*y[1]+y[2]) / 3
}

// parabola returns its value a share t of the way through the cell.
func (g grid) parabola(c cell, t float64) float64 {
	y := g.values(c, c.steps)
	return y[0]*(1-t)*(1-2*t) + 4*y[1]*t*(1-t) + y[2]*t*(2*t-1)
}

// spreadOf estimates what one variable adds to the standard deviation of the integral over a cell. An error E at
// signal-to-noise ratio γ is made of terms of size 1/γ, so its variance is about E/γ, and likewise for what AMP has
// gained on its start. Besides, each instance feels a γ that is off by √(rarity/n). That counts where the integrand
// is steep, but can do no more than swap its values across the cell. And where AMP is slow, a small instance may be far slower.
func (g grid) spreadOf(c cell) float64 {
	area, y := g.area(c, c.steps), g.values(c, c.steps)
	moved := min(math.Abs(area), math.Abs(area-g.area(c, g.startStep)))
	sway := min(c.high*math.Sqrt(g.rarity-1)/4, (c.high-c.low)*math.Sqrt(float64(g.size.N))/2)
	const slower = 4
	delayed := math.Abs(area-g.area(c, c.steps/slower)) * min(1, sampling.LeastEffectiveN*g.rarity/float64(g.size.N)) * math.Sqrt(float64(g.size.N))
	return math.Sqrt(moved*math.Log1p((c.high-c.low)/(c.low+g.scale))) + math.Abs(y[2]-y[0])*sway + delayed
}

// spreadNodes gives each cell a share of the nodes in proportion to its spread, and a little for its area and for
// itself, so that none goes unmeasured.
func (g grid) spreadNodes() {
	const byArea, even = 0.1, 0.02
	magnitude := func(c cell) float64 { return math.Abs(g.area(c, c.steps)) }
	for k, c := range g.cells {
		g.cells[k].spread = g.spreadOf(c)
	}
	spread, area := g.spread(), g.sum(magnitude)
	for k, c := range g.cells {
		g.cells[k].share = even / gridCells
		if spread > 0 {
			g.cells[k].share += c.spread / spread
		}
		if area > 0 {
			g.cells[k].share += byArea * magnitude(c) / area
		}
	}
	total := g.sum(func(c cell) float64 { return c.share })
	for k := range g.cells {
		g.cells[k].share /= total
	}
}

// chooseSteps stops AMP in each cell once the lag there is within the cell's share of what is allowed.
func (g grid) chooseSteps() {
	area := math.Abs(g.sum(func(c cell) float64 { return g.area(c, c.steps) }))
	allowed := lagShare * min(math.Sqrt(area), area*math.Sqrt(g.rarity)) / math.Sqrt(variables(g.size))
	for k, c := range g.cells {
		steps := fewestSteps
		for steps < c.steps && math.Abs(g.area(c, steps)-g.area(c, restingSteps)) > allowed*c.share {
			steps++
		}
		g.cells[k].steps = steps
	}
}

func (g grid) sum(term func(cell) float64) (total float64) {
	for _, c := range g.cells {
		total += term(c)
	}
	return total
}

func (g grid) spread() float64 { return g.sum(func(c cell) float64 { return c.spread }) }

func (g grid) longest() int {
	return slices.MaxFunc(g.cells, func(a, b cell) int { return cmp.Compare(a.steps, b.steps) }).steps
}

// A draw is a node that was drawn: its cell, and its place there as a share of the width.
type draw struct {
	cell  int
	place float64
}

// drawNodes takes one node from each of so many strata of equal probability.
func (g grid) drawNodes(count int, seed random.Seed) (draws []draw, nodes []node) {
	rng, k, before := seed.Rand(), 0, 0.0
	for stratum := range count {
		reach := (float64(stratum) + rng.Float64()) / float64(count)
		for ; k < len(g.cells)-1 && reach >= before+g.cells[k].share; k++ {
			before += g.cells[k].share
		}
		c := g.cells[k]
		place := min(1, (reach-before)/c.share)
		at := g.nodeAt(c.low + place*(c.high-c.low))
		at.steps = c.steps
		draws, nodes = append(draws, draw{k, place}), append(nodes, at)
	}
	return draws, nodes
}

// excess is one node's estimate of how far the integral of the measured error exceeds that of the parabolas. As far as
// AMP has learnt nothing, its error on the spike is the spike's own power, whose surplus is a second control variate.
func (g grid) excess(d draw, readings []reading) float64 {
	c := g.cells[d.cell]
	expected := g.parabola(c, d.place)
	if ignorant := g.values(c, g.startStep)[1]; ignorant != 0 {
		expected *= 1 + last(readings).surplus*expected/ignorant
	}
	return (g.integrand(readings) - expected) * (c.high - c.low) / c.share
}
