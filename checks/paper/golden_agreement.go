package paper

import (
	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/agreement"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/theory/spike"
)

func goldenAgreement() *checks.Claim {
	priors := map[string][]string{} // by model
	for _, recipe := range golden.Recipes() {
		priors[recipe.Model] = append(priors[recipe.Model], recipe.Prior)
	}
	return &checks.Claim{
		About: evidence.About{
			ID: "golden-agreement", Source: "(9), (10) and (14), as computed here",
			Title: "The predictions have the digits that they claim",
			Statement: "The float64 code is right to 1e-12 in the scalar channel and in each step of state evolution, and to 1e-10 in the thresholds, " +
				"the stationary points, κ and the coupled thresholds of short rings.",
			Method: "It is compared with an arbitrary-precision twin that shares only the parsers, and uses another quadrature, another rule for Δ_RS and another search for a ring's threshold. " +
				"The built-in cases are the model's rows of the 50-digit table, which also sets the exact sums against I/n at n = 1 and 2. For any other prior the twin is run on the spot. " +
				"Errors are relative, and a value below float64's range must be 0.",
		},
		Fixed:  onPriors(priors[""]...),
		Models: map[spike.Kind]checks.InModel{spike.Rectangular: {Priors: priors["rectangular:2"]}, spike.Tensor: {Priors: priors["tensor:3"]}},
		Domain: checks.Domain{Costly: true},
		Check: checks.Against(agreement.Spoiled{}, []checks.Decoy[agreement.Spoiled]{
			{Name: "mmse taken as v minus the overlap", Version: agreement.BySubtraction(true)},
			{Name: "the overlap taken as v minus mmse", Version: agreement.BySubtraction(false)},
			{Name: "the channel too high by 1e-11", Version: agreement.TooHigh(agreement.Channel, 1e-11)},
			{Name: "thresholds too high by 1e-9", Version: agreement.TooHigh(agreement.Thresholds, 1e-9)},
			{Name: "stationary points too high by 1e-9", Version: agreement.TooHigh(agreement.Solutions, 1e-9)},
			{Name: "κ too large by 1e-8", Version: agreement.TooHigh(agreement.Corrections, 1e-8)},
			{Name: "trajectories too high by 1e-10", Version: agreement.TooHigh(agreement.Trajectories, 1e-10)},
			{Name: "coupled thresholds too high by 1e-9", Version: agreement.TooHigh(agreement.Rings, 1e-9)},
			{Name: "I/n too high by 3%", Version: agreement.TooHigh(agreement.FiniteSizes, 0.03)},
		}, agreement.Prepare),
	}
}
