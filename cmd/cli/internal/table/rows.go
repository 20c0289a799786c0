package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"unicode"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Row is one record of a table.
type Row struct {
	Line       int      // where it starts in the file, from 1
	Cells      []string // without quotes, surrounding space and trailing empty cells; there is at least one
	Attributes string   // the dictionary that NetworkX writes after an edge, which is not among the cells

	quoted  bool // its first cell is in quotes
	stray   bool // it has a quotation mark inside a cell
	divided bool // it holds the separator, if only at its end
}

// Cell returns a cell, which is empty past the row's end.
func (r Row) Cell(column int) string {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return ""
}

// blanks, as a separator, stands for any run of spaces and tabs.
const blanks = ' '

// rowReader takes blank rows, comments and NetworkX's attributes out of a text, and has encoding/csv read the rest.
type rowReader struct {
	lines    *Lines
	csv      *csv.Reader
	unread   []byte // what csv has yet to take of the current line
	buffer   []byte
	rowBytes int
	comments int
	heading  string // the last comment above the first row
	begun    bool
}

func newRowReader(text io.Reader, separator rune) *rowReader {
	r := &rowReader{lines: NewLines(text)}
	r.csv = newCSV(r, separator)
	return r
}

func newCSV(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace, reader.ReuseRecord = separator, -1, separator != '\t', true
	return reader
}

// Read gives csv one line at a time. It asks for another only inside a quoted cell.
func (r *rowReader) Read(p []byte) (int, error) {
	if len(r.unread) == 0 {
		line, err := r.lines.Next()
		if err != nil {
			return 0, err
		}
		r.rowBytes += len(line) + 1
		if r.rowBytes > maxRowBytes {
			return 0, csv.ErrQuote
		}
		r.offer(line)
	}
	count := copy(p, r.unread)
	r.unread = r.unread[count:]
	return count, nil
}

func (r *rowReader) offer(line []byte) {
	r.buffer = append(append(r.buffer[:0], line...), '\n')
	r.unread = r.buffer
	if r.csv.Comma == blanks && bytes.IndexByte(line, '\t') >= 0 {
		r.unread = bytes.ReplaceAll(r.buffer, []byte("\t"), []byte(" "))
	}
}

// next returns the next row, whose cells the call after it overwrites, or io.EOF.
func (r *rowReader) next() (Row, error) {
	for {
		line, err := r.lines.Next()
		if err != nil {
			return Row{}, err
		}
		line = bytes.Trim(line, " ")
		switch {
		case isComment(line):
			r.comments++
			if !r.begun {
				r.heading = strings.TrimLeft(string(line), "#% ")
			}
		case len(line) > 0:
			if row, err := r.parse(line); err != nil || len(row.Cells) > 0 {
				r.begun = true
				return row, err
			}
		}
	}
}

// parse reads the row that starts with line. It has no cells if all are empty.
func (r *rowReader) parse(line []byte) (row Row, err error) {
	row = Row{Line: r.lines.Number, quoted: line[0] == '"'}
	if brace := bytes.IndexByte(line, '{'); brace > 1 && line[len(line)-1] == '}' && isAttributes(string(line[brace:])) {
		line, row.Attributes = line[:brace], string(line[brace:])
	}
	r.rowBytes = 0
	r.csv.TrimLeadingSpace = r.csv.Comma == blanks || r.csv.Comma != '\t' && bytes.IndexByte(line, ' ') >= 0 // it costs time in each cell
	r.offer(line)
	if row.Cells, err = r.csv.Read(); errors.Is(err, csv.ErrBareQuote) && row.Line == r.lines.Number {
		row.Cells, row.stray, err = splitLoosely(string(line), r.csv.Comma), true, nil // as in a title: Results of "run 1"
	}
	if errors.Is(err, csv.ErrQuote) || errors.Is(err, csv.ErrBareQuote) {
		return row, errs.Input("line %d has a quotation mark that does not close its cell: put a pair around the whole cell, and double any inside it", row.Line)
	}
	row.divided = len(row.Cells) > 1
	for i, cell := range row.Cells {
		row.Cells[i] = strings.TrimSpace(cell)
	}
	// A lone "" is how pandas writes a missing value in a single column.
	for len(row.Cells) > 0 && row.Cells[len(row.Cells)-1] == "" && (len(row.Cells) > 1 || !row.quoted || len(line) > len(`""`)) {
		row.Cells = row.Cells[:len(row.Cells)-1]
	}
	if last := len(row.Cells) - 1; last > 1 && isAttributes(row.Cells[last]) {
		row.Cells, row.Attributes = row.Cells[:last], row.Cells[last]
	}
	return row, err
}

// splitLoosely splits one line, and takes a stray quotation mark for text.
func splitLoosely(line string, separator rune) []string {
	reader := newCSV(strings.NewReader(line), separator)
	reader.LazyQuotes = true
	cells, _ := reader.Read() // an empty line has no cells, and no other fails
	return cells
}

func isAttributes(text string) bool { return text == "{}" || strings.HasPrefix(text, "{'") }

// isComment reports a code fence, or a comment's mark with a space or another mark after it.
func isComment(line []byte) bool {
	if len(line) == 0 || line[0] != '#' && line[0] != '%' {
		return bytes.HasPrefix(line, []byte("```"))
	}
	return len(line) == 1 || line[1] == line[0] || unicode.IsSpace(rune(line[1]))
}
