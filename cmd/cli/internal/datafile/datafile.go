// Package datafile reads the files that users bring, which are priors, traces, signals, matrices and graphs,
// and writes instances and estimates. An error names the file and the place in it.
package datafile

import (
	"bufio"
	"fmt"
	"math"
	"os"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// source is an open file.
type source struct {
	*bufio.Reader
	file *os.File
	size float64 // in bytes; +∞ for a pipe
}

// read opens a file for parse, and puts its name on any error.
func read[T any](path string, parse func(source) (T, error)) (parsed T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return parsed, errs.Input("%v: give the path of a file that can be read", err)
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
