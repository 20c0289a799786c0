package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/internal/operand"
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
func (m *Symmetric) Observe(ctx context.Context, signal []float64, channel Channel, seed random.Seed) (err error) {
	if err := operand.Check(m.n, m.n, signal, signal); err != nil {
		return err
	}
	m.Offset = 0
	if m.Unit, err = unitFor(channel, signal, signal); err != nil {
		return err
	}
	return parallel.For(ctx, len(m.panels), func(k int) error {
		p, buffer := m.panels[k], make([]float64, min(drawChunk, m.n))
		for i := p.first; i < p.first+p.count && ctx.Err() == nil; i++ {
			drawRow(m.Upper(i), channel, signal[i]/math.Sqrt(float64(m.n)), signal[i:], m.Unit, buffer, seed.At(i))
		}
		return ctx.Err()
	})
}

// drawChunk is how many entries of a row are drawn at once.
const drawChunk = 1024

// drawRow sets row to Δ/unit times the scores drawn at y = factor · v. The buffer holds a chunk.
func drawRow(row []float32, channel Channel, factor float64, v []float64, unit float64, buffer []float64, seed random.Seed) {
	for lo := 0; lo < len(row); lo += drawChunk {
		y := buffer[:min(drawChunk, len(row)-lo)]
		floats.ScaleTo(y, factor, v[lo:][:len(y)])
		channel.drawScores(row[lo:][:len(y)], y, unit, seed.At(lo))
	}
}

func (c Gaussian) drawScores(dst []float32, y []float64, unit float64, seed random.Seed) {
	seed.FillNormal(dst)
	kernel.AddWidened(y, dst, math.Sqrt(c.Variance))
	kernel.Rescale(dst, y, 1/unit)
}

// With w/Scale = y/Scale + ln(u/(1−u)), tanh(w/(2 Scale)) is a rational function of u and exp(y/Scale).
func (c Logistic) drawScores(dst []float32, y []float64, unit float64, seed random.Seed) {
	floats.Scale(1/c.Scale, y)
	kernel.Exp(y)
	rng, size := seed.Rand(), c.Delta()/c.Scale/unit
	for j, growth := range y {
		u := openUniform(rng)
		dst[j] = float32(size * (1 - 2*(1-u)/(u*growth+1-u)))
	}
}

func (c Student) drawScores(dst []float32, y []float64, unit float64, seed random.Seed) {
	const batch = 256
	size := c.Delta() / unit
	for lo := 0; lo < len(y); lo += batch {
		var (
			pairs   [batch][2]float64
			normals [2 * batch]float32
			growths [batch]float64
		)
		part := y[lo:min(len(y), lo+batch)]
		seed.At(lo).FillNormal(normals[:2*len(part)])
		for j := range part {
			a, b := float64(normals[2*j]), float64(normals[2*j+1])
			pairs[j] = [2]float64{a, (a*a + b*b) / c.Nu}
			growths[j] = pairs[j][1]
		}
		kernel.Exp(growths[:len(part)])
		for j, centre := range part {
			dst[lo+j] = float32(size * c.Score(centre+c.Scale*stretch(pairs[j][0], pairs[j][1], growths[j])))
		}
	}
}

func (c Edges) drawScores(dst []float32, y []float64, unit float64, seed random.Seed) {
	rng, size := seed.Rand(), c.Delta()/unit
	none, rise := size*c.Score(0), size*(c.Score(1)-c.Score(0))
	for j, centre := range y {
		dst[j] = float32(none + rise*c.Sample(rng, centre))
	}
}

// Admits returns an InputError unless the channel is well defined at every y = s_i s_j/√n of the signal.
func Admits(channel Channel, signal []float64) error {
	if err := errs.AtLeast("n", len(signal), 1); err != nil {
		return err
	}
	_, err := unitFor(channel, signal, signal)
	return err
}

// unitFor returns the scale of the scores at y = u_i v_j/√n, or an InputError unless the channel is a law at all of them.
func unitFor(channel Channel, u, v []float64) (float64, error) {
	uLow, uHigh, vLow, vHigh := slices.Min(u), slices.Max(u), slices.Min(v), slices.Max(v)
	corners, root := []float64{uLow * vLow, uLow * vHigh, uHigh * vLow, uHigh * vHigh}, math.Sqrt(float64(len(u)))
	low, high := slices.Min(corners)/root, slices.Max(corners)/root
	if !(max(-low, high) <= math.MaxFloat64) {
		return 1, errs.Input("the signal reaches from %v to %v: give finite entries below 1e150", min(uLow, vLow), max(uHigh, vHigh))
	}
	unit := math.Sqrt(channel.Delta())
	if _, unbounded := channel.(Gaussian); unbounded {
		unit = max(unit, -low, high)
	}
	return unit, channel.check(low, high)
}
