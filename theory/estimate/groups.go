package estimate

import (
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// leastEvidence is the log-likelihood ratio at which groups count as found. Without groups the ratio of a fixed
// model has mean 1, so it passes e⁵ less than once in a hundred graphs.
const leastEvidence = 5

// graphJob is one estimate of a graph.
type graphJob struct {
	Result
	options Options
	beliefs
	density float64
	bulk    float64 // the radius of the walk's noise
	outlier *walk
	last    tally
}

// FromGraph divides a graph into two groups, correcting for its degrees. Each group prefers its own.
// A given prior must have two atoms. A learnt one is community:ρ, and its upper atom is the smaller group.
func FromGraph(ctx context.Context, g *Graph, options Options) (*Result, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if p := options.Prior; p != nil && (!p.Discrete || len(p.Components) != 2) {
		return nil, errs.Input("a graph is divided into two groups: give a prior of two atoms, such as community:0.3, or none")
	}
	j := &graphJob{options: options, beliefs: beliefs{Graph: g}}
	j.Prior, j.Delta = options.Prior, math.Inf(1)
	if g.Edges() == 0 || g.branching() <= 1 {
		return j.doubt(NothingFound, "the graph is too sparse to show groups: an edge leads on to one other or fewer"), nil
	}
	ctx, tick := progress.Start(ctx, 3)
	for _, stage := range []func(context.Context) error{j.start, j.propagate, j.predict} {
		if err := stage(ctx); err != nil {
			return nil, err
		}
		if tick(); j.Outcome != "" {
			break
		}
	}
	result := j.Result // and not the messages with it
	return &result, nil
}

// start finds the walk's outlier, which is λ times the branching, and makes its vector the first beliefs.
func (j *graphJob) start(ctx context.Context) (err error) {
	const mostDensity, walkSteps = 0.95, 150
	if j.density, err = j.Graph.density(ctx); err != nil {
		return err
	}
	j.density = min(j.density, mostDensity)
	j.power, j.bulk = 1/(1-j.density), math.Sqrt(j.branching()*(1-j.density))
	if j.outlier, err = j.rightmost(ctx, j.density, walkSteps, nil, j.options.Seed.Named("walk")); err != nil {
		return err
	}
	strength := j.outlier.value * j.outlier.value / (j.bulk * j.bulk) // 1/Δ
	if !j.outlier.settled && strength < 1.02 || j.outlier.value <= 0 {
		j.doubt(NothingFound, "no division of the nodes stands out from what their degrees give by chance")
		return nil
	}
	// The vector is a field B = γ s + √γ z, where γ is 1/Δ − 1 at the typical degree, and grows with the degree.
	snr := max(strength-1, 0.1)
	scale, skewness := j.standardise(snr)
	j.coupling, j.volume = j.outlier.value/j.branching(), 0.5-0.5*skewness/math.Sqrt(skewness*skewness+4)
	variance := 1.0
	if p := j.options.Prior; p != nil {
		j.volume, variance = p.Components[1].Mass, p.Variance
		scale *= math.Copysign(1, 0.5-j.volume)
	}
	if j.options.Delta > 0 {
		j.coupling = variance / math.Sqrt(j.options.Delta*j.power*j.branching())
	}
	j.share = j.volume
	j.bound()
	return j.believe(ctx, j.outlier, scale, snr/j.branching())
}

// standsOut applies the Tracy–Widom bound of noiseEdge to a walk's growth, with 5% for a walk that has not settled.
func (j *graphJob) standsOut(w *walk) bool {
	return w.value/j.bulk > 1.05+2/math.Cbrt(float64(j.Nodes()))
}

// standardise returns the factor that turns the outlier's vector into a field with its longer tail upwards, and the
// skewness of s that this tail shows, less two standard errors.
func (j *graphJob) standardise(snr float64) (scale, skewness float64) {
	var second, third, nodes, roots, volume float64
	for i, sum := range j.outlier.in {
		if d := j.degree(i); d > 0 {
			z := sum / math.Sqrt(d)
			second, third, nodes, roots, volume = second+z*z, third+z*z*z, nodes+1, roots+d*math.Sqrt(d), volume+d
		}
	}
	// With γ = g·d, B/√d has the mean square g + g²d and the third moment g³ d^(3/2) E s³.
	g := snr / j.branching()
	scale = math.Sqrt((g*nodes + g*g*volume) / second)
	chance := math.Sqrt(6*nodes) * math.Pow(second/nodes, 1.5)
	unit := scale / g
	return math.Copysign(scale, third), max(0, math.Abs(third)-2*chance) * unit * unit * unit / roots
}

// propagate runs belief propagation to a fixed point, and learns on the way what was not given.
func (j *graphJob) propagate(ctx context.Context) (err error) {
	const warmUp, patience = 3, 40
	p, settled := pace{damping: 0.1}, false
	for !settled && p.steps < maxSteps && (p.steps < patience || j.last.evidence > leastEvidence/2.0) {
		if j.last, err = j.pass(ctx, p.damping); err != nil {
			return err
		}
		before := j.coupling
		if j.options.Prior == nil {
			j.volume, j.share = j.last.volume, j.last.share
		}
		if j.options.Delta == 0 && p.steps >= warmUp {
			// The beliefs grow with λ, the more steeply the weaker they are, so a full step would overshoot.
			j.coupling += clamp(j.last.newton*(1-p.damping)*max(1-j.last.variance, 0.1)/2, before/4)
		}
		j.bound()
		drift := (j.coupling - before) / before
		settled = p.settled(j.last.change+drift*drift*j.last.variance/100, j.last.variance) && p.steps > warmUp
	}
	switch j.Steps, j.messages, j.held = p.steps, nil, nil; {
	case !(j.last.evidence > leastEvidence) && j.standsOut(j.outlier) && (j.options.Delta > 0 || j.options.Prior != nil):
		j.doubt(Misfit, "the graph has groups, but not those of the given prior and Δ: drop them, to have them learnt")
	case !(j.last.evidence > leastEvidence):
		j.doubt(NothingFound, fmt.Sprintf("the best division into two groups has a log-likelihood ratio of %.2g, and chance reaches %d", j.last.evidence, leastEvidence))
	case !settled:
		j.doubt(NotConverged, fmt.Sprintf("belief propagation did not settle in %d steps, even with damping %.1f", p.steps, p.damping))
	default:
		return j.report()
	}
	return nil
}

func (j *graphJob) report() (err error) {
	flip := j.Prior == nil && j.share > 0.5
	if j.Prior == nil {
		if j.Prior, err = prior.Parse(fmt.Sprintf("community:%.4g", min(j.share, 1-j.share))); err != nil {
			return err
		}
	}
	j.Delta = j.Prior.Variance * j.Prior.Variance / (j.power * j.coupling * j.coupling * j.branching())
	low, gap := j.Prior.Components[0].Mean, j.Prior.Gap(1, 0)
	j.Mean, j.Variance, j.Group = j.next, j.logOdds, make([]uint8, j.Nodes())
	for i, logOdds := range j.logOdds {
		odds := math.Exp(clamp(logOdds, 700))
		if flip {
			odds = 1 / odds
		}
		if j.Mean[i], j.Variance[i] = low+gap/(1+1/odds), gap*gap/(2+odds+1/odds); odds > 1 {
			j.Group[i] = 1
		}
	}
	return nil
}

// predict gives the error of state evolution, if the graph is one that it describes.
func (j *graphJob) predict(ctx context.Context) error {
	const walkSteps, mostDisagreement = 30, 0.15
	n := float64(j.Nodes())
	// What was learnt is at its likeliest. What was given must be near that.
	if drift := math.Abs(j.last.newton/j.coupling) * (1 - j.last.variance); j.options.Delta > 0 && drift > 0.05+significance/math.Sqrt(n) {
		j.doubt(Misfit, fmt.Sprintf("the edges do not bear out the given Δ of %.4g: drop it, to have it learnt", j.options.Delta))
		return nil
	}
	if mass := j.share; math.Abs(j.last.share-mass) > 0.05*min(mass, 1-mass)+significance*math.Sqrt(mass*(1-mass)/n) {
		j.doubt(Misfit, fmt.Sprintf("the prior puts %.2g of the nodes in its upper group, and the edges %.2g: drop it, to have it learnt", mass, j.last.share))
		return nil
	}
	other, err := j.rightmost(ctx, j.density, walkSteps, j.outlier, j.options.Seed.Named("second walk"))
	if err != nil {
		return err
	}
	if j.standsOut(other) {
		j.doubt(Grouped, fmt.Sprintf("the graph has more structure than two groups: a second pattern grows %.2g times as fast as noise", other.value/j.bulk))
		return nil
	}
	centred, err := prior.Parse(fmt.Sprintf("community:%v", j.Prior.Components[1].Mass))
	if err != nil {
		return err
	}
	curve, err := replica.Analyse(ctx, centred)
	if err != nil {
		return err
	}
	solution, err := curve.Solve(j.Delta / j.Prior.Variance / j.Prior.Variance)
	if err != nil {
		return err
	}
	predicted := j.evolve(curve.Channel)
	// A node's variance is at most a quarter of the squared gap between the atoms, which bounds their mean's error.
	larger := max(predicted, j.last.variance)
	chance := significance * math.Sqrt(larger/(4*j.share*(1-j.share))/n)
	if math.Abs(predicted-j.last.variance) > min(mostDisagreement*larger+chance, larger/2)+1/n {
		j.doubt(Grouped, fmt.Sprintf("state evolution gives an error of %.2g, and the posterior %.2g: the graph is too small or too sparse for the theory",
			predicted*j.Prior.Variance, j.last.variance*j.Prior.Variance))
		return nil
	}
	j.Outcome, j.PredictedMSE, j.Phase = Estimated, predicted*j.Prior.Variance, solution.Phase
	return nil
}

// evolve returns the limit of state evolution for a prior of variance 1. A node of degree d sees the
// signal-to-noise ratio β λ² d q, where q is the mean overlap of a message.
func (j *graphJob) evolve(channel *replica.Channel) float64 {
	var nodes []float64 // by degree
	for i := range j.Nodes() {
		d := int(j.degree(i))
		nodes = append(nodes, make([]float64, max(0, d+1-len(nodes)))...)
		nodes[d]++
	}
	overlap, mse := 1e-3, 1.0
	for range 10 * maxSteps {
		unit, next, total := j.power*j.coupling*j.coupling*overlap, 0.0, 0.0
		for d, count := range nodes {
			if d > 0 && count > 0 {
				sent, _ := channel.Overlap(unit * float64(d-1))
				held, _ := channel.Overlap(unit * float64(d))
				next, total = next+count*float64(d)*sent, total+count*held
			}
		}
		next, mse = next/float64(j.ends()), max(0, 1-total/float64(j.Nodes()))
		if math.Abs(next-overlap) < 1e-9*overlap {
			break
		}
		overlap = next
	}
	return mse
}
