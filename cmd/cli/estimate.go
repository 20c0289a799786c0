package cli

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/datafile"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/wholefile"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/estimate"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type estimateCommand struct {
	File   inputPath     `arg:"" help:"A symmetric matrix (.npy, CSV, TSV, Matrix Market) or a graph (edge list, Matrix Market)."`
	Output outputPath    `short:"o" help:"Where to write each entry's posterior mean and variance, as CSV." placeholder:"OUT.csv"`
	Prior  priorArgument `help:"The signal's law. It is learnt by default." placeholder:"P"`
	noiseFlags
	Signal        inputPath `help:"The true signal, to measure the error against." placeholder:"FILE"`
	Trace         bool      `help:"Print the iterates of plain, undamped AMP. It needs --signal, --prior and --delta."`
	Steps         int       `default:"10" help:"Number of steps of --trace." placeholder:"T"`
	As            string    `default:"auto" enum:"auto,matrix,graph" help:"Read the file as a matrix or as a graph, whatever it looks like." placeholder:"KIND"`
	IgnoreWeights bool      `help:"Take each edge of non-zero weight as one plain edge."`
	seedFlag
	jsonFlag
}

func (estimateCommand) Help() string {
	return `Learns what is not given of Δ and the prior, estimates the signal, and prints the error that the theory predicts.

Examples:

	spikecheck estimate W.npy -o estimate.csv
	spikecheck estimate G.edges -o groups.csv
	spikecheck estimate W.npy --prior bernoulli:0.2 --delta 0.03 --signal S.npy --trace`
}

type estimateResult struct {
	Outcome      estimate.Outcome `json:"outcome"`
	Reason       string           `json:"reason,omitempty"`
	Notes        []string         `json:"notes,omitempty"`
	N            int              `json:"n"`
	Edges        *int             `json:"edges,omitempty"`
	Prior        *string          `json:"prior"` // null, not absent, if there is none
	Delta        optional         `json:"delta"`
	PredictedMSE optional         `json:"predicted_mse"`
	Phase        *replica.Phase   `json:"phase"`
	MSE          *float64         `json:"mse,omitempty"`
	Steps        int              `json:"steps"`
	Output       string           `json:"output,omitempty"`
	*priorReading
	unwritten bool
}

func (c estimateCommand) Run(s *session) (err error) {
	// Large data take nearly all the memory and hold no pointers: collecting often is cheap, and lowers the peak.
	const smallBytes = 4 << 20
	if info, err := os.Stat(string(c.File)); err == nil && (!info.Mode().IsRegular() || info.Size() > smallBytes) {
		defer debug.SetGCPercent(debug.SetGCPercent(15))
	}
	options := estimate.Options{Seed: random.Seed(c.Seed)}
	var curve *replica.Curve
	if options.Delta, err = c.optionalDelta(); err == nil && c.Prior != "" {
		if curve, err = c.Prior.analyse(s); err == nil {
			options.Prior = curve.Prior
		}
	}
	if err == nil && c.Trace && (c.Signal == "" || options.Prior == nil || options.Delta == 0) {
		err = errs.Input("--trace learns nothing: give --signal, --prior and --delta with it")
	}
	if err != nil {
		return err
	}
	data, signal, err := c.read(s)
	switch {
	case err != nil:
		return err
	case data.Table != nil:
		return errs.Input("%s is not square: give a symmetric matrix, or --as graph for a list of edges", c.File)
	case c.Trace:
		return c.trace(s, data, signal, curve, options)
	}
	var found *estimate.Result
	if data.Graph != nil {
		found, err = estimate.FromGraph(s.ctx, data.Graph, options)
	} else {
		found, err = estimate.FromMatrix(s.ctx, data.Matrix, options)
	}
	if err != nil {
		return err
	}
	return c.report(s, data, signal, found)
}

func (c estimateCommand) read(s *session) (data *datafile.Data, signal []float64, err error) {
	options := datafile.DataOptions{Kind: datafile.Kind(c.As), IgnoreWeights: c.IgnoreWeights}
	if c.Trace {
		options.Kind = datafile.AsMatrix
	}
	if data, err = datafile.ReadData(s.ctx, string(c.File), options); err == nil && c.Signal != "" {
		signal, err = datafile.ReadSignal(s.ctx, string(c.Signal), data)
	}
	return data, signal, err
}

func (c estimateCommand) write(s *session, data *datafile.Data, found *estimate.Result) error {
	if c.Output == "" || found.Mean == nil {
		return nil
	}
	return s.write(wholefile.File{Path: string(c.Output), Fill: func(w io.Writer) error {
		return datafile.WriteEstimate(s.ctx, w, &data.IDs, found.Mean, found.Variance, found.Group)
	}})
}

func (c estimateCommand) report(s *session, data *datafile.Data, signal []float64, found *estimate.Result) error {
	r := estimateResult{
		Outcome: found.Outcome, Reason: found.Reason, Notes: append(data.Notes, found.Notes...), N: data.Size(), Delta: optional(found.Delta),
		PredictedMSE: optional(found.PredictedMSE), Steps: found.Steps, unwritten: c.Output != "" && found.Mean == nil,
	}
	if data.Graph != nil {
		r.Edges = new(data.Graph.Edges())
	}
	if found.Phase != "" {
		r.Phase = &found.Phase
	}
	if found.Prior != nil {
		curve, err := replica.Analyse(s.ctx, found.Prior)
		if err != nil {
			return err
		}
		r.priorReading, r.Prior = new(readingOf(curve)), new(found.Prior.String())
	}
	if found.Mean != nil {
		if r.Output = string(c.Output); signal != nil {
			r.MSE = new(estimate.Error(found.Mean, signal))
		}
	}
	if err := c.write(s, data, found); err != nil {
		return err
	}
	if err := c.print(s, r); err != nil || found.Outcome == estimate.Estimated || found.Outcome == estimate.Grouped {
		return err
	}
	return exitInconclusive
}

func (r estimateResult) table(w io.Writer) {
	if r.priorReading != nil {
		r.print(w)
	}
	if r.Edges != nil {
		fmt.Fprintf(w, "graph\t%d nodes, %d edges\n", r.N, *r.Edges)
	} else {
		fmt.Fprintf(w, "matrix\t%d × %[1]d\n", r.N)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(w, "note\t%s\n", note)
	}
	if !r.Delta.absent() && r.Delta > 0 {
		fmt.Fprintf(w, "Δ\t%.4g (λ = %.4g)\n", float64(r.Delta), 1/float64(r.Delta))
	}
	if r.Reason != "" {
		fmt.Fprintf(w, "%s\t%s\n", map[estimate.Outcome]string{
			estimate.Grouped: "two groups found", estimate.NothingFound: "found nothing", estimate.Misfit: "does not fit the model", estimate.NotConverged: "did not converge",
		}[r.Outcome], r.Reason)
	}
	if r.Phase != nil {
		fmt.Fprintf(w, "phase\t%s\npredicted MSE\t%.4g\n", *r.Phase, float64(r.PredictedMSE))
	} else {
		fmt.Fprintln(w, "predicted MSE\tnone")
	}
	if r.MSE != nil {
		fmt.Fprintf(w, "measured MSE\t%.4g, up to the global sign\n", *r.MSE)
	}
	if r.unwritten {
		fmt.Fprintln(w, "written\tnothing, as there is no estimate")
	} else if r.Output != "" {
		fmt.Fprintf(w, "written\t%s\n", r.Output)
	}
}
