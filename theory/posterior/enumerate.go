package posterior

import (
	"context"
	"math"
	"runtime"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

const (
	lanes, rowBytes = kernel.Lanes, 8 * kernel.Lanes
	// blockDepth rows of two panels stay in the first-level cache.
	blockDepth = 128
	// A left factor above cachedBytes leaves the second-level cache, so each pass over it serves up to widestBand panels.
	cachedBytes, widestBand = 1 << 20, 8
)

// An enumeration sums Π_i weight(i, x_i) Π_{i<j} weight(i, x_i; j, x_j) over all x in {0 … k−1}ⁿ and
// finds the marginal of every pair. With the variables in three groups in states a, b and c, the weight is
// L(a, b) R(a, c) F(b, c), and the marginal of (b, c) is F(b, c) (LᵀR)(b, c). Each group takes each role once:
// three matrix products in all. Only L is ever whole; R and F are built a few panels at a time.
//
// The state x = 0 is left out of every sum, because it may outweigh the rest by more than float64 can tell.
type enumeration struct {
	pairTables
	k      int
	groups [3]group
	left   kernel.Panel // L, one panel after another
	inner  kernel.Panel // the inner weight of each state a, in every lane
	// The weight between each cell of the first group named and each state of the second.
	pullAB, pullAC, pullBC kernel.Panel
	// byCell is the marginal of (b, c) summed over the states b that occupy each cell, and mass that of c alone.
	byCell, mass kernel.Panel
	bands        []band // one a core
	bandWidth    int
}

// A band is the scratch of a few panels of one product.
type band struct {
	right, joint, factor, spare kernel.Panel
}

// groupSizes splits n variables as evenly as possible, the largest group first.
func groupSizes(n int) [3]int { return [3]int{(n + 2) / 3, (n + 1) / 3, n / 3} }

// enumerationBytes bounds the memory of an enumeration: L, the tables of states by cells, the bands, and the tables over cells.
func enumerationBytes(n, k int) float64 {
	sizes, cells := groupSizes(n), float64(n*k)
	most, next := math.Pow(float64(k), float64(sizes[0]))+lanes, math.Pow(float64(k), float64(sizes[1]))+lanes
	bands := float64(runtime.GOMAXPROCS(0)) * (2*widestBand + 2) * lanes
	return 8 * (most*next + 4*most*float64(sizes[0]*k) + most*bands + 4*cells*cells)
}

// newEnumeration prepares sums that take up to so many cores.
func newEnumeration(n, k, cores int) *enumeration {
	e := &enumeration{pairTables: newPairTables(n * k), k: k}
	first := 0
	for i, size := range groupSizes(n) {
		e.groups[i] = newGroup(first, size, k)
		first += size * k
	}
	largest := &e.groups[0]
	leftRows, cellRows, height := 0, 0, largest.panels*lanes
	for turn := range e.groups {
		a, b, c := e.roles(turn)
		leftRows, cellRows = max(leftRows, a.states*b.panels), max(cellRows, a.cells*b.panels, a.cells*c.panels)
	}
	panel := func(rows int) kernel.Panel { return make(kernel.Panel, rows) }
	e.left, e.inner, e.mass = panel(leftRows), panel(height), panel(largest.panels)
	e.pullAB, e.pullAC, e.pullBC, e.byCell = panel(cellRows), panel(cellRows), panel(cellRows), panel(cellRows)
	e.bandWidth = min(max(1, leftRows*rowBytes/cachedBytes), widestBand)
	for range min(cores, largest.panels) {
		e.bands = append(e.bands, band{panel(e.bandWidth * height), panel(e.bandWidth * height), panel(height), panel(spareRows(largest.cells, k))})
	}
	return e
}

func (e *enumeration) roles(turn int) (a, b, c *group) {
	return &e.groups[turn], &e.groups[(turn+1)%3], &e.groups[(turn+2)%3]
}

// total returns the weight of all states but x = 0, which takes one product.
func (e *enumeration) total(ctx context.Context) (others float64, err error) {
	for i := range e.groups {
		e.groups[i].findInner(e.pairTables)
	}
	if err := e.product(ctx, 0); err != nil {
		return 0, err
	}
	for p := range e.groups[2].panels {
		others += floats.Sum(e.mass[p][:])
	}
	return others, nil
}

// findMarginals is total, and fills the marginals too. They are not normalised.
func (e *enumeration) findMarginals(ctx context.Context) (others float64, err error) {
	clear(e.marginal)
	for turn := range e.groups {
		if turn == 0 {
			others, err = e.total(ctx)
		} else {
			err = e.product(ctx, turn)
		}
		if err != nil {
			return 0, err
		}
		_, b, c := e.roles(turn)
		c.addInnerMarginals(e.pairTables, e.mass)
		c.setMarginalsWith(b, e.pairTables, e.byCell, &e.bands[0])
	}
	return others, nil
}

// product sums group a out, into e.byCell and e.mass.
func (e *enumeration) product(ctx context.Context, turn int) error {
	a, b, c := e.roles(turn)
	own := &e.bands[0]
	b.findPull(e.pullAB, a, e.pairTables, own)
	c.findPull(e.pullAC, a, e.pairTables, own)
	c.findPull(e.pullBC, b, e.pairTables, own)
	e.buildLeft(a, b, own.spare)
	width := min(e.bandWidth, (c.panels+len(e.bands)-1)/len(e.bands))
	return parallel.Reusing(ctx, (c.panels+width-1)/width, e.bands, func(scratch *band, i int) error {
		e.multiply(turn, scratch, i*width, min(width, c.panels-i*width))
		return nil
	})
}

// buildLeft multiplies out L, which takes the inner weights of both its groups.
func (e *enumeration) buildLeft(a, b *group, spare kernel.Panel) {
	inner := e.inner[:a.states]
	for state := range inner {
		weight := a.inner[state/lanes][state%lanes]
		for lane := range lanes {
			inner[state][lane] = weight
		}
	}
	for p := range b.panels {
		left := nth(e.left, p, a.states)
		expand(left, b.inner[p:p+1], nth(e.pullAB, p, a.cells), e.k, spare)
		kernel.MultiplyAbove(left, inner, negligible)
	}
}

// multiply finds count panels of the marginal of (b, c), from the first, and sums them into e.byCell and e.mass.
func (e *enumeration) multiply(turn int, scratch *band, first, count int) {
	a, b, c := e.roles(turn)
	height := b.panels * lanes
	for p := range count {
		expand(nth(scratch.right, p, a.states), ones, nth(e.pullAC, first+p, a.cells), e.k, scratch.spare)
	}
	clear(scratch.joint[:count*height])
	for top := 0; top < a.states; top += blockDepth {
		for i := range b.panels {
			left := nth(e.left, i, a.states)[top:min(top+blockDepth, a.states)]
			for p := range count {
				kernel.AddProduct(scratch.joint[p*height+i*lanes:], left, scratch.right[p*a.states+top:])
			}
		}
	}
	if first == 0 {
		withoutOrigin := 0.0
		for state := 1; state < a.states; state++ {
			withoutOrigin += e.left[state][0] * scratch.right[state][0]
		}
		scratch.joint[0][0] = withoutOrigin
	}
	for p := first; p < first+count; p++ {
		joint, factor := scratch.joint[(p-first)*height:][:b.states], scratch.factor[:b.states]
		expand(factor, c.inner[p:p+1], nth(e.pullBC, p, b.cells), e.k, scratch.spare)
		kernel.MultiplyAbove(joint, factor, 0)
		sumByCell(joint, e.mass[p:p+1], nth(e.byCell, p, b.cells), e.k, scratch.spare)
	}
}

// nth returns one of the panels of equal height that lie one after another.
func nth(panels kernel.Panel, index, height int) kernel.Panel {
	return panels[index*height : (index+1)*height]
}
