package kernel

//go:generate go run -C gen ./rows -out ../rows_amd64.s -pkg kernel

// The assembly reads rowGroup rows side by side, rowStep entries at a time, and converts widenStep entries at a time.
const rowGroup, rowStep, widenStep = 4, 16, 4

// vectorised returns how many of n entries the assembly takes. The twins take the rest.
func vectorised(n, step int) int {
	if !useAVX2 {
		return 0
	}
	return n - n%step
}

// A Sweep is one reading of a span of some rows, which does either or both of two jobs.
type Sweep struct {
	// Sum, unless it is nil, gains Σ Weights[k] · row k.
	Sum     []float32
	Weights []float64
	// Dots[k] gains row k · X, unless X is nil. The product is summed in float32, so its rounding grows with the length of X.
	X    []float32
	Dots []float64
}

// Over sweeps the rows from an offset on. Sum and X, if both are given, have one length and do not overlap.
func (s Sweep) Over(rows [][]float32, offset int) { s.over(rows, offset, useAVX512) }

// over is Over with AVX-512 if wide asks for it, which gives the same bits as AVX2.
func (s *Sweep) over(rows [][]float32, offset int, wide bool) {
	n := max(len(s.Sum), len(s.X))
	done := vectorised(n, rowStep)
	for k := 0; n > 0 && k < len(rows); k += rowGroup {
		group := rows[k:min(len(rows), k+rowGroup)]
		for _, row := range group {
			_ = row[offset : offset+n]
		}
		if done < n {
			s.inGo(group, k, offset, done, n)
		}
		if done > 0 {
			sum, weights := starts(s.Sum, s.Weights, n, k, len(group))
			x, dots := starts(s.X, s.Dots, n, k, len(group))
			if wide {
				sweepAVX512(&group[0], len(group), offset, done, sum, weights, x, dots)
			} else {
				sweepAVX2(&group[0], len(group), offset, done, sum, weights, x, dots)
			}
		}
	}
}

// starts returns where a job's vector of n entries and its numbers for a group of rows begin, or nil if it is not asked for.
func starts(vector []float32, numbers []float64, n, first, count int) (*float32, *float64) {
	if vector == nil {
		return nil, nil
	}
	return &vector[:n][0], &numbers[first : first+count][0]
}

// AddSymmetric adds to y the product with x of some consecutive rows of a symmetric matrix, and of their
// mirror images. packed holds count rows from the diagonal on: len(x) entries, then one fewer, and so on.
func AddSymmetric(y, packed, x []float32, count int) {
	for ; count > 0; count -= rowGroup {
		// The first columns go one by one, which leaves whole steps to a sweep.
		n, size := len(x), min(count, rowGroup)
		corner := size + (n-size)%rowStep
		var (
			rows      [rowGroup][]float32
			own, dots [rowGroup]float64
		)
		for i := range size {
			rows[i], own[i], dots[i] = packed[corner-i:n-i], float64(x[i]), addCorner(y[i:corner], packed, x[i:])
			packed = packed[n-i:]
		}
		rest := Sweep{Sum: y[corner:n], Weights: own[:], X: x[corner:], Dots: dots[:]}
		rest.over(rows[:size], 0, useAVX512)
		for i, dot := range dots[:size] {
			y[i] += float32(dot)
		}
		y, x = y[size:], x[size:]
	}
}

// addCorner adds the mirror image of the start of a row, which begins on the diagonal, and returns that start's product with x.
func addCorner(y, row, x []float32) float64 {
	row, x = row[:len(y)], x[:len(y)]
	own, dot := x[0], row[0]*x[0]
	for j := 1; j < len(y); j++ {
		dot += row[j] * x[j]
		y[j] += row[j] * own
	}
	return float64(dot)
}

// inGo sweeps the entries from lo to hi of a group of rows, whose first has the given number.
func (s *Sweep) inGo(group [][]float32, first, offset, lo, hi int) {
	const run = 256 // terms summed in float32, as many as a lane of the assembly has in a few thousand
	var weights, dots [rowGroup]float32
	if s.Sum != nil {
		for k := range group {
			weights[k] = float32(s.Weights[first+k])
		}
	}
	for ; lo < hi; lo += run {
		end := min(hi, lo+run)
		row := func(k int) []float32 { return group[min(k, len(group)-1)][offset+lo : offset+end] } // a short group repeats its last
		switch a, b, c, d := row(0), row(1), row(2), row(3); {
		case s.X == nil:
			addFour(s.Sum[lo:end], &weights, a, b, c, d)
			continue
		case s.Sum == nil:
			dots = dotFour(s.X[lo:end], a, b, c, d)
		default:
			dots = addAndDotFour(s.Sum[lo:end], &weights, s.X[lo:end], a, b, c, d)
		}
		for k := range group {
			s.Dots[first+k] += float64(dots[k])
		}
	}
}

// In the next three, cutting the rows to one length spares the loop its bounds checks.

func addFour(sum []float32, weights *[rowGroup]float32, a, b, c, d []float32) {
	a, b, c, d = a[:len(sum)], b[:len(sum)], c[:len(sum)], d[:len(sum)]
	ofA, ofB, ofC, ofD := weights[0], weights[1], weights[2], weights[3]
	for i := range sum {
		sum[i] += (ofA*a[i] + ofB*b[i]) + (ofC*c[i] + ofD*d[i])
	}
}

func dotFour(x, a, b, c, d []float32) [rowGroup]float32 {
	a, b, c, d = a[:len(x)], b[:len(x)], c[:len(x)], d[:len(x)]
	var onA, onB, onC, onD float32
	for i, value := range x {
		onA, onB, onC, onD = onA+a[i]*value, onB+b[i]*value, onC+c[i]*value, onD+d[i]*value
	}
	return [rowGroup]float32{onA, onB, onC, onD}
}

func addAndDotFour(sum []float32, weights *[rowGroup]float32, x, a, b, c, d []float32) [rowGroup]float32 {
	sum, a, b, c, d = sum[:len(x)], a[:len(x)], b[:len(x)], c[:len(x)], d[:len(x)]
	ofA, ofB, ofC, ofD := weights[0], weights[1], weights[2], weights[3]
	var onA, onB, onC, onD float32
	for i, value := range x {
		p, q, r, s := a[i], b[i], c[i], d[i]
		onA, onB, onC, onD = onA+p*value, onB+q*value, onC+r*value, onD+s*value
		sum[i] += (ofA*p + ofB*q) + (ofC*r + ofD*s)
	}
	return [rowGroup]float32{onA, onB, onC, onD}
}
