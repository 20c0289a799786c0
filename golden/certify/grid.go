package certify

import (
	"math"
	"sort"

	"github.com/spikecheck/spikecheck/numerics/interval"
)

// grid is the nodes n·step of one group's trapezoid rule, in blocks. From the node y before a block,
//
//	√(2π) w_k(y + j·step) = p_k exp(−(a_k − y)²/2) · exp(step·(a_k − y))ʲ · exp(−(j·step)²/2),
//
// so a node needs no exp of its own.
type grid struct {
	*group
	step       float64
	start      float64     // the n before the first node
	blocks     int         // each of len(gauss) nodes
	gauss      []enclosure // exp(−(j·step)²/2), from j = 1
	sight      float64     // a block leaves out the members that are farther than this from all its nodes
	divergence *divergence // nil unless Ψ is wanted
}

func newGrid(g *group, step, radius float64, withArea bool) *grid {
	// Long blocks save work if there are many members, but each power of a ratio adds its rounding.
	length := int(min(float64(8+len(g.members)/2), 64, 1+1/step))
	// The nodes reach at least radius beyond the outermost members: (C6).
	first := math.Floor((g.members[0].centre.Lo-radius)/step) - 1
	last := math.Ceil((g.members[len(g.members)-1].centre.Hi+radius)/step) + 1
	// Each node has a member within reach − 1, which outweighs by far all that is out of sight.
	reach := radius + 3*step + 2
	sight := math.Sqrt(reach*reach - 2*g.leastLogMass)
	mesh := &grid{group: g, step: step, start: first - 1, blocks: int(last-first)/length + 1, sight: sight}
	for j := range length {
		mesh.gauss = append(mesh.gauss, exactly(float64(j+1)).Scale(step).Square().Scale(-0.5).Exp())
	}
	if withArea {
		mesh.divergence = newDivergence(g)
	}
	return mesh
}

// terms estimates the work of all the blocks.
func (g *grid) terms() float64 {
	nodes := float64(g.blocks * len(g.gauss))
	return nodeTerms*nodes + float64(len(g.members))*min(nodes, 2*g.sight/g.step)
}

// output encloses node j of a block. Node 0 is the one before it.
func (g *grid) output(block, j int) enclosure {
	return exactly(g.start + float64(block*len(g.gauss)+j)).Scale(g.step)
}

// sumBlocks returns √(2π) times the sums of the integrands over the blocks from first up to, but without, end.
func (g *grid) sumBlocks(first, end int) point {
	sums, w := make([]point, end-first), new(window)
	for block := first; block < end; block++ {
		g.open(w, block)
		for j, gauss := range g.gauss {
			density := w.addNode(&sums[block-first], gauss)
			if g.divergence != nil {
				sums[block-first].area = sums[block-first].area.Add(g.divergence.at(g.output(block, j+1), density, w, gauss))
			}
		}
	}
	return total(sums)
}

// window is the members in sight of one block. Their places are distances from the pivot, a median of the
// posterior, about which moments hardly cancel.
type window struct {
	first      int // the index of the first of them
	terms      []interval.Term
	weights    []enclosure // at node 0
	pivot      int         // the index in terms
	pivotPlace enclosure
	unseen     float64 // bounds the weights out of sight, together and at every node
}

func (g *grid) open(w *window, block int) {
	y, from, to := g.output(block, 0), g.output(block, 1), g.output(block, len(g.gauss))
	// A search stops beside an index that passed its test, which then holds for all the members beyond.
	w.first = sort.Search(len(g.members), func(k int) bool { return !(from.Sub(g.members[k].centre).Lo > g.sight) })
	members := g.members[w.first:]
	members = members[:sort.Search(len(members), func(k int) bool { return members[k].centre.Sub(to).Lo > g.sight })]
	w.unseen = 0
	if len(members) < len(g.members) {
		w.unseen = exactly(g.sight).Square().Scale(-0.5).Exp().Div(g.gauss[len(g.gauss)-1]).Hi
	}

	half := 0.0
	w.weights, w.terms = w.weights[:0], w.terms[:0]
	for k, m := range members {
		w.weights = append(w.weights, m.mass.Mul(m.centre.Sub(y).Square().Scale(-0.5).Exp()))
		half += w.weights[k].Hi / 2
	}
	for w.pivot = 0; w.pivot < len(members)-1 && half > w.weights[w.pivot].Hi; w.pivot++ {
		half -= w.weights[w.pivot].Hi
	}
	pivot := members[w.pivot].offset
	w.pivotPlace = g.anchor.Add(pivot)
	for k, m := range members {
		var distance enclosure
		if k < w.pivot {
			distance = pivot.Sub(m.offset)
		} else if k > w.pivot {
			distance = m.offset.Sub(pivot)
		}
		w.terms = append(w.terms, interval.NewTerm(w.weights[k], m.centre.Sub(y).Scale(g.step).Exp(), distance))
	}
}

// addNode moves to the next node, adds √(2π) times the integrands of (C1) and (C7), and returns √(2π) f.
func (w *window) addNode(sum *point, gauss enclosure) (density enclosure) {
	moments, left := interval.PowerSums(w.terms[w.pivot:]), interval.PowerSums(w.terms[:w.pivot])
	for i := range moments {
		if i%2 == 0 {
			moments[i] = moments[i].Add(left[i])
		} else {
			moments[i] = moments[i].Sub(left[i])
		}
		if w.unseen != 0 {
			moments[i] = moments[i].Widen(w.unseen)
		}
	}
	density, inverse := moments[0].Mul(gauss), exactly(1).Div(moments[0])
	first, second, third, fourth := moments[1].Mul(inverse), moments[2].Mul(inverse), moments[3].Mul(inverse), moments[4].Mul(inverse)
	variance := second.Sub(first.Square())
	skew := third.Sub(first.Mul(second.Add(variance.Scale(2))))
	spread := fourth.Sub(first.Mul(third).Scale(4)).Add(second.Square().Scale(3))
	squared := variance.Square()
	sum.overlap = sum.overlap.Add(density.Mul(w.pivotPlace.Add(first).Square()))
	sum.slope = sum.slope.Add(density.Mul(squared))
	sum.curvature = sum.curvature.Add(density.Mul(skew.Square().Sub(squared.Mul(variance).Scale(2))))
	sum.spread = sum.spread.Add(density.Mul(spread.Square()))
	return density
}
