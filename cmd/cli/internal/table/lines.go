package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// maxRowBytes bounds a line, and a row whose quoted cells run over several.
const maxRowBytes = 64 << 20

// Lines reads a text line by line, whether its lines end as on Unix, on Windows or on an old Mac.
type Lines struct {
	Number int // of the current line, from 1

	scanner *bufio.Scanner
}

// NewLines returns the lines of a text in UTF-8.
func NewLines(text io.Reader) *Lines {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, 1<<16), maxRowBytes)
	scanner.Split(splitLines)
	return &Lines{scanner: scanner}
}

// splitLines also ends a line at a lone carriage return, and just after a zero byte, so that Next sees that at once.
func splitLines(text []byte, atEOF bool) (advance int, line []byte, err error) {
	line, _, _ = bytes.Cut(text, []byte{'\n'})
	if end := bytes.IndexByte(line, '\r'); end >= 0 && end+1 < len(line) {
		text, line, atEOF = text[:end+1], line[:end], true
	}
	if zero := bytes.IndexByte(line, 0); zero >= 0 {
		return zero + 1, line[:zero+1], nil
	}
	return bufio.ScanLines(text, atEOF)
}

// Next returns the next line, which the call after it overwrites, or io.EOF.
func (l *Lines) Next() ([]byte, error) {
	l.Number++
	if !l.scanner.Scan() {
		switch err := l.scanner.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			return nil, errs.Limit("line %d is longer than %d MB: give a table with one row a line", l.Number, maxRowBytes>>20)
		case err != nil:
			return nil, err
		}
		return nil, io.EOF
	}
	line := l.scanner.Bytes()
	if bytes.HasSuffix(line, []byte{0}) {
		return nil, errs.Input("this is not a text file, as line %d holds a zero byte: save it as CSV", l.Number)
	}
	return line, nil
}
