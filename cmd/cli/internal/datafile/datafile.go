// Package datafile reads the files that users bring, which are priors, traces, signals, matrices, tables and graphs,
// and writes instances and estimates. An error names the file and the place in it.
package datafile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// source is the contents of an open file, unpacked and, if they are text, in UTF-8.
type source struct {
	*bufio.Reader
	ctx       context.Context
	mostBytes float64 // +∞ for a pipe or a packed file
}

// maxTextBytes bounds a file that is read whole.
const maxTextBytes = 256 << 20

// ReadText returns the whole of a text file, as UTF-8.
func ReadText(ctx context.Context, path string) ([]byte, error) {
	return read(ctx, path, func(s source) ([]byte, error) {
		if bytes.IndexByte(s.start(), 0) >= 0 {
			return nil, errs.Input("this is not a text file, as it holds a zero byte: give another")
		}
		text, err := io.ReadAll(io.LimitReader(s, maxTextBytes+1))
		if len(text) > maxTextBytes {
			return nil, errs.Limit("the file passes its limit of %d MB: give a smaller one", maxTextBytes>>20)
		}
		return text, err
	})
}

// read opens a file for parse, and puts its name on any error. It returns as soon as ctx ends, even if the file
// is a terminal or a pipe on which the system waits.
func read[T any](ctx context.Context, path string, parse func(source) (T, error)) (none T, err error) {
	type outcome struct {
		parsed T
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		parsed, err := readNow(ctx, path, parse)
		done <- outcome{parsed, err}
	}()
	select {
	case o := <-done:
		if ctx.Err() == nil {
			return o.parsed, o.err
		}
	case <-ctx.Done():
	}
	return none, ctx.Err()
}

func readNow[T any](ctx context.Context, path string, parse func(source) (T, error)) (parsed T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return parsed, errs.Input("cannot read %q (%v): give the path of a file that can be read", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }() // it was only read
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	s, err := newSource(ctx, file)
	if err == nil {
		parsed, err = parse(s)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return parsed, err
}

func newSource(ctx context.Context, file *os.File) (source, error) {
	s := source{bufio.NewReader(file), ctx, math.Inf(1)}
	switch info, err := file.Stat(); {
	case err != nil:
		return s, err
	case info.IsDir():
		return s, errs.Input("this is a folder: give a file")
	case info.Mode().IsRegular():
		s.mostBytes = float64(info.Size())
	}
	var contents io.Reader = s.Reader
	if bytes.HasPrefix(s.start(), []byte("\x1f\x8b")) {
		unpacked, err := gzip.NewReader(contents)
		if err != nil {
			return s, damagedArchive(err)
		}
		contents, s.mostBytes = archive{unpacked}, math.Inf(1)
	}
	s.Reader = bufio.NewReaderSize(transform.NewReader(contents, unicode.BOMOverride(transform.Nop)), 1<<16)
	return s, nil
}

// start returns the first bytes, from which to tell the format.
func (s source) start() []byte {
	start, _ := s.Peek(s.Size()) // a shorter file gives what it has, and any other error comes again
	return start
}

// archive words the errors of gzip.
type archive struct{ *gzip.Reader }

func (a archive) Read(p []byte) (int, error) {
	count, err := a.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damagedArchive(err)
	}
	return count, err
}

func damagedArchive(err error) error {
	return errs.Input("the gzip archive is cut short or damaged (%v): pack or fetch it again", err)
}

// appendCount appends a note such as "dropped 2 loops", unless the count is 0. The format has one %s.
func appendCount(notes []string, format string, count int, thing string) []string {
	if count == 0 {
		return notes
	}
	return append(notes, fmt.Sprintf(format, english.Plural(count, thing, "")))
}
