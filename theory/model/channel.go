package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
)

// Channel is the law P(w | y) of one observed entry, given y = s_i s_j/√n.
type Channel interface {
	fmt.Stringer
	// Delta is the inverse of the Fisher information at y = 0: the variance of the equivalent Gaussian noise.
	Delta() float64
	// Sample draws w.
	Sample(rng *rand.Rand, y float64) float64
	// LogLikelihood is ln P(w | y).
	LogLikelihood(w, y float64) float64
	// Score is ∂ ln P(w | y)/∂y at y = 0.
	Score(w float64) float64

	// check returns an InputError unless the channel is a law for every y in [low, high].
	check(low, high float64) error
	// drawScores is the bulk form of Δ · Score(Sample(y))/unit. It may overwrite y.
	drawScores(dst []float32, y []float64, unit float64, seed random.Seed)
}

// ParseChannel returns the named channel, with its strength set so that its Delta is delta. The names are
// gaussian, logistic, student:ν (ν = 3 if left out) and edges:p (p = 0.5 if left out).
func ParseChannel(text string, delta float64) (Channel, error) {
	if err := errs.Positive("Δ", delta); err != nil {
		return nil, err
	}
	name, argument, given := strings.Cut(strings.ToLower(text), ":")
	name = strings.TrimSpace(name)
	parameter, takesOne := map[string]float64{"student": 3, "edges": 0.5}[name]
	var err error
	if given {
		parameter, err = strconv.ParseFloat(strings.TrimSpace(argument), 64)
	}
	var channel Channel
	switch name {
	case "gaussian":
		channel = Gaussian{delta}
	case "logistic":
		channel = Logistic{math.Sqrt(delta / 3)}
	case "student":
		channel = Student{parameter, math.Sqrt(delta * ((parameter + 1) / (parameter + 3)))}
	case "edges":
		channel = Edges{parameter, math.Sqrt(parameter * (1 - parameter) / delta)}
	default:
		return nil, errs.Unknown("channel", name, []string{"gaussian", "logistic", "student", "edges"})
	}
	if err != nil || given && !takesOne {
		return nil, errs.Input("cannot read the channel %.60q: write gaussian, logistic, student:3 or edges:0.5", text)
	}
	return channel, channel.check(0, 0)
}

// Gaussian is the channel w = y + √Variance · Z.
type Gaussian struct{ Variance float64 }

func (Gaussian) String() string { return "gaussian" }

// Delta is the variance.
func (c Gaussian) Delta() float64 { return c.Variance }

// Sample draws w.
func (c Gaussian) Sample(rng *rand.Rand, y float64) float64 {
	return y + math.Sqrt(c.Variance)*rng.NormFloat64()
}

// LogLikelihood is ln P(w | y).
func (c Gaussian) LogLikelihood(w, y float64) float64 {
	return distuv.Normal{Mu: y, Sigma: math.Sqrt(c.Variance)}.LogProb(w)
}

// Score is w/Δ.
func (c Gaussian) Score(w float64) float64 { return w / c.Variance }

func (c Gaussian) check(_, _ float64) error { return errs.Positive("Δ", c.Variance) }

// Logistic is the channel w = y + Scale · Z, where Z has the distribution function 1/(1 + e⁻ᶻ).
type Logistic struct{ Scale float64 }

func (Logistic) String() string { return "logistic" }

// Delta is 3 Scale².
func (c Logistic) Delta() float64 { return 3 * c.Scale * c.Scale }

// Sample draws w.
func (c Logistic) Sample(rng *rand.Rand, y float64) float64 {
	u := openUniform(rng)
	return y + c.Scale*math.Log(u/(1-u))
}

// LogLikelihood is ln P(w | y).
func (c Logistic) LogLikelihood(w, y float64) float64 {
	z := math.Abs(w-y) / c.Scale
	return -z - 2*math.Log1p(math.Exp(-z)) - math.Log(c.Scale)
}

// Score is tanh(w/(2 Scale))/Scale.
func (c Logistic) Score(w float64) float64 { return math.Tanh(w/(2*c.Scale)) / c.Scale }

func (c Logistic) check(_, _ float64) error { return errs.Positive("the logistic scale", c.Scale) }

// Student is the channel w = y + Scale · Z, where Z has Student's law with Nu degrees of freedom.
type Student struct{ Nu, Scale float64 }

func (c Student) String() string { return fmt.Sprintf("student:%v", c.Nu) }

// Delta is Scale² (ν+3)/(ν+1).
func (c Student) Delta() float64 { return c.Scale * c.Scale * ((c.Nu + 3) / (c.Nu + 1)) }

// Sample draws w.
func (c Student) Sample(rng *rand.Rand, y float64) float64 {
	a, b := rng.NormFloat64(), rng.NormFloat64()
	x := (a*a + b*b) / c.Nu
	return y + c.Scale*stretch(a, x, math.Exp(x))
}

// stretch turns a pair (a, b) of normal draws into one of Student's, given x = (a² + b²)/ν and eˣ. It keeps the pair's
// angle and gives it the squared radius ν(eˣ − 1) of a bivariate Student law (Bailey, 1994).
func stretch(a, x, growth float64) float64 { return a * math.Sqrt((growth-1)/(x+1e-300)) }

// LogLikelihood is ln P(w | y).
func (c Student) LogLikelihood(w, y float64) float64 {
	return distuv.StudentsT{Mu: y, Sigma: c.Scale, Nu: c.Nu}.LogProb(w)
}

// Score is (ν+1) w/(ν Scale² + w²).
func (c Student) Score(w float64) float64 {
	z := w / c.Scale
	return (c.Nu + 1) * z / ((c.Nu + z*z) * c.Scale)
}

func (c Student) check(_, _ float64) error {
	// Below this range a draw can overflow, and above it the sampler loses its digits.
	if !(c.Nu >= 0.5 && c.Nu <= 1e6) {
		return errs.Input("Student noise has ν = %v degrees of freedom: give 0.5 to 1e6", c.Nu)
	}
	return errs.Positive("the scale of Student noise", c.Scale)
}

// Edges is the channel of a random graph: w = 1, an edge, with probability P + Mu·y, and otherwise w = 0.
type Edges struct{ P, Mu float64 }

func (c Edges) String() string { return fmt.Sprintf("edges:%v", c.P) }

// Delta is P(1−P)/Mu².
func (c Edges) Delta() float64 { return c.P * (1 - c.P) / (c.Mu * c.Mu) }

// Sample draws w.
func (c Edges) Sample(rng *rand.Rand, y float64) float64 {
	return (1 + math.Copysign(1, c.P+c.Mu*y-openUniform(rng))) / 2 // a branch here would be mispredicted half the time
}

// LogLikelihood is ln P(w | y), for w = 0 or 1.
func (c Edges) LogLikelihood(w, y float64) float64 {
	if w != 0 {
		return math.Log(c.P + c.Mu*y)
	}
	return math.Log1p(-c.P - c.Mu*y)
}

// Score is Mu/P for an edge and −Mu/(1−P) for none.
func (c Edges) Score(w float64) float64 { return c.Mu * (w - c.P) / (c.P * (1 - c.P)) }

func (c Edges) check(low, high float64) error {
	if !(c.P > 0 && c.P < 1) {
		return errs.Input("the edge probability is %v: give a number between 0 and 1", c.P)
	}
	if err := errs.Positive("the slope μ of the edge probability", c.Mu); err != nil {
		return err
	}
	if excess := max(-c.Mu*low/c.P, c.Mu*high/(1-c.P)); excess > 1 {
		return errs.Input("the edge probabilities reach from %.3g to %.3g, outside [0, 1]: raise n or Δ by a factor above %.3g",
			c.P+c.Mu*low, c.P+c.Mu*high, excess*excess)
	}
	return nil
}

// openUniform draws from (0, 1), on a grid that is symmetric about ½.
func openUniform(rng *rand.Rand) float64 { return (float64(int64(rng.Uint64()>>12)) + 0.5) * 0x1p-52 }
