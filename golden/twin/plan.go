package twin

import (
	"cmp"
	"math"
	"slices"
)

// The output Y = √γ S + Z has the density f = Σ w_k, with w_k(y) = p_k φ(y − a_k) and a_k = √γ x_k.
// Every integrand is at most a constant times the second largest w_k, so only the windows in which two
// atoms rise above a floor matter. This file lays out those windows, in float64 and in logarithms.

// tolerance holds the logarithms of the absolute errors allowed. +Inf leaves the information out.
type tolerance struct{ mmse, information float64 }

// cluster is a run of atoms whose w_k are negligible wherever those of other runs are not.
type cluster struct {
	first    int       // the index of its first atom in the prior
	position []float64 // a_k, less that of the first atom
	logMass  []float64
	floor    float64 // of ln w_k
}

// window is a grid of nodes start + n·step, for 0 ≤ n < nodes, in the positions of its cluster.
type window struct {
	*cluster
	start, step float64
	nodes       int
	peak        float64 // the largest ln w_k in it
}

// leastSeparation keeps a quotient finite where two atoms coincide in float64.
const leastSeparation = 1e-9

// separation returns a_{k+1} − a_k. Its cap lies far beyond the range of any big.Float.
func (p *prior) separation(k int, logGamma float64) float64 {
	return min(math.Exp(logGamma/2+p.logGap[k]), 1e6)
}

// logConfusion estimates ln mmse, to within a few units, from the pair of atoms most costly to confuse.
func (p *prior) logConfusion(logGamma float64) float64 {
	separations := make([]float64, len(p.logGap))
	for k := range separations {
		separations[k] = p.separation(k, logGamma)
	}
	largest := math.Inf(-1)
	for j, left := range p.logMass {
		apart, logGap := leastSeparation, math.Inf(-1)
		for k := j + 1; k < len(p.logMass); k++ {
			apart, logGap = apart+separations[k-1], max(logGap, p.logGap[k-1])
			y := min(max(apart/2+(left-p.logMass[k])/apart, 0), apart)
			lesser := min(left-y*y/2, p.logMass[k]-(apart-y)*(apart-y)/2)
			largest = max(largest, 2*logGap+lesser-math.Log1p(apart))
		}
	}
	return largest
}

func (p *prior) windows(logGamma float64, allowed tolerance) []window {
	margin := 6 + math.Log(float64(len(p.mass)))
	lowest := min(allowed.mmse, allowed.information) - margin
	var windows []window
	for first := 0; first < len(p.mass); {
		c, logGap, last := &cluster{first: first, position: []float64{0}}, math.Inf(-1), first
		for ; last < len(p.logGap); last++ {
			apart := p.separation(last, logGamma)
			if -apart*apart/8 < lowest {
				break
			}
			c.position, logGap = append(c.position, c.position[last-first]+apart), max(logGap, p.logGap[last])
		}
		if last > first {
			logSpan := min(0, logGap+math.Log(float64(last-first)))
			c.logMass, c.floor = p.logMass[first:last+1], min(allowed.mmse-2*logSpan, allowed.information)-margin
			windows = append(windows, c.windows()...)
		}
		first = last + 1
	}
	return windows
}

// logWeight returns the largest ln w_k between from and to, without the constant of φ.
func (c *cluster) logWeight(k int, from, to float64) float64 {
	distance := max(from-c.position[k], c.position[k]-to, 0)
	return c.logMass[k] - distance*distance/2
}

func (c *cluster) windows() []window {
	type edge struct {
		y      float64
		change int
	}
	var edges []edge
	for k, a := range c.position {
		if radius := math.Sqrt(2 * (c.logMass[k] - c.floor)); radius > 0 {
			edges = append(edges, edge{a - radius, 1}, edge{a + radius, -1})
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.y, b.y) })
	var windows []window
	above, start, boundaries := 0, 0.0, c.boundaries()
	for _, e := range edges {
		above += e.change
		switch {
		case above == 2 && e.change > 0:
			start = e.y
		case above == 1 && e.change < 0:
			windows = append(windows, c.window(start, e.y, boundaries))
		}
	}
	return windows
}

// boundaries returns the outputs at which the most probable atom changes.
func (c *cluster) boundaries() []float64 {
	var found []float64
	for top := 0; top < len(c.position)-1; {
		nearest, next := math.Inf(1), top+1
		for k := top + 1; k < len(c.position); k++ {
			apart := max(c.position[k]-c.position[top], leastSeparation)
			if y := c.position[top] + apart/2 + (c.logMass[top]-c.logMass[k])/apart; y <= nearest {
				nearest, next = y, k
			}
		}
		found, top = append(found, nearest), next
	}
	return found
}

// window chooses the step. A singularity at distance d from the real axis, where the integrand is e^height
// times the floor, costs the trapezoid rule exp(height + d²/2 − 2πd/step) floors. The zeros of f lie above
// the boundaries, no nearer than π over the span of the atoms that compete there.
func (c *cluster) window(from, to float64, boundaries []float64) window {
	w := window{cluster: c, start: from, peak: c.highest(from, to)}
	entire := math.Sqrt(2 * (slices.Max(c.logMass) - c.floor)) // the best d where there is no singularity
	w.step = 2 * math.Pi / entire
	rivalry := 1 + math.Log(float64(len(c.position)))
	for _, y := range boundaries {
		if y < from || y > to {
			continue
		}
		top, left, right := c.highest(y, y), math.Inf(1), math.Inf(-1)
		for k, a := range c.position {
			if c.logWeight(k, y, y) > top-rivalry {
				left, right = min(left, a), max(right, a)
			}
		}
		d := min(math.Pi/(right-left), entire)
		w.step = min(w.step, 2*math.Pi*d/(top-c.floor+rivalry+d*d/2))
	}
	w.nodes = int((to-from)/w.step) + 2
	return w
}

func (c *cluster) highest(from, to float64) float64 {
	highest := math.Inf(-1)
	for k := range c.position {
		highest = max(highest, c.logWeight(k, from, to))
	}
	return highest
}
