// Package posterior measures the posterior of the signal on sampled instances: its mutual information
// and its errors. Small systems are summed over every state ([Model]); large ones are sampled by Gibbs
// sweeps ([Gibbs]). Nothing here uses the replica formula or state evolution.
package posterior

import (
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/theory/model"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// maxStateBits limits an exact sum to 2³⁶ states.
const maxStateBits = 36

// Model is a system small enough for exact sums: N independent entries s_i of a discrete prior, and
// for each i ≤ j the output of the channel at y_ij = s_i s_j √Strength(i, j).
//
// Under one seed, models with the same prior and N see the same signals, and if their channels are
// Gaussian the same noise too. Subtract their results run by run.
type Model struct {
	Prior   *prior.Prior
	N       int
	Channel model.Channel
	// Assumed is the channel that the posterior is built on, if that is not the true one.
	Assumed model.Channel
	// Strength is 1/N if nil. On a ring with blocks of n variables it is Λ_μν/n.
	Strength func(i, j int) float64
}

// Check returns the error that exact sums over m would end in, without doing any.
func (m Model) Check() error {
	if err := errs.AtLeast("n", m.N, 1); err != nil {
		return err
	}
	for _, channel := range []model.Channel{m.Channel, m.assumed()} {
		if channel == nil {
			return errs.Input("the model has no channel: give one, such as model.Gaussian")
		}
		if err := errs.Positive("Δ", channel.Delta()); err != nil {
			return err
		}
	}
	if !m.Prior.Discrete {
		return errs.Input("%s has a Gaussian part, so its states cannot be listed and summed: use Gibbs sampling", m.Prior)
	}
	k := len(m.Prior.Components)
	if most := LargestN(m.Prior, maxStateBits); m.N > most {
		return errs.Limit("an exact sum at n = %d has %d^%d states, above the limit of 2^%d: give n ≤ %d, or use Gibbs sampling",
			m.N, k, m.N, maxStateBits, most)
	}
	return memory.Require(enumerationBytes(m.N, k), "this exact sum", "give a smaller n")
}

// LargestN returns the largest n at which a discrete prior has at most 2^bits states.
func LargestN(p *prior.Prior, bits float64) int {
	return int(bits / math.Log2(float64(len(p.Components))))
}

func (m Model) strength(i, j int) float64 {
	if m.Strength == nil {
		return 1 / float64(m.N)
	}
	return m.Strength(i, j)
}

func (m Model) assumed() model.Channel {
	if m.Assumed == nil {
		return m.Channel
	}
	return m.Assumed
}

// checkRuns refuses a count of runs that is not positive, or whose results would not fit.
func checkRuns(runs int) error {
	if err := errs.AtLeast("the number of runs", runs, 1); err != nil {
		return err
	}
	const bytesPerRun = 512
	return memory.Require(bytesPerRun*float64(runs), "keeping the results of so many runs", "give fewer runs")
}
