package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/datafile"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/spike"
)

type sampleCommand struct {
	priorFlag
	modelFlags
	noiseFlags
	N            int        `required:"" help:"Number of variables, or of rows."`
	Output       outputPath `required:"" short:"o" help:"Where to write the matrix (.npy, .csv, .tsv, .txt) or the graph (.edges)." placeholder:"FILE"`
	Signal       outputPath `help:"Where to write the signal (.npy, .csv, .tsv, .txt)." placeholder:"FILE"`
	ColumnSignal outputPath `help:"Where to write the signal of a rectangular model's columns." placeholder:"FILE"`
	Degree       *float64   `help:"Write a graph of this mean degree, as a list of edges. For .edges it is n/2 by default." placeholder:"D"`
	Float32      bool       `name:"float32" help:"Write 32-bit floats, which halves the files."`
	seedFlag
	jsonFlag
}

func (sampleCommand) Help() string {
	return `The matrix is W = s sᵀ/√n + √Δ·Z, or with --model rectangular:α it is u vᵀ/√n + √Δ·Z, with n rows and αn columns. In a graph i and j are joined with probability p + μ·s_i·s_j/√n, where p = degree/n and Δ = p(1−p)/μ².

Examples:

	spikecheck sample --prior bernoulli:0.2 --delta 0.03 --n 1000 -o W.npy --signal S.npy
	spikecheck sample --model rectangular:2 --prior bernoulli:0.2 --delta 0.1 --n 500 -o T.npy --signal U.npy --column-signal V.npy
	spikecheck sample --prior community:0.3 --delta 0.4 --n 2000 --degree 100 -o G.edges`
}

type sampleResult struct {
	priorReading
	Delta  float64 `json:"delta"`
	N      int     `json:"n"`
	Seed   uint64  `json:"seed"`
	Output string  `json:"output"`
	Signal string  `json:"signal,omitempty"`

	Columns      int    `json:"columns,omitempty"`
	ColumnSignal string `json:"column_signal,omitempty"`
}

func (c sampleCommand) Run(s *session) error {
	curve, delta, err := c.analyseAt(s, c.Prior, c.noiseFlags)
	if err != nil {
		return err
	}
	if err := cmp.Or(errs.AtLeast("--n", c.N, 2), c.check(curve.Model)); err != nil {
		return err
	}
	seed := random.Seed(c.Seed)
	var (
		signal, columnSignal = make([]float64, c.N), []float64(nil)
		write                func(io.Writer) error
	)
	curve.Prior.Sample(signal, seed.Named("signal"))
	switch {
	case curve.Model.Kind == spike.Rectangular:
		columnSignal = make([]float64, model.Columns(c.N, curve.Model.Alpha))
		curve.Model.Columns.Sample(columnSignal, seed.Named("column signal"))
		write, err = c.observeTable(s, signal, columnSignal, delta, seed.Named("noise"))
	case c.isGraph():
		write, err = c.observeGraph(s, signal, delta, seed.Named("noise"))
	default:
		write, err = c.observeMatrix(s, signal, delta, seed.Named("noise"))
	}
	if err != nil {
		return err
	}
	instance := []wholefile.File{{Path: string(c.Output), Fill: write}}
	if err := s.write(slices.Concat(instance, c.vectorFile(s, c.Signal, signal), c.vectorFile(s, c.ColumnSignal, columnSignal))...); err != nil {
		return err
	}
	return c.print(s, sampleResult{readingOf(curve), delta, c.N, c.Seed, string(c.Output), string(c.Signal), len(columnSignal), string(c.ColumnSignal)})
}

// format is that of an output whose name check has accepted.
func (c sampleCommand) format(path outputPath) datafile.Format {
	format, _ := datafile.FormatOf(string(path), c.Float32)
	return format
}

// vectorFile returns the file that holds a signal, or none if it was not asked for.
func (c sampleCommand) vectorFile(s *session, path outputPath, values []float64) []wholefile.File {
	if path == "" {
		return nil
	}
	return []wholefile.File{{Path: string(path), Fill: func(w io.Writer) error { return c.format(path).WriteVector(s.ctx, w, values) }}}
}

// check refuses, before any work, what the model cannot give or a name cannot hold.
func (c sampleCommand) check(m spike.Model) error {
	switch {
	case m.Kind == spike.Tensor:
		return errs.Input("sample writes matrices and graphs, and %s is a tensor: run simulate, which does not store it", m)
	case m.Kind == spike.Rectangular && c.isGraph():
		return errs.Input("%s gives a table, and no graph: drop --degree, and end the name in .npy, .csv, .tsv or .txt", m)
	case m.Kind != spike.Rectangular && c.ColumnSignal != "":
		return errs.Input("%s has one signal: drop --column-signal, or give a model such as rectangular:2", m)
	}
	arrays := []outputPath{c.Signal, c.ColumnSignal}
	if !c.isGraph() {
		arrays = append(arrays, c.Output)
	}
	for _, path := range arrays {
		if _, err := datafile.FormatOf(string(path), c.Float32); path != "" && err != nil {
			return err
		}
	}
	return c.fits(m)
}

func (c sampleCommand) isGraph() bool {
	extension := strings.ToLower(filepath.Ext(string(c.Output)))
	return c.Degree != nil || extension == ".edges" || extension == ".edgelist"
}

func (c sampleCommand) degree() float64 {
	if c.Degree == nil {
		return float64(c.N) / 2
	}
	return *c.Degree
}

// fits refuses an instance that could not be held, or read back.
func (c sampleCommand) fits(m spike.Model) error {
	n := float64(c.N)
	switch {
	case m.Kind == spike.Rectangular:
		columns := model.Columns(c.N, m.Alpha)
		signals := 8 * (n + float64(columns))
		return memory.Require(model.RectangularBytes(c.N, columns)+signals, fmt.Sprintf("a table of %d × %d", c.N, columns), "lower n or α")
	case !c.isGraph():
		return memory.Require(model.SymmetricBytes(c.N), fmt.Sprintf("a matrix with n = %d", c.N), "lower n")
	case !(c.degree() > 0 && c.degree() < n):
		return errs.Input("--degree is %v: give a number between 0 and n", c.degree())
	case strings.EqualFold(filepath.Ext(string(c.Output)), ".npy"):
		return errs.Input("a graph is written as text, and %q is not: end the name in .edges", c.Output)
	}
	return memory.Require(8*n+4*n*c.degree(), fmt.Sprintf("a graph of %d nodes and mean degree %g", c.N, c.degree()), "lower n or --degree")
}

// observeMatrix draws the matrix, and returns what writes it.
func (c sampleCommand) observeMatrix(s *session, signal []float64, delta float64, seed random.Seed) (func(io.Writer) error, error) {
	matrix, err := model.Observe(s.ctx, signal, model.Gaussian{Variance: delta}, seed)
	return func(w io.Writer) error { return c.format(c.Output).WriteMatrix(s.ctx, w, matrix) }, err
}

func (c sampleCommand) observeTable(s *session, u, v []float64, delta float64, seed random.Seed) (func(io.Writer) error, error) {
	table, err := model.NewRectangular(len(u), len(v))
	if err == nil {
		err = table.Observe(s.ctx, u, v, model.Gaussian{Variance: delta}, seed)
	}
	return func(w io.Writer) error { return c.format(c.Output).WriteTable(s.ctx, w, table) }, err
}

func (c sampleCommand) observeGraph(s *session, signal []float64, delta float64, seed random.Seed) (func(io.Writer) error, error) {
	channel, err := model.ParseChannel(fmt.Sprint("edges:", c.degree()/float64(c.N)), delta)
	if err != nil {
		return nil, err
	}
	edges, _ := channel.(model.Edges)
	graph, err := model.NewGraph(signal, edges, seed)
	if err != nil {
		return nil, fmt.Errorf("%w, or bring --degree nearer to n/2", err)
	}
	return func(w io.Writer) error { return datafile.WriteEdges(s.ctx, w, c.N, graph.AppendLater) }, nil
}

func (r sampleResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintf(w, "Δ\t%.10g (λ = %.10g)\nn\t%d\n", r.Delta, 1/r.Delta, r.N)
	if r.Columns > 0 {
		fmt.Fprintf(w, "columns\t%d\n", r.Columns)
	}
	fmt.Fprintf(w, "seed\t%d\ninstance\t%s\n", r.Seed, r.Output)
	if r.Signal != "" {
		fmt.Fprintf(w, "signal\t%s\n", r.Signal)
	}
	if r.ColumnSignal != "" {
		fmt.Fprintf(w, "column signal\t%s\n", r.ColumnSignal)
	}
}
