package paper

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/theory/amp"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type communityVersion struct {
	critical float64                   // the transition is of first order for min(ρ, 1−ρ) below this
	noise    func(model.Edges) float64 // the Δ that stands for a graph
	// excess is the mean degree of a group minus pn, in units of μ√n. The group with s > 0 has size ρ.
	excess func(rho, sign float64) float64
}

// communityCritical is ½ − √(1/12).
const communityCritical = 0.2113248654051871177

func communityExample() *checks.Claim {
	balanced := func(_, _ float64) float64 { return 0 }
	return &checks.Claim{
		About: evidence.About{
			ID: "community-example", Source: "Section 3, community detection",
			Title: "The example of two communities",
			Statement: "For two communities of sizes ρ and 1 − ρ, Δ_AMP = Δ_spectral = 1, and Δ_RS > 1 exactly for min(ρ, 1 − ρ) < ½ − √(1/12). " +
				"Both groups have the mean degree pn, and AMP on a sampled graph follows state evolution at Δ = p(1 − p)/μ².",
			Formula: `\Delta_{\mathrm{RS}} > 1 \iff \min(\rho, 1-\rho) < \frac12 - \sqrt{\frac1{12}}`,
			Method: "The tricritical density is found by bisection, and the hard phase is sought by brute force on both sides of it. " +
				"Graphs with a mean edge probability of 0.4 are sampled. Their degrees are averaged in each group, and AMP runs on them from the top eigenvector.",
		},
		Uses:   checks.Delta | checks.N | checks.Runs,
		Fixed:  onPrior("community:0.2", 0.4),
		Plan:   planThroughChannel,
		Domain: checks.Domain{Family: "community", Noise: checks.PlannedNoise},
		Check: checks.Against(communityVersion{communityCritical, model.Edges.Delta, balanced}, []checks.Decoy[communityVersion]{
			{Name: "a first-order transition at every ρ ≠ ½", Version: communityVersion{0.5, model.Edges.Delta, balanced}},
			{Name: "Δ = 1/μ²", Gross: true, Version: communityVersion{communityCritical, func(e model.Edges) float64 { return 1 / (e.Mu * e.Mu) }, balanced}},
			{Name: "the degrees of groups labelled ±1", Version: communityVersion{communityCritical, model.Edges.Delta, func(rho, sign float64) float64 { return sign * (2*rho - 1) }}},
		}, checkCommunityExample),
	}
}

func checkCommunityExample(ctx context.Context, t *checks.Trial) (checks.Compare[communityVersion], error) {
	parts := t.P0.Components
	if !t.P0.Discrete || len(parts) != 2 || !t.P0.Centred || math.Abs(t.P0.V-1) > replica.Accuracy {
		return nil, checks.NotApplicable("the prior is not community:ρ")
	}
	family, err := newExample("community")
	if err != nil {
		return nil, err
	}
	located, err := family.tricritical(ctx, t, floats.Span(make([]float64, 57), 0.04, 0.32), false)
	if err != nil {
		return nil, err
	}
	// A loop's depth is about the square of the distance from the tricritical point, and brute force needs 1e-11.
	rhos := []float64{0.05, 0.211, 0.212, 0.4}
	if own := min(parts[0].Mass, parts[1].Mass); math.Abs(own-communityCritical) > 1e-4 && own < 0.5 && !slices.Contains(rhos, own) {
		rhos = append(rhos, own)
	}
	hard, err := family.hardPhases(ctx, rhos...)
	if err != nil {
		return nil, err
	}
	graphs, excesses, err := sampleGraphs(ctx, t)
	if err != nil {
		return nil, err
	}
	surveyed, _ := surveyThresholds(t.Curve)
	return func(version communityVersion) (checks.Comparisons, error) {
		degrees := evidence.Comparison{
			Name: "a group's mean degree minus pn, over μ√n", Relation: evidence.Equal, Axis: "s",
			Origin: "the standard error over graphs, plus the effect of rounding the groups' sizes by one node",
		}
		for group, part := range parts {
			measured := evidence.MeanOf(sampling.Column(excesses, func(means [2]float64) float64 { return means[group] }))
			degrees.AddEstimate(part.Mean, measured, version.excess(parts[1].Mass, math.Copysign(1, part.Mean)), math.Abs(part.Mean)*t.P0.Gap(1, 0)/float64(t.N))
		}
		edges, _ := graphs.channel.(model.Edges)
		return append(checks.Comparisons{
			compareThreshold("Δ_AMP by brute force against Δ_spectral = 1", evidence.Equal, surveyed, 1),
			compareTricritical(located, version.critical, 1e-12, "the bisection's last interval, and rounding"),
			hard.against(version.critical), degrees,
		}, graphs.against(t, version.noise(edges))...), nil
	}, nil
}

// sampleGraphs runs AMP on graphs, and returns the excess degree of their two groups as well.
func sampleGraphs(ctx context.Context, t *checks.Trial) (channelRuns, [][2]float64, error) {
	budget, err := budgetThroughChannel(t, checks.ByEffort(t.Effort, 6e7, 6e8, 1e10))
	if err != nil {
		return channelRuns{}, nil, err
	}
	const density = 0.4
	channel := model.Edges{P: density, Mu: math.Sqrt(density * (1 - density) / t.Delta)}
	// Every edge's probability, p + μ s_i s_j/√n, must lie in [0, 1].
	low, high := t.P0.Components[0].Mean, t.P0.Components[1].Mean
	budget.LeastN = max(budget.LeastN, 1+math.Pow(channel.Mu*max(max(low*low, high*high)/(1-density), -low*high/density), 2))
	sizes, err := budget.Choose(t)
	if err != nil {
		return channelRuns{}, nil, err
	}
	var excesses sampling.PerRun[[2]float64]
	graphs, err := runThroughChannel(ctx, t, sizes, channel, func(ctx context.Context, run *amp.Run) error {
		// A row of the score matrix sums to (degree − pn)/μ.
		excess := make([]float64, t.N)
		if err := run.Matrix.Apply(ctx, excess, slices.Repeat([]float64{1}, t.N)); err != nil {
			return err
		}
		var sums, counts [2]float64
		for i, s := range run.Signal {
			group := int(math.Copysign(0.5, s) + 0.5)
			sums[group], counts[group] = sums[group]+excess[i], counts[group]+1
		}
		root := math.Sqrt(float64(t.N))
		excesses.Update(run.Index, func(means *[2]float64) { *means = [2]float64{sums[0] / counts[0] / root, sums[1] / counts[1] / root} })
		return run.StartSpectral(ctx, run.Seed)
	})
	return graphs, excesses.Values, err
}
