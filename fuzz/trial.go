package fuzz

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/fuzz/internal/domain"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// faulted is the verdict of a trial that ended in a panic, a NaN or an error that no valid case should get.
const faulted evidence.Verdict = "fault"

// confirmations is the number of fresh seeds that must repeat a statistical alarm. A case raises a false
// one with probability 2e-5, so three in a row do not happen in any search.
const confirmations = 2

// specimen is a drawn case. Its Curve is nil if failure says why.
type specimen struct {
	domain.Case
	prior   string
	model   evidence.Setting // only its model and the prior of its columns
	noise   chance.Noise
	snr     func(*replica.Curve) float64
	failure error
}

// trial is what one claim made of one specimen.
type trial struct {
	specimen
	target     int
	seed       uint64
	verdict    evidence.Verdict
	reason     string
	signature  string // the same for failures of one kind
	falseAlarm bool
	setting    evidence.Setting
	closest    *nearness // of a case that holds
	fault      error     // why the verdict is faulted, unless for a NaN
}

type caseResult struct {
	index   int
	classes []bool // of its first specimen
	trials  []trial
}

// origin is what decides a specimen within a case. Claims of one origin share it.
type origin struct {
	domain string
	model  evidence.Setting
}

func (s *search) runCase(ctx context.Context, k int) caseResult {
	result, drawn := caseResult{index: k}, map[origin]specimen{}
	for i, t := range s.targets {
		if k%t.every != 0 {
			continue
		}
		from := origin{t.domain.Name, s.drawModel(t, k)}
		one, known := drawn[from]
		if !known {
			one = s.draw(ctx, t.domain, from.model, random.Seed(s.Seed).Named(t.domain.Name).At(k).Rand())
			drawn[from] = one
		}
		if result.classes == nil && one.failure == nil {
			result.classes = make([]bool, len(s.classes))
			one.failure = errs.Guard(func() error {
				for j, class := range s.classes {
					result.classes[j] = class.Has(one.Case)
				}
				return nil
			})
		}
		result.trials = append(result.trials, s.try(ctx, i, one, s.Seed+uint64(k)))
	}
	return result
}

func (s *search) draw(ctx context.Context, from domain.Domain, model evidence.Setting, source draw.Source) specimen {
	one := specimen{noise: from.Noise(source), model: model}
	if s.Given.Delta != 0 {
		one.noise = func(*replica.Curve) float64 { return s.Given.Delta }
	}
	one.Window, one.Length = from.Coupling(source)
	if s.Given.Window != 0 || s.Given.Length != 0 {
		one.Window, one.Length = s.Given.Window, s.Given.Length
	}
	text := cmp.Or(s.Given.Prior, from.Priors(source))
	one.snr = chance.SNR(source)
	if s.Given.SNR != 0 {
		one.snr = func(*replica.Curve) float64 { return s.Given.SNR }
	}
	if s.given != nil && model == (evidence.Setting{Model: s.Given.Model, ColumnPrior: s.Given.ColumnPrior}) {
		one.prior, one.Curve, one.Delta, one.SNR = text, s.given, one.noise(s.given), one.snr(s.given)
		return one
	}
	return one.withPrior(ctx, text)
}

// withPrior returns the specimen with another prior, and with Δ and γ in the same places on its scales.
func (one specimen) withPrior(ctx context.Context, text string) specimen {
	one.prior, one.Curve = text, nil
	one.failure = errs.Guard(func() (err error) {
		if one.Curve, err = checks.Analyse(ctx, evidence.Setting{Prior: text}.Over(one.model)); err == nil {
			one.Delta, one.SNR = one.noise(one.Curve), one.snr(one.Curve)
		}
		return err
	})
	return one
}

// try runs a target on a specimen. A violation that was sampled stands only if fresh seeds repeat it.
func (s *search) try(ctx context.Context, target int, one specimen, seed uint64) trial {
	first := s.tryOnce(ctx, target, one, seed)
	if first.verdict != evidence.Violated || first.setting.Runs == 0 {
		return first
	}
	for i := range confirmations {
		if again := s.tryOnce(ctx, target, one, uint64(random.Seed(seed).Named("confirmation").At(i))); again.verdict != evidence.Violated {
			first.verdict, first.falseAlarm = evidence.Inconclusive, true
			first.signature, first.reason = "alarm", "fresh seeds did not repeat this alarm: "+first.reason
			break
		}
	}
	return first
}

func (s *search) tryOnce(ctx context.Context, target int, one specimen, seed uint64) trial {
	claim := s.targets[target].Claim
	t := trial{specimen: one, target: target, seed: seed, setting: one.model.Over(s.Given)}
	t.setting.Prior, t.setting.Delta, t.setting.Window, t.setting.Length = one.prior, one.Delta, one.Window, one.Length
	t.setting.SNR = one.SNR
	var result evidence.Case
	err := one.failure
	if err == nil {
		result, err = claim.Try(ctx, one.Curve, t.setting, checks.Options{Seed: seed, Effort: checks.Quick, SkipDecoys: true})
	}
	if result.Prior != "" {
		t.setting = result.Setting
	}
	var (
		input *errs.InputError
		limit *errs.LimitError
	)
	switch name, hasNaN := firstNaN(result); {
	case one.failure != nil && s.models.kindFixed && !claim.SpeaksOf(s.models.kind):
		t.verdict = evidence.NotApplicable
	case errors.As(err, &input) || errors.As(err, &limit):
		t.verdict, t.reason = evidence.Inconclusive, err.Error()
	case err != nil:
		t.verdict, t.reason, t.fault = faulted, strings.TrimPrefix(err.Error(), claim.ID+": "), err
	case hasNaN:
		t.verdict, t.reason = faulted, "NaN in "+name
	default:
		t.verdict, t.reason = result.Outcome()
	}
	if t.verdict == evidence.Holds {
		t.closest = nearestToFailing(result)
	}
	t.signature = wording(t.reason)
	if t.verdict == evidence.Violated {
		worst, _ := evidence.Worst(result.Comparisons...)
		t.signature = worst.Name
	}
	return t
}

func firstNaN(result evidence.Case) (comparison string, found bool) {
	for _, c := range result.Comparisons {
		if slices.ContainsFunc(c.Measured, math.IsNaN) || slices.ContainsFunc(c.Predicted, math.IsNaN) {
			return c.Name, true
		}
	}
	return "", false
}

// wording returns a message without the words that hold a digit.
func wording(message string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(message), func(word string) bool { return strings.ContainsAny(word, "0123456789") }), " ")
}
