package kernel

//go:generate go run -C gen ./strided -out ../strided_amd64.s -pkg kernel

// StridedBlock is the length of dst at which [SubtractStrided] is quickest.
const StridedBlock = 16

// SubtractStrided subtracts Σ_{k<count} factors[k·stride]·rows[k·stride + i] from each dst[i]. It is the inner loop
// of a band Cholesky factorisation.
func SubtractStrided(dst, factors, rows []float64, stride, count int) {
	if useAVX2 && len(dst) == StridedBlock && count > 0 {
		last := (count - 1) * stride
		subtractStridedAVX2(&dst[0], &factors[:last+1][0], &rows[:last+StridedBlock][0], stride, count)
		return
	}
	subtractStridedInGo(dst, factors, rows, stride, count)
}

func subtractStridedInGo(dst, factors, rows []float64, stride, count int) {
	for k := range count {
		factor := factors[k*stride]
		for i, entry := range rows[k*stride:][:len(dst)] {
			dst[i] -= factor * entry
		}
	}
}
