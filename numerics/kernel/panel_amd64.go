//go:build !purego

package kernel

// panelForms are those that this processor can run, the fastest first. AVX-512 gives the same bits as AVX2.
var panelForms = func() (forms []panelKernels) {
	if useAVX512 {
		forms = append(forms, panelKernels{addProductAVX512, multiplyAboveAVX512, kroneckerAVX512, marginalsAVX512})
	}
	if useAVX2 {
		forms = append(forms, panelKernels{addProductAVX2, multiplyAboveAVX2, kroneckerAVX2, marginalsAVX2})
	}
	return append(forms, panelsInGo)
}()

func addProductAVX2(c, a, b *row, depth int)
func multiplyAboveAVX2(dst, by *row, least float64, rows int)
func kroneckerAVX2(dst, low, high *row, least float64, lows, highs int)
func marginalsAVX2(low, high, joint *row, lows, highs int)

func addProductAVX512(c, a, b *row, depth int)
func multiplyAboveAVX512(dst, by *row, least float64, rows int)
func kroneckerAVX512(dst, low, high *row, least float64, lows, highs int)
func marginalsAVX512(low, high, joint *row, lows, highs int)
