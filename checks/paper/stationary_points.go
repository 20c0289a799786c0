package paper

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type potentialFunction = func(c *replica.Channel, e, delta float64) float64

func stationaryPoints() *checks.Claim {
	return &checks.Claim{
		About: evidence.About{
			ID: "stationary-points", Source: "Equation (14) and its footnote",
			Title: "Fixed points are stationary points of the potential",
			Statement: "The fixed points of state evolution are the stationary points of the potential, and each step descends it. " +
				"A minimum always exists. E = 0 is never stationary, and E = v only for a centred prior.",
			Formula: `i_{\mathrm{RS}}(E;\Delta) = \frac{E^2}{4\Delta} + I\!\left(\frac{v-E}{\Delta}\right), \qquad \frac{\partial i_{\mathrm{RS}}}{\partial E} = \frac{E - T(E)}{2\Delta}`,
			Method: "Differences of the potential are compared with the integral of (E − T(E))/(2Δ). Each point that the solver reports must be fixed, " +
				"and the potential must curve the right way beside it. A fine grid shows that there are no others, and a coarse one that none is lower than the minimum.",
			Assumptions: []string{"A1"},
		},
		Uses:   checks.Delta,
		Fixed:  everyKindOfPhase(),
		Plan:   inEachPhase,
		Models: inEveryModel(generalPotential, generalPotential),
		Check: checks.Against((*replica.Channel).Potential, []checks.Decoy[potentialFunction]{
			{Name: "E²/(2Δ) for E²/(4Δ)", Gross: true, Version: func(c *replica.Channel, e, delta float64) float64 {
				return c.Potential(e, delta) + c.Interaction(e, delta)
			}},
			{Name: "I(E/Δ) for I((v − E)/Δ)", Gross: true, Version: func(c *replica.Channel, e, delta float64) float64 {
				return c.Interaction(e, delta) + c.Information(c.Gain(e, delta).SNR)
			}},
		}, checkStationaryPoints),
	}
}

func checkStationaryPoints(ctx context.Context, t *checks.Trial) (checks.Compare[potentialFunction], error) {
	c := t.Curve
	s, err := solve(t)
	if err != nil {
		return nil, err
	}
	shared := checks.Comparisons{fixedPointResiduals(c, s), noOtherFixedPoint(c, s), globalMinimum(c, s), stepFromZero(c, t.Delta)}
	if t.Effort != checks.Quick {
		remarkOnA3(t, s)
		if err := drawPotential(ctx, t); err != nil {
			return nil, err
		}
	}
	return func(potential potentialFunction) (checks.Comparisons, error) {
		at := func(e float64) float64 { return potential(c.Channel, e, t.Delta) }
		return slices.Concat(shared, slopeAndDescent(c, at, s), checks.Comparisons{curvatureAtPoints(c, at, s)}), nil
	}, nil
}

func fixedPointResiduals(c *replica.Curve, s replica.Solution) evidence.Comparison {
	comparison := evidence.Comparison{
		Name: "a step of SE from each stationary point", Relation: evidence.Equal, Axis: "E",
		Origin: "the solver's accuracy, 1e-10 relative, and what an error of 2e-12 v in v − E does to the step",
	}
	for _, p := range s.Stationary {
		comparison.Add(p.MMSE, c.Step(p.MMSE, s.Delta), p.MMSE, replica.ThresholdAccuracy*p.MMSE+2*replica.Accuracy*c.Prior.V*(p.Slope*c.Gain(p.Overlap, s.Delta).Slope))
	}
	return comparison
}

// noOtherFixedPoint checks that Δ(γ)/Δ − 1 changes sign at the reported points and nowhere else on a fine grid.
func noOtherFixedPoint(c *replica.Curve, s replica.Solution) evidence.Comparison {
	comparison := evidence.Comparison{
		Name: "least relative step of SE in the direction that the stationary points imply", Relation: evidence.AtLeast, Axis: "γ", Origin: "four times " + channelAccuracy,
	}
	var turns []float64
	for _, turn := range c.Turns {
		turns = append(turns, turn.SNR)
	}
	least, where := math.Inf(1), 0.0
	for _, snr := range snrGrid(c, 16, turns...) {
		overlap, _ := c.Overlap(snr)
		step := 1 - c.DeltaFor(overlap, snr)/s.Delta // positive above the last fixed point, and flipped by each crossing
		for _, p := range s.Stationary {
			if p.SNR > snr && p.Kind != replica.Inflection {
				step = -step
			}
		}
		if step < least {
			least, where = step, snr
		}
	}
	comparison.Add(where, least, 0, 4*replica.Accuracy*float64(c.Model.Order()-1))
	return comparison
}

func globalMinimum(c *replica.Curve, s replica.Solution) evidence.Comparison {
	var snrs []float64
	for _, p := range s.Stationary {
		snrs = append(snrs, p.SNR)
	}
	comparison := evidence.Comparison{Name: "least potential on a grid over [0, v] against the reported minimum", Relation: evidence.Equal, Origin: potentialAccuracy + ", and the accuracy of Δ_RS"}
	// Within Δ_RS's own error of a jump, either minimum may be reported. They then differ by at most this.
	tie := tieError(c, s) * float64(min(len(s.Stationary)-1, 1))
	comparison.Add(0, newPotentialProfile(c, snrs...).least(s.Delta, 0, math.Inf(1)), s.Best.Potential, potentialError(c, s.Best.Potential, s.Delta)+tie)
	return comparison
}

// stepFromZero checks that T(0) > 0. Between two atoms at a distance d = √γ·gap, the error is at least
// gap²·(the lesser mass)·Q(d/2); within a Gaussian it is at least its own.
func stepFromZero(c *replica.Curve, delta float64) evidence.Comparison {
	snr, bound, parts := c.Gain(c.Prior.V, delta).SNR, 0.0, c.Prior.Components
	for k, part := range parts {
		bound = max(bound, part.Mass*part.Variance/(1+snr*part.Variance))
		if k > 0 && c.Prior.Discrete {
			gap := c.Prior.Gap(k, k-1)
			bound = max(bound, gap*gap*min(part.Mass, parts[k-1].Mass)*math.Erfc(gap*math.Sqrt(snr/8))/2)
		}
	}
	comparison := evidence.Comparison{Name: "a step of SE from E = 0 against a positive lower bound", Relation: evidence.AtLeast, Origin: channelAccuracy + ", or the least normal float64"}
	comparison.Add(0, c.Step(0, delta), bound, replica.Accuracy*bound+0x1p-1022)
	return comparison
}

// gainSlope is g′. A rectangular model's is taken by quadrature, since the table's slope is not accurate enough to integrate.
func gainSlope(c *replica.Curve, overlap, delta float64) float64 {
	if c.Columns != nil {
		return c.Model.Alpha * c.Columns.At(overlap/delta).Slope / delta / delta
	}
	return c.Gain(overlap, delta).Slope
}

func slopeAndDescent(c *replica.Curve, potential func(float64) float64, s replica.Solution) checks.Comparisons {
	slope := evidence.Comparison{
		Name: "rise of the potential over a short interval against the integral of its slope", Relation: evidence.Equal, Axis: "E", Key: true,
		Origin: potentialAccuracy + ", plus the difference between Gauss rules of 4 and 7 nodes",
	}
	descent := evidence.Comparison{Name: "potential after a step of SE against that before", Relation: evidence.AtMost, Axis: "E", Origin: potentialAccuracy}
	for _, share := range []float64{0.1, 0.5, 0.9} {
		e := share * c.Prior.Variance
		end := e + 0.05*min(e, c.Prior.V-e)
		before, after := potential(e), potential(end)
		area, areaError := integrateShort(func(x float64) float64 { return (x - c.Step(x, s.Delta)) * gainSlope(c, c.Prior.V-x, s.Delta) / 2 }, e, end)
		slope.Add(e, after-before, area, 2*potentialError(c, max(before, after), s.Delta)+areaError)
		descent.Add(e, potential(c.Step(e, s.Delta)), before, potentialError(c, before, s.Delta))
	}
	return checks.Comparisons{slope, descent}
}

// curvatureAtPoints looks a hundredth of the way from each stationary point to its neighbours, or to the ends of [0, v].
func curvatureAtPoints(c *replica.Curve, potential func(float64) float64, s replica.Solution) evidence.Comparison {
	comparison := evidence.Comparison{Name: "rise of the potential beside a minimum, or its fall beside a maximum", Relation: evidence.AtLeast, Axis: "E", Origin: potentialAccuracy}
	places := []float64{0}
	for _, p := range s.Stationary {
		places = append(places, p.MMSE)
	}
	places = append(places, c.Prior.V)
	for i, p := range s.Stationary {
		sign, centre := map[replica.Kind]float64{replica.Minimum: 1, replica.Maximum: -1}[p.Kind], potential(p.MMSE)
		for _, neighbour := range []float64{places[i], places[i+2]} {
			beside := p.MMSE + (neighbour-p.MMSE)/100
			comparison.Add(beside, sign*(potential(beside)-centre), 0, potentialError(c, centre, s.Delta))
		}
	}
	return comparison
}

// drawPotential gives the first planned case a figure of the potential in every phase.
func drawPotential(ctx context.Context, t *checks.Trial) error {
	deltas := deltasOf(inEachPhase(t.Curve))
	if t.Delta != deltas[0] {
		return nil
	}
	solutions, err := t.Curve.Sweep(ctx, deltas)
	if err == nil {
		t.Figures = append(t.Figures, figures.View{}.Potential(t.Curve, solutions...))
	}
	return err
}

// remarkOnA3 records a prior that has three stationary points at most, yet fails AMP above Δ_RS.
func remarkOnA3(t *checks.Trial, s replica.Solution) {
	c := t.Curve
	if s.Phase != replica.Hard || t.Delta <= c.Thresholds.RS || t.Model != "" {
		return
	}
	var loops []string
	for i := len(c.Branches) - 1; i > 0; i-- {
		bottom, top := c.Branches[i-1].End.Delta, c.Branches[i].Start.Delta
		if i > 1 && top >= c.Branches[i-2].End.Delta {
			return // the loops overlap, so the paper's own wording excludes this prior
		}
		loops = append(loops, fmt.Sprintf("[%.6g, %.6g]", bottom, top))
	}
	t.Remarkf("A3 had to be reworded: a prior that meets it as written breaks Corollary 8",
		"Assumption 3 allows at most three stationary points. The prior %s never has more, since its loops, Δ in %s, do not overlap. "+
			"Yet min i_RS has %d non-analytic points, and at Δ = %g, above Δ_RS = %.6g, AMP's error is %.6g where the minimiser's is %.6g. "+
			"So A3 is taken here to mean that Δ(γ) has at most one local maximum.",
		t.Prior, strings.Join(loops, " and "), len(c.Transitions), t.Delta, c.Thresholds.RS, s.AMP.MMSE, s.Best.MMSE)
}
