package emit

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// MomentSums holds the kernel's MomentSums, lane by lane.
type MomentSums [4]reg.VecVirtual

// NewMomentSums returns cleared sums.
func NewMomentSums() MomentSums { return MomentSums{Zero(), Zero(), Zero(), Zero()} }

// Add adds weighted moments. It overwrites them.
func (s MomentSums) Add(x Extension, weight, mean, variance, skew reg.VecVirtual) {
	square := x.New(build.VMULPD, variance, variance)
	build.VMULPD(mean, mean, mean)
	build.VMULPD(skew, skew, skew)
	build.VFNMADD231PD(square, x.New(build.VADDPD, variance, variance), skew)
	for n, term := range []reg.VecVirtual{mean, variance, square, skew} {
		build.VMULPD(weight, term, term)
		for _, half := range x.Halves(term) {
			build.VADDPD(half, s[n], s[n])
		}
	}
}

// Store writes the totals.
func (s MomentSums) Store(to reg.Register) {
	for n, sum := range s {
		build.VMOVSD(Fold(sum, build.VADDPD), operand.Mem{Base: to, Disp: 8 * n})
	}
}
