package kernel

import "sync"

//go:generate go run -C gen ./gemm -out ../gemm_amd64.s -pkg kernel

// A tile of the product is summed in registers. A block of the left factor stays in the second-level
// cache, and two panels of the right one, each tileColumns wide, in the first.
const (
	tileRows, tileColumns = 4, 8
	blockRows, blockDepth = 256, 128
)

// Strided is a matrix whose entry (i, j) is Data[i·RowStep + j·ColumnStep].
type Strided struct {
	Data                               []float64
	Rows, Columns, RowStep, ColumnStep int
}

// T returns the transpose, which shares m's data.
func (m Strided) T() Strided { return Strided{m.Data, m.Columns, m.Rows, m.ColumnStep, m.RowStep} }

// Slice returns count rows from the first, or as many as there are.
func (m Strided) Slice(first, count int) Strided {
	return Strided{m.Data[first*m.RowStep:], min(count, m.Rows-first), m.Columns, m.RowStep, m.ColumnStep}
}

type gemmScratch struct {
	left  [blockRows * blockDepth]float64
	right [2 * tileColumns * blockDepth]float64
}

var gemmScratches = sync.Pool{New: func() any { return new(gemmScratch) }}

// Gemm sets c, row by row, to the product ab. It uses one core.
func Gemm(c []float64, a, b Strided) {
	scratch := gemmScratches.Get().(*gemmScratch)
	defer gemmScratches.Put(scratch)
	width := b.Columns
	clear(c[:a.Rows*width])
	for top := 0; top < a.Rows; top += blockRows {
		block := a.Slice(top, blockRows)
		for k := 0; k < a.Columns; k += blockDepth {
			left, right := block.T().Slice(k, blockDepth).T(), b.Slice(k, blockDepth).T()
			depth := left.Columns
			for i := 0; i < left.Rows; i += tileRows {
				interleave(scratch.left[i*depth:], left.Slice(i, tileRows), tileRows)
			}
			for j := 0; j < width; j += 2 * tileColumns {
				for panel := 0; panel < min(2*tileColumns, width-j); panel += tileColumns {
					interleave(scratch.right[panel*depth:], right.Slice(j+panel, tileColumns), tileColumns)
				}
				for i := 0; i < left.Rows; i += 2 * tileRows {
					corner := Strided{c[(top+i)*width+j:], min(2*tileRows, left.Rows-i), min(2*tileColumns, width-j), width, 1}
					addFourTiles(corner, scratch.left[i*depth:], scratch.right[:], depth)
				}
			}
		}
	}
}

// addFourTiles is addTile for two panels of each factor. AVX-512 takes them at once, and gives the same bits.
func addFourTiles(c Strided, a, b []float64, depth int) {
	if useAVX512 && c.Rows == 2*tileRows && c.Columns == 2*tileColumns {
		gemmFourTilesAVX512(&c.Data[0], c.RowStep, &a[0], &b[0], depth)
		return
	}
	for i := 0; i < c.Rows; i += tileRows {
		for j := 0; j < c.Columns; j += tileColumns {
			addTile(Strided{c.Data[i*c.RowStep+j:], min(tileRows, c.Rows-i), min(tileColumns, c.Columns-j), c.RowStep, 1}, a[i*depth:], b[j*depth:], depth)
		}
	}
}

// interleave writes m column by column, each padded with zeros to the height.
func interleave(packed []float64, m Strided, height int) {
	if m.Rows < height {
		clear(packed[:height*m.Columns])
	}
	i, data, down, across := 0, m.Data, m.RowStep, m.ColumnStep
	for ; i+4 <= m.Rows && down == 1; i += 4 {
		for j := range m.Columns {
			to, from := (*[4]float64)(packed[j*height+i:]), (*[4]float64)(data[i+j*across:])
			to[0], to[1], to[2], to[3] = from[0], from[1], from[2], from[3]
		}
	}
	for ; i+4 <= m.Rows && across == 1; i += 4 {
		first := data[i*down:][:m.Columns]
		second, third, fourth := data[(i+1)*down:][:len(first)], data[(i+2)*down:][:len(first)], data[(i+3)*down:][:len(first)]
		for j, x := range first {
			to := (*[4]float64)(packed[j*height+i:])
			to[0], to[1], to[2], to[3] = x, second[j], third[j], fourth[j]
		}
	}
	for ; i < m.Rows; i++ {
		for j := range m.Columns {
			packed[j*height+i] = data[i*down+j*across]
		}
	}
}

// addTile adds the product of two interleaved panels to c, which is a tile or the corner of one.
func addTile(c Strided, a, b []float64, depth int) {
	if c.Rows == tileRows && c.Columns == tileColumns {
		gemmTile(c.Data, c.RowStep, a, b, depth)
		return
	}
	var whole [tileRows * tileColumns]float64
	gemmTile(whole[:], tileColumns, a, b, depth)
	for i := range c.Rows {
		for j := range c.Columns {
			c.Data[i*c.RowStep+j] += whole[i*tileColumns+j]
		}
	}
}

func gemmTile(c []float64, stride int, a, b []float64, depth int) {
	if useAVX2 {
		gemmTileAVX2(&c[0], stride, &a[0], &b[0], depth)
		return
	}
	gemmTileGo(c, stride, a, b, depth)
}

func gemmTileGo(c []float64, stride int, a, b []float64, depth int) {
	for i := range tileRows {
		var s0, s1, s2, s3, s4, s5, s6, s7 float64
		for k := range depth {
			x, y := a[k*tileRows+i], (*[tileColumns]float64)(b[k*tileColumns:])
			s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
			s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
		}
		for j, sum := range [...]float64{s0, s1, s2, s3, s4, s5, s6, s7} {
			c[i*stride+j] += sum
		}
	}
}

// MultiplyAbove sets dst to the products of a and b, entry by entry, with 0 for those below least. It takes its length from b.
func MultiplyAbove(dst, a, b []float64, least float64) {
	dst, a = dst[:len(b)], a[:len(b)]
	done := vectorised(len(b), 4)
	if done > 0 {
		multiplyAboveAVX2(&dst[0], &a[0], &b[0], least, done)
	}
	for i := done; i < len(b); i++ {
		if dst[i] = a[i] * b[i]; dst[i] < least {
			dst[i] = 0
		}
	}
}
