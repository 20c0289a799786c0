package kernel

import (
	"math"
	"math/bits"
)

//go:generate go run -C gen ./normal -out ../normal_amd64.s -pkg kernel

// NormalState holds four xoshiro256++ generators (Blackman and Vigna, 2021), by word and then by lane.
// Fill it with random bits.
type NormalState [4][4]uint64

// normalBatch is how many draws come at once: a pair from each half of each lane.
const normalBatch = 16

// Fill sets dst to independent N(0,1) draws. They reach 9.3, beyond which lies a probability of 1e-20.
func (s *NormalState) Fill(dst []float32) {
	done := vectorised(len(dst), normalBatch)
	if done > 0 {
		normalsAVX2(&dst[0], s, done)
	}
	for ; done < len(dst); done += normalBatch {
		var batch [normalBatch]float32
		if useAVX2 {
			normalsAVX2(&batch[0], s, normalBatch)
		} else {
			s.normalBatchGo(&batch)
		}
		copy(dst[done:], batch[:])
	}
}

// normalBatchGo is the Box–Muller transform. The radius is √(−2 ln u), from a u of 62 bits. The angle lies in
// [−π/2, π/2], and one more bit mirrors it. Each series is cut where its next term is below float32's rounding.
func (s *NormalState) normalBatchGo(batch *[normalBatch]float32) {
	for lane := range 4 {
		coarse, fine, turn := s.draw(lane), s.draw(lane), s.draw(lane)
		for half := range 2 {
			u := (float32(int32(uint32(coarse)>>1)) + (float32(int32(uint32(fine)>>1))+0.5)*0x1p-31) * 0x1p-31
			// u = 2^exponent · m with m in [√½, √2), and ln m = 2 artanh t.
			exponent := int32(math.Float32bits(u)-math.Float32bits(math.Sqrt2/2)) >> 23
			m := math.Float32frombits(math.Float32bits(u) - uint32(exponent<<23))
			t := (m - 1) / (m + 1)
			q := t * t
			radius := float32(math.Sqrt(float64(-2*math.Ln2*float32(exponent) - t*(4+q*(4.0/3+q*(4.0/5+q*(4.0/7+q*(4.0/9))))))))

			angle := float32(int32(turn)) * (math.Pi / 2 * 0x1p-31)
			q = angle * angle
			sin := angle * (1 - q*(1.0/6-q*(1.0/120-q*(1.0/5040-q*(1.0/362880-q*(1.0/39916800))))))
			cos := 1 - q*(1.0/2-q*(1.0/24-q*(1.0/720-q*(1.0/40320-q*(1.0/3628800-q*(1.0/479001600))))))
			batch[2*lane+half] = radius * sin
			batch[8+2*lane+half] = radius * math.Float32frombits(math.Float32bits(cos)^uint32(coarse)<<31)
			coarse, fine, turn = coarse>>32, fine>>32, turn>>32
		}
	}
}

func (s *NormalState) draw(lane int) uint64 {
	a, b, c, d := s[0][lane], s[1][lane], s[2][lane], s[3][lane]
	s[0][lane], s[1][lane], s[2][lane], s[3][lane] = a^b^d, a^b^c, a^c^b<<17, bits.RotateLeft64(b^d, 45)
	return bits.RotateLeft64(a+d, 23) + a
}
