// Package conjecture makes claims of expressions, such as "delta_amp <= delta_rs", and suites of TOML files of them.
// A comparison allows for the accuracy of what it is made from, so that rounding refutes nothing.
package conjecture

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Conjecture is a statement about the predictions, which is to be true wherever its assumptions are.
type Conjecture struct {
	Expression string
	Assume     []string
	Decoys     []checks.Decoy[string] // wrong versions of the expression
}

// usualPriors are the cases of a conjecture that has none of its own.
var usualPriors = []string{
	"bernoulli:0.02", "bernoulli:0.3", "community:0.05", "community:0.3", "rademacher", "sparse-rademacher:0.08",
	"gaussian", "gauss-bernoulli:0.1", "atoms:-1=0.2,0=0.3,1=0.4,3=0.1",
}

var everyModel = map[spike.Kind]checks.InModel{spike.Rectangular: {}, spike.Tensor: {}}

// claim compiles the conjecture. The claim is about the paper's model unless a user names another.
func (conjecture Conjecture) claim() (*checks.Claim, error) {
	c := new(compiler)
	truth, formula, err := parse(c, conjecture.Expression, c.statement)
	if err != nil {
		return nil, err
	}
	test := conjectureTest{compiler: c, assumed: conjecture.Assume}
	for i, text := range conjecture.Assume {
		assumption, tex, err := parse(c, text, c.statement)
		if err != nil {
			return nil, err
		}
		test.assumptions = append(test.assumptions, assumption)
		formula += []string{`\qquad\text{if}\quad `, `,\quad `}[min(i, 1)] + tex
	}
	var decoys []checks.Decoy[statement]
	for _, decoy := range conjecture.Decoys {
		wrong, _, err := parse(c, decoy.Version, c.statement)
		if err != nil {
			return nil, err
		}
		decoys = append(decoys, checks.Decoy[statement]{Name: cmp.Or(decoy.Name, decoy.Version), Gross: decoy.Gross, Version: wrong})
	}
	claim := &checks.Claim{
		About: evidence.About{
			ID: "conjecture", Statement: conjecture.Expression, Formula: formula, Assumptions: conjecture.Assume,
			Method: "The expression is evaluated on the predictions. Each comparison allows for the accuracy of the numbers that it is made from.",
		},
		Uses: c.uses, Models: everyModel, Model: spike.Wigner.String(), Check: checks.Against(truth, decoys, test.prepare),
	}
	for _, text := range usualPriors {
		claim.Chosen = append(claim.Chosen, evidence.Setting{Prior: text})
	}
	return claim, nil
}

type conjectureTest struct {
	*compiler
	assumptions []statement
	assumed     []string // their texts
}

func (test conjectureTest) prepare(_ context.Context, t *checks.Trial) (checks.Compare[statement], error) {
	points, err := test.pointsOf(t)
	if err != nil {
		return nil, err
	}
	for i, assumption := range test.assumptions {
		points = slices.DeleteFunc(points, func(p *point) bool { return assumption(p).holds.standing() != met })
		if len(points) == 0 {
			return nil, checks.NotApplicable("the assumption %s is not met", test.assumed[i])
		}
	}
	return func(version statement) (comparisons checks.Comparisons, _ error) {
		for _, p := range points {
			for _, d := range version(p).holds {
				if d.standing() == undefined {
					t.Undecided = d.name + " has no value here, as ∞/∞ and log(−1) have none: add an assumption that leaves the case out"
					continue
				}
				comparisons = test.add(comparisons, p, d)
			}
		}
		return comparisons, nil
	}, nil
}

// pointsOf returns the trial's point or, for a Δ or a γ that it leaves open, points all along the range.
func (c *compiler) pointsOf(t *checks.Trial) (points []*point, err error) {
	deltas, snrs := []float64{t.Delta}, []float64{t.SNR}
	if c.uses&checks.Delta != 0 && t.Delta == 0 {
		deltas = sampling.InEachPhase(t.Curve)
	}
	if c.uses&checks.SNR != 0 && t.SNR == 0 {
		const decades = 3 // on each side of 1/Var S
		snrs = nil
		for power := -decades; power <= decades; power++ {
			middle := math.Pow10(power) / t.P0.Variance
			snrs = append(snrs, sampling.ShortDecimal(0.9*middle, 1.1*middle))
		}
	}
	for _, delta := range deltas {
		at := point{Curve: t.Curve, delta: delta}
		if c.solved {
			if err := at.solve(); err != nil {
				return nil, err
			}
		}
		for _, at.snr = range snrs {
			points = append(points, new(at))
		}
	}
	return points, nil
}

// add puts a demand among the comparisons of its name and relation.
func (c *compiler) add(comparisons checks.Comparisons, p *point, d demand) checks.Comparisons {
	axis, x := "", 0.0
	if c.uses&checks.Delta != 0 {
		axis, x = "Δ", p.delta
	} else if c.uses&checks.SNR != 0 {
		axis, x = "γ", p.snr
	}
	i := slices.IndexFunc(comparisons, func(k evidence.Comparison) bool { return k.Name == d.name && k.Relation == d.relation })
	if i < 0 {
		i = len(comparisons)
		comparisons = append(comparisons, evidence.Comparison{
			Name: d.name, Relation: d.relation, Axis: axis, Key: true, Origin: "the accuracy of both sides, carried through the expression",
		})
	}
	comparisons[i].Add(x, d.measured, d.predicted, d.tolerance)
	return comparisons
}

// Suite returns a suite of the conjecture alone.
func (conjecture Conjecture) Suite() (checks.Suite, error) {
	if strings.TrimSpace(conjecture.Expression) == "" {
		return checks.Suite{}, errs.Input("the conjecture is empty: give one such as 'delta_amp <= delta_rs'")
	}
	claim, err := conjecture.claim()
	return checks.Suite{Title: "A conjecture: " + conjecture.Expression, Terms: evidence.Paper().Terms, Claims: []*checks.Claim{claim}}, err
}
