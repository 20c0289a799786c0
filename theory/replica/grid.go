package replica

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spikecheck/spikecheck/numerics/kernel"
)

// Where a discrete prior's atoms are neither far apart nor nearly one, the trapezoid rule is ten times quicker than
// panels. With x_k = μ_k − E S and c_k = √γ·x_k, the density of y is φ(y)·Σ_k p_k·exp(c_k·y − c_k²/2), so on equally
// spaced nodes each atom's odds are a geometric sequence.
//
// The integrands are analytic for |Im y| < a = π/(√γ·span), where φ grows by exp(a²/2). So a step h leaves a relative
// error of about exp(a²/2 − 2πa/h).

const (
	// gridDepth is that exponent. It leaves room for the triple pole of E σ².
	gridDepth = 44.0
	// Steps are whole multiples of stepUnit, so that the nodes are exact and φ can be tabulated.
	stepUnit, finestStep, coarsestStep = 1.0 / 256, 9, 171
	// Within |y| ≤ gridReach no odds leave float64.
	gridReach = 24.0
	// Rounding the x_k moves the mmse by 2^−52·√(mmse·Var S), which is under 1e-13 of it above this share of Var S.
	leastErrorShare = 1e-5
	// An atom's tail is dropped where its part in E x² is under exp(−gridTailDepth)/20 of the least integral.
	gridTailDepth = 34.0
)

// gridAtoms is what the rule needs of a prior, in the inner unit.
type gridAtoms struct{ values, reaches []float64 }

func (c *Channel) newGridAtoms() (atoms gridAtoms) {
	if !c.Prior.Discrete {
		return gridAtoms{}
	}
	logFloor := math.Log(min(leastErrorShare*c.variance, faintShare*c.deviation*c.deviation))
	atoms.values, atoms.reaches = make([]float64, len(c.components)), make([]float64, len(c.components))
	for k, part := range c.components {
		depth := part.logMass + 2*math.Log(math.Abs(part.offset)) - logFloor + gridTailDepth
		atoms.values[k], atoms.reaches[k] = part.offset, math.Sqrt(2*max(0, depth))
	}
	return atoms
}

// gridWeights[n] holds h·φ(i·h) for h = n·stepUnit, with i = 0 in the middle.
var gridWeights [coarsestStep + 1]atomic.Pointer[[]float64]

func weightsForStep(units int) []float64 {
	if known := gridWeights[units].Load(); known != nil {
		return *known
	}
	h := float64(units) * stepUnit
	middle := int(gridReach/h) + kernel.GridLanes
	weights := make([]float64, 2*middle+1)
	for i := range middle + 1 {
		y := float64(i) * h
		weights[middle+i] = h / (math.Sqrt2 * math.SqrtPi) * math.Exp(-y*y/2)
		weights[middle-i] = weights[middle+i]
	}
	gridWeights[units].Store(&weights)
	return weights
}

// grid is the rule laid out at one γ.
type grid struct {
	sums            kernel.MomentSums
	weights, totals []float64 // at each node, h·φ(y) and the ratio of the density to φ(y)
	powers, logs    []float64
}

var grids = sync.Pool{New: func() any { return new(grid) }}

// sum integrates at snr, and reports whether the rule applies there.
func (g *grid) sum(c *Channel, snr float64) bool {
	if c.atoms.values == nil || c.faint(snr) {
		return false
	}
	root := math.Sqrt(snr)
	strip := min(math.Pi/(root*c.span), math.Sqrt(2*gridDepth))
	units := int(2 * math.Pi / stepUnit * strip / (gridDepth + strip*strip/2))
	var low, high float64
	for k, x := range c.atoms.values {
		if reach := c.atoms.reaches[k]; reach > 0 {
			low, high = min(low, root*x-reach), max(high, root*x+reach)
		}
	}
	if units < finestStep || max(-low, high) > gridReach {
		return false
	}
	h, table := float64(units)*stepUnit, weightsForStep(units)
	first := int(low / h)
	nodes := (int(high/h) - first + kernel.GridLanes) / kernel.GridLanes * kernel.GridLanes
	g.weights, g.totals = table[len(table)/2+first:][:nodes], slices.Grow(g.totals[:0], nodes)[:nodes]
	g.sums = g.startOdds(c, root, float64(first)*h, h).Sum(g.weights, g.totals)
	return true
}

// startOdds returns each atom's odds at the nodes from start on.
func (g *grid) startOdds(c *Channel, root, start, h float64) kernel.Grid {
	const lanes = kernel.GridLanes
	count := len(c.components)
	size := lanes*count + (count+3)/4*4 // whole vectors
	g.powers = slices.Grow(g.powers[:0], size)[:size]
	odds, ratios := g.powers[:lanes*count], g.powers[lanes*count:]
	clear(ratios)
	for k, x := range c.atoms.values {
		centre, own := root*x, (*[lanes]float64)(odds[lanes*k:])
		for i := range own {
			own[i] = centre * (start + float64(i)*h - centre/2)
		}
		ratios[k] = centre * lanes * h
	}
	kernel.Exp(g.powers)
	for k := range c.components {
		mass, own := c.components[k].mass, (*[lanes]float64)(odds[lanes*k:])
		for i := range own {
			own[i] *= mass
		}
	}
	return kernel.Grid{Values: c.atoms.values, Odds: odds, Ratios: ratios}
}

// momentsOnGrid returns the channel's moments, if the rule has them to full accuracy.
func (c *Channel) momentsOnGrid(snr float64) (moments, bool) {
	g, _ := grids.Get().(*grid)
	defer grids.Put(g)
	if !g.sum(c, snr) || g.sums.Variance < leastErrorShare*c.variance {
		return moments{}, false
	}
	return moments{gain: g.sums.MeanSquared, mmse: g.sums.Variance, slope: g.sums.VarianceSquared, curvature: g.sums.Curvature}, true
}

// informationOnGrid is γ·Var S/2 less the relative entropy of y to φ, if little cancels in that.
func (c *Channel) informationOnGrid(snr float64) (float64, bool) {
	// Rounding the totals adds up to 1e-28 to the relative entropy, however small that is.
	const leastInformation, leastShare = 1e-13, 1.0 / 5
	g, _ := grids.Get().(*grid)
	defer grids.Put(g)
	ceiling := snr * c.variance / 2
	if ceiling < leastInformation/leastShare || !g.sum(c, snr) {
		return 0, false
	}
	g.logs = append(g.logs[:0], g.totals...)
	kernel.Log(g.logs)
	divergence := 0.0
	for i, total := range g.totals {
		divergence += g.weights[i] * (total*g.logs[i] - (total - 1))
	}
	return ceiling - divergence, ceiling-divergence >= leastShare*ceiling
}
