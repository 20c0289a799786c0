package estimate

import (
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// predict gives r the error of state evolution, if the graph is one that it describes.
func (d *division) predict(ctx context.Context, r *Result, options Options) error {
	// What was learnt is at its likeliest. What was given must be within this share of that, beyond chance.
	const mostMiss, mostDisagreement = 0.05, 0.15
	n := float64(d.Nodes())
	if drift := math.Abs(d.last.newton/d.coupling) * (1 - d.last.variance); options.Delta > 0 && drift > mostMiss+significance/math.Sqrt(n) {
		r.doubt(Misfit, fmt.Sprintf("the edges do not bear out the given Δ of %.4g: drop it, to have it learnt", options.Delta))
		return nil
	}
	if mass := d.share; math.Abs(d.last.share-mass) > mostMiss*min(mass, 1-mass)+significance*math.Sqrt(mass*(1-mass)/n) {
		r.doubt(Misfit, fmt.Sprintf("the prior puts %.2g of the nodes in its upper group, and the edges %.2g: drop it, to have it learnt", mass, d.last.share))
		return nil
	}
	if !d.alone {
		r.doubt(Grouped, "the graph has more structure than two groups: a second pattern stands out from chance, and may divide it as well")
		return nil
	}
	centred, err := prior.Parse(fmt.Sprintf("community:%v", r.Prior.Components[1].Mass))
	if err != nil {
		return err
	}
	curve, err := replica.Analyse(ctx, centred)
	if err != nil {
		return err
	}
	solution, err := curve.Solve(r.Delta / r.Prior.Variance / r.Prior.Variance)
	if err != nil {
		return err
	}
	predicted := d.evolve(curve.Channel)
	// A node's variance is at most a quarter of the squared gap between the atoms, which bounds their mean's error.
	larger := max(predicted, d.last.variance)
	chance := significance * math.Sqrt(larger/(4*d.share*(1-d.share))/n)
	switch {
	case math.Abs(predicted-d.last.variance) <= min(mostDisagreement*larger+chance, larger/2)+1/n:
		r.Outcome, r.PredictedMSE, r.Phase = Estimated, predicted*r.Prior.Variance, solution.Phase
	case d.isClique(d.knot):
		r.doubt(Misfit, d.knotReason())
	default:
		r.doubt(Grouped, fmt.Sprintf("state evolution gives an error of %.2g, and the posterior %.2g: the graph is too small or too sparse for the theory",
			predicted*r.Prior.Variance, d.last.variance*r.Prior.Variance))
	}
	return nil
}

// evolve returns the limit of state evolution for a prior of variance 1. A node of degree d sees the
// signal-to-noise ratio β λ² d q, where q is the mean overlap of a message.
func (b *beliefs) evolve(channel *replica.Channel) float64 {
	var nodes []float64 // by degree
	for i := range b.Nodes() {
		d := int(b.degree(i))
		nodes = append(nodes, make([]float64, max(0, d+1-len(nodes)))...)
		nodes[d]++
	}
	const faintStart, atRest = 1e-3, 1e-9
	overlap, mse := faintStart, 1.0
	for range 10 * maxSteps {
		unit, next, total := b.power*b.coupling*b.coupling*overlap, 0.0, 0.0
		for d, count := range nodes {
			if d > 0 && count > 0 {
				sent, _ := channel.Overlap(unit * float64(d-1))
				held, _ := channel.Overlap(unit * float64(d))
				next, total = next+count*float64(d)*sent, total+count*held
			}
		}
		next, mse = next/float64(b.ends()), max(0, 1-total/float64(b.Nodes()))
		if math.Abs(next-overlap) < atRest*overlap {
			break
		}
		overlap = next
	}
	return mse
}
