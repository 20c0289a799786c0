package twin

import (
	"cmp"
	"context"
	"math"
	"math/big"

	"github.com/spikecheck/spikecheck/numerics/bigfloat"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

const (
	// blockNodes is how far the recurrences run before the weights, and the atoms that matter, are renewed.
	blockNodes = 256
	// guardBits covers the rounding of the recurrences, which grows like blockNodes².
	guardBits = 24
	// maxNats limits the working precision. No input within float64's range comes near it.
	maxNats = 20_000
)

func tooManyDigits(nats float64) error {
	return errs.Limit("the integrals would need %.0f digits of work: give a signal-to-noise ratio nearer the prior's scale", nats/math.Ln10)
}

// block is the nodes of a window from number first on, up to blockNodes of them.
type block struct {
	window
	first int
}

// trapezoid sums the integrands over one block at a time, each times √(2π). Its scratch numbers are never both
// source and target, which would allocate.
type trapezoid struct {
	prior                                *prior
	precision                            bigfloat.Precision
	rootGamma                            *big.Float
	logarithm                            *bigfloat.Logarithm // nil if the information is not wanted
	derivatives                          bool
	mmse, slope, curvature, equivocation *big.Float
	a, b, c, spare                       *big.Float
}

// integrateAtoms is [prior.integrate] for a discrete prior. It sums only where two atoms compete, and so keeps the
// digits of an exponentially small mmse.
func (p *prior) integrateAtoms(ctx context.Context, gamma *big.Float, allowed tolerance, derivatives bool) (integrals, error) {
	var blocks []block
	nats := max(32, -allowed.information)
	for _, w := range p.windows(bigfloat.LogAbs(gamma), allowed) {
		// Central moments are taken from raw ones, and the exponents are as large as the floor.
		nats = max(nats, w.peak-w.floor+math.Log1p(math.Abs(w.floor)))
		if nats > maxNats {
			break
		}
		for first := 0; first < w.nodes; first += blockNodes {
			blocks = append(blocks, block{w, first})
		}
	}
	if nats > maxNats {
		return integrals{}, tooManyDigits(nats)
	}
	prec := bigfloat.Precision(nats/math.Ln2) + guardBits
	rootGamma := prec.Sqrt(gamma)
	var logarithm *bigfloat.Logarithm
	if !math.IsInf(allowed.information, 1) {
		logarithm = bigfloat.NewLogarithm(prec)
	}
	_, step := progress.Start(ctx, len(blocks))
	parts, err := parallel.Map(ctx, len(blocks), func(i int) (*trapezoid, error) {
		defer step()
		t := &trapezoid{prior: p, precision: prec, rootGamma: rootGamma, derivatives: derivatives}
		if logarithm != nil {
			t.logarithm = logarithm.Fork()
		}
		allocate(prec, &t.mmse, &t.slope, &t.curvature, &t.equivocation, &t.a, &t.b, &t.c, &t.spare)
		t.addBlock(blocks[i], allowed.information)
		return t, nil
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return integrals{}, err
	}
	norm := prec.Sqrt(prec.Shift(prec.Pi(), 1))
	total := func(of func(*trapezoid) *big.Float) *big.Float {
		sum := prec.New()
		for _, t := range parts {
			sum.Add(sum, of(t))
		}
		return sum.Quo(sum, norm)
	}
	sums := integrals{
		mmse:      total(func(t *trapezoid) *big.Float { return t.mmse }),
		slope:     total(func(t *trapezoid) *big.Float { return t.slope }),
		curvature: total(func(t *trapezoid) *big.Float { return t.curvature }),
	}
	if logarithm != nil {
		sums.information = prec.Sub(p.entropy(prec, logarithm), total(func(t *trapezoid) *big.Float { return t.equivocation }))
	}
	return sums, nil
}

func allocate(prec bigfloat.Precision, numbers ...**big.Float) {
	for _, x := range numbers {
		*x = prec.New()
	}
}

func (p *prior) entropy(prec bigfloat.Precision, logarithm *bigfloat.Logarithm) *big.Float {
	entropy := prec.New()
	for _, exact := range p.mass {
		mass := prec.Rat(exact)
		entropy.Sub(entropy, prec.Mul(mass, logarithm.Log(prec.New(), mass)))
	}
	return entropy
}

// atom follows u = w_k(y + s) · √(2π) · exp(s²/2) from a block's first node y. It is geometric in s.
type atom struct {
	offset           *big.Float // x_k, less that of the block's first atom, whose offset is 0
	weight, ratio    *big.Float
	logWeight, climb *big.Float // their logarithms; logWeight only if the information is wanted
}

func (t *trapezoid) atoms(w window, first int, from, to float64) []atom {
	prec, place, step := t.precision, t.prior.place[w.first:], big.NewFloat(w.step)
	y := prec.Add(big.NewFloat(w.start), prec.Mul(step, big.NewFloat(float64(first))))
	var atoms []atom
	var origin *big.Rat
	for k := range w.position {
		if w.logWeight(k, from, to) < w.floor {
			continue
		}
		if origin == nil {
			origin = place[k]
		}
		ahead := prec.Sub(prec.Mul(t.rootGamma, prec.Rat(new(big.Rat).Sub(place[k], place[0]))), y)
		exponent, mass := prec.Mul(prec.Mul(ahead, ahead), big.NewFloat(-0.5)), prec.Rat(t.prior.mass[w.first+k])
		a := atom{offset: prec.Rat(new(big.Rat).Sub(place[k], origin)), climb: prec.Mul(ahead, step)}
		a.weight, a.ratio = prec.Mul(mass, prec.Exp(exponent)), prec.Exp(a.climb)
		if t.logarithm != nil {
			a.logWeight = prec.Add(t.logarithm.Log(t.a, mass), exponent)
		}
		atoms = append(atoms, a)
	}
	return atoms
}

// addBlock adds the nodes of a block. Weights under e^negligible add nothing to the information.
func (t *trapezoid) addBlock(b block, negligible float64) {
	w, first := b.window, b.first
	nodes := min(blockNodes, w.nodes-first)
	from, to := w.start+float64(first)*w.step, w.start+float64(first+nodes-1)*w.step
	atoms := t.atoms(w, first, from, to)
	if len(atoms) < 2 {
		return
	}
	prec, step := t.precision, big.NewFloat(w.step)
	informative := w.highest(from, to) > negligible-16
	// gauss = step · exp(−s²/2), whose ratios are themselves geometric.
	gauss, fall := prec.Float(w.step), prec.Exp(prec.Mul(prec.Mul(step, step), big.NewFloat(-0.5)))
	bend := prec.Mul(fall, fall)
	var n node
	allocate(prec, &n.sums[0], &n.sums[1], &n.sums[2], &n.sums[3], &n.mean, &n.variance, &n.density)
	for range nodes {
		t.addMoments(&n, atoms, gauss)
		if informative {
			t.addEntropy(atoms, n.sums[0], gauss)
		}
		for i := range atoms {
			t.multiply(&atoms[i].weight, atoms[i].ratio)
		}
		t.multiply(&gauss, fall)
		t.multiply(&fall, bend)
	}
}

// node is the scratch space of one posterior.
type node struct {
	sums                    [4]*big.Float // Σ u · offset^i
	mean, variance, density *big.Float
}

func (t *trapezoid) addMoments(n *node, atoms []atom, gauss *big.Float) {
	n.sums[0].Set(atoms[0].weight)
	for _, sum := range n.sums[1:] {
		sum.SetInt64(0)
	}
	for _, a := range atoms[1:] {
		t.add(&n.sums[0], a.weight)
		t.add(&n.sums[1], t.a.Mul(a.weight, a.offset))
		t.add(&n.sums[2], t.b.Mul(t.a, a.offset))
		if t.derivatives {
			t.add(&n.sums[3], t.a.Mul(t.b, a.offset))
		}
	}
	n.mean.Quo(n.sums[1], n.sums[0])
	spread := t.b.Sub(n.sums[2], t.a.Mul(n.mean, n.sums[1]))
	t.add(&t.mmse, n.density.Mul(spread, gauss))
	if !t.derivatives {
		return
	}
	n.variance.Quo(spread, n.sums[0])
	// Σu · M₃ = Σ u·offset³ − mean · (Σ u·offset² + 2·spread).
	t.a.Add(n.sums[2], spread.SetMantExp(spread, 1))
	skew := t.c.Sub(n.sums[3], t.b.Mul(t.a, n.mean))
	t.add(&t.curvature, t.a.Mul(t.b.Quo(t.a.Mul(skew, skew), n.sums[0]), gauss))
	t.add(&t.slope, t.a.Mul(n.density, n.variance))
	t.b.Mul(t.a, n.variance)
	t.add(&t.curvature, t.b.Neg(t.b.SetMantExp(t.b, 1)))
}

// addEntropy adds Σ w ln(f/w), and moves the logarithms of the weights to the next node.
func (t *trapezoid) addEntropy(atoms []atom, total, gauss *big.Float) {
	t.c.Mul(total, t.logarithm.Log(t.a, total))
	for i, a := range atoms {
		t.add(&t.c, t.a.Neg(t.a.Mul(a.weight, a.logWeight)))
		t.add(&atoms[i].logWeight, a.climb)
	}
	t.add(&t.equivocation, t.a.Mul(t.c, gauss))
}

func (t *trapezoid) add(sum **big.Float, x *big.Float) {
	*sum, t.spare = t.spare.Add(*sum, x), *sum
}

func (t *trapezoid) multiply(product **big.Float, x *big.Float) {
	*product, t.spare = t.spare.Mul(*product, x), *product
}
