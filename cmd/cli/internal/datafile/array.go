package datafile

import (
	"context"
	"io"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/npy"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/pipeline"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

func (s source) isNPY() bool {
	start, _ := s.Peek(len(npy.Magic)) // a shorter file is not one
	return string(start) == npy.Magic
}

// npyHeader reads the header, and checks it against the file's size before anything is allocated.
func (s source) npyHeader() (npy.Header, error) {
	h, err := npy.ReadHeader(s)
	if err != nil {
		return h, err
	}
	entries := 1.0
	for _, length := range h.Shape {
		entries *= float64(length)
	}
	if held := math.Floor((s.size - float64(h.Bytes)) / float64(h.Size)); held < entries {
		return h, errs.Input("the header promises shape %v, which is %.0f entries, and the file ends after %.0f: save it again", h.Shape, entries, held)
	}
	return h, nil
}

// npyColumns returns the columns of an array of one or two dimensions, with at most most entries.
func (s source) npyColumns(most int) ([][]float64, error) {
	h, err := s.npyHeader()
	if err != nil {
		return nil, err
	}
	shape := append(slices.Clone(h.Shape), 1)
	if len(h.Shape) == 0 || len(h.Shape) > 2 || shape[0] == 0 || shape[1] == 0 {
		return nil, errs.Input("the array has shape %v: give one or two dimensions, and some entries", h.Shape)
	}
	if float64(shape[0])*float64(shape[1]) > float64(most) {
		return nil, errs.Limit("the array has shape %v: give at most %d entries", h.Shape, most)
	}
	raw, values := make([]byte, shape[0]*shape[1]*h.Size), make([]float64, shape[0]*shape[1])
	if _, err := io.ReadFull(s, raw); err != nil {
		return nil, errs.Input("the header promises shape %v, and the file ends sooner: save it again", h.Shape)
	}
	if h.Decode(values, raw); h.Fortran {
		return slices.Collect(slices.Chunk(values, shape[0])), nil
	}
	columns := make([][]float64, shape[1])
	for i, value := range values {
		columns[i%shape[1]] = append(columns[i%shape[1]], value)
	}
	return columns, nil
}

func (s source) npyMatrix(ctx context.Context) (*Data, error) {
	h, err := s.npyHeader()
	switch {
	case err != nil:
		return nil, err
	case len(h.Shape) != 2:
		return nil, errs.Input("the array has shape %v: give a square matrix", h.Shape)
	case h.Shape[0] != h.Shape[1]:
		return nil, notSquare(h.Shape[0], h.Shape[1])
	}
	n := h.Shape[0]
	f, err := newFiller(ctx, n)
	if err != nil {
		return nil, err
	}
	f.transposed = h.Fortran
	length, next := n*h.Size, 0
	short := func(rows *npyRows, got int) error {
		return errs.Input("the header promises %d rows, and the file ends in row %d: save it again", n, rows.at+got/length+1)
	}
	// A pipe is read in order, and a file by every core at once.
	pipe := math.IsInf(s.size, 1)
	err = pipeline.Run(ctx, func(rows *npyRows) error {
		if next >= n {
			return pipeline.ErrEnd
		}
		size := min(bandRows, n-next) * length
		if rows.at, rows.raw, next = next, slices.Grow(rows.raw[:0], size)[:size], next+bandRows; pipe {
			if got, err := io.ReadFull(s, rows.raw); err != nil {
				return short(rows, got)
			}
		}
		return nil
	}, func(rows *npyRows, turn *pipeline.Turn) error {
		if !pipe {
			if got, err := s.file.ReadAt(rows.raw, int64(h.Bytes)+int64(rows.at)*int64(length)); err != nil {
				return short(rows, got)
			}
		}
		if entries := npy.View[float32](h, rows.raw); entries != nil {
			return addWhole(f, &rows.band, turn, entries)
		}
		if entries := npy.View[float64](h, rows.raw); entries != nil {
			return addWhole(f, &rows.band, turn, entries)
		}
		rows.decoded = slices.Grow(rows.decoded[:0], n)[:n]
		return addRows(f, &rows.band, turn, func() int { return len(rows.raw) / length }, func(k int) ([]float64, error) {
			h.Decode(rows.decoded, rows.raw[k*length:])
			return rows.decoded, nil
		})
	})
	return &Data{filler: f}, err
}

// npyRows is the rows of a .npy matrix that one core has in hand.
type npyRows struct {
	band
	at      int
	raw     []byte
	decoded []float64
}
