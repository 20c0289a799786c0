package replica

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/kernel"
)

// panel holds the posterior at the nodes of one stretch of the output axis.
type panel struct {
	channel    *Channel
	snr, shift float64
	half       float64 // of the panel's width

	active               []*bump
	lead                 *bump   // the likeliest component at the middle
	idleMass, idleMoment float64 // Σ p_k and Σ p_k·(μ_k − E S) over the components that do not reach here

	rivals []kernel.Rival // the active components but the lead, as seen from it

	t kernel.Nodes // distance from the middle
	// sums[n] is Σ odds·(moment n) over the active components, with odds against the lead. The moments are
	// about the lead's own posterior mean: it holds a fair share of the mass, so little cancels.
	sums   [4]kernel.Nodes
	weight kernel.Nodes // quadrature weight times the density of y
}

func (p *panel) weigh() {
	rule, lead := panelRule(), *p.lead
	p.rivals = p.rivals[:0]
	for _, b := range p.active {
		if b != p.lead {
			p.rivals = append(p.rivals, kernel.Rival{
				LogOdds: [3]float64{b.logPrior + b.evidence[0], b.evidence[1], b.evidence[2]},
				Mean:    b.ahead, Rate: b.rate, Variance: b.variance * b.precision,
			})
		}
	}
	for i, node := range (*kernel.Nodes)(rule.Nodes) {
		t := p.half * node
		p.t[i], p.weight[i] = t, lead.logDensity(t)+p.shift
		p.sums[0][i], p.sums[1][i], p.sums[2][i], p.sums[3][i] = 1, 0, lead.variance*lead.precision, 0
	}
	kernel.Exp(p.weight[:])
	kernel.AddPowerSums(&p.sums, &p.t, p.rivals)
	scale := p.half / (math.Sqrt2 * math.SqrtPi)
	for i, weight := range (*kernel.Nodes)(rule.Weights) {
		p.weight[i] *= weight * scale * p.sums[0][i]
	}
}

// nearPrior returns the normaliser Σ p_k·e^T_k − 1 at node i, where T_k is the evidence against the lead,
// and the matching sum for η − E S. Written with expm1 they keep their digits when y says almost nothing.
func (p *panel) nearPrior(i int) (excess, moment float64, near bool) {
	excess, moment = -p.idleMass, -p.idleMoment
	for _, b := range p.active {
		change := math.Expm1(b.evidenceAt(p.t[i]))
		excess += b.mass * change
		moment += b.mass * (b.offset*change + (1+change)*b.pull*(b.distance+p.t[i]))
	}
	return excess, moment, math.Abs(excess) < 0.5
}

// moments accumulates Var η, E σ, E σ² and E[M₃² − 2σ³].
type moments struct{ gain, mmse, slope, curvature float64 }

func (c *Channel) momentsOnPanels(snr float64) (sums moments, shift float64) {
	shift = c.integrate(snr, min(c.logGainFloor(snr), c.logErrorFloor(snr)), sums.add)
	return sums, shift
}

func (m *moments) add(p *panel) {
	lead, faint := p.lead, p.channel.faint(p.snr)
	var sums moments
	for i, weight := range &p.weight {
		share := 1 / p.sums[0][i]
		mean := p.sums[1][i] * share
		variance := p.sums[2][i]*share - mean*mean
		skew := p.sums[3][i]*share - mean*(3*variance+mean*mean)
		moved := lead.offset + lead.pull*(lead.distance+p.t[i]) + mean
		if faint {
			if excess, moment, near := p.nearPrior(i); near {
				moved = moment / (1 + excess)
			}
		}
		sums.gain += weight * moved * moved
		sums.mmse += weight * variance
		sums.slope += weight * variance * variance
		sums.curvature += weight * (skew*skew - 2*variance*variance*variance)
	}
	m.gain, m.mmse, m.slope, m.curvature = m.gain+sums.gain, m.mmse+sums.mmse, m.slope+sums.slope, m.curvature+sums.curvature
}

// informationOnPanels uses the chain rule: the information on which component was drawn, then on the value within it.
func (c *Channel) informationOnPanels(snr float64) (information float64) {
	if len(c.components) > 1 {
		c.integrate(snr, c.logGainFloor(snr), func(p *panel) { information += p.divergence() })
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
	var logNormaliser, logRatio, ratio kernel.Nodes
	sum := 0.0
	for i, weight := range &p.weight {
		logNormaliser[i] = p.lead.logMass + math.Log(p.sums[0][i])
		if math.Abs(logNormaliser[i]) < smallLog {
			excess, _, _ := p.nearPrior(i)
			logNormaliser[i] = math.Log1p(excess)
		}
		sum += weight * p.idleMass
	}
	for _, b := range p.active {
		for i, t := range &p.t {
			logRatio[i] = b.evidenceAt(t) - logNormaliser[i]
		}
		ratio = logRatio
		kernel.Exp(ratio[:])
		local := 0.0
		for i, x := range &logRatio {
			if math.Abs(x) < smallLogRatio {
				local += p.weight[i] * smallDivergence(x)
			} else {
				local += p.weight[i] * (ratio[i]*(x-1) + 1)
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
