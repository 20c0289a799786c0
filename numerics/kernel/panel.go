package kernel

import "unsafe"

//go:generate go run -C gen ./panel -out ../panel_amd64.s -pkg kernel

// Lanes is the width of a Panel.
const Lanes = 16

// A Panel is a strip of a matrix's columns, row by row. A matrix that is built as panels can be multiplied as it lies.
type Panel [][Lanes]float64

type row = [Lanes]float64

// panelKernels are the kernels on panels for one kind of processor. No count is 0.
type panelKernels struct {
	addProduct    func(c, a, b *row, depth int)
	multiplyAbove func(dst, by *row, least float64, rows int)
	kronecker     func(dst, low, high *row, least float64, lows, highs int)
	marginals     func(low, high, joint *row, lows, highs int)
}

// AddProduct adds aᵀb to the first Lanes rows of c. It takes as many rows of b as a has.
func AddProduct(c, a, b Panel) {
	panelForms[0].addProduct(&c[:Lanes][0], &a[0], &b[:len(a)][0], len(a))
}

// MultiplyAbove multiplies dst by the same rows of by, entry by entry, with 0 for the products below least.
func MultiplyAbove(dst, by Panel, least float64) {
	panelForms[0].multiplyAbove(&dst[:len(by)][0], &by[0], least, len(by))
}

// Kronecker sets row h·len(low) + l of dst to low[l] times high[h], entry by entry, with 0 for the products below least.
func Kronecker(dst, low, high Panel, least float64) {
	panelForms[0].kronecker(&dst[:len(low)*len(high)][0], &low[0], &high[0], least, len(low), len(high))
}

// Marginals sets low[l] to the sum over h, and high[h] to the sum over l, of the rows h·len(low) + l of joint.
func Marginals(low, high, joint Panel) {
	clear(low)
	panelForms[0].marginals(&low[0], &high[0], &joint[:len(low)*len(high)][0], len(low), len(high))
}

var panelsInGo = panelKernels{addProductGo, multiplyAboveGo, kroneckerGo, marginalsGo}

// addProductGo adds four rows of b at a time to two of c. The eight factors stay in registers, and no sum waits for another.
func addProductGo(firstC, firstA, firstB *row, depth int) {
	const stride = 4
	c, a, b := (*[Lanes]row)(unsafe.Slice(firstC, Lanes)), unsafe.Slice(firstA, depth), unsafe.Slice(firstB, depth)
	for ; len(a) >= stride; a, b = a[stride:], b[stride:] {
		x, y := (*[stride]row)(a), (*[stride]row)(b)
		for i := 0; i < Lanes; i += 2 {
			p0, p1, p2, p3 := x[0][i], x[1][i], x[2][i], x[3][i]
			q0, q1, q2, q3 := x[0][i+1], x[1][i+1], x[2][i+1], x[3][i+1]
			p, q := &c[i], &c[i+1]
			for j := range Lanes {
				y0, y1, y2, y3 := y[0][j], y[1][j], y[2][j], y[3][j]
				p[j] += p0*y0 + p1*y1 + p2*y2 + p3*y3
				q[j] += q0*y0 + q1*y1 + q2*y2 + q3*y3
			}
		}
	}
	for k := range a {
		for i, factor := range &a[k] {
			for j, entry := range &b[k] {
				c[i][j] += factor * entry
			}
		}
	}
}

func multiplyAboveGo(firstDst, firstBy *row, least float64, rows int) {
	dst, by := unsafe.Slice(firstDst, rows), unsafe.Slice(firstBy, rows)
	for i := range by {
		multiplyRows(&dst[i], &dst[i], &by[i], least)
	}
}

func kroneckerGo(firstDst, firstLow, firstHigh *row, least float64, lows, highs int) {
	dst, low, high := unsafe.Slice(firstDst, lows*highs), unsafe.Slice(firstLow, lows), unsafe.Slice(firstHigh, highs)
	for h := range high {
		for l := range low {
			multiplyRows(&dst[h*lows+l], &low[l], &high[h], least)
		}
	}
}

func multiplyRows(dst, a, b *row, least float64) {
	for lane := range Lanes {
		dst[lane] = a[lane] * b[lane]
		if dst[lane] < least {
			dst[lane] = 0
		}
	}
}

func marginalsGo(firstLow, firstHigh, firstJoint *row, lows, highs int) {
	low, high, joint := unsafe.Slice(firstLow, lows), unsafe.Slice(firstHigh, highs), unsafe.Slice(firstJoint, lows*highs)
	clear(high)
	for h := range high {
		for l := range low {
			for lane, x := range &joint[h*lows+l] {
				low[l][lane] += x
				high[h][lane] += x
			}
		}
	}
}
