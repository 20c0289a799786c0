package paper

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

type saturationVersion struct {
	alter ringVersion
	limit func(replica.Thresholds) float64
}

func thresholdSaturation() *checks.Claim {
	rs := func(t replica.Thresholds) float64 { return t.RS }
	return &checks.Claim{
		About: evidence.About{
			ID: "threshold-saturation", Headline: true, Source: "Theorem 10",
			Title:     "Spatial coupling reaches the information threshold",
			Statement: "Where the potential's minimiser jumps, the threshold of coupled state evolution tends to Δ_RS as L, and then w, grow. Otherwise the ring never gets stuck.",
			Formula:   `\lim_{w\to\infty}\,\lim_{L\to\infty} \Delta_{\mathrm{AMP},w,L} = \Delta_{\mathrm{RS}}`,
			Method: "The coupled threshold comes from continuation along the stuck profiles, which never evaluates the potential. " +
				"For each w, L is doubled until the threshold settles; then w is doubled until that limit settles. " +
				"On one ring, plain iteration confirms the threshold from both sides, and stays stuck without the seed. With --window or --length, that is the ring. " +
				"For a discrete prior with A3, a certificate proves at that window that rings of every length pass below one Δ, and that long ones stick above another.",
			Assumptions: []string{"A1"},
		},
		Uses:   checks.Coupling,
		Fixed:  onPriors(sparsePrior, communityPrior, "bernoulli:0.001", twoJumpPrior, "bernoulli:0.1", "rademacher"),
		Models: inEveryModel("", ""),
		Check: checks.Against(saturationVersion{paperRing, rs}, []checks.Decoy[saturationVersion]{
			{Name: "no seed", Gross: true, Version: saturationVersion{withoutSeed, rs}},
			{Name: "saturation to the spinodal", Version: saturationVersion{paperRing, func(t replica.Thresholds) float64 { return t.Spinodal }}},
			{Name: "weights that sum to 0.95", Version: saturationVersion{scaledWeights(0.95), rs}},
		}, checkThresholdSaturation),
	}
}

func checkThresholdSaturation(ctx context.Context, t *checks.Trial) (checks.Compare[saturationVersion], error) {
	c, oneRing := t.Curve, t.Window != 0 || t.Length != 0
	r, err := ring.New(2, 32)
	if oneRing {
		r, err = ringOf(t, 2, 16)
	}
	if err != nil {
		return nil, err
	}
	threshold, err := coupled.Threshold(ctx, c, r)
	if err != nil {
		return nil, err
	}
	certified, err := citeSaturation(ctx, t, r, threshold)
	if err != nil {
		return nil, err
	}
	var grid *saturationGrid
	if c.Jumps() && oneRing && t.Effort == checks.Quick {
		t.LeaveOut("the limit against Δ_RS", "A quick search that is given a ring checks only that ring.")
	} else if c.Jumps() {
		if grid, err = saturate(ctx, t); err != nil {
			return nil, err
		}
	}
	return func(version saturationVersion) (checks.Comparisons, error) {
		altered := version.alter(r)
		if !altered.Seeded && !c.Jumps() && !c.Centred() {
			return nil, nil // With one fixed point, the ring reaches it with or without a seed.
		}
		margin := checks.ByEffort(t.Effort, 1e-2, 1e-4, 1e-6) // of Δ from the threshold, relative
		comparisons, err := iterateRing(ctx, c, altered, threshold, margin)
		if grid != nil {
			comparisons = append(comparisons, grid.falls, grid.against(version.limit(c.Thresholds), c.Thresholds.AMP))
		}
		return append(comparisons, certified...), err
	}, nil
}

// iterateRing checks a ring's threshold by plain iteration, at a relative margin on each side of it.
func iterateRing(ctx context.Context, c *replica.Curve, r ring.Ring, threshold, margin float64) (checks.Comparisons, error) {
	const origin = "the distance that the iteration could still travel"
	passes := evidence.Comparison{Name: "worst error on the ring below its threshold, against E_good", Relation: evidence.AtMost, Axis: "Δ", Origin: origin}
	sticks := evidence.Comparison{Name: "worst error of a ring that should stick, against the error at the spinodal", Relation: evidence.AtLeast, Axis: "Δ", Origin: origin}
	if !c.Jumps() {
		noisier := 1.5
		if c.Centred() { // above Δ_spectral, E_good is v, which no ring could exceed
			noisier = 0.9
		}
		for _, delta := range []float64{0.6 * c.NoiseScale(), noisier * c.NoiseScale()} {
			if err := restRing(ctx, c, r, delta, &passes); err != nil {
				return nil, err
			}
		}
		return checks.Comparisons{passes}, nil
	}
	spinodal := c.Thresholds.Spinodal
	below, above := min(threshold, spinodal)*(1-margin), threshold*(1+margin)
	err := restRing(ctx, c, r, below, &passes)
	if err == nil && above < spinodal {
		err = restRing(ctx, c, r, above, &sticks)
	}
	if err == nil && below > c.Thresholds.AMP*(1+margin) {
		err = restRing(ctx, c, withoutSeed(r), below, &sticks)
	}
	return checks.Comparisons{passes, sticks}, err
}

// restRing iterates from E = v until the ring rests, and adds its worst error to the comparison.
func restRing(ctx context.Context, c *replica.Curve, r ring.Ring, delta float64, comparison *evidence.Comparison) error {
	solution, err := c.Solve(delta)
	if err != nil {
		return err
	}
	const maxSteps = 10_000_000
	state := coupled.NewState(c.Channel, r, delta, func(int) float64 { return 0 })
	for step := 0; state.Step(); step++ {
		if step == maxSteps || step%16 == 0 && ctx.Err() != nil {
			return errs.Convergence("the wave at Δ = %g was still moving after %d steps: take a shorter ring", delta, step)
		}
	}
	v, worst, good := c.Prior.V, c.Prior.V, solution.Good
	for _, overlap := range state.Overlaps {
		worst = min(worst, overlap)
	}
	predicted := good.MMSE
	if comparison.Relation == evidence.AtLeast {
		predicted = c.At(c.Branches[len(c.Branches)-1].Start.SNR).MMSE
	}
	// The last step and the table's error are each 1e-12 of the overlap, and the map contracts by its slope.
	comparison.Add(delta, v-worst, predicted, 4*replica.Accuracy*(v+good.Overlap/contraction(c, good.Point, delta)))
	return nil
}

// saturationGrid holds coupled thresholds over w and L.
type saturationGrid struct {
	falls                          evidence.Comparison
	series                         []evidence.Series
	window                         int     // the widest
	leastWindows                   int     // the L/w below which no ring has stuck
	mostWindows                    int     // the L/w at which to give up
	limit, uncertainty, resolution float64 // at that window
}

// saturate doubles L, and then w, until the threshold moves by less than the resolution.
func saturate(ctx context.Context, t *checks.Trial) (*saturationGrid, error) {
	limits := t.Curve.Thresholds
	g := &saturationGrid{
		resolution: checks.ByEffort(t.Effort, 1e-4, 1e-7, 1e-8) * limits.RS, limit: math.NaN(), leastWindows: 8,
		falls: evidence.Comparison{Name: "coupled threshold against that at half the length", Relation: evidence.AtMost, Axis: "L", Origin: "the accuracy of two coupled thresholds, 1e-10 relative each"},
	}
	width := limits.Spinodal - t.Curve.Branches[len(t.Curve.Branches)-2].End.Delta
	// A front is about (width/Δ)^−½ windows wide at most, and the threshold settles within 70 such fronts.
	const mostFronts, longestRing = 512, 1 << 16
	g.mostWindows = int(min(mostFronts*math.Sqrt(limits.RS/width), longestRing))
	if width < 10*g.resolution {
		return nil, checks.NotApplicable("Δ_AMP and the spinodal are within %.1e of each other, so at this check's resolution there is no gap for coupling to close", width/limits.RS)
	}
	const widest = 128
	lastChange := math.NaN()
	for g.window = 1; ; g.window *= 2 {
		narrower := g.limit
		inLength, err := g.lengthen(ctx, t)
		if err != nil {
			return nil, err
		}
		// Both errors fall faster than by half at each doubling, so each is less than its last change. But the error in w
		// comes from pinning on the blocks, and wavers as it falls. Two windows may agree by chance, so three must.
		change := math.Abs(g.limit - narrower)
		g.uncertainty, lastChange = max(change, lastChange)+inLength+2*coupled.Accuracy*g.limit, change
		// Further windows only fill the figure, and are not worth it where the front is already very wide.
		enough := g.window >= checks.ByEffort(t.Effort, 2, 8, 16) || g.leastWindows > 64
		if g.uncertainty <= g.resolution && enough || g.window == widest {
			break
		}
	}
	t.Remedy = "compare couple at a larger --window with Δ_RS"
	t.Figures = append(t.Figures, evidence.Figure{
		Name: "saturation", Title: "Threshold saturation for " + subjectOf(t), Series: g.series,
		Caption: "The distance of the coupled threshold from Δ_RS. It dips where a threshold that falls with L crosses Δ_RS, and levels off at the limit for that w. Distances under the thresholds' accuracy are drawn at 1e-10.",
		X:       evidence.Axis{Label: "L", Log: true}, Y: evidence.Axis{Label: "|Δ_AMP,w,L / Δ_RS − 1|", Log: true},
	})
	return g, nil
}

// lengthen doubles L at the grid's window until the threshold settles, and returns its last change.
func (g *saturationGrid) lengthen(ctx context.Context, t *checks.Trial) (change float64, err error) {
	limits, shorter := t.Curve.Thresholds, math.Inf(1)
	name := fmt.Sprintf("w = %d", g.window)
	series := evidence.Series{Name: name, Group: name, Style: evidence.Line}
	for length := g.leastWindows * g.window; length <= g.mostWindows*g.window; length *= 2 {
		r, err := ring.New(g.window, length)
		if err != nil {
			return 0, err
		}
		if g.limit, err = coupled.Threshold(ctx, t.Curve, r); err != nil {
			return 0, err
		}
		if g.limit > limits.Spinodal { // too short to stick under the first spinodal
			g.leastWindows = max(g.leastWindows, length/g.window)
			continue
		}
		series.Add(float64(length), max(math.Abs(g.limit/limits.RS-1), coupled.Accuracy))
		if !math.IsInf(shorter, 1) {
			g.falls.Add(float64(length), g.limit, shorter, 2*coupled.Accuracy*shorter)
		} else if g.window == 4 && g.limit > limits.RS && t.Prior == sparsePrior && t.Model == "" {
			t.Remarkf("A finite ring can beat Δ_RS",
				"The coupled threshold does not rise steadily to Δ_RS. For %s with w = %d and L = %d it is %.8g, which is %.1f%% above Δ_RS = %.8g, because the seed is then a fair share of the ring. "+
					"It falls as L grows, so the limit in L must be taken before that in w.", t.Prior, g.window, length, g.limit, 100*(g.limit/limits.RS-1), limits.RS)
		}
		change, shorter = math.Abs(g.limit-shorter), g.limit
		if change <= g.resolution/4 {
			g.series = append(g.series, series)
			return change, nil
		}
	}
	return 0, cmp.Or(ctx.Err(), errs.Convergence("at w = %d the coupled threshold had not settled by L = %d", g.window, g.mostWindows*g.window))
}

func (g *saturationGrid) against(predicted, uncoupled float64) evidence.Comparison {
	comparison := evidence.Comparison{
		Name: fmt.Sprintf("limit of the coupled threshold (uncoupled is %.3g%% lower)", 100*(1-uncoupled/g.limit)), Key: true,
		Relation: evidence.Equal, Axis: "w", Resolution: evidence.Number(g.resolution),
		Origin: "the last change on doubling L and the larger of the last two on doubling w, plus the accuracy of both thresholds",
	}
	comparison.Add(float64(g.window), g.limit, predicted, g.uncertainty)
	return comparison
}
