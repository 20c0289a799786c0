package fuzz

import (
	"strings"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/fuzz/internal/chance"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// modelChoice is what a request fixes of the model: all of it, only its kind, or nothing.
type modelChoice struct {
	fixed, kindFixed bool
	kind             spike.Kind
	usual            bool // the priors are given, so no model is drawn unasked
}

// chooseModel takes the name of a kind out of what was given, since its parameters are then drawn.
func chooseModel(given *evidence.Setting, inFamily bool) modelChoice {
	for _, kind := range spike.Kinds() {
		if kind != spike.Wigner && given.ColumnPrior == "" && strings.EqualFold(strings.TrimSpace(given.Model), kind.String()) {
			given.Model = ""
			return modelChoice{kindFixed: true, kind: kind}
		}
	}
	return modelChoice{fixed: given.Model != "", usual: given.Prior != "" || inFamily}
}

// draws reports whether the search chooses the models of a claim.
func (m modelChoice) draws(claim *checks.Claim) bool {
	return m.kindFixed || !m.fixed && !m.usual && claim.Model == ""
}

// drawModel returns the model of a target's case k. Where the search is free to choose, a claim gets only the models
// that it speaks of.
func (s *search) drawModel(t target, k int) (setting evidence.Setting) {
	switch {
	case s.models.fixed:
		return evidence.Setting{Model: s.Given.Model, ColumnPrior: s.Given.ColumnPrior}
	case !s.models.draws(t.Claim):
		return evidence.Setting{Model: t.Model, ColumnPrior: t.ColumnPrior}
	}
	source, kind := random.Seed(s.Seed).Named("model").At(k).Rand(), s.models.kind
	if !s.models.kindFixed {
		kind = chance.AnyKind(source)
		if !t.SpeaksOf(kind) {
			return setting
		}
	}
	setting.Model, setting.ColumnPrior = chance.Model(source, kind, t.domain.Priors)
	return setting
}
