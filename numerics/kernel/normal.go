package kernel

import (
	"math"
	"math/bits"
	"slices"
	"sync"
)

//go:generate go run -C gen ./normal -out ../normal_amd64.s -pkg kernel

// NormalState holds four xoshiro256++ generators (Blackman and Vigna, 2021), by word and then by lane.
// Fill it with random bits.
type NormalState [4][4]uint64

// normalBatch is how many draws come at once: a pair from each half of each lane.
const normalBatch = 16

// Fill sets dst to independent N(0,1) draws. They reach 9.3, beyond which lies a probability of 1e-20.
//
// It is the Box–Muller transform. The radius is √(−2 ln u), from a u of 62 bits. The angle lies in [−π/2, π/2], and one
// more bit mirrors it.
func (s *NormalState) Fill(dst []float32) {
	whole := len(dst) - len(dst)%normalBatch
	s.fillBatches(dst[:whole])
	if whole < len(dst) {
		var batch [normalBatch]float32
		s.fillBatches(batch[:])
		copy(dst[whole:], batch[:])
	}
}

func (s *NormalState) fillBatches(dst []float32) {
	if useAVX2 && len(dst) > 0 {
		normalsAVX2(&dst[0], s, len(dst))
		return
	}
	s.normalsGo(dst)
}

// The twin takes the logarithm and the angle from tables, where the assembly sums long series.
const knotBits = 8

// normalKnots holds, for the j-th of 256 equal parts of [1, 2) and of [−π/2, π/2), the values at the upper end of the one
// and in the middle of the other.
var normalKnots = sync.OnceValue(func() *[1 << knotBits]normalKnot {
	knots := new([1 << knotBits]normalKnot)
	for j := range knots {
		end := 1 + float64(j+1)/(1<<knotBits)
		sin, cos := math.Sincos((float64(int8(j)) + 0.5) * math.Pi / (1 << knotBits))
		knots[j] = normalKnot{float32(1 / end), float32(-2 * math.Log(end/2)), float32(sin), float32(cos)}
	}
	return knots
})

type normalKnot struct{ inverse, minusTwoLogHalf, sin, cos float32 }

// normalsGo works in stages of short loops, so that the processor overlaps many rounds of each.
func (s *NormalState) normalsGo(dst []float32) {
	const pairs, mantissaBits = 256, 23
	const belowKnot = 1<<(mantissaBits-knotBits) - 1
	var (
		coarse, fine, turn [pairs]uint32
		radii              [pairs]float32
	)
	knots := normalKnots()
	for chunk := range slices.Chunk(dst, 2*pairs) {
		count := len(chunk) / 2
		for lane := range 4 {
			g := s.lane(lane)
			for k := 2 * lane; k < count-1; k += normalBatch / 2 {
				var bits uint64
				bits, g = g.next()
				coarse[k], coarse[k+1] = uint32(bits), uint32(bits>>32)
				bits, g = g.next()
				fine[k], fine[k+1] = uint32(bits), uint32(bits>>32)
				bits, g = g.next()
				turn[k], turn[k+1] = uint32(bits), uint32(bits>>32)
			}
			s[0][lane], s[1][lane], s[2][lane], s[3][lane] = g.a, g.b, g.c, g.d
		}
		for k := range radii[:count] {
			// The float32 just under u is 2^−e times a number in [½, 1), and u = 2^−e·(end/2)·(1 − t) for that number's knot.
			under := math.Float32bits(float32(int64(coarse[k]>>1)<<32|int64(fine[k]|1))) - 1
			e, knot := int32(126+63-under>>mantissaBits), &knots[uint8(under>>(mantissaBits-knotBits))]
			t := float32(int32(^under&belowKnot)) * 0x1p-23 * knot.inverse
			radii[k] = float32(math.Sqrt(float64(2*math.Ln2*float32(e) + knot.minusTwoLogHalf + t*(2+t*(1+t*(2.0/3))))))
		}
		for k, radius := range radii[:count] {
			knot := &knots[turn[k]>>(32-knotBits)]
			offset := float32(int32(turn[k]<<knotBits^1<<31)) * (math.Pi * 0x1p-32 / (1 << knotBits))
			along, across := radius-radius*offset*offset/2, radius*offset
			place := k + k&^(normalBatch/2-1)
			chunk[place] = knot.sin*along + knot.cos*across
			chunk[place+normalBatch/2] = math.Float32frombits(math.Float32bits(knot.cos*along-knot.sin*across) ^ coarse[k]<<31)
		}
	}
}

// xoshiro is one generator.
type xoshiro struct{ a, b, c, d uint64 }

func (s *NormalState) lane(lane int) xoshiro {
	return xoshiro{s[0][lane], s[1][lane], s[2][lane], s[3][lane]}
}

func (g xoshiro) next() (uint64, xoshiro) {
	return bits.RotateLeft64(g.a+g.d, 23) + g.a, xoshiro{g.a ^ g.b ^ g.d, g.a ^ g.b ^ g.c, g.a ^ g.c ^ g.b<<17, bits.RotateLeft64(g.b^g.d, 45)}
}
