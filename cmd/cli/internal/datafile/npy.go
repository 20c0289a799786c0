package datafile

import (
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/npy"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// npyArray reads the header, and checks it against the file's size before anything is allocated. A vector is one column.
func (s source) npyArray() (array, error) {
	r, err := npy.NewReader(s)
	if err != nil {
		return array{}, err
	}
	if len(r.Shape) == 0 || len(r.Shape) > 2 || slices.Contains(r.Shape, 0) {
		return array{}, errs.Input("the array has shape %v: give one or two dimensions, and some entries", r.Shape)
	}
	a := array{transposed: r.Fortran}
	a.count, a.length = a.place(r.Shape[0], append(slices.Clone(r.Shape), 1)[1])
	if float64(a.count)*float64(a.length)*float64(r.Size) > s.mostBytes {
		return a, errs.Input("the header promises shape %v, which a file of %.0f bytes cannot hold: save it again", r.Shape, s.mostBytes)
	}
	a.lines = func(yield func([]float64, error) bool) {
		line := make([]float64, a.length)
		for range a.count {
			if !yield(line, r.Read(line)) {
				return
			}
		}
		if _, err := io.Copy(io.Discard, io.LimitReader(s, 1)); err != nil { // an archive's checksum stands at its end
			yield(nil, err)
		}
	}
	return a, checkTableSize(1, a.length)
}

func (s source) npySheet(mostCells int) (*Sheet, error) {
	a, err := s.npyArray()
	if err != nil {
		return nil, err
	}
	if a.count > mostCells/a.length {
		return nil, errs.Limit("the array passes its limit of %d entries: give a smaller one", mostCells)
	}
	columns, err := a.columns()
	if err != nil {
		return nil, err
	}
	sheet := new(Sheet)
	for _, values := range columns {
		sheet.Columns = append(sheet.Columns, Column{Values: values})
	}
	for i := range columns[0] {
		sheet.Lines = append(sheet.Lines, i+1)
	}
	return sheet, nil
}

func (s source) npyData(options DataOptions) (*Data, error) {
	a, err := s.npyArray()
	if err != nil {
		return nil, err
	}
	data := new(Data)
	rows, columns := a.place(a.count, a.length)
	square, narrow := rows == columns, rows == 2 || columns <= 3
	switch {
	case rows == 1 || columns == 1:
		err = errs.Input("the array is a vector, of %d entries: give a matrix, a table, or two nodes a row", rows*columns)
	case narrow && !square && options.isAuto(), narrow && (!square || rows == 2) && options.Kind == AsGraph:
		a.transposed = a.transposed != (columns > 3) // two long rows have an edge in each column
		return s.npyEdges(a, options)
	case options.wantsTable(square):
		data.Table, err = a.table()
	case !square:
		err = notSquare(rows, columns)
	default:
		data.Matrix, err = a.matrix(s.ctx)
	}
	return data, err
}

// npyEdges reads two nodes and perhaps a weight from each row.
func (s source) npyEdges(a array, options DataOptions) (*Data, error) {
	columns, err := a.columns()
	if err != nil {
		return nil, err
	}
	b := newGraphBuilder(options, "edge")
	for k := range columns[0] {
		var ends [2]string
		for side := range ends {
			node := columns[side][k]
			if node != math.Floor(node) || math.Abs(node) >= wholeLimit {
				return nil, &notSquareError{errs.Input("edge %d has the node %v: give whole numbers below 2⁵³, or --as table for samples by features", k+1, node)}
			}
			ends[side] = strconv.FormatInt(int64(node), 10)
		}
		weight := 1.0
		if len(columns) > 2 {
			weight = columns[2][k]
		}
		if err := b.link(ends[0], ends[1], weight, k+1); err != nil {
			return nil, err
		}
	}
	return b.data(s.ctx)
}
