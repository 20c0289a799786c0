package cli

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/report/chart"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// figureFlags are the output flags of a command whose result can be drawn.
type figureFlags struct {
	jsonFlag
	CSV  bool     `help:"Print the table as CSV, with every digit." xor:"form"`
	Plot plotPath `help:"Also draw the result into this file." placeholder:"FILE.svg"`
}

type plotPath string

// Validate is called as the flags are parsed, and so before any work.
func (p plotPath) Validate() error {
	if extension := filepath.Ext(string(p)); extension != "" && !strings.EqualFold(extension, ".svg") {
		return errs.Input("%q is not the name of an SVG file: end it in .svg", p)
	}
	return nil
}

// drawable is a result with a figure and a table.
type drawable interface {
	result
	figure() evidence.Figure
	// records adds the header of the CSV table, and then each row.
	records(add func(...any))
}

func (f figureFlags) show(s *session, r drawable) error {
	if f.Plot != "" {
		if err := s.write(wholefile.File{Path: string(f.Plot), Fill: func(w io.Writer) error { return chart.SVG(w, r.figure()) }}); err != nil {
			return err
		}
	}
	if !f.CSV {
		return f.print(s, r)
	}
	return chart.Table(s.out, r.records)
}
