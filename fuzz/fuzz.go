// Package fuzz searches generated priors for counterexamples to claims, the paper's or your own,
// shrinks them, and tells a failure of the statement from a failure of the float64 code.
package fuzz

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/fuzz/internal/domain"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// defaultCases is the length of a search that is given neither cases nor time.
const defaultCases = 1000

// Request says what to search.
type Request struct {
	// Suite gives the default claims, and the commands that repeat a finding.
	Suite checks.Suite
	// Claims are each tried on every case. The default is the suite's claims that need no sampling and its
	// invariants, with the costly ones on a fraction of the cases.
	Claims []*checks.Claim
	// Cases and For end the search at whichever comes first. Zero sets no limit.
	Cases int
	For   time.Duration
	Seed  uint64
	// Priors, if set, replaces the priors that each claim would get.
	Priors draw.Priors
	// Given fixes its non-zero fields in every case. Its Prior may name a family, and its Model only a kind,
	// whose parameters are then drawn.
	Given evidence.Setting
	// Found, if set, is called with each counterexample as soon as it is shrunk.
	Found func(Finding)
}

// search is a run in progress.
type search struct {
	Request
	targets []target
	classes []domain.Class
	models  modelChoice
	given   *replica.Curve // of Given.Prior
	report  *Report
}

// Run searches on all cores. Case k of a seed, and so the report of a number of cases, is the same on
// any number of them. If ctx ends, Run returns what was found so far along with ctx's error.
func Run(ctx context.Context, request Request) (*Report, error) {
	s, err := newSearch(ctx, request)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	ctx, advance := s.showProgress(ctx, started)
	// The workers run ahead of the slowest case, and of a shrinking, as far as this buffer lets them.
	finished := make(chan caseResult, 64)
	go func() {
		defer close(finished)
		_ = parallel.For(ctx, s.Cases, func(k int) error { // its errors only stop the loop
			if s.For > 0 && k > 0 && time.Since(started) >= s.For {
				return context.DeadlineExceeded
			}
			if result := s.runCase(ctx, k); ctx.Err() == nil {
				finished <- result
			}
			return nil
		})
	}()
	waiting := map[int]caseResult{}
	for result := range finished {
		waiting[result.index] = result
		for next, ready := waiting[s.report.Cases]; ready; next, ready = waiting[s.report.Cases] {
			delete(waiting, next.index)
			s.record(ctx, next)
			advance()
		}
	}
	for _, k := range slices.Sorted(maps.Keys(waiting)) { // those that overtook a case that was cut short
		s.record(ctx, waiting[k])
	}
	s.report.Seconds, s.report.Interrupted = time.Since(started).Seconds(), ctx.Err() != nil
	return s.report, ctx.Err()
}

func newSearch(ctx context.Context, request Request) (*search, error) {
	switch {
	case request.Cases < 0:
		return nil, errs.AtLeast("the number of cases", request.Cases, 1)
	case request.For < 0:
		return nil, errs.Input("the time is %v: give a positive one, such as 5m", request.For)
	case request.Cases == 0 && request.For == 0:
		request.Cases = defaultCases
	case request.Cases == 0:
		request.Cases = math.MaxInt / 2
	}
	s := &search{Request: request}
	family := ""
	if _, notFamily := spec.ParseFamily(s.Given.Prior); notFamily == nil {
		family, s.Given.Prior = s.Given.Prior, ""
	}
	s.models = chooseModel(&s.Given, family != "")
	var err error
	if s.Given, err = checks.ReadSetting(s.Given); err != nil {
		return nil, err
	}
	if s.targets, err = targets(request, family); err != nil {
		return nil, err
	}
	if s.Given.Prior != "" {
		if s.given, err = checks.Analyse(ctx, s.Given); err != nil {
			return nil, err
		}
		if s.Given.Delta != 0 && !s.models.kindFixed {
			if err := s.given.CheckDelta(s.Given.Delta); err != nil {
				return nil, err
			}
		}
	}
	var used checks.Fields
	for _, target := range s.targets {
		used |= target.Uses
	}
	s.classes = domain.Classes(used)
	s.report = newReport(s)
	return s, nil
}

// showProgress counts cases, or seconds if the search is timed. Call advance after each case.
func (s *search) showProgress(ctx context.Context, started time.Time) (inner context.Context, advance func()) {
	if s.For == 0 {
		return progress.Start(ctx, s.Cases)
	}
	inner, step := progress.Start(ctx, int(s.For.Seconds())+1)
	shown := time.Second
	return inner, func() {
		for ; shown <= min(time.Since(started), s.For); shown += time.Second {
			step()
		}
	}
}
