// Package quadrature holds Gauss-Legendre rules.
package quadrature

import "gonum.org/v1/gonum/integrate/quad"

// Rule integrates over [−1, 1] as Σ Weights[i] · f(Nodes[i]).
type Rule struct{ Nodes, Weights []float64 }

// Legendre returns the rule with n nodes. For a function analytic inside the ellipse with foci ±1
// whose semi-axes sum to ρ, its error falls as ρ^−2n.
func Legendre(n int) Rule {
	rule := Rule{make([]float64, n), make([]float64, n)}
	quad.Legendre{}.FixedLocations(rule.Nodes, rule.Weights, -1, 1)
	return rule
}

// Integrate applies the rule to f over [a, b].
func (r Rule) Integrate(f func(x float64) float64, a, b float64) float64 {
	centre, half, sum := (a+b)/2, (b-a)/2, 0.0
	for i, node := range r.Nodes {
		sum += r.Weights[i] * f(centre+half*node)
	}
	return half * sum
}
