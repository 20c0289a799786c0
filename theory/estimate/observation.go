package estimate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// observation is a stored matrix W by its sides. A symmetric matrix has one, which is its own opposite, and a table
// has its rows and its columns.
type observation struct {
	sizes []int
	// times[k] multiplies a vector of the opposite side by W, or by its transpose, into one of side k.
	times []func(ctx context.Context, dst, x []float64) error
	// stored returns the last numbers of a row: all of a table's, and else those beyond the diagonal.
	stored       func(row int) []float32
	unit, offset *float64 // an entry is offset + unit · stored
	// newStates returns AMP on W, by side.
	newStates func(priors []*prior.Prior, delta float64) ([]*amp.State, error)
}

var sideNames = []string{"row", "column"}

func observeMatrix(m *model.Symmetric) *observation {
	o := &observation{sizes: []int{m.Dim()}, stored: func(i int) []float32 { return m.Upper(i)[1:] }, unit: &m.Unit, offset: &m.Offset}
	o.times = append(o.times, m.Apply)
	o.newStates = func(priors []*prior.Prior, delta float64) ([]*amp.State, error) {
		s, err := amp.New(m, priors[0], delta)
		return []*amp.State{s}, err
	}
	return o
}

func observeTable(m *model.Rectangular) *observation {
	rows, columns := m.Dims()
	o := &observation{sizes: []int{rows, columns}, stored: m.Row, unit: &m.Unit, offset: &m.Offset}
	o.times = append(o.times, m.Apply, m.ApplyTransposed)
	o.newStates = func(priors []*prior.Prior, delta float64) ([]*amp.State, error) {
		s, err := amp.NewRectangular(m, priors[0], priors[1], delta)
		if err != nil {
			return nil, err
		}
		return []*amp.State{s, s.Columns}, nil
	}
	return o
}

func (o *observation) symmetric() bool { return len(o.sizes) == 1 }

func (o *observation) opposite(side int) int { return len(o.sizes) - 1 - side }

func (o *observation) size(side int) float64 { return float64(o.sizes[side]) }

// short returns the side with the fewest entries.
func (o *observation) short() int {
	if o.sizes[0] <= o.sizes[o.opposite(0)] {
		return 0
	}
	return 1
}

// places returns the number of independent entries, once each side has lost so many dimensions.
func (o *observation) places(lost float64) float64 {
	if o.symmetric() {
		return max(1, (o.size(0)-lost)*(o.size(0)-lost-1)/2)
	}
	return max(1, (o.size(0)-lost)*(o.size(1)-lost))
}

// term is a part of W of rank one: its size, and a unit vector for each side.
type term struct {
	size    float64
	vectors [][]float64
}

// residuals sums up the entries r of W less a term, off the diagonal of a symmetric matrix and in stored units.
type residuals struct {
	second, fourth float64     // Σ r² and Σ r⁴
	stored         float64     // the sum of the stored numbers' squares
	carrying       float64     // Σ r² u_i² v_j², which weighs each entry by its share of the term
	largest        float64     // the largest r²
	bySide         [][]float64 // Σ r² along each row, and each column
}

func (o *observation) sumResiduals(ctx context.Context, less term) (residuals, error) {
	const groups = 16
	rows, columns, right := o.sizes[0], o.sizes[o.opposite(0)], less.vectors[o.opposite(0)]
	rowSums, offset := make([]float64, rows), *o.offset / *o.unit
	parts, err := parallel.Map(ctx, groups, func(g int) (part residuals, _ error) {
		part.bySide = [][]float64{make([]float64, columns)}
		for i := g; i < rows && ctx.Err() == nil; i += groups {
			row, left := o.stored(i), less.vectors[0][i]
			factor, columnSums, right := less.size / *o.unit * left, part.bySide[0][columns-len(row):], right[columns-len(row):]
			var second, fourth, stored, carrying float64
			for j, number := range row {
				r := float64(number) + (offset - factor*right[j])
				square := r * r
				second, fourth, columnSums[j] = second+square, fourth+square*square, columnSums[j]+square
				stored, carrying = stored+float64(number)*float64(number), carrying+square*right[j]*right[j]
				if square > part.largest {
					part.largest = square
				}
			}
			rowSums[i] = second
			part.add(residuals{second: second, fourth: fourth, stored: stored, carrying: carrying * left * left})
		}
		return part, ctx.Err()
	})
	if err != nil {
		return residuals{}, err
	}
	total := residuals{bySide: [][]float64{rowSums, make([]float64, columns)}[:len(o.sizes)]}
	for _, part := range parts {
		total.add(part)
		floats.Add(total.bySide[o.opposite(0)], part.bySide[0])
	}
	return total, nil
}

func (r *residuals) add(part residuals) {
	r.second, r.fourth, r.stored = r.second+part.second, r.fourth+part.fourth, r.stored+part.stored
	r.carrying, r.largest = r.carrying+part.carrying, max(r.largest, part.largest)
}

// noTerm is the term 0.
func (o *observation) noTerm() (none term) {
	for _, size := range o.sizes {
		none.vectors = append(none.vectors, make([]float64, size))
	}
	return none
}

// extreme is the entry of W that is furthest from 0.
type extreme struct {
	value       float64
	row, column int     // where it first comes, from 1
	count       int     // how often it comes, with either sign
	next        float64 // the size of the largest other entry
}

func (o *observation) extreme() (e extreme) {
	for i := range o.sizes[0] {
		row := o.stored(i)
		for j, number := range row {
			entry := *o.offset + *o.unit*float64(number)
			switch size, most := math.Abs(entry), math.Abs(e.value); {
			case size > most:
				e = extreme{entry, i + 1, o.sizes[o.opposite(0)] - len(row) + j + 1, 1, most}
			case size == most:
				e.count++
			case size > e.next:
				e.next = size
			}
		}
	}
	return e
}
