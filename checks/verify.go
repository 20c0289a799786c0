package checks

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// Request says what to verify.
type Request struct {
	Options
	// Claims defaults to the whole catalogue.
	Claims []*Claim
	// Given holds what the user chose. With a prior each claim plans its own cases, and without one it
	// takes its fixed cases. Any other non-zero field is then imposed on them.
	Given evidence.Setting
	// Finished, if set, is called with each claim as it ends.
	Finished func(evidence.Claim)
}

// Verify checks claims and returns the evidence. A violation is a result, not an error.
func Verify(ctx context.Context, request Request) (*evidence.File, error) {
	started := time.Now()
	if err := CheckSetting(request.Given); err != nil {
		return nil, err
	}
	request.Given.Drop = strings.ToUpper(request.Given.Drop)
	if len(request.Claims) == 0 {
		request.Claims = Catalogue()
	}
	run := verification{Request: request, curves: map[string]*replica.Curve{}}
	plans, cases := make([][]evidence.Setting, len(request.Claims)), 0
	for i, claim := range request.Claims {
		var err error
		if plans[i], err = run.plan(ctx, claim); err != nil {
			return nil, err
		}
		cases += len(plans[i])
	}
	ctx, run.step = progress.Start(ctx, cases)
	file := &evidence.File{Format: evidence.Format, NotChecked: Omissions()}
	for i, claim := range request.Claims {
		result, err := run.verify(ctx, claim, plans[i])
		if err != nil {
			return nil, err
		}
		if file.Claims = append(file.Claims, result); request.Finished != nil {
			request.Finished(result)
		}
	}
	file.Provenance = provenance(request.Options, started)
	return file, nil
}

type verification struct {
	Request
	curves map[string]*replica.Curve
	step   func()
}

func (v *verification) plan(ctx context.Context, claim *Claim) ([]evidence.Setting, error) {
	if v.Given.Prior != "" {
		curve, err := v.analyse(ctx, v.Given.Prior)
		if err != nil {
			return nil, err
		}
		return claim.Settings(curve, v.Given), nil
	}
	settings := claim.impose(v.Given, claim.Fixed)
	for _, setting := range settings {
		if _, err := v.analyse(ctx, setting.Prior); err != nil {
			return nil, err
		}
	}
	return settings, nil
}

func (v *verification) analyse(ctx context.Context, text string) (*replica.Curve, error) {
	text = strings.TrimSpace(text)
	if curve, known := v.curves[text]; known {
		return curve, nil
	}
	p, err := prior.Parse(text)
	if err != nil {
		return nil, err
	}
	v.curves[text], err = replica.Analyse(ctx, p)
	return v.curves[text], err
}

func (v *verification) verify(ctx context.Context, claim *Claim, settings []evidence.Setting) (evidence.Claim, error) {
	started, given := time.Now(), claim.relevant(v.Given)
	result := evidence.Claim{
		About: claim.About, BuiltIn: given == evidence.Setting{}, Command: repeatCommand(claim.ID, given, v.Options),
		Decoys: make([]evidence.Decoy, len(claim.Check.decoys)), Cases: make([]evidence.Case, len(settings)),
	}
	for i, name := range claim.Check.decoys {
		result.Decoys[i].Name = name
	}
	try := func(i int) (err error) {
		defer v.step()
		c := &result.Cases[i]
		*c, err = claim.Try(ctx, v.curves[settings[i].Prior], settings[i], v.Options)
		// Sizes that the user did not choose cannot be their bad input.
		var (
			limit *errs.LimitError
			input *errs.InputError
		)
		if (errors.As(err, &limit) || errors.As(err, &input)) && given == (evidence.Setting{Prior: given.Prior, Drop: given.Drop}) {
			c.Undecided, c.Command, err = errors.Unwrap(err).Error(), result.Command, nil
		}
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
