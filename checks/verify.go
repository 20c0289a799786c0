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
	plans, cases := make([][]evidence.Setting, len(run.Claims)), 0
	for i, claim := range run.Claims {
		if plans[i], err = run.plan(ctx, claim); err != nil {
			return nil, err
		}
		cases += len(plans[i])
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
	return file, nil
}

type verification struct {
	Request
	kind   spike.Kind                          // of the given model
	curves map[evidence.Setting]*replica.Curve // by priors and model
	step   func()
}

func newVerification(request Request) (*verification, error) {
	if len(request.Claims) == 0 {
		request.Claims = request.Suite.Claims
	}
	if len(request.Claims) == 0 {
		return nil, ErrNoClaims
	}
	var err error
	if request.Given, err = ReadSetting(request.Given); err != nil {
		return nil, err
	}
	model, err := spike.Parse(request.Given.Model, request.Given.ColumnPrior)
	return &verification{Request: request, kind: model.Kind, curves: map[evidence.Setting]*replica.Curve{}}, err
}

// plan returns the claim's cases, and analyses their priors.
func (v *verification) plan(ctx context.Context, claim *Claim) ([]evidence.Setting, error) {
	priors := claim.Models[v.kind].Priors
	if v.Given.Prior != "" {
		priors = []string{v.Given.Prior}
	}
	var settings []evidence.Setting
	for _, text := range priors {
		curve, err := v.analyse(ctx, evidence.Setting{Prior: text}.Over(v.Given))
		if err != nil {
			return nil, err
		}
		settings = append(settings, claim.Settings(curve, v.Given)...)
	}
	if len(priors) == 0 {
		settings = claim.impose(v.Given, claim.Fixed)
	}
	if !claim.SpeaksOf(v.kind) {
		settings = settings[:min(1, len(settings))]
	}
	for _, setting := range settings {
		if _, err := v.analyse(ctx, setting); err != nil {
			return nil, err
		}
	}
	return settings, nil
}

func (v *verification) analyse(ctx context.Context, setting evidence.Setting) (*replica.Curve, error) {
	key := setting.Only(subject)
	if curve, known := v.curves[key]; known {
		return curve, nil
	}
	curve, err := Analyse(ctx, key)
	if err == nil {
		v.curves[key], v.curves[withSubject(key, curve)] = curve, curve
	}
	return curve, err
}

func (v *verification) verify(ctx context.Context, claim *Claim, settings []evidence.Setting) (evidence.Claim, error) {
	started, given := time.Now(), claim.relevant(v.Given)
	result := evidence.Claim{
		About: claim.About, BuiltIn: given == evidence.Setting{}, Command: v.Suite.Repeat(claim, given, v.Options),
		Decoys: append([]evidence.Decoy{}, claim.Check.decoys...), Cases: make([]evidence.Case, len(settings)),
	}
	result.Formula = cmp.Or(claim.Models[v.kind].Formula, claim.Formula)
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

// try runs one case. A panic leaves it undecided, and so does a refusal of sizes that the user did not choose.
func (v *verification) try(ctx context.Context, claim *Claim, setting evidence.Setting) (evidence.Case, error) {
	result, err := claim.Try(ctx, v.curves[setting.Only(subject)], setting, v.Options)
	var (
		limit    *errs.LimitError
		input    *errs.InputError
		panicked *errs.PanicError
	)
	given := claim.relevant(v.Given)
	ownSizes := given == given.Only(subject|dropped)
	if errors.As(err, &panicked) || ownSizes && (errors.As(err, &limit) || errors.As(err, &input)) {
		result.Setting, result.Undecided, result.Comparisons, err = setting, errors.Unwrap(err).Error(), nil, nil
	}
	result.Command = v.Suite.Repeat(claim, result.Setting, v.Options)
	return result, err
}
