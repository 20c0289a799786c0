package model

import (
	"cmp"
	"context"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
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
	blocks []*block
	store  arena
}

// CoupledBytes is the most memory that a coupled observation takes for this many products.
func CoupledBytes(r ring.Ring, n, products int) float64 {
	return float64(r.Blocks()) * float64(r.Window()+1) * (LazyBytes(n, products) + 400)
}

// Reset makes m a new observation of the signal, which has one slice a block, in the memory of the old one.
// The zero Coupled may be Reset.
func (m *Coupled) Reset(r ring.Ring, signal [][]float64, delta float64, seed random.Seed) error {
	if err := errs.Positive("Δ", delta); err != nil {
		return err
	}
	if len(signal) != r.Blocks() || 2*r.Window() >= r.Blocks() || len(signal[0]) == 0 {
		return errs.Input("the signal has %d blocks, for a ring of %d with window %d: give one for each, none empty, and more than 2w",
			len(signal), r.Blocks(), r.Window())
	}
	m.ring, m.signal, m.blocks, m.store.used = r, signal, make([]*block, r.Blocks()), 0
	for mu := range m.blocks {
		m.blocks[mu] = new(block)
	}
	for mu, b := range m.blocks {
		for distance, weight := range r.Weights {
			if !(weight >= 0) {
				return errs.Input("the coupling at distance %d is %v: give 0 or more", distance, weight)
			}
			connect(b, m.blocks[r.Wrap(mu+distance)], math.Sqrt(weight*delta), seed.At(mu).At(distance))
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
	for mu, b := range m.blocks {
		if err := cmp.Or(checkLengths(n, dst[mu], x[mu]), checkLengths(n, m.signal[mu], x[mu]), b.open(ctx, dst[mu])); err != nil {
			return err
		}
	}
	overlaps := make([]float64, len(m.blocks))
	for nu, b := range m.blocks {
		norm, overlap, err := normAndDot(ctx, x[nu], m.signal[nu])
		if err == nil && norm > 0 {
			err = b.query(ctx, x[nu], norm, &m.store)
		}
		if err != nil {
			return err
		}
		overlaps[nu] = overlap / math.Sqrt(float64(n))
	}
	return parallel.For(ctx, len(m.blocks), func(mu int) error {
		return m.blocks[mu].settle(ctx, m.ring.Average(overlaps, mu), m.signal[mu])
	})
}
