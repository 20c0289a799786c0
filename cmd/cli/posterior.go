package cli

import (
	"fmt"
	"io"
	"math"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

type posteriorCommand struct {
	priorFlag
	modelFlags
	noiseFlags
	N      int    `required:"" help:"Number of variables." placeholder:"N"`
	Runs   int    `default:"10" help:"Number of independent runs."`
	Method string `enum:"auto,exact,gibbs,amp" default:"auto" help:"exact sums over every state, gibbs samples, and amp integrates AMP's error at a large n. auto sums up to 2^30 states, and takes amp for a model other than wigner."`
	seedFlag
	jsonFlag
}

func (posteriorCommand) Help() string {
	return `Measures I(S; W)/n on sampled instances, and shows the replica formula's limit beside it.

Examples:

	spikecheck posterior --prior bernoulli:0.3 --delta 0.1 --n 24 --runs 10 --method exact
	spikecheck posterior --prior community:0.05 --delta 1.2 --n 2000 --runs 10 --method gibbs
	spikecheck posterior --model tensor:3 --prior rademacher --delta 0.25 --n 100000 --runs 32`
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
	AMP               *bothStarts  `json:"amp,omitempty"`
}

// bothStarts holds the two integrals, and names the lesser.
type bothStarts struct {
	Start      string   `json:"start"`
	FromSignal float64  `json:"from_signal"`
	FromPrior  float64  `json:"from_prior"`
	Drift      float64  `json:"drift"`
	FiniteSize optional `json:"finite_size"`
}

type gibbsDetail struct {
	bothStarts
	Composition string `json:"composition"`
	Sweeps      int    `json:"sweeps"`
}

func (c posteriorCommand) Run(s *session) error {
	delta, err := c.delta()
	if err != nil {
		return err
	}
	curve, err := c.analyse(s, c.Prior)
	if err != nil {
		return err
	}
	limit, err := curve.Solve(delta)
	if err != nil {
		return err
	}
	r := posteriorResult{priorReading: readingOf(curve), Delta: delta, N: c.N, Runs: c.Runs, Method: c.method(curve), Predicted: optional(limit.Best.Potential)}
	var mean evidence.Estimate
	switch {
	case r.Method == "amp":
		mean, r.AMP, err = c.integrate(s, curve, delta)
	case curve.Model.Kind != spike.Wigner:
		err = errs.Input("--method %s works only in the wigner model: give --method amp", r.Method)
	case r.Method == "exact":
		mean, err = c.sum(s, curve, delta)
	default:
		mean, r.Gibbs, err = c.sample(s, curve, delta)
	}
	if err != nil {
		return err
	}
	r.MutualInformation, r.StandardError = mean.Value, optional(mean.StandardError)
	return c.print(s, r)
}

func (c posteriorCommand) method(curve *replica.Curve) string {
	switch {
	case c.Method != "auto":
		return c.Method
	case curve.Model.Kind != spike.Wigner:
		return "amp"
	case curve.Prior.Discrete && c.N <= posterior.LargestN(curve.Prior, autoStateBits):
		return "exact"
	}
	return "gibbs"
}

func (c posteriorCommand) sum(s *session, curve *replica.Curve, delta float64) (evidence.Estimate, error) {
	m := posterior.Model{Prior: curve.Prior, N: c.N, Channel: model.Gaussian{Variance: delta}}
	values, err := m.Information(s.ctx, c.Runs, random.Seed(c.Seed))
	if err != nil {
		return evidence.Estimate{}, err
	}
	return evidence.MeanOf(values), nil
}

func (c posteriorCommand) sample(s *session, curve *replica.Curve, delta float64) (evidence.Estimate, *gibbsDetail, error) {
	g, err := posterior.NewGibbs(curve.Prior, delta, c.N, information.Jumps(curve))
	if err != nil {
		return evidence.Estimate{}, nil, err
	}
	lesser, err := g.Lesser(s.ctx, c.Runs, random.Seed(c.Seed))
	if err != nil {
		return evidence.Estimate{}, nil, err
	}
	sampled := lesser.ByStart[lesser.Start]
	detail := &gibbsDetail{Composition: "fixed", Sweeps: sampled.Sweeps, bothStarts: bothStarts{
		Start: lesser.Start.String(), Drift: sampled.Drift, FiniteSize: optional(lesser.FiniteSize),
		FromSignal: evidence.MeanOf(lesser.ByStart[posterior.FromSignal].Runs).Value,
		FromPrior:  evidence.MeanOf(lesser.ByStart[posterior.FromPrior].Runs).Value,
	}}
	if g.Independent {
		detail.Composition = "independent"
	}
	return evidence.MeanOf(sampled.Runs), detail, nil
}

func (c posteriorCommand) integrate(s *session, curve *replica.Curve, delta float64) (evidence.Estimate, *bothStarts, error) {
	branches, err := information.BranchesAt(s.ctx, curve, delta, sampling.Size{N: c.N, Runs: c.Runs}, random.Seed(c.Seed))
	lesser := branches.ByStart[branches.Start]
	return lesser.Estimate, &bothStarts{
		Start: branches.Start.String(), Drift: lesser.Lag + branches.Doubt(), FiniteSize: optional(math.Abs(lesser.FiniteSize)),
		FromSignal: branches.ByStart[posterior.FromSignal].Value, FromPrior: branches.ByStart[posterior.FromPrior].Value,
	}, err
}

func (r posteriorResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintf(w, "Δ\t%.10g (λ = %.10g)\nn\t%d\nruns\t%d\nmethod\t%s\n", r.Delta, 1/r.Delta, r.N, r.Runs, r.Method)
	starts := r.AMP
	if g := r.Gibbs; g != nil {
		starts = &g.bothStarts
		fmt.Fprintf(w, "chains\t%d sweeps, on signals of %s composition\n", g.Sweeps, g.Composition)
	}
	if starts != nil {
		fmt.Fprintf(w, "integrals\t%.6g from the signal, %.6g from the prior; that from the %s counts\n", starts.FromSignal, starts.FromPrior, starts.Start)
	}
	fmt.Fprintf(w, "mutual information I/n\t%.6g\n", r.MutualInformation)
	if r.StandardError.absent() {
		fmt.Fprintln(w, "standard error\tnone, with one run")
	} else {
		fmt.Fprintf(w, "standard error\t%.2g\n", float64(r.StandardError))
	}
	if starts != nil {
		fmt.Fprintf(w, "finite-size term and drift\tup to about %.2g\n", float64(starts.FiniteSize)+starts.Drift)
	}
	fmt.Fprintf(w, "limit as n → ∞, min i_RS\t%v\n", r.Predicted)
}
