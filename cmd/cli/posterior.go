package cli

import (
	"fmt"
	"io"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type posteriorCommand struct {
	priorFlag
	noiseFlags
	N      int    `required:"" help:"Number of variables." placeholder:"N"`
	Runs   int    `default:"10" help:"Number of independent runs."`
	Method string `enum:"auto,exact,gibbs" default:"auto" help:"exact sums over every state, gibbs samples; auto sums up to 2^30 states."`
	seedFlag
	jsonFlag
}

func (posteriorCommand) Help() string {
	return `Measures I(S; W)/n on sampled instances, and shows the replica formula's limit beside it.

Examples:

	spikecheck posterior --prior bernoulli:0.3 --delta 0.1 --n 24 --runs 10 --method exact
	spikecheck posterior --prior community:0.05 --delta 1.2 --n 2000 --runs 10 --method gibbs`
}

// autoStateBits keeps an exact sum that was not asked for to a fraction of a second a run.
const autoStateBits = 30

type posteriorResult struct {
	priorReading
	Delta             float64      `json:"delta"`
	N                 int          `json:"n"`
	Runs              int          `json:"runs"`
	Method            string       `json:"method"`
	MutualInformation float64      `json:"mutual_information"`
	StandardError     optional     `json:"standard_error"`
	Predicted         optional     `json:"predicted"`
	Gibbs             *gibbsDetail `json:"gibbs,omitempty"`
}

type gibbsDetail struct {
	Start       string  `json:"start"`
	Composition string  `json:"composition"`
	Sweeps      int     `json:"sweeps"`
	Drift       float64 `json:"drift"`
	FiniteSize  float64 `json:"finite_size"`
}

func (c posteriorCommand) Run(s *session) error {
	curve, delta, err := c.Prior.analyseAt(s, c.noiseFlags)
	if err != nil {
		return err
	}
	limit, err := curve.Solve(delta)
	if err != nil {
		return err
	}
	r := posteriorResult{priorReading: readingOf(curve), Delta: delta, N: c.N, Runs: c.Runs, Method: c.Method, Predicted: optional(limit.Best.Potential)}
	if c.Method == "auto" {
		if r.Method = "gibbs"; curve.Prior.Discrete && c.N <= posterior.LargestN(curve.Prior, autoStateBits) {
			r.Method = "exact"
		}
	}
	var values []float64
	if r.Method == "exact" {
		m := posterior.Model{Prior: curve.Prior, N: c.N, Channel: model.Gaussian{Variance: delta}}
		values, err = m.Information(s.ctx, c.Runs, random.Seed(c.Seed))
	} else {
		values, r.Gibbs, err = c.sample(s, curve, delta)
	}
	if err != nil {
		return err
	}
	mean := evidence.MeanOf(values)
	r.MutualInformation, r.StandardError = mean.Value, optional(mean.StandardError)
	return c.print(s, r)
}

func (c posteriorCommand) sample(s *session, curve *replica.Curve, delta float64) ([]float64, *gibbsDetail, error) {
	plan, err := sampling.PlanGibbs(curve, delta, c.N)
	if err != nil {
		return nil, nil, err
	}
	sampled, err := plan.Information(s.ctx, c.Runs, random.Seed(c.Seed))
	detail := &gibbsDetail{"signal", "fixed", sampled.Sweeps, sampled.Drift, plan.FiniteSize()}
	if plan.Start == posterior.FromPrior {
		detail.Start = "prior"
	}
	if plan.Independent {
		detail.Composition = "independent"
	}
	return sampled.Runs, detail, err
}

func (r posteriorResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintf(w, "Δ\t%.10g (λ = %.10g)\nn\t%d\nruns\t%d\nmethod\t%s\n", r.Delta, 1/r.Delta, r.N, r.Runs, r.Method)
	if g := r.Gibbs; g != nil {
		fmt.Fprintf(w, "chains\t%d sweeps from the %s, on signals of %s composition\n", g.Sweeps, g.Start, g.Composition)
	}
	fmt.Fprintf(w, "mutual information I/n\t%.6g\n", r.MutualInformation)
	if r.StandardError.absent() {
		fmt.Fprintln(w, "standard error\tnone, with one run")
	} else {
		fmt.Fprintf(w, "standard error\t%.2g\n", float64(r.StandardError))
	}
	if g := r.Gibbs; g != nil {
		fmt.Fprintf(w, "finite-size term and drift\tup to %.2g\n", g.FiniteSize+g.Drift)
	}
	fmt.Fprintf(w, "limit as n → ∞, min i_RS\t%v\n", r.Predicted)
}
