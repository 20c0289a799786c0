package cli

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/checks/report/chart"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// figureFlags are the output flags of a command whose result can be drawn.
type figureFlags struct {
	jsonFlag
	CSV   bool     `help:"Print the table as CSV, with every digit." xor:"form"`
	Plot  plotPath `help:"Also draw the result into this file." placeholder:"FILE.svg"`
	Title string   `help:"The title of the plot." placeholder:"TEXT" plot:""`
}

// Validate refuses a flag that has the tag plot, and so shapes the plot, if none is drawn.
func (f figureFlags) Validate(parsed *kong.Context) error {
	for _, given := range parsed.Path {
		if given.Flag != nil && given.Flag.Tag.Has("plot") && f.Plot == "" {
			return errs.Input("--%s shapes a plot, but none is drawn: add --plot FILE.svg", given.Flag.Name)
		}
	}
	return nil
}

// axisFlag chooses the variable in which a plot gives the noise.
type axisFlag struct {
	Axis string `help:"The noise in the plot: delta, lambda or delta/v2." enum:"delta,lambda,delta/v2" default:"delta" plot:""`
}

func (f axisFlag) view(model spike.Model, log bool) (figures.View, error) {
	noise := map[string]figures.Noise{"lambda": figures.Lambda, "delta/v2": figures.DeltaOverV2}[f.Axis]
	if noise == figures.DeltaOverV2 && model.Kind != spike.Wigner {
		return figures.View{}, errs.Input("v² is no threshold of the model %s: give --axis delta or lambda", model)
	}
	return figures.View{Noise: noise, Log: log}, nil
}

// solvePlotFlags shape the two plots of solve.
type solvePlotFlags struct {
	axisFlag
	AlsoDelta   []float64 `help:"With --delta, draw the potential at these Δ too." placeholder:"D" plot:""`
	MatrixError bool      `help:"With a sweep, draw the matrix error in place of the vector error." plot:""`
}

// mostPotentials is the number of curves that dashes can tell apart.
const mostPotentials = 6

// drawSolved draws the errors over a sweep, or else the potential at the one Δ.
func (c solveCommand) drawSolved(s *session, curve *replica.Curve, deltas []float64) (picture, error) {
	view, err := c.view(curve.Model, c.Log)
	switch sweep := c.From != nil; {
	case err != nil || c.Plot == "":
		return picture{}, err
	case sweep && len(c.AlsoDelta) > 0:
		return picture{}, errs.Input("--also-delta adds to the potential, but a sweep draws the errors: give --delta in place of --from and --to")
	case sweep:
		view.Matrix = c.MatrixError
		figure, err := view.Errors(s.ctx, curve, *c.From, *c.To)
		return picture{figure}, err
	case c.MatrixError:
		return picture{}, errs.Input("--matrix-error is drawn against Δ: give --from and --to in place of --delta")
	case len(c.AlsoDelta) >= mostPotentials:
		return picture{}, errs.Limit("--also-delta has %d values, and one plot has room for %d: give fewer", len(c.AlsoDelta), mostPotentials-1)
	}
	solved, err := curve.Sweep(s.ctx, slices.Concat(deltas, c.AlsoDelta))
	if err != nil {
		return picture{}, err
	}
	return picture{view.Potential(curve, solved...)}, nil
}

// picture gives a result a figure that is already made.
type picture struct{ drawn evidence.Figure }

func (p picture) figure() evidence.Figure { return p.drawn }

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
		figure := r.figure()
		figure.Title = cmp.Or(f.Title, figure.Title)
		if err := s.write(wholefile.File{Path: string(f.Plot), Fill: func(w io.Writer) error { return chart.SVG(w, figure) }}); err != nil {
			return err
		}
	}
	if !f.CSV {
		return f.print(s, r)
	}
	return chart.Table(s.out, r.records)
}
