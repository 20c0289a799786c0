package posterior

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

const (
	// negligible weights become 0, which keeps products of two away from the slow subnormal numbers.
	negligible = 1e-153
	// bandRows is how many rows of a product one task takes.
	bandRows = 256
)

// An enumeration sums Π_i weight(i, x_i) Π_{i<j} weight(i, x_i; j, x_j) over all x in {0 … k−1}ⁿ and
// finds the marginal of every pair. With the variables in three groups in states a, b and c, the sum is
// tr(M₀M₁M₂), and the marginal of (a, b) is M₀(a, b) (M₁M₂)(b, a): three matrix products in all.
//
// A cell is one variable in one state, numbered i·k + x_i. Both tables are cells × cells, with each
// variable's own terms on the diagonal. The weights are symmetric; the marginals fill the upper triangle.
type enumeration struct {
	k, cells         int
	weight, marginal []float64
	groups           [3]group
	product, wide    []float64 // scratch: one matrix M, and cells × states
	narrow           []float64 // scratch: cells × cells, or one row of M
}

// A group is a range of variables. In each of its states the first variable is the lowest digit.
type group struct {
	first, cells, states int
	occupied             [][]int        // the cells of each state
	indicator            kernel.Strided // cells × states
	factor               kernel.Strided // M: own states × the next group's, with that group's inner weights
}

// groupSizes splits n variables as evenly as possible, the largest group first.
func groupSizes(n int) [3]int { return [3]int{(n + 2) / 3, (n + 1) / 3, n / 3} }

// enumerationBytes bounds the memory of an enumeration: four matrices M, and the tables over cells.
func enumerationBytes(n, k int) float64 {
	sizes, cells := groupSizes(n), float64(n*k)
	states := math.Pow(float64(k), float64(sizes[0]))
	return 8 * (4*states*math.Pow(float64(k), float64(sizes[1])) + 2*states*cells + 4*cells*cells)
}

func newEnumeration(n, k int) *enumeration {
	cells := n * k
	e := &enumeration{k: k, cells: cells, weight: make([]float64, cells*cells), marginal: make([]float64, cells*cells)}
	first := 0
	for i, size := range groupSizes(n) {
		e.groups[i] = newGroup(first, size, k)
		first += size * k
	}
	largest := e.groups[0]
	most := largest.states * e.groups[1].states
	matrices := memory.Large[float64](4 * most)
	for i := range e.groups {
		g, next := &e.groups[i], &e.groups[(i+1)%3]
		g.factor = rowMajor(matrices[i*most:][:g.states*next.states], g.states, next.states)
	}
	e.product = matrices[3*most:]
	e.wide = make([]float64, largest.cells*largest.states)
	e.narrow = make([]float64, max(largest.cells*largest.cells, largest.states))
	return e
}

func newGroup(first, size, k int) group {
	g := group{first: first, cells: size * k, states: int(math.Pow(float64(k), float64(size)))}
	g.indicator = rowMajor(make([]float64, g.cells*g.states), g.cells, g.states)
	all := make([]int, g.states*size)
	for state := range g.states {
		occupied := all[state*size:][:size]
		for i, rest := 0, state; i < size; i, rest = i+1, rest/k {
			occupied[i] = first + i*k + rest%k
			g.indicator.Data[(i*k+rest%k)*g.states+state] = 1
		}
		g.occupied = append(g.occupied, occupied)
	}
	return g
}

func rowMajor(data []float64, rows, columns int) kernel.Strided {
	return kernel.Strided{Data: data, Rows: rows, Columns: columns, RowStep: columns, ColumnStep: 1}
}

// sum fills the marginals, not normalised, and returns the weight of all states but x = 0. That state
// is left for the caller to add, because it may outweigh the rest by more than float64 can tell.
func (e *enumeration) sum(ctx context.Context) (others float64, err error) {
	for i := range e.groups {
		e.buildFactor(&e.groups[i], &e.groups[(i+1)%3])
	}
	clear(e.marginal)
	for i := range e.groups {
		g, next, last := &e.groups[i], &e.groups[(i+1)%3], &e.groups[(i+2)%3]
		joint := e.product[:g.states*next.states]
		err := parallel.For(ctx, (g.states+bandRows-1)/bandRows, func(band int) error {
			left, start := last.factor.T().Slice(band*bandRows, bandRows), band*bandRows*next.states
			part := joint[start:][:left.Rows*next.states]
			kernel.Gemm(part, left, next.factor.T())
			kernel.MultiplyAbove(part, part, g.factor.Data[start:][:len(part)], 0)
			return nil
		})
		if err != nil {
			return 0, err
		}
		if i == 0 {
			others = floats.Sum(joint[1:])
			for c := 1; c < last.states; c++ {
				others += g.factor.Data[0] * next.factor.Data[c] * last.factor.Data[c*g.states]
			}
		}
		e.addMarginals(g, next, joint)
	}
	return others, nil
}

// buildFactor multiplies out g's matrix M, with no exponential an entry.
func (e *enumeration) buildFactor(g, next *group) {
	// pull(b, cell) is the weight between state b of the next group and one cell of g.
	pull := rowMajor(e.wide, next.states, g.cells)
	for cell := range g.cells {
		pull.Data[cell] = 1
	}
	between := kernel.Strided{Data: e.weight, Rows: next.cells, Columns: g.cells, RowStep: e.cells, ColumnStep: 1}
	if next.cells > 0 {
		between.Data = e.weight[next.first*e.cells+g.first:]
	}
	e.expand(pull.Data, between)

	for b, occupied := range next.occupied {
		inner := 1.0
		for i, cell := range occupied {
			row := e.weight[cell*e.cells:]
			for _, other := range occupied[i:] {
				inner *= row[other]
			}
		}
		g.factor.Data[b] = flush(inner)
	}
	e.expand(g.factor.Data, pull.T())
}

// expand starts from the first row of table and makes one row a state: that row times the rows of
// byCell that the state occupies. Each variable in turn multiplies the number of rows by k.
func (e *enumeration) expand(table []float64, byCell kernel.Strided) {
	width := byCell.Columns
	multiplier := e.narrow[:width]
	for first, filled := 0, width; first < byCell.Rows; first, filled = first+e.k, filled*e.k {
		for digit := e.k - 1; digit >= 0; digit-- {
			for j := range multiplier {
				multiplier[j] = byCell.Data[(first+digit)*byCell.RowStep+j*byCell.ColumnStep]
			}
			for at := 0; at < filled; at += width {
				kernel.MultiplyAbove(table[digit*filled+at:], table[at:], multiplier, negligible)
			}
		}
	}
}

func flush(weight float64) float64 {
	if weight < negligible {
		return 0
	}
	return weight
}

// sumByCell sets each row of e.wide to the sum of the rows of joint whose state occupies that cell of g.
// It sums out one variable after another, from the highest digit, and so uses joint up.
func (e *enumeration) sumByCell(g *group, width int, joint []float64) {
	clear(e.wide[:g.cells*width])
	for first := g.cells - e.k; first >= 0; first -= e.k {
		length := len(joint) / e.k
		for digit := range e.k {
			block, sum := joint[digit*length:][:length], e.wide[(first+digit)*width:][:width]
			for at := 0; at < length; at += width {
				floats.Add(sum, block[at:at+width])
			}
			if digit > 0 {
				floats.Add(joint[:length], block)
			}
		}
		joint = joint[:length]
	}
}

// addMarginals reduces the joint weights of two groups to the pairs between them and within the first.
func (e *enumeration) addMarginals(g, next *group, joint []float64) {
	for a, occupied := range g.occupied {
		mass := floats.Sum(joint[a*next.states:][:next.states])
		for i, cell := range occupied {
			row := e.marginal[cell*e.cells:]
			for _, other := range occupied[i:] {
				row[other] += mass
			}
		}
	}
	e.sumByCell(g, next.states, joint)
	kernel.Gemm(e.narrow, rowMajor(e.wide, g.cells, next.states), next.indicator.T())
	for i := range g.cells {
		for j := range next.cells {
			row, column := min(g.first+i, next.first+j), max(g.first+i, next.first+j)
			e.marginal[row*e.cells+column] = e.narrow[i*next.cells+j]
		}
	}
}
