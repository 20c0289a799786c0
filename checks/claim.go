// Package checks is the framework that turns claims into evidence. It knows no claim: package paper holds those of
// the paper, and a [Suite] of your own runs the same way, through [Verify].
package checks

import (
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Claim is a statement that a check could contradict.
type Claim struct {
	evidence.About
	// Uses lists the parameters of a setting, beside the priors and the model, that the check reads. The runner
	// clears the others. A claim that uses Runs draws at random.
	Uses Fields
	// NeedsA3 makes the claim not applicable to a prior beyond A3, unless that assumption is dropped.
	NeedsA3 bool
	// Fixed are the built-in cases. On them every decoy must be rejected, each at least once.
	Fixed []evidence.Setting
	// Chosen, if set, replaces Fixed with cases that count as a user's: each goes through Plan.
	Chosen []evidence.Setting
	// Plan chooses the cases for a user's prior; the runner fills in the prior and the model. If nil there is one case.
	// Sizes that it leaves at zero are the check's to choose.
	Plan func(*replica.Curve) []evidence.Setting
	// Models lists the models that the claim speaks of beside Wigner's. In any other it is not applicable.
	Models map[spike.Kind]InModel
	// Model and ColumnPrior, if set, name the model of every case, drawn or not, unless a user names another.
	Model, ColumnPrior string
	// Domain is where a search or a property test draws its cases.
	Domain Domain
	// Check is made by [Against], or by [Plain] for a claim without decoys.
	Check Check
}

// InModel is what differs when a claim speaks of another model.
type InModel struct {
	Formula string   // replaces the claim's, if it is not empty
	Priors  []string // the claim's Plan turns these into the model's built-in cases
}

// Samples reports whether the claim draws at random.
func (c *Claim) Samples() bool { return c.Uses&Runs != 0 }

// SpeaksOf reports whether the claim has a meaning in a kind of model.
func (c *Claim) SpeaksOf(kind spike.Kind) bool {
	_, listed := c.Models[kind]
	return listed || kind == spike.Wigner
}

// Settings returns the claim's cases for a curve, with the parameters that given has imposed on each.
func (c *Claim) Settings(curve *replica.Curve, given evidence.Setting) []evidence.Setting {
	var planned []evidence.Setting
	if c.Plan != nil && c.SpeaksOf(curve.Model.Kind) {
		planned = c.Plan(curve)
	}
	if len(planned) == 0 {
		planned = []evidence.Setting{{}}
	}
	return c.impose(withSubject(given, curve), planned)
}

// impose overrides the planned settings with what was given, and merges those that become the same.
func (c *Claim) impose(given evidence.Setting, planned []evidence.Setting) []evidence.Setting {
	var settings []evidence.Setting
	for _, plan := range planned {
		if setting := c.relevant(given.Over(plan)); !slices.Contains(settings, setting) {
			settings = append(settings, setting)
		}
	}
	return settings
}

// relevant clears the parameters that the claim does not use.
func (c *Claim) relevant(s evidence.Setting) evidence.Setting {
	if c.NeedsA3 {
		return (subject | c.Uses | dropped).of(s)
	}
	return (subject | c.Uses).of(s)
}
