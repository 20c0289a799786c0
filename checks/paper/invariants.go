package paper

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/agreement"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// leastNormal is where the channel flushes a value to 0.
const leastNormal = 0x1p-1022

// invariants returns the claims that test spikecheck rather than the paper: most solve one
// problem written in two ways.
func invariants() []*checks.Claim {
	return []*checks.Claim{
		invariant("scaling", "Scaling the prior by c multiplies its thresholds by c⁴ (by c^2p for a tensor, and c² for the rows of a rectangle), and gives the channel c²·mmse(c²γ).", scaling),
		invariant("negation", "Negating the prior changes neither its thresholds nor its channel.", negation),
		invariant("rewriting", "Reordering the atoms and splitting one in two changes nothing.", rewriting),
		invariant("shifting", "Shifting the prior changes neither the mmse nor the information.", shifting),
		{
			About:  evidence.About{ID: "transposing", Statement: "Swapping rows and columns turns α into 1/α, and divides each threshold by α."},
			Models: map[spike.Kind]checks.InModel{spike.Rectangular: {}}, Check: checks.Plain(transposing),
		},
		{
			About: evidence.About{ID: "twin-agreement", Statement: "The float64 stationary points at any Δ are those of the high-precision twin."},
			Uses:  checks.Delta, Domain: checks.Domain{Costly: true}, Models: inEveryModel("", ""), Check: checks.Plain(agreement.StationaryPoints),
		},
	}
}

// image is the law of factor·X + shift, where X is a prior's unscaled mixture.
type image struct {
	components    []spec.Component
	factor, shift *big.Rat
}

type transformation func(*image, *rand.Rand)

func scaling(to *image, r *rand.Rand) {
	to.factor.SetString(fmt.Sprintf("%de%d", 101+r.IntN(899), r.IntN(12)-8))
}

func negation(to *image, _ *rand.Rand) { to.factor.SetInt64(-1) }

func rewriting(to *image, r *rand.Rand) {
	k := r.IntN(len(to.components))
	whole, part := &to.components[k], to.components[k]
	part.Mass = new(big.Rat).Mul(whole.Mass, big.NewRat(1+r.Int64N(9), 10))
	whole.Mass = new(big.Rat).Sub(whole.Mass, part.Mass)
	to.components = append(to.components, part)
	r.Shuffle(len(to.components), func(i, j int) { to.components[i], to.components[j] = to.components[j], to.components[i] })
}

// shifting moves the prior by 0.001 to 1000 times its largest value.
func shifting(to *image, r *rand.Rand) {
	size := 0.0
	for _, c := range to.components {
		mean, _ := c.Mean.Float64()
		variance, _ := c.Variance.Float64()
		size = max(size, math.Abs(mean)+math.Sqrt(variance))
	}
	to.shift.SetString(fmt.Sprintf("%.2e", size*math.Copysign(math.Pow(10, 6*r.Float64()-3), r.Float64()-0.5)))
}

// text writes the image in exact fractions.
func (to *image) text() string {
	entries := make([]string, len(to.components))
	for k, c := range to.components {
		mean, variance := new(big.Rat).Mul(c.Mean, to.factor), new(big.Rat).Mul(c.Variance, to.factor)
		entries[k] = fmt.Sprintf("normal(%s,%s)=%s", mean.Add(mean, to.shift).RatString(), variance.Mul(variance, to.factor).RatString(), c.Mass.RatString())
	}
	return "mixture:" + strings.Join(entries, ",")
}

func invariant(id, statement string, transform transformation) *checks.Claim {
	check := func(ctx context.Context, t *checks.Trial) (checks.Comparisons, error) {
		r := t.Stream("transformation").Rand()
		to := &image{slices.Clone(t.P0.Spec.Components), big.NewRat(1, 1), new(big.Rat)}
		transform(to, r)
		area, _ := new(big.Rat).Quo(new(big.Rat).Mul(to.factor, to.factor), t.P0.Spec.ScaleSquared).Float64()
		p, err := prior.Parse(to.text())
		if err != nil {
			return nil, err
		}
		low, high := t.Curve.SNRRange()
		snrs := []float64{low * math.Pow(100*high/low, r.Float64()), high * r.Float64()}
		if t.Delta != 0 {
			snrs = append(snrs, t.P0.V/t.Delta)
		}
		comparisons := compareChannels(t.Curve.Channel, replica.NewChannel(p), area, snrs)
		if to.shift.Sign() != 0 {
			return comparisons[:2], nil // a shift moves the overlap, and the thresholds with it
		}
		other, err := replica.AnalyseModel(ctx, t.Curve.Model, p)
		if err != nil {
			return nil, err
		}
		return append(comparisons, compareThresholds(other.Thresholds, t.Curve.Thresholds, math.Pow(area, indicesOfRows(t.Curve.Model)))), nil
	}
	return &checks.Claim{About: evidence.About{ID: id, Statement: statement}, Uses: checks.Delta, Models: inEveryModel("", ""), Check: checks.Plain(check)}
}

// indicesOfRows is how many of the indices of an observation run over the rows.
func indicesOfRows(model spike.Model) float64 {
	if model.Kind == spike.Rectangular {
		return 1
	}
	return float64(model.Order())
}

// transposing swaps the rows and the columns. The paper's model is set against the square one with its prior on both
// sides, which has the same fixed points.
func transposing(ctx context.Context, t *checks.Trial) (checks.Comparisons, error) {
	model, other, factor := t.Curve.Model, evidence.Setting{Prior: t.Prior, Model: "rectangular:1", ColumnPrior: t.Prior}, 1.0
	if model.Kind == spike.Rectangular {
		other.Prior, other.Model, factor = t.ColumnPrior, "rectangular:"+new(big.Rat).Inv(model.ExactAlpha).RatString(), 1/model.Alpha
	}
	curve, err := checks.Analyse(ctx, other)
	if err != nil {
		return nil, err
	}
	comparison := compareThresholds(curve.Thresholds, t.Curve.Thresholds, factor)
	comparison.Key = true
	return checks.Comparisons{comparison}, nil
}

func channelComparison(name string) evidence.Comparison {
	return evidence.Comparison{Name: name, Relation: evidence.Equal, Axis: "γ", Origin: "the channel's accuracy"}
}

// compareChannels returns the comparisons of mmse, information and overlap, for an image scaled by √area.
func compareChannels(original, image *replica.Channel, area float64, snrs []float64) checks.Comparisons {
	mmse, information, overlap := channelComparison("mmse"), channelComparison("information"), channelComparison("overlap")
	mmse.Key = true
	for _, snr := range snrs {
		want, got, nats := original.At(snr), image.At(snr/area), original.Information(snr)
		// Rounding γ/area moves the mmse by γ·|mmse′|·2ε at most, and either side may be flushed to 0.
		slack := 2*epsilon*snr*want.Slope + leastNormal*max(1, 1/area)
		mmse.Add(snr, got.MMSE/area, want.MMSE, 2*replica.Accuracy*want.MMSE+slack)
		overlap.Add(snr, got.Overlap/area, want.Overlap, 2*replica.Accuracy*want.Overlap+slack)
		information.Add(snr, image.Information(snr/area), nats, 2*replica.Accuracy*nats)
	}
	return checks.Comparisons{mmse, information, overlap}
}

// compareThresholds sets got against factor·want.
func compareThresholds(got, want replica.Thresholds, factor float64) evidence.Comparison {
	comparison := evidence.Comparison{Name: "thresholds", Relation: evidence.Equal, Axis: "place among Δ_AMP, Δ_RS, spinodal, Δ_spectral", Origin: "the thresholds' accuracy"}
	for i, pair := range [][2]float64{{got.AMP, want.AMP}, {got.RS, want.RS}, {got.Spinodal, want.Spinodal}, {got.Spectral, want.Spectral}} {
		tolerance := 2 * replica.ThresholdAccuracy * min(pair[0], factor*pair[1])
		if math.IsInf(tolerance, 1) {
			tolerance = 0
		}
		comparison.Add(float64(i+1), pair[0], factor*pair[1], tolerance)
	}
	return comparison
}
