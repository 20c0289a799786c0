package replica

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/kernel"
)

// panel holds the posterior at the nodes of one stretch of the output axis.
type panel struct {
	channel    *Channel
	snr, shift float64

	active               []*bump
	lead                 *bump   // the likeliest component at the middle
	idleMass, idleMoment float64 // Σ p_k and Σ p_k·(μ_k − E S) over the components that do not reach here

	rivals []kernel.Rival // the active components but the lead, as seen from it

	kernel.Stretch                   // its weights are the quadrature's times the density of y
	sums           kernel.MomentSums // of η − E S, σ and M₃
}

func (p *panel) weigh() {
	p.rivals = p.rivals[:0]
	for _, b := range p.active {
		if b != p.lead {
			p.rivals = append(p.rivals, kernel.Rival{
				Mass: b.mass / p.lead.mass, Evidence: b.evidence,
				Mean: b.ahead, Rate: b.rate, Variance: b.variance * b.precision,
			})
		}
	}
	b := p.lead
	p.Lead = kernel.Rival{
		Mass: 1, Evidence: [3]float64{b.logDensity() + p.shift, -b.distance * b.precision, -b.precision / 2},
		Mean: b.offset + b.pull*b.distance, Rate: b.pull, Variance: b.variance * b.precision,
	}
	p.sums = p.Sum(panelRule(), p.rivals)
}

// moved returns η − E S at node i.
func (p *panel) moved(i int) float64 { return p.Lead.Mean + p.Lead.Rate*p.T[i] + p.Ahead[i] }

// nearPrior returns the normaliser Σ p_k·e^T_k − 1 at each node, where T_k is the evidence against the lead,
// and the matching sum for η − E S. Written with expm1 they keep their digits when y says almost nothing.
func (p *panel) nearPrior() (excess, moment kernel.Nodes) {
	for i := range excess {
		excess[i], moment[i] = -p.idleMass, -p.idleMoment
	}
	for _, b := range p.active {
		var changes kernel.Nodes
		if b != p.lead {
			for i, t := range &p.T {
				changes[i] = b.evidenceAt(t)
			}
			kernel.Expm1(changes[:])
		}
		for i, change := range &changes {
			excess[i] += b.mass * change
			moment[i] += b.mass * (b.offset*change + (1+change)*b.pull*(b.distance+p.T[i]))
		}
	}
	return excess, moment
}

// faintGain is the panel's part in Var η, where a plain sum for η − E S would cancel.
func (p *panel) faintGain() (gain float64) {
	excess, moment := p.nearPrior()
	for i, weight := range &p.Weight {
		moved := moment[i] / (1 + excess[i])
		if !(math.Abs(excess[i]) < 0.5) {
			moved = p.moved(i)
		}
		gain += weight * moved * moved
	}
	return gain
}

// moments accumulates Var η, E σ, E σ² and E[M₃² − 2σ³].
type moments struct{ gain, mmse, slope, curvature float64 }

func (c *Channel) momentsOnPanels(snr float64) (sums moments, shift float64) {
	gainFloor, faint := c.logGainFloor(snr), c.faint(snr)
	shift = c.integrate(snr, gainFloor, min(gainFloor, c.logErrorFloor(snr)), func(p *panel) {
		if faint {
			p.sums.MeanSquared = p.faintGain()
		}
		sums.gain += p.sums.MeanSquared
		sums.mmse += p.sums.Variance
		sums.slope += p.sums.VarianceSquared
		sums.curvature += p.sums.Curvature
	})
	return sums, shift
}

// informationOnPanels uses the chain rule: the information on which component was drawn, then on the value within it.
func (c *Channel) informationOnPanels(snr float64) (information float64) {
	if len(c.components) > 1 {
		floor := c.logGainFloor(snr)
		c.integrate(snr, floor, floor, func(p *panel) { information += p.divergence() })
	}
	for _, part := range c.components {
		information += part.mass * math.Log1p(snr*part.variance) / 2
	}
	return information
}

// divergence integrates the relative entropy of the posterior over components to their prior, as
// Σ p_k·(r_k ln r_k − r_k + 1) with r_k the ratio of the two. No term is negative, so none cancels.
func (p *panel) divergence() float64 {
	// Below these sizes a logarithm, and r ln r − r + 1, would lose digits if taken as written.
	const smallLog, smallLogRatio = 1e-3, 0.25
	var excess, logNormaliser, logRatio, ratio kernel.Nodes
	sum, hasExcess := 0.0, false
	logNormaliser = p.Odds
	kernel.Log(logNormaliser[:])
	for i, weight := range &p.Weight {
		logNormaliser[i] += p.lead.logMass
		if math.Abs(logNormaliser[i]) < smallLog {
			if !hasExcess {
				excess, _ = p.nearPrior()
			}
			logNormaliser[i], hasExcess = math.Log1p(excess[i]), true
		}
		sum += weight * p.idleMass
	}
	for _, b := range p.active {
		for i, t := range &p.T {
			logRatio[i] = b.evidenceAt(t) - logNormaliser[i]
		}
		ratio = logRatio
		kernel.Exp(ratio[:])
		local := 0.0
		for i, x := range &logRatio {
			if math.Abs(x) < smallLogRatio {
				local += p.Weight[i] * smallDivergence(x)
			} else {
				local += p.Weight[i] * (ratio[i]*(x-1) + 1)
			}
		}
		sum += b.mass * local
	}
	return sum
}

// smallDivergence returns x·eˣ − eˣ + 1 = Σ_{n≥2} (n−1)·xⁿ/n!, to rounding for |x| < ¼.
func smallDivergence(x float64) float64 {
	return x * x * (1./2 + x*(1./3+x*(1./8+x*(1./30+x*(1./144+x*(1./840+x*(1./5760+x*(1./45360+
		x*(1./403200+x*(1./3991680+x*(1./43545600+x*(1./518918400))))))))))))
}
