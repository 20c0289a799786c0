package fuzz

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// A shrinking may run this many trials. A count, unlike a clock, gives the same result on any machine.
const (
	cheapBudget  = 20_000
	costlyBudget = 100
)

// shrinker holds the simplest trial so far that fails as the first one did.
type shrinker struct {
	*search
	best   trial
	budget int
	tried  map[string]bool
}

// shrink simplifies whatever the request did not fix. If ctx ends it returns how far it came.
func (s *search) shrink(ctx context.Context, failed trial) trial {
	claim := s.targets[failed.target].Claim
	k := &shrinker{search: s, best: failed, budget: cheapBudget, tried: map[string]bool{}}
	if claim.Domain.Costly || failed.setting.Runs > 0 {
		k.budget = costlyBudget
	}
	freeDelta := claim.Uses&checks.Delta != 0 && s.Given.Delta == 0
	if s.models.draws(claim) {
		k.simplifyModel(ctx)
	}
	for improved := s.given == nil; improved; {
		improved = k.simplifyPrior(ctx, freeDelta)
	}
	if freeDelta && k.best.failure == nil {
		k.tryDeltas(ctx, k.best.specimen, chance.SimplerDeltas(k.best.Delta))
	}
	if claim.Uses&checks.SNR != 0 && s.Given.SNR == 0 && k.best.failure == nil {
		k.simplifySNR(ctx)
	}
	for improved := claim.Uses&checks.Coupling != 0 && failed.Window != 0 && s.Given.Window == 0 && s.Given.Length == 0; improved; {
		improved = k.simplifyCoupling(ctx)
	}
	return k.best
}

func (k *shrinker) spent(ctx context.Context) bool { return k.budget <= 0 || ctx.Err() != nil }

// accept makes a specimen the best one if it fails in the same way.
func (k *shrinker) accept(ctx context.Context, one specimen) bool {
	if k.spent(ctx) {
		return false
	}
	k.budget--
	t := k.try(ctx, k.best.target, one, k.best.seed)
	if ctx.Err() != nil || t.verdict != k.best.verdict || t.signature != k.best.signature {
		return false
	}
	k.best = t
	return true
}

// simplifyModel tries the plainest models of the same kind.
func (k *shrinker) simplifyModel(ctx context.Context) {
	one := k.best.specimen
	for _, model := range simplerModels(one.model.Model, one.model.ColumnPrior) {
		one.model.Model, one.model.ColumnPrior = model[0], model[1]
		if k.accept(ctx, one.withPrior(ctx, one.prior)) {
			return
		}
	}
}

func (k *shrinker) simplifyPrior(ctx context.Context, freeDelta bool) bool {
	for text := range k.targets[k.best.target].domain.Simpler(k.best.prior) {
		if k.spent(ctx) {
			break
		}
		if k.tried[text] {
			continue
		}
		k.tried[text] = true
		one := k.best.withPrior(ctx, text)
		if k.accept(ctx, one) || freeDelta && one.failure == nil && k.tryDeltas(ctx, one, append(midPhases(one), k.best.Delta)) {
			return true
		}
	}
	return false
}

// midPhases returns a Δ between each two neighbouring thresholds. A simpler prior may have other
// thresholds, among which the failure has another place.
func midPhases(one specimen) []float64 {
	var deltas []float64
	for edges := one.Curve.Edges(); len(edges) > 1; edges = edges[1:] {
		deltas = append(deltas, math.Sqrt(edges[0])*math.Sqrt(edges[1]))
	}
	return deltas
}

func (k *shrinker) tryDeltas(ctx context.Context, one specimen, deltas []float64) bool {
	return slices.ContainsFunc(deltas, func(delta float64) bool {
		one.Delta = delta
		return k.accept(ctx, one)
	})
}

func (k *shrinker) simplifySNR(ctx context.Context) {
	one := k.best.specimen
	for _, one.SNR = range chance.SimplerDeltas(one.SNR) {
		if k.accept(ctx, one) {
			return
		}
	}
}

func (k *shrinker) simplifyCoupling(ctx context.Context) bool {
	one := k.best.specimen
	w, l := one.Window, one.Length
	return slices.ContainsFunc([][2]int{{1, l / w}, {w - 1, l}, {w, l / 2}, {w, l * 7 / 8}, {w, l - 1}}, func(sizes [2]int) bool {
		one.Window, one.Length = sizes[0], sizes[1]
		return sizes != [2]int{w, l} && one.Window >= 1 && one.Length > 2*one.Window && k.accept(ctx, one)
	})
}

// simplerModels returns plainer models of the same kind, the plainest first, each with the prior of its columns.
func simplerModels(model, columns string) [][2]string {
	switch kind, _, _ := strings.Cut(model, ":"); kind {
	case spike.Tensor.String():
		return [][2]string{{kind + ":3"}, {kind + ":4"}}
	case spike.Rectangular.String():
		return [][2]string{{kind + ":1", spike.DefaultColumns}, {model, spike.DefaultColumns}, {kind + ":1", columns}}
	}
	return nil
}
