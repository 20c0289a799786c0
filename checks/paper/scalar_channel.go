package paper

import (
	"context"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type channelVersion struct {
	trust     float64 // the signal-to-noise ratio that the denoiser assumes, over the true one
	slope     float64 // dI/dγ over mmse
	logarithm float64 // the unit of information, in nats
}

func scalarChannel() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "scalar-channel", Source: "Equation (9)",
			Title: "Identities of the scalar channel",
			Statement: "The mmse of Y = √γ·S + Z is the error of the denoiser. It falls with γ, is at most the linear estimator's, " +
				"sums to v with the overlap, and is twice the slope of the information, which never exceeds the prior's entropy.",
			Formula: `\mathrm{mmse}(\gamma) = \mathbb{E}\,(S-\eta)^2 = v - m(\gamma) = 2I'(\gamma) \le \frac{\operatorname{Var} S}{1+\gamma \operatorname{Var} S}, \qquad I(\gamma) \le H(P_0)`,
			Method: "The mmse, the overlap and the information are separate integrals, so the identities between them can fail. " +
				"Slopes are checked by integrating them over short intervals. The error of the denoiser that AMP uses is integrated by another rule.",
			Assumptions: []string{"A1"},
		},
		Fixed:  onPriors(sparsePrior, communityPrior, "rademacher", "bernoulli:1e-9", twoJumpPrior, "gauss-bernoulli:0.1"),
		Models: inEveryModel("", ""),
		Check: checks.Against(channelVersion{1, 0.5, 1}, []checks.Decoy[channelVersion]{
			{Name: "a denoiser that overrates γ by 10%", Version: channelVersion{1.1, 0.5, 1}},
			{Name: "I′ = mmse", Gross: true, Version: channelVersion{1, 1, 1}},
			{Name: "information in bits", Version: channelVersion{1, 0.5, math.Ln2}},
		}, checkScalarChannel),
	}
}

func checkScalarChannel(_ context.Context, t *checks.Trial) (checks.Compare[channelVersion], error) {
	c, p := t.Curve, t.P0
	low, high := c.SNRRange()
	// The channel starts to bend about six decades above low. The samples are: deep in the linear
	// part, just before the bend, midway from there to the top of the range, at the top, and beyond.
	const bend = 1e6
	snrs := []float64{low, bend / 10 * low, math.Sqrt(bend * low * high), high, 30 * high}
	compare := func(name string, relation evidence.Relation, origin string) evidence.Comparison {
		return evidence.Comparison{Name: name, Relation: relation, Axis: "γ", Origin: origin}
	}
	return func(version channelVersion) (checks.Comparisons, error) {
		var (
			falls    = compare("mmse at 1.1γ against mmse at γ", evidence.AtMost, "twice "+channelAccuracy)
			linear   = compare("mmse against the linear estimator's error", evidence.AtMost, channelAccuracy)
			total    = compare("overlap + mmse against v", evidence.Equal, channelAccuracy)
			bounded  = compare("information against the prior's entropy", evidence.AtMost, channelAccuracy)
			immse    = compare("rise of I from γ to 1.1γ against the integral of mmse/2", evidence.Equal, integralAccuracy)
			steepens = compare("fall of mmse from γ to 1.1γ against the integral of E σ²", evidence.Equal, integralAccuracy)
		)
		for _, snr := range snrs {
			here, there := c.At(snr), c.At(1.1*snr)
			information, later := c.Information(snr)/version.logarithm, c.Information(1.1*snr)/version.logarithm
			falls.Add(snr, there.MMSE, here.MMSE, 2*replica.Accuracy*here.MMSE)
			linear.Add(snr, here.MMSE, p.Variance/(1+snr*p.Variance), replica.Accuracy*here.MMSE)
			total.Add(snr, here.Overlap+here.MMSE, p.V, replica.Accuracy*p.V)
			if p.Discrete {
				bounded.Add(snr, information, p.Entropy(), replica.Accuracy*information)
			}
			area, areaError := integrateShort(func(x float64) float64 { return c.At(x).MMSE }, snr, 1.1*snr)
			immse.Add(snr, later-information, version.slope*area, 3*replica.Accuracy*later+areaError)
			if snr > low && snr < high {
				area, areaError = integrateShort(func(x float64) float64 { return c.At(x).Slope }, snr, 1.1*snr)
				steepens.Add(snr, here.MMSE-there.MMSE, area, 3*replica.Accuracy*here.MMSE+areaError)
			}
		}
		return checks.Comparisons{falls, linear, total, bounded, immse, steepens, denoiserError(c, 4*bend*low, version.trust)}, nil
	}, nil
}

// denoiserError integrates E(η − S)² by the trapezoid rule, with the denoiser that AMP uses. At
// γ·span² ≤ 4 the integrand is analytic for |Im z| < 1.4, so a step of 0.2 leaves an error under 1e-17.
func denoiserError(c *replica.Curve, snr, trust float64) evidence.Comparison {
	const step, nodes = 0.2, 55
	denoiser, sum, reach := c.Prior.Denoiser(trust*snr), 0.0, 0.0
	for _, part := range c.Prior.Components {
		for i := -nodes; i <= nodes; i++ {
			z := step * float64(i)
			mean, variance, field := givenOutput(part, snr, z)
			estimate, _ := denoiser.At(trust * field)
			sum += part.Mass * step * math.Exp(-z*z/2) / math.Sqrt(2*math.Pi) * ((estimate-mean)*(estimate-mean) + variance)
		}
		reach = max(reach, math.Abs(part.Mean)*math.Sqrt(snr))
	}
	comparison := evidence.Comparison{
		Name: "the denoiser's error against mmse", Relation: evidence.Equal, Axis: "γ", Key: true,
		Origin: "twice " + channelAccuracy + ", times the digits lost in forming the field of an atom far from 0",
	}
	mmse := c.At(snr).MMSE
	comparison.Add(snr, sum, mmse, 2*replica.Accuracy*mmse*(1+reach))
	return comparison
}

// givenOutput returns the law of S within one component, and the field B = √γ·Y, where Y is z standard deviations from its mean.
func givenOutput(part prior.Component, snr, z float64) (mean, variance, field float64) {
	spread := 1 + snr*part.Variance
	return part.Mean + part.Variance*z*math.Sqrt(snr/spread), part.Variance / spread, snr*part.Mean + z*math.Sqrt(snr*spread)
}
