package paper

import (
	"context"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/checks/sampling/information"
	"github.com/spikecheck/spikecheck/theory/posterior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// sampleErrors measures the errors on Gibbs samples, where that is affordable and the chains mix.
func sampleErrors(ctx context.Context, t *checks.Trial, solution replica.Solution, start posterior.Start) ([]measuredErrors, error) {
	const (
		name                   = "Gibbs sampling"
		leastEffective, leastN = 25, 100 // at the smaller size
		ratio, runs            = 4, 16
		mostFeedback           = 0.6
		instancesPerRun        = 8
	)
	small := max(leastN, leastEffective*sampling.Rarity(t.P0))
	switch {
	case t.Curve.Model.Kind != spike.Wigner:
		t.LeaveOut(name, "Only the paper's model has a sampler.")
		return nil, nil
	case t.Effort == checks.Quick || ratio*small > checks.ByEffort(t.Effort, 0.0, 2000, 6000):
		t.LeaveOut(name, "It needs a stored matrix with n = %.0f, which is more than this effort spends.", ratio*small)
		return nil, nil
	case feedback(t.Curve, solution) > mostFeedback:
		t.LeaveOut(name, "Chains mix slowly so close to a transition.")
		return nil, nil
	}
	var floor information.Errors
	sizes := sampling.Sizes{Large: sampling.Size{N: int(ratio * small), Runs: runs}, Small: sampling.Size{N: int(small), Runs: 2 * runs}}
	pair, err := sampling.AtBothSizes(sizes, func(size sampling.Size, stream string) ([]information.Errors, error) {
		g := posterior.Gibbs{Prior: t.P0, Delta: t.Delta, N: size.N, Start: start, Sweeps: checks.ByEffort(t.Effort, 0, 32, 128)}
		vector, matrix, err := g.Errors(ctx, size.Runs, t.Stream("chains").Named(stream))
		errors := make([]information.Errors, len(vector.Runs))
		for run := range errors {
			errors[run] = information.Errors{Vector: vector.Runs[run], Spike: matrix.Runs[run]}
		}
		floor = information.Errors{Vector: max(floor.Vector, vector.Drift), Spike: max(floor.Spike, matrix.Drift)}
		return errors, err
	})
	unseen := information.UnseenErrors(t.Curve, t.Delta, sizes.Large.N*runs*instancesPerRun)
	return []measuredErrors{{name, pair, information.Errors{Vector: floor.Vector + unseen.Vector, Spike: floor.Spike + unseen.Spike}, false}}, err
}
