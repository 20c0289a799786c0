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

// Nodes holds one value for each node of a quadrature panel.
type Nodes = [20]float64

// Rival is a Gaussian whose weight and mean depend on a place t. Its weight is the exponential of the
// polynomial LogOdds in t, and its mean is Mean + Rate·t.
type Rival struct {
	LogOdds              [3]float64
	Mean, Rate, Variance float64
}

// AddPowerSums adds to sums[n][i] each rival's weight times its moment of order n, at t = nodes[i].
func AddPowerSums(sums *[4]Nodes, nodes *Nodes, rivals []Rival) {
	if useAVX2 && len(rivals) > 0 {
		powerSumsAVX2(&sums[0][0], &nodes[0], &rivals[0], len(rivals))
		return
	}
	addPowerSums(sums, nodes, rivals)
}

func addPowerSums(sums *[4]Nodes, nodes *Nodes, rivals []Rival) {
	for _, r := range rivals {
		for i, t := range nodes {
			odds, x := math.Exp(r.LogOdds[0]+t*(r.LogOdds[1]+t*r.LogOdds[2])), r.Mean+r.Rate*t
			sums[0][i] += odds
			sums[1][i] += odds * x
			sums[2][i] += odds * (x*x + r.Variance)
			sums[3][i] += odds * x * (x*x + 3*r.Variance)
		}
	}
}
