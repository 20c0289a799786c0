package checks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

// Settings returns the claim's cases for a curve's prior, with the non-zero fields of given imposed on each.
func (c *Claim) Settings(curve *replica.Curve, given evidence.Setting) []evidence.Setting {
	var planned []evidence.Setting
	if c.Plan != nil {
		planned = c.Plan(curve)
	}
	if len(planned) == 0 {
		planned = []evidence.Setting{{}}
	}
	given.Prior = curve.Prior.String()
	return c.impose(given, planned)
}

// impose overrides the planned settings with what was given, and merges those that become the same.
func (c *Claim) impose(given evidence.Setting, planned []evidence.Setting) []evidence.Setting {
	var settings []evidence.Setting
	for _, plan := range planned {
		setting := c.relevant(evidence.Setting{
			Prior: cmp.Or(given.Prior, plan.Prior), Delta: cmp.Or(given.Delta, plan.Delta),
			N: cmp.Or(given.N, plan.N), Runs: cmp.Or(given.Runs, plan.Runs),
			Window: cmp.Or(given.Window, plan.Window), Length: cmp.Or(given.Length, plan.Length),
			Drop: cmp.Or(given.Drop, plan.Drop),
		})
		if !slices.Contains(settings, setting) {
			settings = append(settings, setting)
		}
	}
	return settings
}

// relevant clears the fields that the claim does not use.
func (c *Claim) relevant(s evidence.Setting) evidence.Setting {
	if c.Uses&Delta == 0 {
		s.Delta = 0
	}
	if c.Uses&N == 0 {
		s.N = 0
	}
	if c.Uses&Runs == 0 {
		s.Runs = 0
	}
	if c.Uses&Coupling == 0 {
		s.Window, s.Length = 0, 0
	}
	if !c.NeedsA3 {
		s.Drop = ""
	}
	return s
}

// CheckSetting returns an error unless each field of s but the prior is zero or makes sense.
func CheckSetting(s evidence.Setting) error {
	var failures []error
	if s.Delta != 0 {
		failures = append(failures, errs.Positive("Δ", s.Delta))
	}
	if s.N != 0 {
		failures = append(failures, errs.AtLeast("n", s.N, 2))
	}
	if s.Runs != 0 {
		failures = append(failures, errs.AtLeast("the number of runs", s.Runs, leastRuns))
	}
	if s.Window != 0 || s.Length != 0 {
		_, err := ring.New(cmp.Or(s.Window, 1), cmp.Or(s.Length, ring.MaxLength))
		failures = append(failures, err)
	}
	if s.Drop != "" && !strings.EqualFold(s.Drop, "A3") {
		failures = append(failures, errs.Input("the assumption to drop is %.20q: only A3 can be dropped", s.Drop))
	}
	return cmp.Or(failures...)
}

// repeatCommand returns the shell command that runs a claim on a setting.
func repeatCommand(id string, s evidence.Setting, options Options) string {
	words := []string{"spikecheck", "verify", "--claim", id}
	for _, flag := range [][2]string{
		{"--prior", s.Prior}, {"--delta", strconv.FormatFloat(s.Delta, 'g', -1, 64)},
		{"--n", strconv.Itoa(s.N)}, {"--runs", strconv.Itoa(s.Runs)},
		{"--window", strconv.Itoa(s.Window)}, {"--length", strconv.Itoa(s.Length)}, {"--drop", s.Drop},
	} {
		if flag[1] != "" && flag[1] != "0" {
			words = append(words, flag[:]...)
		}
	}
	if options.Effort == Thorough {
		words = append(words, "--thorough")
	}
	return shellquote.Join(append(words, "--seed", strconv.FormatUint(options.Seed, 10))...)
}
