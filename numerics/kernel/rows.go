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

// AddDots adds rows[k][offset:] · x to sums[k] for every row. Each product is summed in float32, so keep x
// to a few thousand entries.
func AddDots(sums []float64, rows [][]float32, offset int, x []float32) {
	done := vectorised(len(x), rowStep)
	for k := 0; k < len(rows); k += rowGroup {
		group := rows[k:min(len(rows), k+rowGroup)]
		dotsGo(sums[k:][:len(group)], group, offset+done, x[done:]) // first, since it also checks the bounds
		if done > 0 {
			dotsAVX2(&sums[k], &group[0], len(group), offset, &x[0], done)
		}
	}
}

// AddRows adds Σ weights[k] · rows[k][offset:] to dst.
func AddRows(dst []float32, rows [][]float32, offset int, weights []float64) {
	done := vectorised(len(dst), rowStep)
	for k := 0; k < len(rows); k += rowGroup {
		group := rows[k:min(len(rows), k+rowGroup)]
		addRowsGo(dst[done:], group, offset+done, weights[k:][:len(group)]) // first, since it also checks the bounds
		if done > 0 {
			addRowsAVX2(&dst[0], &group[0], len(group), offset, &weights[k], done)
		}
	}
}

// AddSymmetric adds to y the product with x of some consecutive rows of a symmetric matrix, and of their
// mirror images. packed holds count rows from the diagonal on: len(x) entries, then one fewer, and so on.
func AddSymmetric(y, packed, x []float32, count int) {
	for ; count > 0; count -= rowGroup {
		n, rows, done := len(x), min(count, rowGroup), 0
		if rows == rowGroup {
			done = vectorised(n-rowGroup, rowStep)
		}
		size := rows*n - rows*(rows-1)/2
		symmetricGo(y[:n], packed[:size], x, rows, n-done)
		if done > 0 {
			symmetricAVX2(&y[0], &packed[0], &x[0], n-1, n-done, done)
		}
		y, packed, x = y[rows:], packed[size:], x[rows:]
	}
}

// symmetricGo is AddSymmetric for the first columns only.
func symmetricGo(y, packed, x []float32, count, columns int) {
	for i := range count {
		row, own := packed[:columns-i], x[i]
		xs, ys, sum := x[i:][:len(row)], y[i:][:len(row)], float64(row[0]*own)
		for j := 1; j < len(row); j++ {
			sum += float64(row[j] * xs[j])
			ys[j] += row[j] * own
		}
		y[i] += float32(sum)
		packed = packed[len(x)-i:]
	}
}

// padded returns a span of each row of a group. A group that is short repeats its last row.
func padded(group [][]float32, offset, length int) (a, b, c, d []float32) {
	last := len(group) - 1
	return group[0][offset:][:length], group[min(1, last)][offset:][:length], group[min(2, last)][offset:][:length], group[last][offset:][:length]
}

func dotsGo(sums []float64, group [][]float32, offset int, x []float32) {
	const run = 256 // terms summed in float32, as many as a lane of the assembly has in a few thousand
	for lo := 0; lo == 0 || lo < len(x); lo += run {
		part := x[lo:min(len(x), lo+run)]
		a, b, c, d := padded(group, offset+lo, len(part))
		a, b, c, d = a[:len(part)], b[:len(part)], c[:len(part)], d[:len(part)] // spares the loop its bounds checks
		var onA, onB, onC, onD float32
		for i, value := range part {
			onA, onB, onC, onD = onA+a[i]*value, onB+b[i]*value, onC+c[i]*value, onD+d[i]*value
		}
		for k, sum := range []float32{onA, onB, onC, onD}[:len(sums)] {
			sums[k] += float64(sum)
		}
	}
}

func addRowsGo(dst []float32, group [][]float32, offset int, weights []float64) {
	var narrow [rowGroup]float32
	for k, weight := range weights {
		narrow[k] = float32(weight)
	}
	a, b, c, d := padded(group, offset, len(dst))
	a, b, c, d = a[:len(dst)], b[:len(dst)], c[:len(dst)], d[:len(dst)] // spares the loop its bounds checks
	onA, onB, onC, onD := narrow[0], narrow[1], narrow[2], narrow[3]
	for i := range dst {
		dst[i] += (onA*a[i] + onB*b[i]) + (onC*c[i] + onD*d[i])
	}
}
