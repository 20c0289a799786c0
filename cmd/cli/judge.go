package cli

import (
	"cmp"
	"context"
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
	Trace inputPath `arg:"" help:"What your code recorded from step 0 on: its errors, or columns named overlap (x·s/n) and power (‖x‖²/n)."`
	priorFlag
	modelFlags
	noiseFlags
	N       int     `required:"" help:"Number of variables in each run: the rows of a rectangular matrix."`
	Metric  string  `help:"What to judge: mse, relative-mse, matrix-mse or overlap. By default the overlap and power if the trace has both, and else mse."`
	Start   string  `help:"The estimate at step 0: mean, spectral, zero, random or signal. By default spectral if every prior is centred, and else mean."`
	Damping float64 `help:"The share of the old estimate, or of the old A and B, that a step keeps." placeholder:"D"`
	seedFlag
	jsonFlag
}

func (judgeCommand) Help() string {
	return `Compares the trace with simulated runs of correct codes at the same n. It is violated only if no other start or damping explains it. A trace of the overlap and the power is judged one step ahead, from any start. Of a rectangular model, record the rows.

Example:

	spikecheck judge trace.csv --prior bernoulli:0.2 --delta 0.06 --n 4000`
}

type judgeResult struct {
	priorReading
	Verdict       evidence.Verdict `json:"verdict"`
	Reason        string           `json:"reason"`
	FirstBadStep  *int             `json:"first_bad_step"`
	LikelyCause   *judge.Cause     `json:"likely_cause"`
	CauseDetail   string           `json:"cause_detail,omitempty"`
	Power         optional         `json:"power"`
	Metric        judge.Metric     `json:"metric"`
	Start         judge.Start      `json:"start"`
	Code          string           `json:"code"`
	SimulatedN    int              `json:"simulated_n"`
	Runs          int              `json:"runs"`
	Expected      []float64        `json:"expected"`
	Tolerance     []float64        `json:"tolerance"`
	ExpectedNorm  []float64        `json:"expected_norm,omitempty"`
	ToleranceNorm []float64        `json:"tolerance_norm,omitempty"`
	Notes         []string         `json:"notes,omitempty"`
	trace         *datafile.Trace
}

func (c judgeCommand) Run(s *session) error {
	curve, delta, err := c.analyseAt(s, c.Prior, c.noiseFlags)
	if err != nil {
		return err
	}
	trace, err := datafile.ReadTrace(s.ctx, string(c.Trace), c.Metric)
	if err != nil {
		return err
	}
	f, err := findingOf(s.ctx, trace, judge.Setting{
		Model: curve.Model, Prior: curve.Prior, Delta: delta, N: c.N, Damping: c.Damping, Seed: random.Seed(c.Seed),
		Metric: judge.Metric(strings.ToLower(c.Metric)), Start: judge.Start(strings.ToLower(c.Start)),
	})
	if err != nil {
		return err
	}
	r := judgeResult{
		priorReading: readingOf(curve), Verdict: f.Verdict, Reason: f.Reason, CauseDetail: f.CauseDetail, Power: optional(f.Power),
		Metric: f.Metric, Start: f.Start, Code: f.Code, SimulatedN: f.SimulatedN, Runs: len(trace.Runs), Notes: trace.Notes, trace: trace,
		Expected: f.Expected, Tolerance: f.Tolerance, ExpectedNorm: f.ExpectedNorm, ToleranceNorm: f.ToleranceNorm,
	}
	if f.FirstBadStep >= 0 {
		r.FirstBadStep = &f.FirstBadStep
	}
	if f.Cause != "" {
		r.LikelyCause = &f.Cause
	}
	return cmp.Or(c.print(s, r), verdictStatus(f.Verdict))
}

func findingOf(ctx context.Context, trace *datafile.Trace, setting judge.Setting) (judge.Finding, error) {
	if trace.Powers != nil {
		return judge.OneStepAhead(ctx, setting, trace.Runs, trace.Powers)
	}
	j, err := judge.New(setting, len(trace.Runs[0])-1)
	if err != nil {
		return judge.Finding{}, err
	}
	return j.Judge(ctx, trace.Runs)
}

func (r judgeResult) table(w io.Writer) {
	r.print(w)
	if r.Metric == judge.Moments {
		printBand(w, "overlap", r.trace.Runs, r.Expected, r.Tolerance)
		printBand(w, "power", r.trace.Powers, r.ExpectedNorm, r.ToleranceNorm)
	} else {
		printBand(w, string(r.Metric), r.trace.Runs, r.Expected, r.Tolerance)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(w, "note\t%s\n", note)
	}
	fmt.Fprintf(w, "compared with\tstart %s, %s, simulated at n = %d\n%s\t%s\n", r.Start, r.Code, r.SimulatedN, r.Verdict, r.Reason)
	if r.FirstBadStep != nil {
		fmt.Fprintf(w, "first bad step\t%d\n", *r.FirstBadStep)
	}
	if r.LikelyCause != nil {
		fmt.Fprintf(w, "likely cause\t%s: %s\n", *r.LikelyCause, r.CauseDetail)
	}
}

// printBand writes one recorded quantity beside what a correct AMP gives.
func printBand(w io.Writer, name string, runs [][]float64, expected, tolerance []float64) {
	heading := "your " + name
	if len(runs) > 1 {
		heading = fmt.Sprintf("mean %s of %d runs\tleast\tgreatest", name, len(runs))
	}
	fmt.Fprintf(w, "step\t%s\tcorrect AMP\ttolerance\n", heading)
	values := make([]float64, len(runs))
	for t := range expected {
		for k, run := range runs {
			values[k] = run[t]
		}
		fmt.Fprintf(w, "%d\t%.5g\t", t, stat.Mean(values, nil))
		if len(runs) > 1 {
			fmt.Fprintf(w, "%.5g\t%.5g\t", slices.Min(values), slices.Max(values))
		}
		fmt.Fprintf(w, "%.5g\t%.2g\n", expected[t], tolerance[t])
	}
	fmt.Fprintln(w)
}
