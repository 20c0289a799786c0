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
func (s MomentSums) Add(weight, mean, variance, skew reg.VecVirtual) {
	build.VMULPD(mean, mean, mean)
	build.VFMADD231PD(mean, weight, s[0])
	build.VFMADD231PD(variance, weight, s[1])
	square := Extensions[0].New(build.VMULPD, variance, variance)
	build.VFMADD231PD(square, weight, s[2])
	build.VMULPD(skew, skew, skew)
	build.VADDPD(variance, variance, variance)
	build.VFNMADD231PD(square, variance, skew)
	build.VFMADD231PD(skew, weight, s[3])
}

// Store writes the totals.
func (s MomentSums) Store(to reg.Register) {
	for n, sum := range s {
		build.VMOVSD(Fold(sum, build.VADDPD), operand.Mem{Base: to, Disp: 8 * n})
	}
}
