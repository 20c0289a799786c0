package certify

import (
	"context"
	"fmt"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/spike"
)

const (
	// maxWindow is the widest coupling that [ProveSaturation] takes.
	maxWindow = 10_000
	// passMargin is how close, relatively, the search takes the lower bound to the Δ at which the wave seems to rest.
	// The upper bound lies half as far beyond, so that the two are within 1e-5.
	passMargin = 6e-6
	// leastTrial is the share of Δ_RS below which no Δ is tried. For a tensor of order 10, w = 1 can lose a factor of 100.
	leastTrial = 1. / 4096
	// approach is by how much each trial closes on Δ_RS, as long as all have passed. A trial's cost grows in proportion.
	approach = 8
)

// Saturation holds what is proved about the seeded rings of one window.
type Saturation struct {
	Certificate
	Window int `json:"window"`
	// Coupled encloses the limit in L of Δ_AMP,w,L, and is nil if no ring ever sticks. No ring has a threshold below it.
	Coupled *Enclosure `json:"delta_coupled"`
	// Length is an L from which on every ring's threshold lies within Coupled. It is 0 if only the limit is enclosed.
	Length int `json:"from_length,omitempty"`
}

// Conclusion says in words what the certificate decides.
func (s Saturation) Conclusion() string {
	if s.Coupled == nil {
		return fmt.Sprintf("at w = %d the wave passes on rings of every length, at every Δ", s.Window)
	}
	low, high := s.Coupled.ends()
	passes := fmt.Sprintf("at w = %d the wave passes on rings of every length for Δ < %s, and ", s.Window, low)
	if s.Length == 0 {
		return passes + fmt.Sprintf("long enough rings stick at each Δ between %s and the spinodal", high)
	}
	return passes + fmt.Sprintf("every ring with L ≥ %d sticks from Δ = %s up to the spinodal", s.Length, high)
}

// ProveSaturation encloses the threshold of long rings. It returns an *errs.ConvergenceError unless [ProveModel] proves A3.
// The enclosure is narrower than 1e-5, relatively, unless the budget of work ends first, as it does for very wide fronts.
func ProveSaturation(ctx context.Context, s *spec.Spec, m spike.Model, window int) (Saturation, error) {
	if err := errs.AtLeast("the window w", window, 1); err != nil {
		return Saturation{}, err
	}
	if window > maxWindow {
		return Saturation{}, errs.Limit("the window w is %d, and a certificate's limit is %d: narrow it", window, maxWindow)
	}
	if err := checkCovered(s, m); err != nil {
		return Saturation{}, errs.Convergence("no certificate: %v", err)
	}
	p := newProver(ctx, s, m, workBudget)
	turns := p.turningPoints()
	result := Saturation{Certificate: p.certify(turns), Window: window}
	if !result.SatisfiesA3() {
		p.giveUp("Δ(γ) has %d turning points, and the proof of saturation needs A3", len(turns))
	}
	if p.err == nil && len(turns) > 0 {
		p.saturate(turns, &result)
	}
	if p.err != nil {
		return Saturation{}, p.err
	}
	return result, nil
}

// saturate starts from the bounds Δ_AMP and Δ_RS of (C19), and improves them by trials.
func (p *prover) saturate(turns []turn, s *Saturation) {
	s.Coupled = &Enclosure{s.AMP.Low, s.RS.High}
	rs, spinodal := p.inUnits(s.RS), turns[len(turns)-1].delta.Lo
	low, top := max(p.inUnits(s.AMP).Lo, leastTrial*rs.Lo), rs.Lo
	gap := func() float64 { return math.Log(top / low) }
	if gap() <= passMargin {
		return
	}
	w := newWave(p, turns, s.Window, low, passMargin/2)
	// The wave has passed at low, or that is the start. It has seemed to rest at top, or that is Δ_RS.
	for result := proved; result != exhausted && gap() > passMargin && p.err == nil; {
		distance := gap() / 2
		if top == rs.Lo {
			distance = max(gap()/approach, 0.99*passMargin)
		}
		lambda := math.Exp(distance) / top
		smooth := top == rs.Lo
		result = w.passes(lambda, passMargin, smooth)
		if result == refuted && smooth {
			result = w.passes(lambda, passMargin, false)
		}
		switch result {
		case proved:
			low, s.Coupled.Low = 1/lambda, p.deltaOf(lambda)
		case refuted:
			top = 1 / lambda
		case exhausted:
		}
	}
	margin := max(gap(), passMargin) / 2
	lambda := math.Exp(-margin) / top
	if worse := top == rs.Lo && gap() > passMargin; worse || !(exactly(lambda).Scale(spinodal).Lo > 1) || p.err != nil {
		return
	}
	w.updates = waveBudget
	if length, found := w.sticks(lambda, margin); found {
		s.Coupled.High, s.Length = p.deltaOf(lambda), length
	}
}
