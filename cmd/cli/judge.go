package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/judge"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/datafile"
	"github.com/spikecheck/spikecheck/numerics/random"
)

type judgeCommand struct {
	Trace inputPath `arg:"" help:"Your code's errors: a row a step from step 0, and a column a run."`
	priorFlag
	noiseFlags
	N       int     `required:"" help:"Number of variables in each run."`
	Metric  string  `default:"mse" help:"What the trace records: mse, relative-mse, matrix-mse or overlap."`
	Start   string  `help:"The estimate at step 0: mean, spectral, zero, random or signal. By default spectral for a centred prior, and else mean."`
	Damping float64 `help:"The share of the old estimate that a step keeps." placeholder:"D"`
	seedFlag
	jsonFlag
}

func (judgeCommand) Help() string {
	return `Compares the trace with simulated runs of correct codes at the same n. If none could have produced it, names the first bad step and, where one fits, the fault.

Example:

	spikecheck judge trace.csv --prior bernoulli:0.2 --delta 0.06 --n 4000`
}

type judgeResult struct {
	priorReading
	Verdict      evidence.Verdict `json:"verdict"`
	Reason       string           `json:"reason"`
	FirstBadStep *int             `json:"first_bad_step"`
	LikelyCause  *judge.Cause     `json:"likely_cause"`
	CauseDetail  string           `json:"cause_detail,omitempty"`
	Power        optional         `json:"power"`
	Metric       judge.Metric     `json:"metric"`
	Start        judge.Start      `json:"start"`
	Code         string           `json:"code"`
	SimulatedN   int              `json:"simulated_n"`
	Runs         int              `json:"runs"`
	Expected     []float64        `json:"expected"`
	Tolerance    []float64        `json:"tolerance"`
	runs         [][]float64
}

func (c judgeCommand) Run(s *session) error {
	curve, delta, err := c.Prior.analyseAt(s, c.noiseFlags)
	if err != nil {
		return err
	}
	runs, err := datafile.ReadTrace(s.ctx, string(c.Trace))
	if err != nil {
		return err
	}
	j, err := judge.New(judge.Setting{
		Prior: curve.Prior, Delta: delta, N: c.N, Damping: c.Damping, Seed: random.Seed(c.Seed),
		Metric: judge.Metric(strings.ToLower(c.Metric)), Start: judge.Start(strings.ToLower(c.Start)),
	}, len(runs[0])-1)
	if err != nil {
		return err
	}
	f, err := j.Judge(s.ctx, runs)
	if err != nil {
		return err
	}
	r := judgeResult{
		priorReading: readingOf(curve), Verdict: f.Verdict, Reason: f.Reason, CauseDetail: f.CauseDetail, Power: optional(f.Power), Metric: j.Metric,
		Start: j.Start, Code: f.Code, SimulatedN: f.SimulatedN, Runs: len(runs), Expected: f.Expected, Tolerance: f.Tolerance, runs: runs,
	}
	if f.FirstBadStep >= 0 {
		r.FirstBadStep = &f.FirstBadStep
	}
	if f.Cause != "" {
		r.LikelyCause = &f.Cause
	}
	return cmp.Or(c.print(s, r), verdictStatus(f.Verdict))
}

func (r judgeResult) table(w io.Writer) {
	r.print(w)
	heading := "your " + string(r.Metric)
	if r.Runs > 1 {
		heading = fmt.Sprintf("mean %s of %d runs\tleast\tgreatest", r.Metric, r.Runs)
	}
	fmt.Fprintf(w, "step\t%s\tcorrect AMP\ttolerance\n", heading)
	values := make([]float64, r.Runs)
	for t, expected := range r.Expected {
		for k, run := range r.runs {
			values[k] = run[t]
		}
		fmt.Fprintf(w, "%d\t%.5g\t", t, stat.Mean(values, nil))
		if r.Runs > 1 {
			fmt.Fprintf(w, "%.5g\t%.5g\t", slices.Min(values), slices.Max(values))
		}
		fmt.Fprintf(w, "%.5g\t%.2g\n", expected, r.Tolerance[t])
	}
	fmt.Fprintf(w, "\ncompared with\tstart %s, %s, simulated at n = %d\n%s\t%s\n", r.Start, r.Code, r.SimulatedN, r.Verdict, r.Reason)
	if r.FirstBadStep != nil {
		fmt.Fprintf(w, "first bad step\t%d\n", *r.FirstBadStep)
	}
	if r.LikelyCause != nil {
		fmt.Fprintf(w, "likely cause\t%s: %s\n", *r.LikelyCause, r.CauseDetail)
	}
}
