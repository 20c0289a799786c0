// Package datafile reads the files that users bring, which are priors, traces, signals, matrices and graphs,
// and writes instances and estimates. An error names the file and the place in it.
package datafile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// source is an open file.
type source struct {
	*bufio.Reader
	file *os.File
	size float64 // in bytes; +∞ for a pipe
}

// maxTextBytes bounds a file that is read whole.
const maxTextBytes = 256 << 20

// ReadText returns the whole of a text file, as UTF-8.
func ReadText(ctx context.Context, path string) ([]byte, error) {
	return read(ctx, path, func(s source) ([]byte, error) {
		decoded := bufio.NewReader(transform.NewReader(s, unicode.BOMOverride(transform.Nop)))
		if start, _ := decoded.Peek(decoded.Size()); bytes.IndexByte(start, 0) >= 0 {
			return nil, errs.Input("this is not a text file, as it holds a zero byte: give another")
		}
		text, err := io.ReadAll(io.LimitReader(decoded, maxTextBytes+1))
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
		parsed, err := readNow(path, parse)
		done <- outcome{parsed, err}
	}()
	select {
	case o := <-done:
		return o.parsed, o.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func readNow[T any](path string, parse func(source) (T, error)) (parsed T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return parsed, errs.Input("cannot read %q (%v): give the path of a file that can be read", path, errors.Unwrap(err))
	}
	defer func() { _ = file.Close() }() // it was only read
	s := source{bufio.NewReader(file), file, math.Inf(1)}
	switch info, err := file.Stat(); {
	case err != nil:
		return parsed, err
	case info.IsDir():
		return parsed, errs.Input("%s is a folder: give a file", path)
	case info.Mode().IsRegular():
		s.size = float64(info.Size())
	}
	if parsed, err = parse(s); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return parsed, err
}
