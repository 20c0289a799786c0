package checks

// Domain describes the cases that suit a claim. Package fuzz draws them. The zero Domain is every kind of prior and
// noise level or, for a claim that samples, ordinary priors with Δ well inside a phase.
type Domain struct {
	Priors PriorClass
	// Family, if set, replaces Priors with the members of one family, such as "bernoulli" or "atoms:0=1-rho,2=rho".
	Family string
	Noise  NoiseClass
	// Costly marks a claim that costs as much as a hundred others, so that a default search seldom tries it.
	Costly bool
}

// PriorClass is a kind of prior.
type PriorClass int

// The kinds of prior.
const (
	UsualPriors    PriorClass = iota // Ordinary if the claim samples, and otherwise Any
	AnyPriors                        // out to extreme scales, masses and gaps
	JumpingPriors                    // with a first-order transition
	CentredPriors                    // of mean zero
	OrdinaryPriors                   // what a researcher would type, and an experiment can afford
)

// NoiseClass is a way to place Δ among a prior's thresholds.
type NoiseClass int

// The ways to place Δ.
const (
	UsualNoise   NoiseClass = iota // ClearNoise on ordinary priors, and otherwise AnyNoise
	AnyNoise                       // in each phase, and beside each threshold down to rounding error
	ClearNoise                     // well inside a phase
	PlannedNoise                   // at one of the cases that the claim plans for the prior
)
