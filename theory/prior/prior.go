// Package prior holds the law P₀ of the signal's entries, a finite mixture of atoms and Gaussians, and
// its denoiser. See package spec for how a prior is written.
package prior

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// Component is an atom at Mean if Variance is zero, and a Gaussian otherwise.
type Component struct{ Mass, Mean, Variance float64 }

// Prior is a parsed prior. Each number is rounded once, from its exact value. Treat it as read-only.
type Prior struct {
	Spec       *spec.Spec
	Components []Component // by rising mean
	Mean       float64     // E S, exactly 0 if Centred
	V          float64     // v = E S²
	Variance   float64
	Centred    bool
	Symmetric  bool // S and −S have one law, so the signal's global sign cannot be learnt
	Discrete   bool

	scale    *big.Float // √ScaleSquared
	unscaled bool       // the scale is 1
	mean     *big.Rat   // of the unscaled mixture
	// Mean_k − E S to twice float64's precision, so that nearly coincident atoms keep their gap.
	offsets, offsetTails []float64
	steps                []float64 // Mean_k − Mean_{k−1}, for gaps too small even for that
}

// workingBits holds an offset and its tail with room to spare.
const workingBits = 128

// Parse reads a prior such as "bernoulli:0.02" or "atoms:-1=1/4,0=1/2,1=1/4".
func Parse(text string) (*Prior, error) {
	s, err := spec.Parse(text)
	if err != nil {
		return nil, err
	}
	p := &Prior{Spec: s, Centred: s.Centred, Symmetric: s.Symmetric(), Discrete: s.Discrete(), mean: s.Mean()}
	p.scale = new(big.Float).SetPrec(workingBits).SetRat(s.ScaleSquared)
	p.unscaled = s.ScaleSquared.IsInt() && spec.Round(s.ScaleSquared) == 1
	if !p.unscaled {
		p.scale.Sqrt(p.scale)
	}
	p.Mean, p.V, p.Variance = p.rounded(p.mean, 1), p.rounded(s.MeanSquare(), 2), p.rounded(s.Variance(), 2)
	for k, c := range s.Components {
		p.steps = append(p.steps, p.rounded(new(big.Rat).Sub(c.Mean, s.Components[max(k-1, 0)].Mean), 1))
		p.Components = append(p.Components, Component{p.rounded(c.Mass, 0), p.rounded(c.Mean, 1), p.rounded(c.Variance, 2)})
		offset := p.scaled(new(big.Rat).Sub(c.Mean, p.mean), 1)
		head, _ := offset.Float64()
		tail, _ := offset.Sub(offset, big.NewFloat(head)).Float64()
		p.offsets, p.offsetTails = append(p.offsets, head), append(p.offsetTails, tail)
	}
	return p, nil
}

// MustParse is Parse for a text that is known to be right. It panics on any other.
func MustParse(text string) *Prior {
	p, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return p
}

// New returns the prior with these components, each number read as its shortest decimal.
func New(components []Component) (*Prior, error) { return Parse(Format(components)) }

// Format writes components as the text that Parse reads.
func Format(components []Component) string {
	decimal := func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }
	kind, entries := "atoms:", make([]string, len(components))
	for i, c := range components {
		place := decimal(c.Mean)
		if c.Variance != 0 {
			kind, place = "mixture:", "normal("+place+","+decimal(c.Variance)+")"
		}
		entries[i] = place + "=" + decimal(c.Mass)
	}
	return kind + strings.Join(entries, ",")
}

// String returns text that parses to p.
func (p *Prior) String() string { return p.Spec.Text }

// Moment returns E S^order.
func (p *Prior) Moment(order int) float64 {
	return p.rounded(p.Spec.Moment(order, new(big.Rat)), order)
}

// CentralMoment returns E (S − E S)^order.
func (p *Prior) CentralMoment(order int) float64 {
	return p.rounded(p.Spec.Moment(order, p.mean), order)
}

// Offset returns the mean of component k minus E S, without cancellation.
func (p *Prior) Offset(k int) float64 { return p.offsets[k] }

// Gap returns the mean of component k minus that of component j, without cancellation.
func (p *Prior) Gap(k, j int) float64 {
	gap := (p.offsets[k] - p.offsets[j]) + (p.offsetTails[k] - p.offsetTails[j])
	if k == j || math.Abs(gap) > 1e-15*math.Abs(p.offsets[k]) {
		return gap
	}
	return math.Copysign(floats.Sum(p.steps[min(j, k)+1:max(j, k)+1]), float64(k-j))
}

// Entropy returns H(P₀) in nats, which is +∞ for a prior with a Gaussian part.
func (p *Prior) Entropy() float64 {
	if !p.Discrete {
		return math.Inf(1)
	}
	entropy := 0.0
	for k, c := range p.Components {
		logMass := math.Log(c.Mass)
		if c.Mass > 0.5 {
			logMass = math.Log1p(p.rounded(new(big.Rat).Sub(p.Spec.Components[k].Mass, big.NewRat(1, 1)), 0))
		}
		entropy -= c.Mass * logMass
	}
	return entropy
}

// scaled returns x · scale^power.
func (p *Prior) scaled(x *big.Rat, power int) *big.Float {
	product := new(big.Float).SetPrec(workingBits).SetRat(x)
	for range power {
		product.Mul(product, p.scale)
	}
	return product
}

func (p *Prior) rounded(x *big.Rat, power int) float64 {
	if p.unscaled || power == 0 {
		return spec.Round(x)
	}
	f, _ := p.scaled(x, power).Float64()
	return f
}
