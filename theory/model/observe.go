package model

import (
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// Observe returns a stored observation of the signal. See [Symmetric.Observe].
func Observe(ctx context.Context, signal []float64, channel Channel, seed random.Seed) (*Symmetric, error) {
	m, err := NewSymmetric(len(signal))
	if err != nil {
		return nil, err
	}
	return m, m.Observe(ctx, signal, channel, seed)
}

// Observe overwrites m with Δ times the score of each entry, drawn from the channel at y = s_i s_j/√n.
// For the Gaussian channel that is W itself.
func (m *Symmetric) Observe(ctx context.Context, signal []float64, channel Channel, seed random.Seed) error {
	if err := checkLengths(m.n, signal, signal); err != nil {
		return err
	}
	if err := Admits(channel, signal); err != nil {
		return err
	}
	root, delta, largest := math.Sqrt(float64(m.n)), channel.Delta(), largestMagnitude(signal)
	m.Unit = math.Sqrt(delta)
	fill := func(i int, row []float32) {
		rng := seed.At(i).Rand()
		for j := range row {
			row[j] = float32(m.Unit * channel.Score(channel.Sample(rng, signal[i]*signal[i+j]/root)))
		}
	}
	if _, gaussian := channel.(Gaussian); gaussian {
		m.Unit = max(m.Unit, largest*largest/root)
		noise, spike := math.Sqrt(delta)/m.Unit, largest/root/m.Unit
		clear(m.query)
		if largest > 0 {
			kernel.Narrow(m.query, signal, 1/largest)
		}
		fill = func(i int, row []float32) {
			seed.At(i).FillNormal(row)
			if noise != 1 {
				for j := range row {
					row[j] *= float32(noise)
				}
			}
			if signal[i] != 0 {
				kernel.AddRows(row, [][]float32{m.query}, i, []float64{spike * signal[i]})
			}
		}
	}
	return parallel.For(ctx, len(m.panels), func(k int) error {
		p := m.panels[k]
		for i := p.first; i < p.first+p.count && ctx.Err() == nil; i++ {
			fill(i, m.Upper(i))
		}
		return ctx.Err()
	})
}

// Admits returns an InputError unless the channel is well defined at every y = s_i s_j/√n of the signal.
func Admits(channel Channel, signal []float64) error {
	if err := errs.AtLeast("n", len(signal), 1); err != nil {
		return err
	}
	low, high, root := slices.Min(signal), slices.Max(signal), math.Sqrt(float64(len(signal)))
	largest := max(low*low, high*high)
	if !(largest <= math.MaxFloat64) {
		return errs.Input("the signal reaches from %v to %v: give finite entries below 1e150", low, high)
	}
	return channel.check(min(low*high, low*low, high*high)/root, largest/root)
}
