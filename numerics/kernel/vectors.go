package kernel

//go:generate go run -C gen ./vectors -out ../vectors_amd64.s -pkg kernel

// vectorStep is how many entries of a float64 vector the assembly takes at a time.
const vectorStep = 16

// Products returns x·x and x·y.
func Products(x, y []float64) (square, product float64) {
	var sums [2]float64
	done := vectorised(len(x), vectorStep)
	y = y[:len(x)]
	if done > 0 {
		productsAVX2(&sums[0], &x[0], &y[0], done)
	}
	// The odd entries have sums of their own, so that no addition waits for the last.
	square, product = sums[0], sums[1]
	var oddSquare, oddProduct float64
	for i := done + 1; i < len(x); i += 2 {
		square, product = square+x[i-1]*x[i-1], product+x[i-1]*y[i-1]
		oddSquare, oddProduct = oddSquare+x[i]*x[i], oddProduct+x[i]*y[i]
	}
	if last := len(x) - 1; len(x)%2 == 1 {
		square, product = square+x[last]*x[last], product+x[last]*y[last]
	}
	return square + oddSquare, product + oddProduct
}

// Compare returns the sums of (x − y)², (x + y)², x y, x² and y².
func Compare(x, y []float64) (sums [5]float64) {
	done := vectorised(len(x), vectorStep)
	y = y[:len(x)]
	if done > 0 {
		compareAVX2(&sums[0], &x[0], &y[0], done)
	}
	apart, opposed, product, xSquare, ySquare := sums[0], sums[1], sums[2], sums[3], sums[4]
	for i := done; i < len(x); i++ {
		a, b := x[i], y[i]
		apart, opposed = apart+(a-b)*(a-b), opposed+(a+b)*(a+b)
		product, xSquare, ySquare = product+a*b, xSquare+a*a, ySquare+b*b
	}
	return [5]float64{apart, opposed, product, xSquare, ySquare}
}

// Combine sets dst to a x + b y. It may be either of them.
func Combine[T float32 | float64](dst []float64, a float64, x []T, b float64, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	done := vectorised(len(dst), vectorStep)
	if done > 0 {
		switch first := any(&x[0]).(type) {
		case *float32:
			combine32AVX2(&dst[0], a, first, b, &y[0], done)
		case *float64:
			combine64AVX2(&dst[0], a, first, b, &y[0], done)
		}
	}
	for i := done; i < len(dst); i++ {
		dst[i] = a*float64(x[i]) + b*y[i]
	}
}

// AddWidened adds scale · src to dst.
func AddWidened(dst []float64, src []float32, scale float64) { Combine(dst, scale, src, 1, dst) }
