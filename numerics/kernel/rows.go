package kernel

// AddDots adds rows[k][offset:] · x to sums[k] for every row. Each product is summed in float32, so keep x
// to a few thousand entries.
func AddDots(sums []float64, rows [][]float32, offset int, x []float32) {
	for k, row := range rows {
		sums[k] += float64(dotGo(row[offset:], x))
	}
}

// AddRows adds Σ weights[k] · rows[k][offset:] to dst.
func AddRows(dst []float32, rows [][]float32, offset int, weights []float64) {
	for k, row := range rows {
		axpyGo(dst, row[offset:], float32(weights[k]))
	}
}

// AddSymmetric adds to y the product with x of some consecutive rows of a symmetric matrix, and of their
// mirror images. packed holds count rows from the diagonal on: len(x) entries, then one fewer, and so on.
func AddSymmetric(y, packed, x []float32, count int) {
	for i := range count {
		row := packed[:len(x)-i]
		y[i] += dotGo(row, x[i:])
		axpyGo(y[i+1:], row[1:], x[i])
		packed = packed[len(row):]
	}
}

// Narrow sets dst to scale · src. Results below 2⁻⁴⁰ become zero, since subnormal products are slow.
func Narrow(dst []float32, src []float64, scale float64) {
	for i, x := range src {
		if x *= scale; -0x1p-40 < x && x < 0x1p-40 {
			x = 0
		}
		dst[i] = float32(x)
	}
}

// AddWidened adds scale · src to dst.
func AddWidened(dst []float64, src []float32, scale float64) {
	for i := range dst {
		dst[i] += scale * float64(src[i])
	}
}

func dotGo(row, x []float32) float32 {
	sum := 0.0
	for i, value := range x {
		sum += float64(row[i] * value)
	}
	return float32(sum)
}

func axpyGo(dst, row []float32, weight float32) {
	row = row[:len(dst)]
	for i := range dst {
		dst[i] += weight * row[i]
	}
}
