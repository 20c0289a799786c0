//go:build !purego

package kernel

//go:noescape
func expAVX2(values *float64, n int)

//go:noescape
func expm1AVX2(values *float64, n int)

//go:noescape
func logAVX2(values *float64, n int)

//go:noescape
func weighAVX2(weights, values, logMasses *float64, n int, tilt *Tilt, floor float64) (top, total, first, second float64)

//go:noescape
func stretchAVX2(sums *MomentSums, stretch *Stretch, rule *Rule, rivals []Rival)

//go:noescape
func stretchAVX512(sums *MomentSums, stretch *Stretch, rule *Rule, rivals []Rival)
