// Package table streams the rows of a text table as spreadsheets, NumPy, pandas and R save it. It finds the
// separator and the decimal mark from the first rows, and leaves out blank rows and comments.
package table

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/pipeline"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
)

const (
	// Blocks start small, so that a small file takes little memory and still all cores. They double until they
	// fill a part of one core's cache, and hold blockLines lines.
	firstBlockBytes, usualBlockBytes, blockLines = 16 << 10, 256 << 10, 32
	maxLineBytes                                 = 64 << 20
	// The head has at most headRows rows, and stops at headBytes once it has leastHeadRows, or else at maxHeadBytes.
	headRows, leastHeadRows, headBytes, maxHeadBytes = 200, 8, 1 << 16, 4 << 20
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

	source     io.Reader
	ended      bool
	unread     []byte // taken from the source, and in no block yet
	line       int    // the number of the line that starts it
	newline    byte
	blockBytes int
}

// Row is one line of a table.
type Row struct {
	Line  int // in the file, from 1
	Cells [][]byte
}

// Open reads the head of a table.
func Open(source io.Reader) (*Table, error) {
	t := &Table{line: 1, blockBytes: firstBlockBytes}
	t.source = transform.NewReader(bufio.NewReaderSize(source, 1<<16), unicode.BOMOverride(transform.Nop))
	for size := firstBlockBytes; ; size *= 4 {
		var err error
		if t.unread, err = t.fill(t.unread, size); err != nil {
			return nil, err
		}
		if t.newline = '\n'; bytes.Count(t.unread, []byte{'\r'}) > 2*bytes.Count(t.unread, []byte{'\n'})+1 {
			t.newline = '\r'
		}
		block, err := t.wholeLines(t.unread)
		if err != nil {
			return nil, err
		}
		if h := headOf(block); h.full || t.ended || size >= maxHeadBytes && len(h.lines) > 0 || size >= maxLineBytes {
			if t.readHead(h); len(t.Head) == 0 {
				return nil, errs.Input("the file is empty: give one with data")
			}
			return t, nil
		}
	}
}

// fill extends text to the given size, or to the end of the source.
func (t *Table) fill(text []byte, size int) ([]byte, error) {
	if t.ended || len(text) >= size {
		return text, nil
	}
	text = slices.Grow(text, size+kernel.DecimalSlack-len(text))
	count, err := io.ReadFull(t.source, text[len(text):size])
	if t.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); t.ended {
		err = nil
	}
	return text[:len(text)+count], err
}

// wholeLines returns the lines of text, which starts at the current one, but for a last that may go on.
func (t *Table) wholeLines(text []byte) (Block, error) {
	if zero := bytes.IndexByte(text, 0); zero >= 0 {
		return Block{}, errs.Input("this is not a text file, as line %d holds a zero byte: unpack an archive, and save a workbook as CSV",
			t.line+bytes.Count(text[:zero], []byte{t.newline}))
	}
	end := len(text)
	if !t.ended {
		end = bytes.LastIndexByte(text, t.newline) + 1
	}
	if end == 0 && len(text) >= maxLineBytes {
		return Block{}, errs.Limit("line %d is longer than %d MB: give a table with one row a line", t.line, maxLineBytes>>20)
	}
	return Block{text[:end], t.line, t.newline}, nil
}

// next returns the next block, which lies in buffer.
func (t *Table) next(buffer *[]byte) (block Block, err error) {
	if t.ended && len(t.unread) == 0 {
		return block, pipeline.ErrEnd
	}
	text := append((*buffer)[:0], t.unread...) // from the end of the last block's buffer, which may be this one
	for size := t.blockBytes; len(block.text) == 0 && (len(text) > 0 || !t.ended); size *= 2 {
		if text, err = t.fill(text, size); err != nil {
			return block, err
		}
		if block, err = t.wholeLines(text); err != nil {
			return block, err
		}
	}
	lines := bytes.Count(block.text, []byte{t.newline})
	if t.blockBytes < usualBlockBytes || lines < blockLines && t.blockBytes < maxLineBytes/4 {
		t.blockBytes *= 2
	}
	*buffer, t.unread, t.line = text, text[len(block.text):], t.line+lines
	return block, nil
}

// Blocks hands work the whole table from the given line on, a block at a time and on all cores. Each core has one
// T, for what it keeps from block to block. A table can be read once.
func Blocks[T any](ctx context.Context, t *Table, firstLine int, work func(*T, Block, *pipeline.Turn) error) error {
	type item struct {
		kept   T
		buffer []byte
		block  Block
	}
	return pipeline.Run(ctx, func(it *item) (err error) {
		it.block, err = t.next(&it.buffer)
		return err
	}, func(it *item, turn *pipeline.Turn) error {
		for it.block.line < firstLine && len(it.block.text) > 0 {
			it.block.cut()
		}
		return work(&it.kept, it.block, turn)
	})
}

// Rows returns every row from the given line on, or a LimitError as soon as they hold more than most cells.
func (t *Table) Rows(ctx context.Context, firstLine, most int) (rows []Row, err error) {
	count := 0
	err = Blocks(ctx, t, firstLine, func(_ *struct{}, block Block, turn *pipeline.Turn) error {
		return turn.InOrder(func() error {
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
	})
	return rows, err
}
