package checks

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// ErrNoClaims is the error of a request that has nothing to check.
var ErrNoClaims = errs.Input("the request has no claims: set its Suite, which for the paper's is paper.Suite() from the package checks/paper, or list Claims")

// Request says what to verify.
type Request struct {
	Options
	Suite Suite
	// Claims defaults to all of the suite's.
	Claims []*Claim
	// Given holds what the user chose. With a prior each claim plans its own cases, and without one it
	// takes its built-in cases. Any other non-zero parameter is then imposed on them.
	Given evidence.Setting
	// Finished, if set, is called with each claim as it ends.
	Finished func(evidence.Claim)
}

// Verify checks claims and returns the evidence. A violation is a result, not an error.
func Verify(ctx context.Context, request Request) (*evidence.File, error) {
	started := time.Now()
	run, err := newVerification(request)
	if err != nil {
		return nil, err
	}
	plans, cases := make([]plan, len(run.Claims)), 0
	for i, claim := range run.Claims {
		if plans[i], err = run.plan(ctx, claim); err != nil {
			return nil, err
		}
		cases += len(plans[i].settings)
	}
	ctx, run.step = progress.Start(ctx, cases)
	file := &evidence.File{Format: evidence.Format, Suite: run.Suite.described(), NotChecked: append([]evidence.Omission{}, run.Suite.Omissions...)}
	for i, claim := range run.Claims {
		result, err := run.verify(ctx, claim, plans[i])
		if err != nil {
			return nil, err
		}
		file.Claims = append(file.Claims, result)
		if run.Finished != nil {
			run.Finished(result)
		}
	}
	file.Provenance = provenance(run.Options, started)
	file.Provenance.FalseAlarmRate = falseAlarmRateOf(file.Claims)
	return file, nil
}

type verification struct {
	Request
	modelGiven bool
	curves     map[evidence.Setting]*replica.Curve // by priors and model
	step       func()
}

func newVerification(request Request) (*verification, error) {
	if len(request.Claims) == 0 {
		request.Claims = request.Suite.Claims
	}
	if len(request.Claims) == 0 {
		return nil, ErrNoClaims
	}
	v := &verification{Request: request, modelGiven: request.Given.Model != "", curves: map[evidence.Setting]*replica.Curve{}}
	var err error
	v.Given, err = ReadSetting(request.Given)
	return v, err
}

// plan is a claim's cases.
type plan struct {
	settings []evidence.Setting
	kind     spike.Kind // of their model
	builtIn  bool
}

// plan chooses the claim's cases, and analyses their priors.
func (v *verification) plan(ctx context.Context, claim *Claim) (p plan, err error) {
	given := v.Given
	if !v.modelGiven {
		given.Model, given.ColumnPrior = claim.Model, claim.ColumnPrior
	}
	model, err := spike.Parse(given.Model, given.ColumnPrior)
	if err != nil {
		return p, err
	}
	given.Model, given.ColumnPrior = model.Texts()
	p.kind = model.Kind
	chosen := claim.chosen(given, p.kind)
	for _, each := range chosen {
		curve, err := v.analyse(ctx, given.Over(each))
		if err != nil {
			return p, err
		}
		p.settings = append(p.settings, claim.Settings(curve, given.Over(each))...)
	}
	if len(chosen) == 0 {
		p.settings = claim.impose(given, claim.Fixed)
	}
	p.builtIn = len(claim.Chosen) == 0 && v.Suite.isBuiltIn(claim.relevant(v.Given))
	if !claim.SpeaksOf(p.kind) {
		p.settings = p.settings[:min(1, len(p.settings))]
	}
	for _, setting := range p.settings {
		if _, err := v.analyse(ctx, setting); err != nil {
			return p, err
		}
	}
	return p, nil
}

// chosen returns the cases that go through the claim's Plan. There are none where its fixed cases serve.
func (c *Claim) chosen(given evidence.Setting, kind spike.Kind) (cases []evidence.Setting) {
	switch {
	case given.Prior != "":
		return []evidence.Setting{given}
	case len(c.Chosen) > 0:
		return c.Chosen
	}
	for _, text := range c.Models[kind].Priors {
		cases = append(cases, evidence.Setting{Prior: text})
	}
	return cases
}

func (v *verification) analyse(ctx context.Context, setting evidence.Setting) (*replica.Curve, error) {
	key := subject.of(setting)
	if curve, known := v.curves[key]; known {
		return curve, nil
	}
	curve, err := Analyse(ctx, key)
	if err == nil {
		v.curves[key], v.curves[withSubject(key, curve)] = curve, curve
	}
	return curve, err
}

func (v *verification) verify(ctx context.Context, claim *Claim, p plan) (evidence.Claim, error) {
	started, settings := time.Now(), p.settings
	result := evidence.Claim{
		About: claim.About, BuiltIn: p.builtIn, Command: v.Suite.Repeat(claim, claim.relevant(v.Given), v.Options),
		Decoys: append([]evidence.Decoy{}, claim.Check.decoys...), Cases: make([]evidence.Case, len(settings)),
	}
	result.Formula = cmp.Or(claim.Models[p.kind].Formula, claim.Formula)
	try := func(i int) (err error) {
		defer v.step()
		result.Cases[i], err = v.try(ctx, claim, settings[i])
		return err
	}
	var err error
	if claim.Samples() { // each such case fills the cores, and the memory, by itself
		for i := 0; err == nil && i < len(settings); i++ {
			err = try(i)
		}
	} else {
		err = parallel.For(ctx, len(settings), try)
	}
	result.Derive()
	result.Seconds = time.Since(started).Seconds()
	return result, err
}

// try runs one case. A panic leaves it undecided, and so does a refusal of its sizes, unless the user
// chose them for this claim alone.
func (v *verification) try(ctx context.Context, claim *Claim, setting evidence.Setting) (evidence.Case, error) {
	result, err := claim.Try(ctx, v.curves[subject.of(setting)], setting, v.Options)
	var (
		limit    *errs.LimitError
		input    *errs.InputError
		panicked *errs.PanicError
	)
	given := claim.relevant(v.Given)
	ownSizes := given == (subject | dropped).of(given)
	if errors.As(err, &panicked) || errors.As(err, &limit) && (ownSizes || len(v.Claims) > 1) || errors.As(err, &input) && ownSizes {
		result.Setting, result.Undecided, result.Comparisons, err = setting, errors.Unwrap(err).Error(), nil, nil
	}
	result.Command = v.Suite.Repeat(claim, result.Setting, v.Options)
	return result, err
}
