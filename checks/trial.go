package checks

import (
	"fmt"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Effort scales the sizes that a check chooses for itself.
type Effort int

// The levels of effort. A repeat command cannot ask for Quick, so Quick may differ from Standard only in
// what it writes into the trial's setting, or by leaving work out.
const (
	Quick Effort = iota - 1 // property tests and fuzzing
	Standard
	Thorough
)

// ByEffort picks the value for an effort.
func ByEffort[T any](effort Effort, quick, standard, thorough T) T {
	return [...]T{quick, standard, thorough}[effort-Quick]
}

// Trial is one case in progress. A check writes the sizes it chooses into the setting's zero fields,
// before it draws, so that the recorded command repeats it. It may add Figures and what is Proved, set Remedy,
// and set Undecided if its comparisons can contradict the claim but not support it.
// Whatever it records while a decoy is compared is dropped, but for figures.
type Trial struct {
	*evidence.Case
	P0     *prior.Prior
	Curve  *replica.Curve
	Effort Effort
	// ExactAtN is set by a check whose statement holds at the trial's own n, so that only more runs can sharpen it.
	ExactAtN bool

	claimID string
}

// Stream returns a random stream that belongs to this claim, this setting and the name alone.
func (t *Trial) Stream(name string) random.Seed {
	return random.Seed(t.Seed).Named(fmt.Sprint(t.claimID, " ", t.Prior, t.Model, t.ColumnPrior, t.Delta, t.N, t.Window, t.Length)).Named(name)
}

// Notef adds a note to the evidence.
func (t *Trial) Notef(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// LeaveOut records a comparison that the case cannot make: its name in a few words, and a sentence that says why.
func (t *Trial) LeaveOut(comparison, format string, args ...any) {
	t.LeftOut = append(t.LeftOut, evidence.Remark{Title: comparison, Text: fmt.Sprintf(format, args...)})
}

// Remarkf records a place where the source's wording needs care.
func (t *Trial) Remarkf(title, format string, args ...any) {
	t.Remarks = append(t.Remarks, evidence.Remark{Title: title, Text: fmt.Sprintf(format, args...)})
}
