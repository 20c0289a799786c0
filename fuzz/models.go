package fuzz

import (
	"strings"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// modelChoice is what a request fixes of the model: all of it, only its kind, or nothing.
type modelChoice struct {
	fixed, kindFixed bool
	kind             spike.Kind
}

// chooseModel takes the name of a kind out of what was given, since its parameters are then drawn.
// A given prior keeps the paper's model unless another is named.
func chooseModel(given *evidence.Setting) modelChoice {
	for _, kind := range spike.Kinds() {
		if kind != spike.Wigner && given.ColumnPrior == "" && strings.EqualFold(strings.TrimSpace(given.Model), kind.String()) {
			given.Model = ""
			return modelChoice{kindFixed: true, kind: kind}
		}
	}
	return modelChoice{fixed: given.Model != "" || given.Prior != ""}
}

// drawModel returns the model of a target's case k. Where the search is free to choose, a claim gets only the models
// that it speaks of.
func (s *search) drawModel(t target, k int) (setting evidence.Setting) {
	if s.models.fixed {
		return evidence.Setting{Model: s.Given.Model, ColumnPrior: s.Given.ColumnPrior}
	}
	source, kind := random.Seed(s.Seed).Named("model").At(k).Rand(), s.models.kind
	if !s.models.kindFixed {
		if kind = draw.AnyKind(source); !t.SpeaksOf(kind) {
			return setting
		}
	}
	setting.Model, setting.ColumnPrior = draw.Model(source, kind, t.domain.Priors)
	return setting
}
