package conjecture

import (
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// point is where an expression is evaluated.
type point struct {
	*replica.Curve
	delta, snr float64
	// solutions holds that at delta, and then those a threshold's own error to either side of it.
	solutions []replica.Solution
}

func (p *point) solve() error {
	for _, side := range []float64{0, -1, 1} {
		solution, err := p.Solve(p.delta * (1 + 2*side*replica.ThresholdAccuracy))
		if err != nil {
			return err
		}
		p.solutions = append(p.solutions, solution)
	}
	return nil
}

// variable is a name that an expression may use.
type variable struct {
	value   func(*point) number
	uses    checks.Fields
	solved  bool // it needs the solutions
	boolean bool // it is 1 or 0, and stands for true or false
	tex     string
}

// momentAccuracy bounds the rounding of a moment: a sum of up to a thousand powers.
const momentAccuracy = 1e-13

func ofPrior(tex string, value func(*prior.Prior) float64) variable {
	return variable{tex: tex, value: func(p *point) number { return within(momentAccuracy, value(p.Prior)) }}
}

func threshold(name string, value func(replica.Thresholds) float64) variable {
	return variable{tex: `\Delta_{\mathrm{` + name + `}}`, value: func(p *point) number { return within(replica.ThresholdAccuracy, value(p.Thresholds)) }}
}

func count(value func(*point) int) variable {
	return variable{value: func(p *point) number { return exact(float64(value(p))) }}
}

func boolean(value func(*point) bool) variable {
	v := count(func(p *point) int { return indicator(value(p)) })
	v.boolean = true
	return v
}

func indicator(b bool) int {
	if b {
		return 1
	}
	return 0
}

// solved gives a part of the solution the radius that a backward error in Δ accounts for. So it has no digits
// at a jump, and few where a branch turns.
func solved(tex string, accuracy float64, value func(*replica.Curve, replica.Solution) float64) variable {
	return variable{tex: tex, uses: checks.Delta, solved: true, value: func(p *point) number {
		result := within(accuracy, value(p.Curve, p.solutions[0]))
		spread := 0.0
		for _, beside := range p.solutions[1:] {
			spread = max(spread, math.Abs(value(p.Curve, beside)-result.value))
		}
		result.radius += spread
		if accuracy > 0 {
			result.radius += leastNormal
		}
		return result
	}}
}

func predicted(tex string, value func(*replica.Curve, replica.Solution) float64) variable {
	return solved(tex, replica.ThresholdAccuracy, value)
}

func ofColumns(tex string, rows func(replica.Solution) replica.Stationary) variable {
	return predicted(tex, func(c *replica.Curve, s replica.Solution) float64 {
		if c.Columns == nil {
			return math.NaN()
		}
		return c.ColumnError(rows(s).Overlap, s.Delta)
	})
}

var phases = []replica.Phase{replica.Easy, replica.Hard, replica.Impossible}

func inPhase(phase replica.Phase) variable {
	return solved("", 0, func(_ *replica.Curve, s replica.Solution) float64 { return float64(indicator(s.Phase == phase)) })
}

func constant(tex string, value float64) variable {
	return variable{tex: tex, value: func(*point) number { return rounded(value) }}
}

// variables holds the JSON keys of thresholds and solve, where a list stands for its length, and what describes the
// prior and the model.
var variables = map[string]variable{
	"delta_amp":      threshold("AMP", func(t replica.Thresholds) float64 { return t.AMP }),
	"delta_rs":       threshold("RS", func(t replica.Thresholds) float64 { return t.RS }),
	"delta_spinodal": threshold("spinodal", func(t replica.Thresholds) float64 { return t.Spinodal }),
	"delta_spectral": threshold("spectral", func(t replica.Thresholds) float64 { return t.Spectral }),
	"transitions":    count(func(p *point) int { return len(p.Transitions) }),
	"turning_points": count(func(p *point) int { return len(p.Turns) }),
	"jumps": count(func(p *point) int {
		return len(slices.DeleteFunc(slices.Clone(p.Transitions), func(t replica.Transition) bool { return t.From == t.To }))
	}),
	"a3": boolean(func(p *point) bool { return p.SatisfiesA3() }),

	"delta": {tex: `\Delta`, uses: checks.Delta, value: func(p *point) number { return exact(p.delta) }},
	"snr":   {tex: `\gamma`, uses: checks.SNR, value: func(p *point) number { return exact(p.snr) }},

	"mutual_information": predicted(`\min i_{\mathrm{RS}}`, func(_ *replica.Curve, s replica.Solution) float64 { return s.Best.Potential }),
	"vector_mmse":        predicted(`\mathrm{Vmmse}`, func(_ *replica.Curve, s replica.Solution) float64 { return s.Best.MMSE }),
	"matrix_mmse":        predicted(`\mathrm{Mmmse}`, func(c *replica.Curve, s replica.Solution) float64 { return c.SpikeError(s.Best.MMSE, s.Delta) }),
	"amp_mse":            predicted(`E_{\mathrm{AMP}}`, func(_ *replica.Curve, s replica.Solution) float64 { return s.AMP.MMSE }),
	"column_mmse":        ofColumns(`\mathrm{Vmmse}_V`, func(s replica.Solution) replica.Stationary { return s.Best }),
	"column_amp_mse":     ofColumns(`E_{\mathrm{AMP},V}`, func(s replica.Solution) replica.Stationary { return s.AMP }),
	"stationary_points":  solved("", 0, func(_ *replica.Curve, s replica.Solution) float64 { return float64(len(s.Stationary)) }),
	"information_correction": predicted(`\kappa`, func(_ *replica.Curve, s replica.Solution) float64 {
		if correction, exists := s.Correction(); exists {
			return correction.Kappa
		}
		return math.NaN()
	}),

	"prior_mean": ofPrior(`\mathbb{E} S`, func(p *prior.Prior) float64 { return p.Mean }),
	"v":          ofPrior("v", func(p *prior.Prior) float64 { return p.V }),
	"variance":   ofPrior(`\operatorname{Var} S`, func(p *prior.Prior) float64 { return p.Variance }),
	"kurtosis":   ofPrior("", func(p *prior.Prior) float64 { return p.CentralMoment(4) / p.Variance / p.Variance }),
	"skewness":   ofPrior("", func(p *prior.Prior) float64 { return p.CentralMoment(3) / p.Variance / math.Sqrt(p.Variance) }),
	"entropy":    ofPrior("H(P_0)", (*prior.Prior).Entropy),
	"least_mass": ofPrior("", func(p *prior.Prior) float64 {
		least := 1.0
		for _, c := range p.Components {
			least = min(least, c.Mass)
		}
		return least
	}),
	"atoms": count(func(p *point) int {
		return len(slices.DeleteFunc(slices.Clone(p.Prior.Components), func(c prior.Component) bool { return c.Variance > 0 }))
	}),
	"centred":   boolean(func(p *point) bool { return p.Prior.Centred }),
	"symmetric": boolean(func(p *point) bool { return p.Prior.Symmetric }),
	"discrete":  boolean(func(p *point) bool { return p.Prior.Discrete }),

	"order": count(func(p *point) int { return p.Model.Order() }),
	"alpha": {tex: `\alpha`, value: func(p *point) number {
		if p.Columns == nil {
			return exact(math.NaN())
		}
		return rounded(p.Model.Alpha)
	}},

	"pi": constant(`\pi`, math.Pi), "e": constant("e", math.E), "inf": constant(`\infty`, math.Inf(1)),
}

// priorFunctions holds the scalar channel, as functions of γ, and the moments, as functions of their order.
var priorFunctions = map[string]func(p *point, x number) number{
	"mmse": func(p *point, snr number) number {
		return ofChannel(p, snr, 0, func(at replica.Point) (value, slope float64) { return at.MMSE, at.Slope })
	},
	"overlap": func(p *point, snr number) number {
		return ofChannel(p, snr, p.Prior.V, func(at replica.Point) (value, slope float64) { return at.Overlap, at.Slope })
	},
	"information": func(p *point, snr number) number {
		return ofChannel(p, snr, p.Prior.Entropy(), func(at replica.Point) (value, slope float64) { return p.Information(at.SNR), at.MMSE / 2 })
	},
	"moment":         func(p *point, order number) number { return moment(order, p.Prior.Moment) },
	"central_moment": func(p *point, order number) number { return moment(order, p.Prior.CentralMoment) },
}

// ofChannel evaluates a function of γ that tends to limit, and has the given absolute slope.
func ofChannel(p *point, snr number, limit float64, function func(replica.Point) (value, slope float64)) number {
	const mostStrength = 1e100 // γv, beyond which the channel is not computed
	switch {
	case math.IsInf(snr.value, 1):
		return number{limit, within(momentAccuracy, limit).radius + snr.radius}
	case !(snr.value >= -snr.radius && snr.value*p.Prior.V <= mostStrength):
		return exact(math.NaN())
	}
	value, slope := function(p.At(snr.value))
	return number{value, replica.Accuracy*value + slope*snr.radius + leastNormal}
}

func moment(order number, of func(int) float64) number {
	const mostOrder = 16
	if order.radius > 0 || order.value != math.Trunc(order.value) || order.value < 0 || order.value > mostOrder {
		return exact(math.NaN())
	}
	return within(momentAccuracy, of(int(order.value)))
}
