package evidence

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Verdict is the outcome of a check.
type Verdict string

// The verdicts.
const (
	Holds         Verdict = "holds"
	Violated      Verdict = "violated"
	Inconclusive  Verdict = "inconclusive"
	NotApplicable Verdict = "not-applicable"
)

// Outcome judges a case by its own comparisons, without asking whether a decoy was rejected.
func (c *Case) Outcome() (verdict Verdict, reason string) {
	worst, compared := Worst(c.Comparisons...)
	switch {
	case compared && worst.Deviation() > 1:
		return Violated, worst.String()
	case c.NotApplicable != "":
		return NotApplicable, c.NotApplicable
	case c.Undecided != "":
		return Inconclusive, c.withRemedy(c.Undecided)
	}
	for k := range c.Comparisons {
		comparison := &c.Comparisons[k]
		for i, tolerance := range comparison.Tolerance {
			if point := (Point{comparison, i}); math.IsNaN(point.Deviation()) {
				return Inconclusive, c.withRemedy("a number is missing in " + point.String())
			}
			if needed := float64(comparison.Resolution); needed > 0 && tolerance > needed {
				return Inconclusive, c.withRemedy(fmt.Sprintf("%s has a tolerance of %.2g, and needs %.2g or less", comparison.Name, tolerance, needed))
			}
		}
	}
	if !compared {
		return Inconclusive, "nothing was compared"
	}
	return Holds, ""
}

func (c *Case) withRemedy(reason string) string {
	if c.Remedy == "" {
		return reason
	}
	return reason + "; " + c.Remedy
}

// Margin returns the decoy's largest deviation in this case, in tolerances.
func (d DecoyTrial) Margin() float64 {
	if worst, found := Worst(d.Comparison); found {
		return worst.Deviation()
	}
	return 0
}

// Derive works out every verdict, reason, margin and sensitivity in the claim from its stored numbers, whatever they were before.
func (c *Claim) Derive() {
	for i := range c.Cases {
		alone := Claim{Decoys: slices.Clone(c.Decoys), Cases: c.Cases[i : i+1]}
		c.Cases[i].Verdict, c.Cases[i].Reason, _ = alone.judge()
		c.Cases[i].Sensitivity = sensitivityOf(alone.Cases)
	}
	c.Sensitivity = sensitivityOf(c.Cases)
	var decisive *Case
	c.Verdict, c.Reason, decisive = c.judge()
	if decisive != nil && c.Verdict != NotApplicable {
		c.Reason = decisive.String() + ": " + c.Reason
	}
}

// Repeat returns the shortest command that gives the claim's verdict again.
func (c *Claim) Repeat() string {
	again := Claim{BuiltIn: c.BuiltIn, Decoys: slices.Clone(c.Decoys), Cases: c.Cases}
	if _, _, decisive := again.judge(); decisive != nil {
		return decisive.Command
	}
	return c.Command
}

// worst returns the point of largest deviation over all cases, and the case that has it, or nil.
func (c *Claim) worst() (worst Point, in *Case) {
	for i := range c.Cases {
		if point, found := Worst(c.Cases[i].Comparisons...); found && (in == nil || point.Deviation() > worst.Deviation()) {
			worst, in = point, &c.Cases[i]
		}
	}
	return worst, in
}

// judge scores the decoys and returns the verdict, with the case that decides it alone if there is one.
func (c *Claim) judge() (verdict Verdict, reason string, decisive *Case) {
	c.scoreDecoys()
	if worst, in := c.worst(); in != nil && worst.Deviation() > 1 {
		return Violated, worst.String(), in
	}
	var agreeing *Case
	for i := range c.Cases {
		switch verdict, reason := c.Cases[i].Outcome(); verdict {
		case Inconclusive:
			return verdict, reason, &c.Cases[i]
		case Holds:
			agreeing = &c.Cases[i]
		case Violated, NotApplicable:
		}
	}
	switch {
	case len(c.Cases) == 0:
		return Inconclusive, "no case was run: give a prior", nil
	case agreeing == nil:
		return NotApplicable, c.Cases[0].NotApplicable, &c.Cases[0]
	}
	for _, decoy := range c.Decoys {
		if !decoy.Rejected && c.mustReject(decoy) {
			nearest := cmp.Or(c.nearestToRejecting(decoy), agreeing)
			return Inconclusive, nearest.withRemedy(fmt.Sprintf("the decoy %q was not rejected", decoy.Name)), nil
		}
	}
	if len(c.Decoys) > 0 && !slices.ContainsFunc(c.Decoys, func(d Decoy) bool { return d.Rejected }) {
		return Inconclusive, agreeing.withRemedy("nothing contradicts the claim, but no decoy was rejected either"), nil
	}
	return Holds, "", nil
}

// mustReject reports whether the claim holds only if it rejects the decoy. Decoys are written for the default model,
// so on the built-in cases of another, one may be no different from the truth.
func (c *Claim) mustReject(decoy Decoy) bool {
	if decoy.Coincides {
		return c.BuiltIn && c.Cases[0].Model == ""
	}
	return c.BuiltIn || decoy.Gross
}

// nearestToRejecting returns the case that gave the decoy its margin, or nil if none tried it.
func (c *Claim) nearestToRejecting(decoy Decoy) *Case {
	for i, each := range c.Cases {
		if slices.ContainsFunc(each.Decoys, func(d DecoyTrial) bool { return d.Name == decoy.Name && Number(d.Margin()) == decoy.Margin }) {
			return &c.Cases[i]
		}
	}
	return nil
}

func (c *Claim) scoreDecoys() {
	for i := range c.Decoys {
		decoy := &c.Decoys[i]
		margin, coincides, differs := 0.0, false, false
		for _, each := range c.Cases {
			for _, trial := range each.Decoys {
				if trial.Name == decoy.Name {
					margin = max(margin, trial.Margin())
				}
			}
			if slices.Contains(each.Coinciding, decoy.Name) {
				coincides = true
			} else if each.NotApplicable == "" {
				differs = true
			}
		}
		decoy.Margin, decoy.Rejected, decoy.Coincides = Number(margin), margin > 1, coincides && !differs
	}
}

// Overall is the verdict of a run: its worst, where NotApplicable counts only if nothing applied.
func Overall(claims []Claim) Verdict {
	for _, verdict := range []Verdict{Violated, Inconclusive, Holds} {
		if slices.ContainsFunc(claims, func(c Claim) bool { return c.Verdict == verdict }) {
			return verdict
		}
	}
	return NotApplicable
}
