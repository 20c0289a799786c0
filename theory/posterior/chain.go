package posterior

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/spikecheck/spikecheck/numerics/kernel"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// A chain is the Gibbs sampler, on the model scaled to v = 1. It keeps Z d up to date, d = x − s, so that a
// variable that stays put costs O(1), and one that moves a row of Z.
//
// One noise matrix serves several instances. Each has a new signal and new random signs ε, and sees
// ε_i ε_j Z_ij, which has the same law and next to nothing in common with the other instances.
type chain struct {
	Gibbs
	site *site
	rows [][]float32 // Z, whole, with zeros on the diagonal

	signal, sign, deviation []float64
	onSignal                []float64 // Z s
	onDeviation             []float32 // Z d, but for the sign ε_i
	side, own               []float32 // the normals of the side channel and of the diagonal
	spare                   []float64
	norm                    float64 // ‖s‖²
}

// chainBytes is the memory of one chain.
func chainBytes(n int) float64 { return 4 * float64(n) * (float64(n) + 64) }

func newChain(g Gibbs) *chain {
	n := g.N
	c := &chain{
		Gibbs: g, site: newSite(g.Prior), rows: make([][]float32, n),
		signal: make([]float64, n), sign: make([]float64, n), deviation: make([]float64, n), onSignal: make([]float64, n),
		spare: make([]float64, n), onDeviation: make([]float32, n), side: make([]float32, n), own: make([]float32, n),
	}
	// An odd number of cache lines a row, so that a column is spread over the cache's sets.
	const line = 16
	stride := ((n+line-1)/line | 1) * line
	all := make([]float32, n*stride)
	for i := range c.rows {
		c.rows[i] = all[i*stride:][:n]
	}
	return c
}

// drawNoise draws Z, a band of rows at a time, and mirrors each band while it is in the cache.
func (c *chain) drawNoise(ctx context.Context, seed random.Seed) error {
	const band = 16
	for top := 0; top < c.N; top += band {
		rows := c.rows[top:min(top+band, c.N)]
		for i, row := range rows {
			seed.At(top + i).FillNormal(row[top+i+1:])
		}
		for j := top + 1; j < c.N; j++ {
			if j%256 == 0 && ctx.Err() != nil { // the first band touches every page of the matrix
				return ctx.Err()
			}
			mirror := c.rows[j][top:min(top+band, j)]
			for i := range mirror {
				mirror[i] = rows[i][j]
			}
		}
	}
	return nil
}

// drawInstance draws a signal with its signs and its side channel, and puts the chain at its start.
func (c *chain) drawInstance(seed random.Seed) {
	c.drawSignal(c.signal, seed.Named("signal"))
	c.norm = floats.Dot(c.signal, c.signal)
	seed.Named("side").FillNormal(c.side)
	seed.Named("diagonal").FillNormal(c.own)
	rng := seed.Named("signs").Rand()
	for i := range c.sign {
		c.sign[i] = float64(2*rng.IntN(2) - 1)
	}
	c.multiply(c.signal)
	for i, product := range c.onDeviation {
		c.onSignal[i] = c.sign[i] * float64(product)
	}
	clear(c.deviation)
	if c.Start == FromPrior {
		c.drawSignal(c.deviation, seed.Named("start"))
		floats.Sub(c.deviation, c.signal)
	}
	c.multiply(c.deviation)
}

// drawSignal fills signal at the scale v = 1. Fixed counts do not fix the norm of a Gaussian part, so there
// it takes the most typical of several draws.
func (c *chain) drawSignal(signal []float64, seed random.Seed) {
	const candidates = 16
	if c.Independent {
		c.Prior.Sample(signal, seed)
	} else {
		c.Prior.SampleComposition(signal, seed)
	}
	if !c.Independent && !c.Prior.Discrete {
		miss := func(s []float64) float64 { return math.Abs(floats.Dot(s, s) - float64(c.N)*c.Prior.V) }
		for k := 1; k < candidates; k++ {
			c.Prior.SampleComposition(c.spare, seed.At(k))
			if miss(c.spare) < miss(signal) {
				copy(signal, c.spare)
			}
		}
	}
	unit := math.Sqrt(c.Prior.V)
	for i := range signal {
		signal[i] /= unit // as newSite does, so that an atom stays equal to itself
	}
}

// multiply sets onDeviation to Z(εx), reading only the rows where x is not zero.
func (c *chain) multiply(x []float64) {
	rows, weights := make([][]float32, 0, c.N), c.spare[:0]
	for i, value := range x {
		if value != 0 {
			rows, weights = append(rows, c.rows[i]), append(weights, c.sign[i]*value)
		}
	}
	clear(c.onDeviation)
	kernel.Sweep{Sum: c.onDeviation, Weights: weights}.Over(rows, 0)
}

// A level is a point on a path of integration: λ = v²/Δ, and the precision h of the side channel √h s + Z′.
type level struct{ lambda, side float64 }

// sweep redraws each variable in turn, and returns ‖x − s‖²/(2n), with each term averaged over its own draw.
func (c *chain) sweep(at level, rng *rand.Rand) float64 {
	n := float64(c.N)
	coupling, root, sideRoot := at.lambda/n, math.Sqrt(at.lambda/n), math.Sqrt(at.side)
	ownScale := root
	if !c.Prior.Discrete {
		ownScale = 0
	}
	var norm, lean, squares float64 // ‖x‖² and x·d
	for i, d := range c.deviation {
		x := c.signal[i] + d
		norm, lean = norm+x*x, lean+x*d
	}
	for i, s := range c.signal {
		d := c.deviation[i]
		otherNorm, otherLean := norm-(s+d)*(s+d), lean-(s+d)*d
		next, second := c.site.draw(pull{
			Origin:    s,
			Field:     root*(c.onSignal[i]+c.sign[i]*float64(c.onDeviation[i])) - coupling*s*otherLean + sideRoot*float64(c.side[i]),
			Precision: coupling*otherNorm + at.side,
			Scale:     ownScale, Noise: float64(c.own[i]),
		}, rng)
		squares += second
		if next != d {
			c.deviation[i], c.spare[0] = next, c.sign[i]*(next-d)
			kernel.Sweep{Sum: c.onDeviation, Weights: c.spare[:1]}.Over(c.rows[i:i+1], 0)
			norm, lean = otherNorm+(s+next)*(s+next), otherLean+(s+next)*next
		}
	}
	if c.Independent && c.site.mirrored && at.side > 0 {
		c.offerMirror(at, rng)
	}
	return squares / (2 * n)
}

// offerMirror is a Metropolis step from x to −x, which W cannot tell apart and no sweep reaches.
func (c *chain) offerMirror(at level, rng *rand.Rand) {
	logOdds := 0.0
	for i, s := range c.signal {
		x := s + c.deviation[i]
		logOdds -= 2 * x * (at.side*s + math.Sqrt(at.side)*float64(c.side[i]))
		if !c.Prior.Symmetric {
			logOdds += c.site.mirrorLogOdds(x)
		}
	}
	if rng.ExpFloat64() > -logOdds {
		for i, s := range c.signal {
			c.deviation[i] = -2*s - c.deviation[i]
		}
		c.multiply(c.deviation)
	}
}

// errorIfTold is what sweep would return, were each variable told the signal's other entries through a channel
// of precision exactly λ. Its mean is the scalar error at γ = λ + h, and it shares most of a chain's luck.
func (c *chain) errorIfTold(at level) float64 {
	squares := 0.0
	for i, s := range c.signal {
		noise := float64(c.own[i]) // any normal will do where the rest of the signal is blank
		if rest := c.norm - s*s; rest > 1e-9*c.norm {
			noise = c.onSignal[i] / math.Sqrt(rest)
		}
		field := math.Sqrt(at.lambda)*noise + math.Sqrt(at.side)*float64(c.side[i])
		_, second := c.site.condition(pull{Origin: s, Field: field, Precision: at.lambda + at.side})
		squares += second
	}
	return squares / float64(2*c.N)
}

// compare returns s·d/n and an estimate of the matrix error 4 d(I/n)/dλ, a sum over the observed pairs times 2/n².
//
// By Nishimori's identity its terms may be s_i s_j (s_i s_j − x_i x_j) or (s_i s_j − x_i x_j)²/2. The second
// is steadier near the signal. The first does not wait for ‖x‖ to settle, which from the prior can take long.
func (c *chain) compare() (along, matrixError float64) {
	var distance, linear, quadratic float64
	for i, s := range c.signal {
		d := c.deviation[i]
		gap := d * (2*s + d) // x² − s²
		along, distance, linear, quadratic = along+s*d, distance+d*d, linear-s*s*gap, quadratic+gap*gap/2
	}
	all, diagonal := along*along+distance*(c.norm+2*along+distance/2), quadratic
	if c.Start == FromPrior {
		all, diagonal = -along*(2*c.norm+along), linear
	}
	if !c.Prior.Discrete {
		diagonal = -diagonal
	}
	n := float64(c.N)
	return along / n, (all + diagonal) / (n * n)
}

// A reading is the mean of a quantity over the last half of a chain's sweeps, and over the quarter before.
type reading struct{ late, early float64 }

func (r *reading) add(weight float64, other reading) {
	r.late, r.early = r.late+weight*other.late, r.early+weight*other.early
}

func steady(value float64) reading { return reading{value, value} }

// run sweeps the current instance and returns its vector and matrix errors.
func (c *chain) run(ctx context.Context, at level, seed random.Seed) (vector, matrix reading, err error) {
	rng := seed.Named("sweeps").Rand()
	quarter := (c.Sweeps + 3) / 4
	for sweep := range 4 * quarter {
		if err := ctx.Err(); err != nil {
			return vector, matrix, err
		}
		vectorError := c.sweep(at, rng)
		if sweep < quarter {
			continue
		}
		along, matrixError := c.compare()
		if c.Start == FromPrior {
			vectorError = -along // the same mean, chosen as in compare
		}
		if overlap := c.norm/float64(c.N) + along; at.side == 0 && overlap < 0 {
			vectorError += 2 * overlap // measured from −s
		}
		window := reading{late: 0.5 / float64(quarter)}
		if sweep < 2*quarter {
			window = reading{early: 1 / float64(quarter)}
		}
		vector.add(vectorError, window)
		matrix.add(matrixError, window)
	}
	return vector, matrix, nil
}
