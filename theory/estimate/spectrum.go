package estimate

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/lanczos"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/model"
)

// spectrum is what the top eigenpair, and the entries that it leaves, say of a matrix W.
type spectrum struct {
	top      lanczos.Pair
	total    float64 // the mean square of the entries off the diagonal
	noise    float64 // the same once the top pair is taken out, which estimates Δ
	unevenly float64 // the relative spread of the noise variance between rows, beyond what chance gives
}

// noiseEdge bounds the top eigenvalue of noise of unit variance: (λ/√n − 2)·n^⅔ has the Tracy–Widom law,
// which passes 4 with probability 2e-4.
func noiseEdge(n int) float64 {
	return math.Sqrt(float64(n)) * (2 + 4*math.Pow(float64(n), -2.0/3))
}

func (s spectrum) hasOutlier() bool {
	return s.top.Value > noiseEdge(len(s.top.Vector))*math.Sqrt(s.total)
}

func analyseSpectrum(ctx context.Context, m *model.Symmetric, total float64, seed random.Seed) (s spectrum, err error) {
	s.total = total
	// An error ε in the eigenvector passes for noise of ε² times the total, so faint noise needs a second round.
	for _, tolerance := range []float64{1e-3, 1e-7} {
		if s.top, err = lanczos.Top(ctx, m, lanczos.Options{Tolerance: tolerance, MaxSteps: 1000, Seed: seed}); err != nil {
			return s, err
		}
		if s.noise, s.unevenly, err = residuals(ctx, m, s.top); err != nil || s.noise > 1e-2*total {
			break
		}
	}
	// The fitted eigenvector takes n of the n(n−1)/2 degrees of freedom.
	n := float64(m.Dim())
	s.noise *= (n - 1) / max(1, n-3)
	return s, err
}

// residuals returns the mean square of W − λuuᵀ off the diagonal, and its excess relative spread between rows.
func residuals(ctx context.Context, m *model.Symmetric, top lanczos.Pair) (square, unevenly float64, err error) {
	const groups = 16
	n := m.Dim()
	u := [][]float32{make([]float32, n)}
	if top.Value != 0 {
		kernel.Rescale(u[0], top.Vector, 1)
	}
	// Entry n of a group's sums is the sum of fourth powers.
	parts, err := parallel.Map(ctx, groups, func(g int) ([]float64, error) {
		sums, buffer := make([]float64, n+1), make([]float32, n)
		for i := g; i < n-1 && ctx.Err() == nil; i += groups {
			row := buffer[:copy(buffer, m.Upper(i)[1:])]
			if top.Value != 0 {
				kernel.AddRows(row, u, i+1, []float64{-top.Value / m.Unit * top.Vector[i]})
			}
			var second, fourth float64
			columns := sums[i+1:][:len(row)]
			for j, entry := range row {
				power := float64(entry) * float64(entry)
				second, fourth, columns[j] = second+power, fourth+power*power, columns[j]+power
			}
			sums[i], sums[n] = sums[i]+second, sums[n]+2*fourth
		}
		return sums, ctx.Err()
	})
	if err != nil {
		return 0, 0, err
	}
	for _, part := range parts[1:] {
		floats.Add(parts[0], part)
	}
	floats.Scale(1/float64(n-1), parts[0])
	square, spread := stat.MeanVariance(parts[0][:n], nil)
	// Chance alone gives a row's mean square the variance Var(r²)/n, and a sample variance errs by √(2/n).
	chance := (parts[0][n]/float64(n) - square*square) / float64(n-1) * (1 + 5*math.Sqrt(2/float64(n)))
	if spread > chance && square > 0 {
		unevenly = math.Sqrt(spread-chance) / square
	}
	return square * m.Unit * m.Unit, unevenly, nil
}

// misfit returns what the spectrum has against one positive spike in noise of one variance, or "".
func (s spectrum) misfit(ctx context.Context, m *model.Symmetric, noise float64, seed random.Seed) (string, error) {
	// Below this spread, treating the rows alike changes the error by a few percent at most.
	const mostUneven = 0.15
	if noise <= s.noise && s.unevenly > mostUneven {
		return fmt.Sprintf("the noise variance differs by %.0f%% between rows: scale the rows and columns to one variance", 100*s.unevenly), nil
	}
	edge := noiseEdge(m.Dim()) * math.Sqrt(noise)
	rest := &remainder{m, s.top.Vector, 1 / edge, make([]float64, m.Dim()), make([]float64, m.Dim())}
	if !s.hasOutlier() {
		rest.without = make([]float64, m.Dim())
	}
	// A Ritz value never exceeds the eigenvalue, so a loose tolerance raises no false alarm.
	other, err := lanczos.Top(ctx, rest, lanczos.Options{Tolerance: 0.02, Seed: seed})
	if err != nil || other.Value <= 1 {
		return "", err
	}
	if peak := floats.MaxIdx(floats.MulTo(rest.query, other.Vector, other.Vector)); rest.query[peak] > 0.2 && m.Dim() > 100 {
		return fmt.Sprintf("row %d has entries far beyond the noise's size: clip them, as the model's noise has light tails", peak+1), nil
	}
	if err := m.Apply(ctx, rest.image, other.Vector); err != nil {
		return "", err
	}
	if floats.Dot(rest.image, other.Vector) < 0 {
		return fmt.Sprintf("a negative eigenvalue lies %.3g times as far out as noise reaches: if the signal is −s sᵀ, negate the matrix", math.Sqrt(other.Value)), nil
	}
	return fmt.Sprintf("a second eigenvalue lies %.3g times as far out as noise reaches: the signal's rank is above one, a constant was added, or the noise is not independent", math.Sqrt(other.Value)), nil
}

// remainder is the square of scale · W on the complement of one vector, so its top is W's furthest eigenvalue
// there, on either side.
type remainder struct {
	model.Operator
	without      []float64
	scale        float64
	query, image []float64
}

func (r *remainder) Apply(ctx context.Context, dst, x []float64) error {
	floats.AddScaledTo(r.query, x, -floats.Dot(x, r.without), r.without)
	for _, product := range [][2][]float64{{r.image, r.query}, {dst, r.image}} {
		if err := r.Operator.Apply(ctx, product[0], product[1]); err != nil {
			return err
		}
		floats.AddScaled(product[0], -floats.Dot(product[0], r.without), r.without)
		floats.Scale(r.scale, product[0])
	}
	return nil
}

// meanSquare returns the mean square of the entries off the diagonal and on it.
func meanSquare(ctx context.Context, m *model.Symmetric) (off, on float64, err error) {
	n := m.Dim()
	rows, err := parallel.Map(ctx, n, func(i int) (float64, error) {
		sum := []float64{0}
		for row := m.Upper(i)[1:]; len(row) > 0; row = row[min(len(row), parallel.Span):] {
			kernel.AddDots(sum, [][]float32{row}, 0, row[:min(len(row), parallel.Span)])
		}
		return sum[0], nil
	})
	for i := range n {
		on += m.At(i, i) * m.At(i, i) / float64(n)
	}
	return 2 * floats.Sum(rows) / float64(n) / float64(n-1) * m.Unit * m.Unit, on, err
}
