package datafile

import (
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/npy"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// npyArray is a .npy array of one or two dimensions. A vector is one column.
type npyArray struct {
	*npy.Reader
	rows, columns int
}

// npyArray reads the header, and checks it against the file's size before anything is allocated.
func (s source) npyArray() (npyArray, error) {
	r, err := npy.NewReader(s)
	if err != nil {
		return npyArray{}, err
	}
	if len(r.Shape) == 0 || len(r.Shape) > 2 || slices.Contains(r.Shape, 0) {
		return npyArray{}, errs.Input("the array has shape %v: give one or two dimensions, and some entries", r.Shape)
	}
	a := npyArray{r, r.Shape[0], append(slices.Clone(r.Shape), 1)[1]}
	if a.entries()*float64(r.Size) > s.mostBytes {
		return a, errs.Input("the header promises shape %v, which a file of %.0f bytes cannot hold: save it again", r.Shape, s.mostBytes)
	}
	return a, nil
}

func (a npyArray) entries() float64 { return float64(a.rows) * float64(a.columns) }

// eachLine hands add the rows or, in Fortran's order, the columns.
func (a npyArray) eachLine(add func([]float64) error) error {
	count, length := a.rows, a.columns
	if a.Fortran {
		count, length = length, count
	}
	line := make([]float64, length)
	for range count {
		if err := a.Read(line); err != nil {
			return err
		}
		if err := add(line); err != nil {
			return err
		}
	}
	return nil
}

// whole reads every entry, and returns what finds one by its row and column.
func (a npyArray) whole() (at func(i, j int) float64, err error) {
	if err := checkTableSize(a.columns, a.rows); err != nil {
		return nil, err
	}
	values := make([]float64, 0, a.rows*a.columns)
	err = a.eachLine(func(line []float64) error {
		values = append(values, line...)
		return nil
	})
	if a.Fortran {
		return func(i, j int) float64 { return values[j*a.rows+i] }, err
	}
	return func(i, j int) float64 { return values[i*a.columns+j] }, err
}

func (s source) npySheet(mostCells int) (*Sheet, error) {
	a, err := s.npyArray()
	if err != nil {
		return nil, err
	}
	if a.entries() > float64(mostCells) {
		return nil, errs.Limit("the array has shape %v: give at most %d entries", a.Shape, mostCells)
	}
	at, err := a.whole()
	if err != nil {
		return nil, err
	}
	sheet := &Sheet{Columns: make([]Column, a.columns)}
	for i := range a.rows {
		sheet.Lines = append(sheet.Lines, i+1)
		for j := range sheet.Columns {
			sheet.Columns[j].Values = append(sheet.Columns[j].Values, at(i, j))
		}
	}
	return sheet, nil
}

func (s source) npyData(options DataOptions) (*Data, error) {
	a, err := s.npyArray()
	if err != nil {
		return nil, err
	}
	var f filler
	switch square, narrow := a.rows == a.columns, min(a.rows, a.columns); {
	case len(a.Shape) == 1:
		err = errs.Input("the array has shape %v: give a matrix, a table, or two nodes a row", a.Shape)
	case options.Kind == AsGraph && (!square || narrow == 2) && narrow > 1, options.isAuto() && !square && (narrow == 2 || a.columns == 3 && narrow > 1):
		return s.npyEdges(a, options)
	case square && options.Kind != AsTable:
		f, err = newSymmetricFiller(s.ctx, a.rows, a.Fortran)
	case options.Kind == AsMatrix || options.Kind == AsGraph:
		err = notSquare(a.rows, a.columns)
	default:
		f, err = &tableFiller{transposed: a.Fortran}, checkTableSize(a.rows, a.columns)
	}
	if err == nil {
		err = a.eachLine(f.add)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, io.LimitReader(s, 1)) // an archive's checksum stands at its end
	}
	if err != nil {
		return nil, err
	}
	data := new(Data)
	return data, f.fill(data)
}

// npyEdges reads two nodes and perhaps a weight from each row or, if there are just two rows, from each column.
func (s source) npyEdges(a npyArray, options DataOptions) (*Data, error) {
	count, width := a.rows, a.columns
	byColumns := count == 2 && width > 3
	if byColumns {
		count, width = width, count
	}
	if width > 3 {
		return nil, errs.Input("the array has shape %v: for a graph give two nodes and at most a weight a row, or a square matrix", a.Shape)
	}
	at, err := a.whole()
	if err != nil {
		return nil, err
	}
	b := newGraphBuilder(options, "edge")
	for k := range count {
		edge := [3]float64{2: 1}
		for c := range width {
			if byColumns {
				edge[c] = at(c, k)
			} else {
				edge[c] = at(k, c)
			}
		}
		var ends [2]string
		for side, node := range edge[:2] {
			if node != math.Floor(node) || math.Abs(node) >= 1<<53 {
				return nil, &notSquareError{errs.Input("edge %d has the node %v: give whole numbers below 2⁵³, or --as table for samples by features", k+1, node)}
			}
			ends[side] = strconv.FormatInt(int64(node), 10)
		}
		if err := b.link(ends[0], ends[1], edge[2], k+1); err != nil {
			return nil, err
		}
	}
	return b.data(s.ctx)
}
