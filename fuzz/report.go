package fuzz

import (
	"context"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
)

// Report is what a search found. Its JSON form is what `spikecheck fuzz --json` prints.
type Report struct {
	Seed        uint64       `json:"seed"`
	Cases       int          `json:"cases"`
	Seconds     float64      `json:"seconds"`
	Interrupted bool         `json:"interrupted"`
	Classes     []ClassCount `json:"classes"`
	Claims      []Tally      `json:"claims"`
	// Counterexamples holds, shrunk, the first failure of each kind: one a claim and comparison.
	Counterexamples []Finding `json:"counterexamples"`
	// Undecided holds, as drawn, the first inconclusive case of each kind.
	Undecided []Finding `json:"undecided"`

	seen    map[[2]string]bool
	closest map[int]*nearness // by target
}

// ClassCount is the number of cases that fell in a class.
type ClassCount struct {
	Class string `json:"class"`
	Cases int    `json:"cases"`
}

// Tally counts the outcomes of one claim.
type Tally struct {
	Claim         string `json:"claim"`
	Every         int    `json:"every"` // it ran on one case in this many
	Holds         int    `json:"holds"`
	Violated      int    `json:"violated"`
	Inconclusive  int    `json:"inconclusive"`
	NotApplicable int    `json:"not_applicable"`
	Faults        int    `json:"faults"`
	FalseAlarms   int    `json:"false_alarms"` // of the inconclusive ones, violations that fresh seeds did not repeat
	// Closest is the case that came nearest to failing, among those that hold.
	Closest *Finding `json:"closest,omitempty"`
}

// Finding is one case on which a claim did not hold, or came nearest to that.
type Finding struct {
	Claim string `json:"claim"`
	evidence.Setting
	Reason string `json:"reason"`
	// Cause and Confirmation say what is to blame for a counterexample, and how that is known.
	Cause        Cause  `json:"cause,omitempty"`
	Confirmation string `json:"confirmation,omitempty"`
	// Command repeats it. It is empty for a claim that is not in the suite.
	Command string `json:"command"`
	Case    int    `json:"case"` // the number of the case as drawn, from 0
	Drawn   string `json:"drawn_prior"`
}

// Verdict is Violated if there is a counterexample, and Inconclusive if nothing was decided or some
// claim was more often inconclusive than not.
func (r *Report) Verdict() evidence.Verdict {
	switch {
	case len(r.Counterexamples) > 0:
		return evidence.Violated
	case !slices.ContainsFunc(r.Claims, func(t Tally) bool { return t.Holds > 0 }),
		slices.ContainsFunc(r.Claims, func(t Tally) bool { return t.Inconclusive > t.Holds }):
		return evidence.Inconclusive
	}
	return evidence.Holds
}

func newReport(s *search) *Report {
	r := &Report{Seed: s.Seed, Counterexamples: []Finding{}, Undecided: []Finding{}, seen: map[[2]string]bool{}, closest: map[int]*nearness{}}
	for _, class := range s.classes {
		r.Classes = append(r.Classes, ClassCount{Class: class.Name})
	}
	for _, t := range s.targets {
		r.Claims = append(r.Claims, Tally{Claim: t.ID, Every: t.every})
	}
	return r
}

func (s *search) record(ctx context.Context, result caseResult) {
	r := s.report
	r.Cases++
	for i, has := range result.classes {
		if has {
			r.Classes[i].Cases++
		}
	}
	for _, t := range result.trials {
		r.Claims[t.target].count(t)
		if t.closest.nearerThan(r.closest[t.target]) {
			t.reason = t.closest.String()
			r.closest[t.target], r.Claims[t.target].Closest = t.closest, new(s.finding(t, result.index, t.prior))
		}
		kind := [2]string{s.targets[t.target].ID, string(t.verdict) + t.signature}
		if t.failure != nil { // the prior could not be analysed, which is one fault and not one a claim
			kind[0] = ""
		}
		if t.verdict == evidence.Holds || t.verdict == evidence.NotApplicable || r.seen[kind] {
			continue
		}
		r.seen[kind] = true
		if t.verdict == evidence.Inconclusive {
			r.Undecided = append(r.Undecided, s.finding(t, result.index, t.prior))
			continue
		}
		shrunk := s.shrink(ctx, t)
		found := s.finding(shrunk, result.index, t.prior)
		found.Cause, found.Confirmation = s.blame(ctx, shrunk)
		r.Counterexamples = append(r.Counterexamples, found)
		if s.Found != nil {
			s.Found(found)
		}
	}
}

func (t *Tally) count(one trial) {
	switch one.verdict {
	case evidence.Holds:
		t.Holds++
	case evidence.Violated:
		t.Violated++
	case evidence.Inconclusive:
		t.Inconclusive++
	case evidence.NotApplicable:
		t.NotApplicable++
	default:
		t.Faults++
	}
	if one.falseAlarm {
		t.FalseAlarms++
	}
}

func (s *search) finding(t trial, index int, drawn string) Finding {
	id := s.targets[t.target].ID
	return Finding{Claim: id, Setting: t.setting, Reason: t.reason, Command: s.repeatCommand(t), Case: index, Drawn: drawn}
}

// repeatCommand gives verify's command for a violation that verify can show, and otherwise a search of one fixed case.
func (s *search) repeatCommand(t trial) string {
	target := s.targets[t.target]
	if (t.verdict == evidence.Violated || t.verdict == evidence.Holds) && !target.invariant {
		return s.Suite.Repeat(target.Claim, t.setting, checks.Options{Seed: t.seed})
	}
	return s.Suite.WithInvariants().Command("fuzz", target.Claim, t.setting, t.seed, "--cases", "1")
}
