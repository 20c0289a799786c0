package posterior

import (
	"github.com/spikecheck/spikecheck/numerics/kernel"
)

// negligible weights become 0, which keeps products of two away from the slow subnormal numbers.
const negligible = 1e-153

var ones = kernel.Panel{{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}}

// pairTables are cells × cells, where a cell is one variable in one state, numbered i·k + x_i. Each variable's
// own terms are on the diagonal. The weights are symmetric; the marginals fill the upper triangle.
type pairTables struct {
	cells            int
	weight, marginal []float64
}

func newPairTables(cells int) pairTables {
	return pairTables{cells, make([]float64, cells*cells), make([]float64, cells*cells)}
}

// A group is a range of variables. In each of its states the first variable is the lowest digit.
// Its tables give each state a lane, and so have one part for each of its panels.
type group struct {
	k, first, cells, states, panels int
	occupied                        [][]int      // the cells of each state
	inner                           kernel.Panel // the weight of a state on its own; 0 in the lanes past the last
	byCell                          kernel.Panel // scratch: one row a cell
}

func newGroup(first, size, k int) group {
	g := group{k: k, first: first, cells: size * k, states: statesOf(size*k, k)}
	g.panels = (g.states + lanes - 1) / lanes
	g.inner, g.byCell, g.occupied = make(kernel.Panel, g.panels), make(kernel.Panel, g.cells), make([][]int, g.states)
	all := make([]int, g.states*size)
	for state := range g.occupied {
		g.occupied[state] = all[state*size:][:size]
		for i, rest := 0, state; i < size; i, rest = i+1, rest/k {
			g.occupied[state][i] = first + i*k + rest%k
		}
	}
	return g
}

func (g *group) findInner(t pairTables) {
	for state, occupied := range g.occupied {
		inner := 1.0
		for i, cell := range occupied {
			row := t.weight[cell*t.cells:]
			for _, other := range occupied[i:] {
				inner *= row[other]
			}
		}
		g.inner[state/lanes][state%lanes] = inner
	}
}

// addInnerMarginals spreads the mass of each state over its pairs.
func (g *group) addInnerMarginals(t pairTables, masses kernel.Panel) {
	for state, occupied := range g.occupied {
		mass := masses[state/lanes][state%lanes]
		for i, cell := range occupied {
			row := t.marginal[cell*t.cells:]
			for _, other := range occupied[i:] {
				row[other] += mass
			}
		}
	}
}

// findPull fills pull with the weight between each state of g and each cell of the other group.
func (g *group) findPull(pull kernel.Panel, other *group, t pairTables, scratch *band) {
	table, spare := scratch.factor, scratch.spare
	for first := 0; first < other.cells; first += lanes {
		width := min(lanes, other.cells-first)
		for cell := range g.byCell {
			copy(g.byCell[cell][:], t.weight[(g.first+cell)*t.cells+other.first+first:][:width])
		}
		expand(table[:g.states], ones, g.byCell, g.k, spare)
		for state := range g.states {
			column := pull[state/lanes*other.cells+first:][:width]
			for cell := range column {
				column[cell][state%lanes] = table[state][cell%lanes]
			}
		}
	}
}

// setMarginalsWith reverses findPull: from the mass of each state of g with each cell of the other group, it finds that of each two cells.
func (g *group) setMarginalsWith(other *group, t pairTables, masses kernel.Panel, scratch *band) {
	table, total, spare := scratch.factor, scratch.spare[:1], scratch.spare[1:]
	for first := 0; first < other.cells; first += lanes {
		width := min(lanes, other.cells-first)
		for state := range g.states {
			column := masses[state/lanes*other.cells+first:][:width]
			for cell := range column {
				table[state][cell%lanes] = column[cell][state%lanes]
			}
		}
		sumByCell(table[:g.states], total, g.byCell, g.k, spare)
		for cell := range g.byCell {
			for lane, mass := range g.byCell[cell][:width] {
				i, j := g.first+cell, other.first+first+lane
				t.marginal[min(i, j)*t.cells+max(i, j)] = mass
			}
		}
	}
}

// expand gives table one row a state: the one row of start, times the rows of byCell that the state occupies.
// It expands each half of the variables and multiplies the two out, so that an entry costs about one product.
func expand(table, start, byCell kernel.Panel, k int, spare kernel.Panel) {
	switch len(byCell) {
	case 0:
		copy(table, start)
	case k:
		kernel.Kronecker(table, start, byCell, negligible)
	default:
		cut, low, high, spare := halves(len(byCell), k, spare)
		expand(low, start, byCell[:cut], k, spare)
		expand(high, ones, byCell[cut:], k, spare)
		kernel.Kronecker(table, low, high, negligible)
	}
}

// sumByCell reverses expand: the one row of total sums all of table, and each row of byCell the states that occupy that cell.
func sumByCell(table, total, byCell kernel.Panel, k int, spare kernel.Panel) {
	switch len(byCell) {
	case 0:
		copy(total, table)
	case k:
		kernel.Marginals(total, byCell, table)
	default:
		cut, low, high, spare := halves(len(byCell), k, spare)
		kernel.Marginals(low, high, table)
		sumByCell(low, total, byCell[:cut], k, spare)
		sumByCell(high, total, byCell[cut:], k, spare)
	}
}

// halves cuts the cells of several variables in two, and takes from spare a table for the states of each part.
func halves(cells, k int, spare kernel.Panel) (cut int, low, high, rest kernel.Panel) {
	cut = cells / k / 2 * k
	lows, highs := statesOf(cut, k), statesOf(cells-cut, k)
	return cut, spare[:lows], spare[lows:][:highs], spare[lows+highs:]
}

// spareRows is what halves takes, down to single variables, and one row more.
func spareRows(cells, k int) int {
	if cells <= k {
		return 1
	}
	cut := cells / k / 2 * k
	return statesOf(cut, k) + statesOf(cells-cut, k) + spareRows(cells-cut, k)
}

func statesOf(cells, k int) int {
	states := 1
	for ; cells > 0; cells -= k {
		states *= k
	}
	return states
}
