package kernel

//go:generate go run -C gen ./panel -out ../panel_amd64.s -pkg kernel

// Lanes is the width of a Panel.
const Lanes = 16

// A Panel is a strip of a matrix's columns, row by row. A matrix that is built as panels can be multiplied as it lies.
type Panel [][Lanes]float64

// AddProduct adds aᵀb to the first Lanes rows of c. The factors have the same number of rows, at least one.
// AVX-512 gives the same bits as AVX2.
func AddProduct(c, a, b Panel) {
	c, b = c[:Lanes], b[:len(a)]
	switch {
	case useAVX512:
		addProductAVX512(&c[0][0], &a[0][0], &b[0][0], len(a))
	case useAVX2:
		addProductAVX2(&c[0][0], &a[0][0], &b[0][0], len(a))
	default:
		addProductGo(c, a, b)
	}
}

func addProductGo(c, a, b Panel) {
	b = b[:len(a)]
	for i := range Lanes {
		for j := 0; j < Lanes; j += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float64
			for k := range a {
				x, y := a[k][i], (*[8]float64)(b[k][j:])
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
			}
			for lane, sum := range [...]float64{s0, s1, s2, s3, s4, s5, s6, s7} {
				c[i][j+lane] += sum
			}
		}
	}
}

// MultiplyAbove multiplies dst by the same rows of by, entry by entry, with 0 for the products below least.
func MultiplyAbove(dst, by Panel, least float64) {
	dst = dst[:len(by)]
	if useAVX2 {
		multiplyAboveAVX2(&dst[0][0], &by[0][0], least, len(by))
		return
	}
	multiplyAboveGo(dst, by, least)
}

func multiplyAboveGo(dst, by Panel, least float64) {
	for i := range by {
		multiplyRows(&dst[i], &dst[i], &by[i], least)
	}
}

// Kronecker sets row h·len(low) + l of dst to low[l] times high[h], entry by entry, with 0 for the products below least.
func Kronecker(dst, low, high Panel, least float64) {
	dst = dst[:len(low)*len(high)]
	if useAVX2 {
		kroneckerAVX2(&dst[0][0], &low[0][0], &high[0][0], least, len(low), len(high))
		return
	}
	kroneckerGo(dst, low, high, least)
}

func kroneckerGo(dst, low, high Panel, least float64) {
	for h := range high {
		for l := range low {
			multiplyRows(&dst[h*len(low)+l], &low[l], &high[h], least)
		}
	}
}

func multiplyRows(dst, a, b *[Lanes]float64, least float64) {
	for lane := range Lanes {
		if dst[lane] = a[lane] * b[lane]; dst[lane] < least {
			dst[lane] = 0
		}
	}
}

// Marginals sets low[l] to the sum over h, and high[h] to the sum over l, of the rows h·len(low) + l of joint.
func Marginals(low, high, joint Panel) {
	joint = joint[:len(low)*len(high)]
	clear(low)
	if useAVX2 {
		marginalsAVX2(&low[0][0], &high[0][0], &joint[0][0], len(low), len(high))
		return
	}
	marginalsGo(low, high, joint)
}

func marginalsGo(low, high, joint Panel) {
	clear(high)
	for h := range high {
		for l := range low {
			for lane, x := range &joint[h*len(low)+l] {
				low[l][lane] += x
				high[h][lane] += x
			}
		}
	}
}
