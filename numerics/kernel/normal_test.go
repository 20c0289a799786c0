package kernel

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"
)

func randomNormalState() (s NormalState) {
	rng := rand.New(rand.NewPCG(7, 8))
	for i := range 16 {
		s[i/4][i%4] = rng.Uint64()
	}
	return s
}

func (s *NormalState) draw(lane int) uint64 {
	bits, g := s.lane(lane).next()
	s[0][lane], s[1][lane], s[2][lane], s[3][lane] = g.a, g.b, g.c, g.d
	return bits
}

func TestNormalsAreBoxMullerOfTheRandomBits(t *testing.T) {
	fast, twin, source := randomNormalState(), randomNormalState(), randomNormalState()
	got := make([]float32, 4096*normalBatch-3)
	fast.Fill(got)
	for start := 0; start < len(got); start += normalBatch {
		var want [normalBatch]float32
		twin.normalsGo(want[:])
		for i, z := range got[start:min(len(got), start+normalBatch)] {
			if !(math.Abs(float64(z-want[i])) < 3e-6) {
				t.Fatalf("draw %d is %v, and its twin's %v", start+i, z, want[i])
			}
		}
		for lane := range 4 {
			coarse, fine, turn := uint32(source.draw(lane)), uint32(source.draw(lane)), int32(source.draw(lane))
			u := (float64(coarse>>1) + (float64(fine>>1)+0.5)*0x1p-31) * 0x1p-31
			radius, angle := math.Sqrt(-2*math.Log(u)), float64(turn)*math.Pi*0x1p-32
			sin, cos := float64(want[2*lane]), float64(want[8+2*lane])*(1-2*float64(coarse&1))
			// Rounding u by 6e-8 moves the radius by 6e-8/radius.
			if math.Hypot(sin-radius*math.Sin(angle), cos-radius*math.Cos(angle)) > 5e-7*radius+1e-7/radius {
				t.Fatalf("u = %v and angle %v give (%v, %v)", u, angle, sin, cos)
			}
		}
	}
}

func TestNormalsReachNineStandardDeviations(t *testing.T) {
	var s NormalState // all bits zero: the least u, at angle 0
	draws := make([]float32, normalBatch)
	s.Fill(draws)
	if want := math.Sqrt(2 * 63 * math.Ln2); math.Abs(float64(draws[8])-want) > 1e-5 {
		t.Errorf("the largest draw is %v, want %v", draws[8], want)
	}
}

func TestTheBitsAreThoseOfXoshiro256PlusPlus(t *testing.T) {
	s := randomNormalState()
	a, b, c, d := s[0][2], s[1][2], s[2][2], s[3][2]
	for range 10 {
		if got, want := s.draw(2), bits.RotateLeft64(a+d, 23)+a; got != want {
			t.Fatalf("got %x, want %x", got, want)
		}
		shifted := b << 17
		c, d = c^a, d^b
		b, a = b^c, a^d
		c, d = c^shifted, bits.RotateLeft64(d, 45)
	}
}
