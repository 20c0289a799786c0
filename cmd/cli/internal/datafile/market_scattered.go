package datafile

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/pipeline"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/theory/estimate"
)

// scattered reads coordinates into a dense matrix. Places that are not listed are 0.
func (m *market) scattered(ctx context.Context, data *Data) error {
	f, err := newFiller(ctx, m.n)
	if err != nil {
		return err
	}
	data.filler = f
	s := scatterer{filler: f, given: make([]uint8, (m.n*(m.n+1)/2+3)/4)}
	err = eachBlock(ctx, m, func(c *coordinates, block table.Block, turn *pipeline.Turn) error {
		if err := c.read(m, block); err != nil {
			return err
		}
		return turn.InOrder(func() error { return cmp.Or(m.count(len(c.places)), s.add(c)) })
	})
	if err != nil || m.symmetric {
		return err
	}
	return s.checkMirrored(ctx)
}

// coordinates are the entries of one block.
type coordinates struct {
	places []estimate.Edge
	values []float64
	stored []float32
	text   []byte // the values that are still to be converted, one a line
}

// read takes the places line by line, and then the values in runs, which is quicker.
func (c *coordinates) read(m *market, block table.Block) error {
	c.places, c.values, c.text = c.places[:0], c.values[:0], c.text[:0]
	again := block
	for _, line := range block.Lines() {
		i, j, value, quick := m.Pair(line)
		if !quick || m.pattern || min(i, j) < 1 || int(max(i, j)) > m.n {
			value = nil
		}
		c.places, c.text = append(c.places, estimate.Edge{i - 1, j - 1}), append(append(c.text, value...), '\n')
	}
	var rest []byte
	if c.values, rest = m.Plain(c.values, c.text); len(rest) == 0 {
		return nil
	}
	// Some line is not plain: a comment, say, or a fault.
	c.places, c.values = c.places[:0], c.values[:0]
	for number, line := range again.Lines() {
		if entry, found, err := m.entry(number, line); err != nil {
			return err
		} else if found {
			c.places, c.values = append(c.places, entry.place), append(c.values, entry.value)
		}
	}
	return nil
}

// A scatterer fills a matrix in any order, and checks each entry against its mirror image.
type scatterer struct {
	*filler
	given       []uint8 // two bits a stored entry: whether it has been given above the diagonal, and below it
	size, count float64 // of the entries so far
}

const givenAbove, givenBelow = 1, 2

func (s *scatterer) sides(i, j int) (cell *uint8, shift uint) {
	place := uint(i*s.Dim() - i*(i-1)/2 + j - i)
	return &s.given[place/4], place % 4 * 2
}

func (s *scatterer) add(c *coordinates) error {
	chooseUnit(s.filler, c.values)
	c.stored = slices.Grow(c.stored[:0], len(c.values))[:len(c.values)]
	inRange := kernel.Rescale(c.stored, c.values, 1/s.Unit) <= mostStored
	noteLosses(s.filler, c.values, c.stored)
	for k, place := range c.places {
		row, column, value := int(place[0]), int(place[1]), c.values[k]
		i, j, side := row, column, uint8(givenAbove)
		if row > column {
			i, j, side = column, row, givenBelow
		}
		entry := &s.Upper(i)[j-i]
		before := s.Unit * float64(*entry)
		if *entry = c.stored[k]; !inRange {
			if err := store(s.filler, s.Unit, row, column, c.values[k:k+1]); err != nil {
				return err
			}
		}
		s.size, s.count = s.size+math.Abs(value), s.count+1
		cell, shift := s.sides(i, j)
		switch sides := *cell >> shift & 3; {
		case sides&side != 0:
			return errs.Input("row %d, column %d is listed twice: give each entry once", row+1, column+1)
		case sides != 0 && math.Abs(value-before) > asymmetry*(s.size/s.count+math.Abs(before)):
			return s.asymmetric(row, column, value, before)
		}
		*cell |= side << shift
	}
	return nil
}

// checkMirrored looks for an entry whose mirror image was not listed, and so is 0.
func (s *scatterer) checkMirrored(ctx context.Context) error {
	if n := float64(s.Dim()); s.count == n*n {
		return nil
	}
	for i := 0; i < s.Dim() && ctx.Err() == nil; i++ {
		for j := i + 1; j < s.Dim(); j++ {
			switch cell, shift := s.sides(i, j); {
			case *cell>>shift&3 == givenAbove|givenBelow || math.Abs(s.At(i, j)) <= asymmetry*s.size/max(1, s.count):
			case *cell>>shift&3 == givenAbove:
				return s.asymmetric(i, j, s.At(i, j), 0)
			default:
				return s.asymmetric(j, i, s.At(i, j), 0)
			}
		}
	}
	return ctx.Err()
}
