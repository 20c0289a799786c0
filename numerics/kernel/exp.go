package kernel

import "math"

//go:generate go run -C gen ./exp -out ../exp_amd64.s -pkg kernel

// Exp replaces each x by eˣ, within two units in the last place. It may give 0 below x = −708, where
// eˣ is under 4e-308, and +∞ above 709.
func Exp(values []float64) {
	done := vectorised(len(values), widenStep)
	if done > 0 {
		expAVX2(&values[0], done)
	}
	for i := done; i < len(values); i++ {
		values[i] = math.Exp(values[i])
	}
}
