package cli

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/datafile"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
)

type sampleCommand struct {
	priorFlag
	noiseFlags
	N       int        `required:"" help:"Number of variables."`
	Output  outputPath `required:"" short:"o" help:"Where to write the matrix (.npy, .csv, .tsv, .txt) or the graph (.edges)." placeholder:"FILE"`
	Signal  outputPath `help:"Where to write the signal (.npy, .csv, .tsv, .txt)." placeholder:"FILE"`
	Degree  *float64   `help:"Write a graph of this mean degree, as a list of edges. For .edges it is n/2 by default." placeholder:"D"`
	Float32 bool       `name:"float32" help:"Write 32-bit floats, which halves the files."`
	seedFlag
	jsonFlag
}

func (sampleCommand) Help() string {
	return `The matrix is W = s sᵀ/√n + √Δ·Z. In a graph i and j are joined with probability p + μ·s_i·s_j/√n, where p = degree/n and Δ = p(1−p)/μ².

Examples:

	spikecheck sample --prior bernoulli:0.2 --delta 0.03 --n 1000 -o W.npy --signal S.npy
	spikecheck sample --prior community:0.3 --delta 0.4 --n 2000 --degree 100 -o G.edges`
}

type sampleResult struct {
	priorReading
	Delta  float64 `json:"delta"`
	N      int     `json:"n"`
	Seed   uint64  `json:"seed"`
	Output string  `json:"output"`
	Signal string  `json:"signal,omitempty"`
}

func (c sampleCommand) Run(s *session) error {
	curve, delta, err := c.Prior.analyseAt(s, c.noiseFlags)
	if err != nil {
		return err
	}
	err = errs.AtLeast("--n", c.N, 2)
	var signalFormat datafile.Format
	if err == nil && c.Signal != "" {
		signalFormat, err = datafile.FormatOf(string(c.Signal), c.Float32)
	}
	if err = cmp.Or(err, c.fits()); err != nil {
		return err
	}
	signal, seed := make([]float64, c.N), random.Seed(c.Seed)
	curve.Prior.Sample(signal, seed.Named("signal"))
	write, err := c.observe(s, signal, delta, seed.Named("noise"))
	if err != nil {
		return err
	}
	files := []wholefile.File{{Path: string(c.Output), Fill: write}}
	if c.Signal != "" {
		files = append(files, wholefile.File{Path: string(c.Signal), Fill: func(w io.Writer) error { return signalFormat.WriteVector(s.ctx, w, signal) }})
	}
	if err := s.write(files...); err != nil {
		return err
	}
	return c.print(s, sampleResult{readingOf(curve), delta, c.N, c.Seed, string(c.Output), string(c.Signal)})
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
func (c sampleCommand) fits() error {
	n := float64(c.N)
	switch {
	case !c.isGraph():
		return memory.Require(model.SymmetricBytes(c.N), fmt.Sprintf("a matrix with n = %d", c.N), "lower n")
	case !(c.degree() > 0 && c.degree() < n):
		return errs.Input("--degree is %v: give a number between 0 and n", c.degree())
	case strings.EqualFold(filepath.Ext(string(c.Output)), ".npy"):
		return errs.Input("a graph is written as text, and %q is not: end the name in .edges", c.Output)
	}
	return memory.Require(8*n+4*n*c.degree(), fmt.Sprintf("a graph of %d nodes and mean degree %g", c.N, c.degree()), "lower n or --degree")
}

// observe draws the matrix or the graph, and returns what writes it.
func (c sampleCommand) observe(s *session, signal []float64, delta float64, seed random.Seed) (func(io.Writer) error, error) {
	if c.isGraph() {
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
	format, err := datafile.FormatOf(string(c.Output), c.Float32)
	if err != nil {
		return nil, err
	}
	matrix, err := model.Observe(s.ctx, signal, model.Gaussian{Variance: delta}, seed)
	return func(w io.Writer) error { return format.WriteMatrix(s.ctx, w, matrix) }, err
}

func (r sampleResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintf(w, "Δ\t%.10g (λ = %.10g)\nn\t%d\nseed\t%d\ninstance\t%s\n", r.Delta, 1/r.Delta, r.N, r.Seed, r.Output)
	if r.Signal != "" {
		fmt.Fprintf(w, "signal\t%s\n", r.Signal)
	}
}
