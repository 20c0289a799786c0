package cli

import (
	"io"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/datafile"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/estimate"
	"github.com/spikecheck/spikecheck/theory/prior"
)

type estimateCommand struct {
	File   inputPath     `arg:"" help:"A symmetric matrix, a table of samples by features, or a graph."`
	Output outputPath    `short:"o" help:"Where to write each row's or node's posterior mean and variance, as CSV." placeholder:"OUT.csv"`
	Prior  priorArgument `help:"The signal's law, or that of a table's rows. It is learnt by default." placeholder:"P"`
	noiseFlags
	Signal inputPath `help:"The true signal, to measure the error against." placeholder:"FILE"`

	ColumnOutput outputPath    `help:"The same as --output, for a table's columns." placeholder:"OUT.csv"`
	ColumnPrior  priorArgument `help:"The law of a table's columns. It is learnt by default." placeholder:"P"`
	ColumnSignal inputPath     `help:"The true signal of a table's columns." placeholder:"FILE"`

	Trace         bool   `help:"Print the iterates of plain, undamped AMP on a symmetric matrix. It needs --signal, --prior and --delta."`
	Steps         int    `default:"10" help:"Number of steps of --trace." placeholder:"T"`
	As            string `default:"auto" enum:"auto,matrix,table,graph" help:"Read the file as a matrix, a table or a graph, whatever it looks like." placeholder:"KIND"`
	IgnoreWeights bool   `help:"Take each edge of non-zero weight as one plain edge."`
	seedFlag
	jsonFlag
}

func (estimateCommand) Help() string {
	return `Learns what is not given of Δ and the prior, estimates the signal, tests whether the data follow the model, and
prints the error that the theory predicts.

Examples:

	spikecheck estimate W.npy -o estimate.csv
	spikecheck estimate samples.csv -o rows.csv --column-output features.csv
	spikecheck estimate G.edges -o groups.csv
	spikecheck estimate W.npy --prior bernoulli:0.2 --delta 0.03 --signal S.npy --trace`
}

// estimateInput is the data, with the true signals if they were given.
type estimateInput struct {
	*datafile.Data
	signal, columnSignal []float64
}

func (c estimateCommand) Run(s *session) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	in, err := c.read(s)
	if err != nil {
		return err
	}
	var found *estimate.Result
	switch {
	case c.Trace:
		return c.trace(s, in, options)
	case in.Graph != nil:
		found, err = estimate.FromGraph(s.ctx, in.Graph, options)
	case in.Table != nil:
		found, err = estimate.FromTable(s.ctx, in.Table, options)
	default:
		found, err = estimate.FromMatrix(s.ctx, in.Matrix, options)
	}
	if err != nil {
		return err
	}
	return c.report(s, in, found)
}

func (c estimateCommand) options() (options estimate.Options, err error) {
	options.Seed = random.Seed(c.Seed)
	if options.Delta, err = c.optionalDelta(); err == nil && c.Prior != "" {
		options.Prior, err = prior.Parse(string(c.Prior))
	}
	if err == nil && c.ColumnPrior != "" {
		options.ColumnPrior, err = prior.Parse(string(c.ColumnPrior))
	}
	if err == nil && c.Trace && (c.Signal == "" || options.Prior == nil || options.Delta == 0) {
		err = errs.Input("--trace learns nothing: give --signal, --prior and --delta with it")
	}
	return options, err
}

func (c estimateCommand) read(s *session) (in estimateInput, err error) {
	options := datafile.DataOptions{Kind: datafile.Kind(c.As), IgnoreWeights: c.IgnoreWeights}
	if c.Trace {
		options.Kind = datafile.AsMatrix
	}
	if in.Data, err = datafile.ReadData(s.ctx, string(c.File), options); err != nil {
		return in, err
	}
	if in.Table == nil && (c.ColumnOutput != "" || c.ColumnPrior != "" || c.ColumnSignal != "") {
		return in, errs.Input("%q was not read as a table of samples by features: drop the --column flags, or give --as table", c.File)
	}
	if c.Signal != "" {
		in.signal, err = datafile.ReadSignal(s.ctx, string(c.Signal), in.Data)
	}
	if err == nil && c.ColumnSignal != "" {
		in.columnSignal, err = datafile.ReadColumnSignal(s.ctx, string(c.ColumnSignal), in.Data)
	}
	return in, err
}

// write writes the estimate, if there is one, to the outputs that were asked for.
func (c estimateCommand) write(s *session, data *datafile.Data, found *estimate.Result) error {
	var files []wholefile.File
	add := func(path outputPath, ids *datafile.IDs, mean, variance []float64, group []uint8) {
		if path != "" && mean != nil {
			fill := func(w io.Writer) error { return datafile.WriteEstimate(s.ctx, w, ids, mean, variance, group) }
			files = append(files, wholefile.File{Path: string(path), Fill: fill})
		}
	}
	add(c.Output, &data.IDs, found.Mean, found.Variance, found.Group)
	if found.Columns != nil {
		add(c.ColumnOutput, &data.ColumnIDs, found.Columns.Mean, found.Columns.Variance, nil)
	}
	return s.write(files...)
}
