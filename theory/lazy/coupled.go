package lazy

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/internal/operand"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// Coupled is a lazy observation of the spatially coupled model, whose block μν is
//
//	W_μν = s_μ s_νᵀ √(Λ_μν/n) + √Δ Z_μν.
//
// Blocks with Λ_μν = 0 are pure noise and are never drawn. After an error it must be Reset.
type Coupled struct {
	ring   ring.Ring
	signal [][]float64
	noise  float64 // √Δ
	blocks []*block
	// amplitudes holds √Λ_μν for each link.
	amplitudes map[*link]float64
	store      arena
}

// CoupledBytes is the most memory that a coupled observation takes for this many products.
func CoupledBytes(r ring.Ring, n, products int) float64 {
	return float64(r.Blocks()) * float64(r.Window()+1) * (Bytes(n, products) + 400)
}

// Reset makes m a new observation of the signal, which has one slice a block, in the memory of the old one.
// The zero Coupled may be Reset.
func (m *Coupled) Reset(r ring.Ring, signal [][]float64, delta float64, seed random.Seed) (err error) {
	if err := errs.Positive("Δ", delta); err != nil {
		return err
	}
	if len(signal) != r.Blocks() || 2*r.Window() >= r.Blocks() || len(signal[0]) == 0 {
		return errs.Input("the signal has %d blocks, for a ring of %d with window %d: give one for each, none empty, and more than 2w",
			len(signal), r.Blocks(), r.Window())
	}
	m.ring, m.signal, m.noise = r, signal, math.Sqrt(delta)
	m.blocks, m.amplitudes = make([]*block, r.Blocks()), map[*link]float64{}
	m.store.reset(len(signal[0]))
	for mu := range m.blocks {
		if m.blocks[mu], err = newBlock(&m.store); err != nil {
			return err
		}
	}
	for mu, b := range m.blocks {
		for distance, weight := range r.Weights {
			if !(weight >= 0) {
				return errs.Input("the coupling at distance %d is %v: give 0 or more", distance, weight)
			}
			l := connect(b, m.blocks[r.Wrap(mu+distance)], seed.At(mu).At(distance))
			m.amplitudes[l], m.amplitudes[l.transpose] = math.Sqrt(weight), math.Sqrt(weight)
		}
	}
	return nil
}

// Apply sets dst[μ] to Σ_ν √Λ_μν W_μν x[ν].
func (m *Coupled) Apply(ctx context.Context, dst, x [][]float64) error {
	if len(dst) != len(m.blocks) || len(x) != len(m.blocks) {
		return errs.Input("the vectors have %d and %d blocks: give %d, as the ring has", len(dst), len(x), len(m.blocks))
	}
	n := len(m.signal[0])
	norms, overlaps := make([]float64, len(m.blocks)), make([]float64, len(m.blocks))
	units := make(map[*block]float64, len(m.blocks)) // the largest norm that reaches each block, so that its noise fits float32
	for nu, b := range m.blocks {
		err := cmp.Or(operand.Check(n, n, dst[nu], x[nu]), operand.Check(n, n, m.signal[nu], x[nu]))
		if err == nil {
			norms[nu], overlaps[nu], err = operand.NormAndDot(ctx, x[nu], m.signal[nu])
		}
		if err != nil {
			return err
		}
		for _, l := range b.links {
			units[l.to] = max(units[l.to], norms[nu])
		}
	}
	for nu, b := range m.blocks {
		if norms[nu] == 0 {
			continue
		}
		gain := func(l *link) float64 { return m.amplitudes[l] * norms[nu] / units[l.to] }
		if err := b.query(ctx, x[nu], norms[nu], gain); err != nil {
			return err
		}
	}
	return parallel.For(ctx, len(m.blocks), func(mu int) error {
		b := m.blocks[mu]
		return b.settle(ctx, dst[mu], m.noise*units[b], m.ring.Average(overlaps, mu)/math.Sqrt(float64(n)), m.signal[mu])
	})
}
