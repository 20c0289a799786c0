package replica

import "math"

type nodeValues = [panelNodes]float64

// panel holds the posterior at the nodes of one stretch of the output axis.
type panel struct {
	channel    *Channel
	snr, shift float64
	half       float64 // of the panel's width

	active               []*bump
	lead                 *bump   // the likeliest component at the middle
	idleMass, idleMoment float64 // Σ p_k and Σ p_k·(μ_k − E S) over the components that do not reach here

	t      nodeValues   // distance from the middle
	odds   []nodeValues // posterior odds of each active component against the lead
	total  nodeValues   // their sum
	weight nodeValues   // quadrature weight times the density of y
}

func (p *panel) weigh() {
	rule := panelRule()
	for i, node := range rule.Nodes {
		p.t[i], p.total[i] = p.half*node, 0
		p.weight[i] = p.lead.logDensity(p.t[i]) + p.shift
	}
	exp(&p.weight)
	p.odds = append(p.odds[:0], make([]nodeValues, len(p.active))...)
	for k, b := range p.active {
		odds := &p.odds[k]
		for i, t := range &p.t {
			odds[i] = b.logPrior + b.evidenceAt(t)
		}
		exp(odds)
		for i := range odds {
			p.total[i] += odds[i]
		}
	}
	for i, weight := range rule.Weights {
		p.weight[i] *= weight * p.half * p.total[i] / (math.Sqrt2 * math.SqrtPi)
	}
}

func exp(values *nodeValues) {
	for i, x := range values {
		values[i] = math.Exp(x)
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

func (m *moments) add(p *panel) {
	// Moments about the lead's own posterior mean: it holds a fair share of the mass, so little cancels.
	var first, second, third nodeValues
	lead, c := p.lead, p.channel
	for k, b := range p.active {
		middle, rate := b.gap+(b.pull*b.distance-lead.pull*lead.distance), b.pull-lead.pull
		within, odds := b.variance/b.spread, &p.odds[k]
		for i, t := range &p.t {
			x := middle + rate*t
			first[i] += odds[i] * x
			second[i] += odds[i] * (x*x + within)
			third[i] += odds[i] * x * (x*x + 3*within)
		}
	}
	// The plain sum for η − E S loses a factor deviation/√gain of its accuracy.
	faint := p.snr*c.variance*c.variance < 1e-4*c.deviation*c.deviation
	var sums moments
	for i, weight := range &p.weight {
		share := 1 / p.total[i]
		mean := first[i] * share
		variance := second[i]*share - mean*mean
		skew := third[i]*share - mean*(3*variance+mean*mean)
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

// divergence integrates the relative entropy of the posterior over components to their prior, as
// Σ p_k·(r_k ln r_k − r_k + 1) with r_k the ratio of the two. No term is negative, so none cancels.
func (p *panel) divergence() float64 {
	sum := 0.0
	for i, weight := range &p.weight {
		logNormaliser := p.lead.logMass + math.Log(p.total[i])
		if math.Abs(logNormaliser) < 1e-3 {
			excess, _, _ := p.nearPrior(i)
			logNormaliser = math.Log1p(excess)
		}
		local := p.idleMass
		for k, b := range p.active {
			logRatio := b.evidenceAt(p.t[i]) - logNormaliser
			if math.Abs(logRatio) < 0.25 {
				local += b.mass * smallDivergence(logRatio)
			} else {
				local += p.odds[k][i]/p.total[i]*(logRatio-1) + b.mass
			}
		}
		sum += weight * local
	}
	return sum
}

// smallDivergence returns x·eˣ − eˣ + 1 = Σ_{n≥2} (n−1)·xⁿ/n!, to rounding for |x| < ¼.
func smallDivergence(x float64) float64 {
	return x * x * (1./2 + x*(1./3+x*(1./8+x*(1./30+x*(1./144+x*(1./840+x*(1./5760+x*(1./45360+
		x*(1./403200+x*(1./3991680+x*(1./43545600+x*(1./518918400))))))))))))
}
