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
	for k, row := range rows { // first, since it also checks the bounds
		sums[k] += dotGo(row[offset+done:], x[done:])
	}
	for k := 0; k < len(rows) && done > 0; {
		if k+rowGroup <= len(rows) {
			dots4AVX2(&sums[k], &rows[k], offset, &x[0], done)
			k += rowGroup
		} else {
			dots1AVX2(&sums[k], &rows[k], offset, &x[0], done)
			k++
		}
	}
}

// AddRows adds Σ weights[k] · rows[k][offset:] to dst.
func AddRows(dst []float32, rows [][]float32, offset int, weights []float64) {
	done := vectorised(len(dst), rowStep)
	for k, row := range rows { // first, since it also checks the bounds
		axpyGo(dst[done:], row[offset+done:], float32(weights[k]))
	}
	for k := 0; k < len(rows) && done > 0; {
		if k+rowGroup <= len(rows) {
			addRows4AVX2(&dst[0], &rows[k], offset, &weights[k], done)
			k += rowGroup
		} else {
			addRows1AVX2(&dst[0], &rows[k], offset, &weights[k], done)
			k++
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

// AddWidened adds scale · src to dst.
func AddWidened(dst []float64, src []float32, scale float64) {
	done := vectorised(len(dst), widenStep)
	addWidenedGo(dst[done:], src[done:], scale)
	if done > 0 {
		addWidenedAVX2(&dst[0], &src[0], scale, done)
	}
}

func dotGo(row, x []float32) (sum float64) {
	row = row[:len(x)]
	for i, value := range x {
		sum += float64(row[i] * value)
	}
	return sum
}

func axpyGo(dst, row []float32, weight float32) {
	row = row[:len(dst)]
	for i := range dst {
		dst[i] += weight * row[i]
	}
}

func addWidenedGo(dst []float64, src []float32, scale float64) {
	for i := range dst {
		dst[i] += scale * float64(src[i])
	}
}
