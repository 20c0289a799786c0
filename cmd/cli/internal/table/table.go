// Package table streams the rows of a text table as spreadsheets, NumPy, pandas and R save it. From the first rows
// it guesses the separator, the decimal mark, a header and an index column, and it counts all that it leaves out.
package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

const (
	// The head has at most headRows rows, and stops at headCells once it has leastHeadRows.
	headRows, leastHeadRows, headCells = 200, 8, 10_000
	// sampleBytes is the start of the text, from which the separator is guessed.
	sampleBytes = 256 << 10
)

// Table is a table being read.
type Table struct {
	Notation
	// Head holds the first rows, from which to tell what the table is.
	Head []Row
	// Width is the commonest number of cells in the later rows of the head.
	Width int
	// IndexColumns is how many columns of labels stand first. See [Table.FindIndex].
	IndexColumns int

	reader   *rowReader
	above    []Row // titles, names and units
	numbered bool  // the rows start with numbers
}

// Open reads the head of a text in UTF-8.
func Open(text io.Reader) (*Table, error) {
	buffered := bufio.NewReaderSize(text, sampleBytes)
	sample, _ := buffered.Peek(sampleBytes) // any error comes again
	t := &Table{reader: newRowReader(buffered, guessSeparator(sample))}
	for cells := 0; len(t.Head) < headRows && (cells < headCells || len(t.Head) < leastHeadRows); {
		row, err := t.reader.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		row.Cells = slices.Clone(row.Cells)
		t.Head, cells = append(t.Head, row), cells+len(row.Cells)
	}
	if len(t.Head) == 0 {
		return nil, errs.Input("the file is empty: give one with data")
	}
	t.Notation, t.Width = guessNotation(t.Head), usualWidth(t.Late())
	if unmarked := slices.DeleteFunc(slices.Clone(t.Late()), isMarked); len(unmarked) > 0 {
		t.Width, t.numbered = usualWidth(unmarked), t.holdsNumbers(unmarked, 0) && t.holdsNumbers(unmarked, min(1, usualWidth(unmarked)-1))
	}
	if first := t.Head[0]; isMarked(first) {
		t.reader.heading = strings.Join(first.Cells, string(t.reader.csv.Comma))[1:]
	}
	t.Head = slices.DeleteFunc(t.Head, t.skips)
	if len(t.Head) == 0 {
		return nil, errs.Input("the file holds only comments: give one with data")
	}
	return t, nil
}

// guessSeparator returns the first separator that divides half of the later rows into numbers. Failing that, it is
// the first of those that divide half of them, and most of them cleanly. The comma comes late, since it is also a
// decimal mark.
func guessSeparator(sample []byte) rune {
	isText := func(cell string) bool { return !isNumberIn('.', cell) && !isNumberIn(',', cell) }
	best, mostClean := rune(blanks), -1
	for _, separator := range []rune{';', '\t', ',', '|', blanks} {
		rows := laterRows(sample, separator)
		var divided, clean, numeric int
		for _, row := range rows {
			if !row.divided || separator == '\t' && len(row.Cells) == 1 {
				continue
			}
			divided++
			if !row.stray {
				clean++
			}
			if !slices.ContainsFunc(row.Cells, isText) {
				numeric++
			}
		}
		switch half := max(1, (len(rows)+1)/2); {
		case numeric >= half:
			return separator
		case divided >= half && clean > mostClean && separator != blanks:
			best, mostClean = separator, clean
		}
	}
	return best
}

// laterRows returns the later half of a sample's rows, as the earlier may be titles. A faulty row is empty.
func laterRows(sample []byte, separator rune) (rows []Row) {
	for reader := newRowReader(bytes.NewReader(sample), separator); len(rows) < headRows; {
		row, err := reader.next()
		if errors.Is(err, io.EOF) {
			break
		}
		row.Cells = slices.Clone(row.Cells)
		rows = append(rows, row)
	}
	return rows[len(rows)/2:]
}

func isMarked(row Row) bool {
	return !row.quoted && (strings.HasPrefix(row.Cells[0], "#") || strings.HasPrefix(row.Cells[0], "%"))
}

// skips counts a row as a comment if it starts with a comment's mark and is not like the other rows. One that is
// like them starts with a name such as #tag, or with a spreadsheet's #N/A.
func (t *Table) skips(row Row) bool {
	if !isMarked(row) || t.IsNumber(row.Cells[0]) {
		return false
	}
	if len(row.Cells) == t.Width && (!t.numbered || !t.IsNumber(row.Cells[0][1:]) && t.IsNumber(row.Cell(1))) {
		return false
	}
	t.reader.comments++
	return true
}

// Late returns the later half of the head, which is clear of titles.
func (t *Table) Late() []Row { return t.Head[len(t.Head)/2:] }

// HoldsNumbers reports whether a column has a number in each of the later rows of the head.
func (t *Table) HoldsNumbers(column int) bool { return t.holdsNumbers(t.Late(), column) }

func (t *Table) holdsNumbers(rows []Row, column int) bool {
	return !slices.ContainsFunc(rows, func(row Row) bool { return !t.IsNumber(row.Cell(column)) })
}

// SeparatedByBlanks reports whether spaces divide the cells.
func (t *Table) SeparatedByBlanks() bool { return t.reader.csv.Comma == blanks }

// usualWidth returns the commonest number of cells in the rows, and among equals the largest.
func usualWidth(rows []Row) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		count := len(row.Cells)
		counts[count]++
		if counts[count] > counts[width] || counts[count] == counts[width] && count > width {
			width = count
		}
	}
	return width
}

// Rows yields the head and then the rest of the table, once. A row's cells are overwritten by the next row's.
func (t *Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for _, row := range t.Head {
			if !yield(row, nil) {
				return
			}
		}
		for {
			row, err := t.reader.next()
			if err == nil && t.skips(row) {
				continue
			}
			if errors.Is(err, io.EOF) || !yield(row, err) || err != nil {
				return
			}
		}
	}
}
