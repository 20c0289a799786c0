package paper

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/posterior"
)

// equivalentNoise returns the variance of the Gaussian channel that is said to stand for a channel.
type equivalentNoise = func(model.Channel) float64

func channelUniversality() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "channel-universality", Source: "Section 2, channel universality",
			Title:     "Only the Fisher information of a channel matters",
			Statement: "A smooth output channel has the mutual information and the AMP error of the Gaussian channel whose variance is the inverse of its Fisher information.",
			Formula:   `\frac{1}{\Delta} = \mathbb{E}\left[\left(\left.\frac{\partial \ln P_{\mathrm{out}}(W \mid y)}{\partial y}\right|_{y=0}\right)^{2}\right]`,
			Method: "Observations are sampled from three channels: graph edges, logistic noise and Student noise with 3 degrees of freedom, and their Fisher information is measured. " +
				"AMP runs on each score matrix, at two sizes, beside state evolution. The information comes from exact sums with the channel's true likelihood, " +
				"beside exact sums on the Gaussian channel with the same signals, at a Δ raised if need be until the small system is in the channel's linear range.",
			Assumptions: []string{"A1"},
		},
		Uses:   checks.Delta | checks.N | checks.Runs,
		Fixed:  slices.Concat(onPrior("bernoulli:0.3", 0.06), onPrior("rademacher", 0.4)),
		Plan:   planThroughChannel,
		Domain: checks.Domain{Noise: checks.PlannedNoise},
		Check: checks.Against(model.Channel.Delta, []checks.Decoy[equivalentNoise]{
			{Name: "Δ = the variance, for Student noise", Gross: true, Version: func(c model.Channel) float64 {
				if student, is := c.(model.Student); is {
					return student.Scale * student.Scale * student.Nu / (student.Nu - 2)
				}
				return c.Delta()
			}},
			{Name: "Δ = 1/μ², for edges", Gross: true, Version: func(c model.Channel) float64 {
				if edges, is := c.(model.Edges); is {
					return 1 / (edges.Mu * edges.Mu)
				}
				return c.Delta()
			}},
		}, checkUniversality),
	}
}

func checkUniversality(ctx context.Context, t *checks.Trial) (checks.Compare[equivalentNoise], error) {
	budget, err := budgetThroughChannel(t, checks.ByEffort(t.Effort, 4e7, 4e8, 6e9))
	if err != nil {
		return nil, err
	}
	sizes, err := budget.Choose(t)
	if err != nil {
		return nil, err
	}
	channels, err := admissibleChannels(t, "AMP", sizes.Small.N, t.Delta)
	if err != nil {
		return nil, err
	}
	sampled := make([]channelRuns, len(channels))
	for i, channel := range channels {
		if sampled[i], err = runThroughChannel(ctx, t, sizes, channel, nil); err != nil {
			return nil, err
		}
	}
	var fisher checks.Comparisons
	for _, channel := range channels {
		fisher = append(fisher, measureFisher(t, channel))
	}
	small, err := planSmallSystems(t)
	return func(equivalent equivalentNoise) (checks.Comparisons, error) {
		var comparisons checks.Comparisons
		for _, runs := range sampled {
			comparisons = append(comparisons, runs.against(t, equivalent(runs.channel))...)
		}
		information, err := small.against(ctx, equivalent)
		return slices.Concat(comparisons, information, fisher), err
	}, err
}

// measureFisher samples E S² at y = 0. Decoys are not put to it, so that only AMP and the information reject them.
func measureFisher(t *checks.Trial, channel model.Channel) evidence.Comparison {
	const draws = 20_000
	rng, squares := t.Stream("fisher "+channel.String()).Rand(), make([]float64, draws)
	for i := range squares {
		score := channel.Score(channel.Sample(rng, 0)) * math.Sqrt(channel.Delta())
		squares[i] = score * score
	}
	comparison := evidence.Comparison{
		Name: fmt.Sprintf("Δ times the Fisher information of the channel %s", channel), Relation: evidence.Equal,
		Origin: "the standard error over draws, and one rounding for each",
	}
	comparison.AddEstimate(0, evidence.MeanOf(squares), 1, draws*0x1p-52)
	return comparison
}

// admissibleChannels leaves out the graph if the prior's extremes would push an edge's probability outside [0, 1].
func admissibleChannels(t *checks.Trial, measurement string, n int, delta float64) ([]model.Channel, error) {
	var channels []model.Channel
	for _, name := range []string{"student:3", "logistic", "edges:0.5"} {
		channel, err := model.ParseChannel(name, delta)
		if err != nil {
			return nil, err
		}
		if err := model.Admits(channel, extremes(t.P0, n)); err != nil {
			t.LeaveOut(measurement+" on "+channel.String(), "At n = %d, %v.", n, err)
			continue
		}
		channels = append(channels, channel)
	}
	return channels, nil
}

const (
	// mostNonlinearity bounds κ = y²/Δ for every entry y of a small system's spike.
	mostNonlinearity = 0.25
	// mostSNRChange bounds the relative change in signal-to-noise ratio that a channel's curvature then causes. Expanding
	// the score's mean gives 0.2κ for logistic noise and 0.375κ for Student's with ν = 3, twice that in the ratio.
	// An edge's mean is exact, and at p = ½ its variance changes by κ.
	mostSNRChange = mostNonlinearity
)

// smallSystems holds the information of systems small enough for exact sums, run by run.
type smallSystems struct {
	*checks.Trial
	n        int
	channels []model.Channel
	found    map[model.Channel][]float64
}

func planSmallSystems(t *checks.Trial) (*smallSystems, error) {
	s := &smallSystems{Trial: t, found: map[model.Channel][]float64{}}
	if t.P0.Discrete {
		s.n = posterior.LargestN(t.P0, 12)
	}
	if s.n < 2 {
		t.LeaveOut("the information", "Exact sums need a discrete prior with at most 64 atoms.")
		return s, nil
	}
	// The diagonal, where y = s²/√n, is a fair share of so small a system, so the largest atom sets the range.
	parts := t.P0.Components
	largest := max(-parts[0].Mean, parts[len(parts)-1].Mean)
	delta := max(t.Delta, math.Pow(largest, 4)/float64(s.n)/mostNonlinearity)
	t.Notef("The information is compared at n = %d and Δ = %.6g.", s.n, delta)
	var err error
	s.channels, err = admissibleChannels(t, "I/n", s.n, delta)
	return s, err
}

func (s *smallSystems) information(ctx context.Context, channel model.Channel) (runs []float64, err error) {
	if s.found[channel] == nil {
		system := posterior.Model{Prior: s.P0, N: s.n, Channel: channel}
		s.found[channel], err = system.Information(ctx, checks.ByEffort(s.Effort, 256, 1000, 10_000), s.Stream("information"))
	}
	return s.found[channel], err
}

func (s *smallSystems) against(ctx context.Context, equivalent equivalentNoise) (checks.Comparisons, error) {
	var comparisons checks.Comparisons
	for _, channel := range s.channels {
		measured, err := s.information(ctx, channel)
		if err != nil {
			return nil, err
		}
		gaussian, err := s.information(ctx, model.Gaussian{Variance: equivalent(channel)})
		if err != nil {
			return nil, err
		}
		comparison := evidence.Comparison{
			Name: fmt.Sprintf("I/n on the channel %s against the Gaussian one", channel), Relation: evidence.Equal, Axis: "n",
			Origin: "the standard error of the difference, plus what the channel's curvature can change at this n",
		}
		// I is concave in 1/Δ, so it changes by a smaller share than the signal-to-noise ratio does.
		sampling.AddPaired(&comparison, float64(s.n), measured, gaussian, func(float64) float64 {
			return mostSNRChange * evidence.MeanOf(measured).Value
		})
		comparisons = append(comparisons, comparison)
	}
	return comparisons, nil
}
