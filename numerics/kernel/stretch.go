package kernel

import "math"

// Nodes holds one value for each node of a quadrature rule.
type Nodes = [24]float64

// Rule is a quadrature rule on [−1, 1].
type Rule struct{ Nodes, Weights Nodes }

// Rival is a Gaussian whose weight and mean depend on a place t. Its weight is Mass times the exponential of the
// polynomial Evidence in t, and its mean is Mean + Rate·t. A rare mass would cost the exponent two digits.
type Rival struct {
	Evidence                   [3]float64
	Mean, Rate, Variance, Mass float64
}

func (r *Rival) at(t float64) (weight, mean float64) {
	return r.Mass * math.Exp(r.Evidence[0]+t*(r.Evidence[1]+t*r.Evidence[2])), r.Mean + r.Rate*t
}

// Stretch is a mixture of Gaussians on −Half ≤ t ≤ Half. One of them, the lead, holds a fair share of the mass. The weights
// and means of its rivals are counted from its own, so that little cancels in the moments.
type Stretch struct {
	Lead Rival
	Half float64

	// Sum sets these at each node:
	T      Nodes
	Weight Nodes // the rule's, times the mixture's
	Odds   Nodes // of the whole mixture against the lead
	Ahead  Nodes // the mixture's mean less the lead's
}

// Sum integrates the mixture's moments over the stretch.
func (s *Stretch) Sum(rule *Rule, rivals []Rival) (sums MomentSums) {
	switch {
	case useAVX512:
		stretchAVX512(&sums, s, rule, rivals)
	case useAVX2:
		stretchAVX2(&sums, s, rule, rivals)
	default:
		sums = s.sumInGo(rule, rivals)
	}
	return sums
}

func (s *Stretch) sumInGo(rule *Rule, rivals []Rival) (sums MomentSums) {
	for i, node := range &rule.Nodes {
		t := s.Half * node
		total, first, second, third := 1.0, 0.0, s.Lead.Variance, 0.0
		for k := range rivals {
			odds, x := rivals[k].at(t)
			within := rivals[k].Variance
			total, first, second, third = total+odds, first+odds*x, second+odds*(x*x+within), third+odds*x*(x*x+3*within)
		}
		weight, mean := s.Lead.at(t)
		share := 1 / total
		ahead := first * share
		variance := second*share - ahead*ahead
		s.T[i], s.Weight[i], s.Odds[i], s.Ahead[i] = t, weight*total*s.Half*rule.Weights[i], total, ahead
		sums.add(s.Weight[i], mean+ahead, variance, third*share-ahead*(3*variance+ahead*ahead))
	}
	return sums
}
