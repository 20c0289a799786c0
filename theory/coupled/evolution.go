// Package coupled predicts the spatially coupled model: its state evolution, its potential, and the
// threshold Δ_AMP,w,L at which the decoding wave gets stuck.
package coupled

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// State is coupled state evolution in progress: E_μ ← mmse(γ_μ), and 0 on the seed. For the paper's model
// γ_μ = (v − Σ_ν Λ_μν E_ν)/Δ. For any, γ_μ = Σ_c A_cμ·g(Σ_ν A_cν·m_ν), where A averages w + 1 blocks and AᵀA = Λ.
type State struct {
	// Overlaps holds v − E_μ, which keeps its digits while E_μ is close to v. It is for reading: each step overwrites it.
	Overlaps []float64

	channel  *replica.Channel
	ring     ring.Ring
	coupling coupling
	delta    float64
	gains    []float64 // of each pool
	snrs     []float64 // that gave each overlap; NaN on the seed and before the first step
	awake    []int     // in rising order, the blocks whose γ may have changed: most of a long ring is at rest
	changed  []int     // those whose γ did
	// last is the last block that is worked out. A seeded profile that starts symmetric stays so, and is then mirrored.
	last int
}

// NewState starts from the overlap that start gives each block outside the seed. The paper starts at 0, which is E = v.
func NewState(channel *replica.Channel, r ring.Ring, delta float64, start func(mu int) float64) *State {
	s := &State{channel: channel, ring: r, coupling: newCoupling(channel.Model, r), delta: delta}
	s.Overlaps, s.gains, s.snrs = make([]float64, r.Blocks()), make([]float64, r.Blocks()), make([]float64, r.Blocks())
	for mu := range s.Overlaps {
		s.Overlaps[mu], s.snrs[mu] = channel.Prior.V, math.NaN()
		if !r.InSeed(mu) {
			s.Overlaps[mu], s.awake = start(mu), append(s.awake, mu)
		}
	}
	for c := range s.gains {
		s.refreshPool(c)
	}
	s.last = r.Length
	if r.Seeded && !slices.ContainsFunc(s.awake, func(mu int) bool { return s.Overlaps[mu] != s.Overlaps[s.mirror(mu)] }) {
		s.last, s.awake = s.mirror(0)/2, s.awake[:(len(s.awake)+1)/2]
	}
	return s
}

// mirror reflects a block about the middle of the seed, which is block −1.
func (s *State) mirror(mu int) int { return s.ring.Length - 1 - mu }

// reflect copies the changed blocks to their images, and counts as changed those that are within reach of the last.
func (s *State) reflect() {
	for _, mu := range slices.Backward(s.changed) {
		image := s.mirror(mu)
		s.Overlaps[image], s.snrs[image] = s.Overlaps[mu], s.snrs[mu]
		if image > mu && image <= s.last+s.ring.Window() {
			s.changed = append(s.changed, image)
		}
	}
}

func (s *State) refreshPool(c int) {
	if c < 0 {
		c += len(s.gains)
	}
	s.gains[c] = s.channel.Gain(s.coupling.poolMean(s.Overlaps, c), s.delta).SNR
}

// Step advances every block once, and reports whether any moved by more than the channel's accuracy.
// Its cost is that of the blocks that still move.
func (s *State) Step() (moved bool) {
	s.changed = s.changed[:0]
	for _, mu := range s.awake {
		if snr := s.coupling.snr(s.gains, mu); !sameSNR(snr, s.snrs[mu]) {
			s.snrs[mu], s.changed = snr, append(s.changed, mu)
		}
	}
	negligible := 1e-40 * s.channel.Prior.V // a centred prior's overlap may fall towards 0 for ever
	for _, mu := range s.changed {
		next, _ := s.channel.Overlap(s.snrs[mu])
		if math.Abs(next) < 1e-40*negligible {
			next = 0
		}
		moved = moved || math.Abs(next-s.Overlaps[mu]) > replica.Accuracy*next+negligible
		s.Overlaps[mu] = next
	}
	if s.last < s.ring.Length {
		s.reflect()
	}
	c := math.MinInt
	for _, mu := range s.changed {
		for c = max(c, mu-s.coupling.pool+1); c <= mu; c++ {
			s.refreshPool(c)
		}
	}
	s.wakeNeighbours()
	return moved
}

// sameSNR reports whether two γ differ by rounding alone. It is false for NaN.
func sameSNR(snr, other float64) bool { return math.Abs(snr-other) <= 0x1p-50*snr }

// wakeNeighbours lists the blocks outside the seed that lie within a window of a changed one.
func (s *State) wakeNeighbours() {
	s.awake = s.awake[:0]
	if len(s.changed) == 0 {
		return
	}
	window, blocks, mu := s.ring.Window(), s.ring.Blocks(), 0
	wakeAround := func(centre int) {
		for mu = max(mu, centre-window); mu <= centre+window && mu <= s.last; mu++ {
			if !math.IsNaN(s.snrs[mu]) {
				s.awake = append(s.awake, mu)
			}
		}
	}
	wakeAround(s.changed[len(s.changed)-1] - blocks) // across the seam
	for _, centre := range s.changed {
		wakeAround(centre)
	}
	wakeAround(s.changed[0] + blocks)
}

// Errors returns the profile E_μ. Small errors are computed directly, since v − m has lost their digits.
func (s *State) Errors() []float64 {
	v, profile := s.channel.Prior.V, make([]float64, len(s.Overlaps))
	last := replica.Point{SNR: math.NaN()}
	for mu, snr := range s.snrs {
		profile[mu] = v - s.Overlaps[mu]
		small := profile[mu] < v/100
		if small && !math.IsNaN(snr) {
			if !sameSNR(snr, last.SNR) {
				last = s.channel.At(snr)
			}
			profile[mu] = last.MMSE
		}
	}
	return profile
}

// maxProfiles bounds how many steps a Wave keeps.
const maxProfiles = 32

// Wave is a run of coupled state evolution from E = v.
type Wave struct {
	Steps    []int       // evenly spaced from 0, and the last
	Profiles [][]float64 // E_μ at those steps
	AtRest   bool        // the last profile is the limit
	Stuck    bool        // it is the limit, and lies above E_good somewhere
}

// Evolve runs coupled state evolution until it comes to rest, or for maxSteps.
func Evolve(ctx context.Context, c *replica.Curve, r ring.Ring, delta float64, maxSteps int) (Wave, error) {
	if err := c.CheckDelta(delta); err != nil {
		return Wave{}, err
	}
	if err := errs.AtLeast("the number of steps", maxSteps, 0); err != nil {
		return Wave{}, err
	}
	if err := memory.Require(8*(maxProfiles+8)*float64(r.Blocks()), "the wave on this ring", "shorten the ring"); err != nil {
		return Wave{}, err
	}
	state := NewState(c.Channel, r, delta, func(int) float64 { return 0 })
	wave, stride := Wave{Steps: []int{0}, Profiles: [][]float64{state.Errors()}}, 1
	for step := 1; step <= maxSteps && !wave.AtRest; step++ {
		if err := ctx.Err(); err != nil {
			return Wave{}, err
		}
		wave.AtRest = !state.Step()
		if !wave.AtRest && step < maxSteps && step%stride != 0 {
			continue
		}
		if len(wave.Steps) == maxProfiles {
			wave.Steps, wave.Profiles, stride = everyOther(wave.Steps), everyOther(wave.Profiles), 2*stride
		}
		wave.Steps, wave.Profiles = append(wave.Steps, step), append(wave.Profiles, state.Errors())
	}
	for i, branch := range c.Branches {
		// A profile at rest is either as good as E_good or, somewhere, beyond the end of its branch.
		if branch.Covers(delta) {
			wave.Stuck = wave.AtRest && i > 0 && slices.Min(state.Overlaps) < c.At(branch.Start.SNR).Overlap
		}
	}
	return wave, nil
}

func everyOther[T any](list []T) []T {
	kept := make([]T, 0, len(list))
	for i := 0; i < len(list); i += 2 {
		kept = append(kept, list[i])
	}
	return kept
}

// Profiles returns the errors E_μ that coupled AMP has at steps 0…steps, from the prior mean.
func Profiles(ctx context.Context, channel *replica.Channel, r ring.Ring, delta float64, steps int) ([][]float64, error) {
	if err := cmp.Or(channel.CheckDelta(delta), errs.AtLeast("the number of steps", steps, 0)); err != nil {
		return nil, err
	}
	if err := memory.Require(8*float64(steps+1)*float64(r.Blocks()), "the profiles of this ring", "take fewer steps"); err != nil {
		return nil, err
	}
	blind := channel.At(0).Overlap
	state := NewState(channel, r, delta, func(int) float64 { return blind })
	profiles := [][]float64{state.Errors()}
	for range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		state.Step()
		profiles = append(profiles, state.Errors())
	}
	return profiles, nil
}
