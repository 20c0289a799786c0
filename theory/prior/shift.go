package prior

import (
	"fmt"
	"math/big"
	"strings"
)

// Shifted returns the law of S + shift. It is taken to 70 digits, so that atoms keep a gap that float64 would round.
func (p *Prior) Shifted(shift float64) (*Prior, error) {
	const bits, digits = 256, 70
	wide := func(x *big.Rat) *big.Float { return new(big.Float).SetPrec(bits).SetRat(x) }
	entries := make([]string, len(p.Components))
	for k, c := range p.Spec.Components {
		mean := wide(c.Mean)
		mean.Add(mean.Mul(mean, p.scale), big.NewFloat(shift))
		entries[k] = fmt.Sprintf("normal(%.*g,%v)=%v", digits, mean, p.Components[k].Variance, p.Components[k].Mass)
	}
	return Parse("mixture:" + strings.Join(entries, ","))
}
