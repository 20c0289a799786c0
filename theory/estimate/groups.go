package estimate

import (
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// FromGraph divides a graph into two groups, correcting for its degrees. The groups may prefer their own nodes or
// each other's. A given prior must have two atoms. A learnt one is community:ρ, and its upper atom is the smaller
// group. The result does not depend on the seed.
func FromGraph(ctx context.Context, g *Graph, options Options) (*Result, error) {
	if err := options.checkOneSided(); err != nil {
		return nil, err
	}
	if p := options.Prior; p != nil && (!p.Discrete || len(p.Components) != 2) {
		return nil, errs.Input("a graph is divided into two groups: give a prior of two atoms, such as community:0.3, or none")
	}
	r := &Result{Prior: options.Prior, Delta: math.Inf(1)}
	if !g.branches() {
		return r.doubt(NothingFound, "the graph is too sparse to show groups: an edge leads on to one other or fewer"), nil
	}
	ctx, tick := progress.Start(ctx, 2)
	d, err := widestDivision(ctx, g, options)
	if err != nil {
		return nil, err
	}
	tick()
	defer tick()
	r.Steps = d.steps
	switch {
	case !d.found() && d.clear && (options.Delta > 0 || options.Prior != nil):
		return r.doubt(Misfit, "the graph has groups, but not those of the given prior and Δ: drop them, to have them learnt"), nil
	case !d.found() && d.knot != nil:
		return r.doubt(Misfit, d.knotReason()), nil
	case !d.found():
		return r.doubt(NothingFound, "no division of the nodes stands out from what their degrees give by chance"), nil
	case !d.converged:
		return r.doubt(NotConverged, fmt.Sprintf("belief propagation did not settle in %d steps, even with damping %.1f", d.steps, d.damping)), nil
	}
	if d.coupling < 0 {
		r.Notes = append(r.Notes, "the two groups prefer each other: edges are likelier between them than within them")
	}
	if err := d.report(r); err != nil {
		return nil, err
	}
	if aside := g.Edges() - d.Edges(); aside > 0 {
		return r.doubt(Grouped, fmt.Sprintf("the graph has more structure than two groups: %d edges within small, tightly knit sets of nodes were left out", aside)), nil
	}
	return r, d.predict(ctx, r, options)
}

// widestDivision looks behind knots of nodes, by dropping their edges, for two groups that span the graph.
// If there are none it divides the graph as it is.
func widestDivision(ctx context.Context, g *Graph, options Options) (*division, error) {
	const mostKnots = 12
	whole, err := findPatterns(ctx, g)
	if err != nil {
		return nil, err
	}
	rest := whole
	for round := 0; round < mostKnots && rest.knot != nil; round++ {
		g = g.withoutEdgesAmong(rest.knot)
		if !g.branches() {
			break
		}
		if rest, err = findPatterns(ctx, g); err != nil {
			return nil, err
		}
	}
	if rest != whole {
		if d, err := rest.strongestDivision(ctx, options); err != nil || d.found() && !d.narrow() {
			return d, err
		}
	}
	d, err := whole.strongestDivision(ctx, options)
	if err == nil && (!d.found() || d.narrow()) {
		d.knot = whole.knot
	}
	return d, err
}

// walkSteps bounds the search for an outlier. It tells one from the bulk if it lies 3% beyond.
const walkSteps = 150

// patterns is the two fastest growing walks of a graph, and the knot that makes one of them grow, if any does.
type patterns struct {
	*walker
	first, second *walk
	knot          []int32
}

func findPatterns(ctx context.Context, g *Graph) (*patterns, error) {
	// A second pattern that grows nearly as fast as the first mixes with it.
	const glanceSteps, rivalShare = 30, 0.75
	s, err := newWalker(ctx, g)
	if err != nil {
		return nil, err
	}
	p := &patterns{walker: s, second: new(walk)}
	if p.first, err = s.walk(ctx, 0, walkSteps, nil); err != nil {
		return nil, err
	}
	p.knot = s.knot(p.first)
	if math.Abs(p.first.value) > s.bulk {
		if p.second, err = s.walk(ctx, 0, glanceSteps, p.first); err == nil && p.knot == nil && p.second.value > rivalShare*math.Abs(p.first.value) {
			p.knot = s.knot(p.second)
		}
	}
	return p, err
}

// strongestDivision divides the graph by its first pattern. Where the furthest eigenvalue of the other sign may do
// better, it tries that too, and returns the likelier division.
func (p *patterns) strongestDivision(ctx context.Context, options Options) (*division, error) {
	first, second := p.first, p.second
	d, err := p.divide(ctx, first, options)
	if err != nil || math.Abs(first.value) <= p.bulk {
		return d, err
	}
	d.alone = !p.standsOut(second)
	if d.found() && (d.alone || min(first.value, second.value) > 0) {
		return d, nil
	}
	opposite, err := p.walk(ctx, -first.value/2, 2*walkSteps, nil)
	if err != nil || opposite.value*first.value >= 0 {
		return d, err
	}
	other, err := p.divide(ctx, opposite, options)
	if err != nil || other.found() && other.last.evidence > d.last.evidence {
		return other, err
	}
	return d, nil
}

// report gives r the groups, and each node's posterior moments on the scale of the prior.
func (d *division) report(r *Result) (err error) {
	flip := r.Prior == nil && d.share > 0.5
	if r.Prior == nil {
		if r.Prior, err = prior.Parse(fmt.Sprintf("community:%.4g", min(d.share, 1-d.share))); err != nil {
			return err
		}
	}
	r.Delta = r.Prior.Variance * r.Prior.Variance / (d.power * d.coupling * d.coupling * d.branching())
	low, gap := r.Prior.Components[0].Mean, r.Prior.Gap(1, 0)
	r.Mean, r.Variance, r.Group = d.next, make([]float64, d.Nodes()), make([]uint8, d.Nodes())
	for i, logOdds := range d.logOdds {
		odds := math.Exp(clamp(logOdds, 700))
		if flip {
			odds = 1 / odds
		}
		r.Mean[i], r.Variance[i] = low+gap/(1+1/odds), gap*gap/(2+odds+1/odds)
		if odds > 1 {
			r.Group[i] = 1
		}
	}
	return nil
}

func (d *division) knotReason() string {
	return fmt.Sprintf("only a tightly knit set of %d nodes stands out, and the rest of the graph shows no groups", len(d.knot))
}
