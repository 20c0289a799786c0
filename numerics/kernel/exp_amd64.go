//go:build !purego

package kernel

//go:noescape
func expAVX2(values *float64, n int)

//go:noescape
func powerSumsAVX2(sums, nodes *float64, rivals *Rival, count int)
