// Package table streams the rows of a text table as spreadsheets, NumPy, pandas and R save it. It finds the
// separator and the decimal mark from the first rows, and leaves out blank rows and comments.
package table

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

const (
	blockBytes   = 4 << 20
	maxLineBytes = 64 << 20
	// The head has at most headRows rows, and stops at headBytes once it has leastHeadRows.
	headRows, leastHeadRows, headBytes = 200, 8, 1 << 16
)

// Table is a table being read.
type Table struct {
	Dialect
	// Head holds the first rows, from which to tell what the table is. Reading starts again from the top.
	Head []Row
	// Comment is the last comment above the rows, as cells: that is where numpy.savetxt puts a header.
	Comment Row
	// First is the first line that is not blank, comment or not.
	First []byte

	source  io.Reader
	buffer  []byte // the current block, and after it the start of an unfinished line
	block   Block
	newline byte
	ended   bool
}

// Row is one line of a table.
type Row struct {
	Line  int // in the file, from 1
	Cells [][]byte
}

// Block is a run of whole lines. Its text is overwritten by the next block.
type Block struct {
	text    []byte
	line    int
	newline byte
}

// Open reads the head of a table.
func Open(source io.Reader) (*Table, error) {
	t := &Table{
		source: transform.NewReader(bufio.NewReaderSize(source, 1<<17), unicode.BOMOverride(transform.Nop)),
		buffer: make([]byte, 0, blockBytes+wordBytes),
		block:  Block{line: 1},
	}
	if err := t.advance(); err != nil {
		return nil, err
	}
	if bytes.IndexByte(t.block.text, 0) >= 0 {
		return nil, errs.Input("this is not a text file: unpack an archive, and save a workbook as CSV")
	}
	t.readHead()
	if len(t.Head) == 0 {
		return nil, errs.Input("the file is empty: give one with data")
	}
	return t, nil
}

// advance replaces the block by the next, which is empty at the end.
func (t *Table) advance() error {
	line := t.block.line + bytes.Count(t.block.text, []byte{t.newline})
	t.buffer = t.buffer[:copy(t.buffer, t.buffer[len(t.block.text):])]
	for {
		if !t.ended {
			count, err := io.ReadFull(t.source, t.buffer[len(t.buffer):cap(t.buffer)-wordBytes])
			t.buffer = t.buffer[:len(t.buffer)+count]
			if t.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !t.ended {
				return err
			}
		}
		if line == 1 {
			t.newline = '\n'
			if bytes.Count(t.buffer, []byte{'\r'}) > 2*bytes.Count(t.buffer, []byte{'\n'})+1 {
				t.newline = '\r'
			}
		}
		end := len(t.buffer)
		if !t.ended {
			end = bytes.LastIndexByte(t.buffer, t.newline) + 1
		}
		if t.block = (Block{t.buffer[:end], line, t.newline}); end > 0 || t.ended {
			return nil
		}
		if len(t.buffer) >= maxLineBytes {
			return errs.Limit("line %d is longer than %d MB: give a table with one row a line", line, maxLineBytes>>20)
		}
		t.buffer = slices.Grow(t.buffer, len(t.buffer))
	}
}

// Blocks hands use the whole table from the given line on, a block at a time. It can be called once.
func (t *Table) Blocks(ctx context.Context, firstLine int, use func(Block) error) error {
	for len(t.block.text) > 0 {
		block := t.block
		for ; block.line < firstLine && len(block.text) > 0; block.line++ {
			_, block.text, _ = bytes.Cut(block.text, []byte{block.newline})
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := use(block); err != nil {
			return err
		}
		if err := t.advance(); err != nil {
			return err
		}
	}
	return nil
}

// Rows returns every row from the given line on, or a LimitError as soon as they hold more than most cells.
func (t *Table) Rows(ctx context.Context, firstLine, most int) (rows []Row, err error) {
	count := 0
	err = t.Blocks(ctx, firstLine, func(block Block) error {
		for number, line := range block.Lines() {
			if cells := t.Split(nil, bytes.Clone(line)); len(cells) > 0 {
				if count += len(cells); count > most {
					return errs.Limit("the table passes its limit of %d cells at line %d: give a smaller one", most, number)
				}
				rows = append(rows, Row{number, cells})
			}
		}
		return nil
	})
	return rows, err
}

// Cut divides the block into count parts of whole lines, some of which may be empty.
func (b Block) Cut(count int) []Block {
	parts := make([]Block, count)
	for k := range parts {
		end := len(b.text) / (count - k)
		if more := bytes.IndexByte(b.text[end:], b.newline); more >= 0 {
			end += more + 1
		} else {
			end = len(b.text)
		}
		parts[k] = Block{b.text[:end], b.line, b.newline}
		b = Block{b.text[end:], b.line + bytes.Count(b.text[:end], []byte{b.newline}), b.newline}
	}
	return parts
}

// Lines yields each line that is not empty, with its number and without its line end.
func (b Block) Lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for text, number := b.text, b.line; len(text) > 0; number++ {
			end := bytes.IndexByte(text, b.newline)
			if end < 0 {
				end = len(text)
			}
			line := text[:end]
			if text = text[min(end+1, len(text)):]; end > 0 && line[end-1] == '\r' {
				line = line[:end-1]
			}
			if len(line) > 0 && !yield(number, line) {
				return
			}
		}
	}
}
