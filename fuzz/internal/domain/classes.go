package domain

import (
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/spike"
)

// Case is everything that is drawn for one trial.
type Case struct {
	Curve          *replica.Curve
	Delta, SNR     float64
	Window, Length int
}

// Class is a kind of case that the search should reach. It is told from the case, not from how that was drawn.
type Class struct {
	Name string
	Has  func(Case) bool
}

// Classes returns every class. A case falls in several, but in none that speaks of a parameter that no claim uses.
func Classes(used checks.Fields) []Class {
	ifUsed := func(parameter checks.Fields, classes []Class) []Class {
		for i := 0; i < len(classes) && used&parameter == 0; i++ {
			classes[i].Has = func(Case) bool { return false }
		}
		return classes
	}
	return slices.Concat(priorClasses(), curveClasses(), ifUsed(checks.Delta, noiseClasses()), ifUsed(checks.Coupling, couplingClasses()))
}

func priorClasses() []Class {
	of := func(name string, has func(*prior.Prior) bool) Class {
		return Class{name, func(c Case) bool { return has(c.Curve.Prior) }}
	}
	counted := func(name string, least, most int) Class {
		return of(name, func(p *prior.Prior) bool {
			return p.Discrete && least <= len(p.Components) && len(p.Components) <= most
		})
	}
	return []Class{
		counted("2 atoms", 2, 2), counted("3 to 8 atoms", 3, 8), counted("9 to 16 atoms", 9, 16),
		of("Gaussian parts", func(p *prior.Prior) bool { return !p.Discrete }),
		of("a mass below 1e-9", func(p *prior.Prior) bool {
			return slices.ContainsFunc(p.Components, func(c prior.Component) bool { return c.Mass < 1e-9 })
		}),
		of("√v below 1e-5", func(p *prior.Prior) bool { return p.V < 1e-10 }),
		of("√v above 1e4", func(p *prior.Prior) bool { return p.V > 1e8 }),
		of("centred", func(p *prior.Prior) bool { return p.Centred }),
		of("nearly centred", func(p *prior.Prior) bool { return !p.Centred && p.Mean*p.Mean < 1e-8*p.V }),
		of("sign-symmetric", func(p *prior.Prior) bool { return p.Symmetric }),
		of("nearly coincident atoms", hasCloseAtoms),
		of("a rare large atom", hasRareLargeAtom),
	}
}

func hasCloseAtoms(p *prior.Prior) bool {
	last := len(p.Components) - 1
	for k := range last {
		if p.Discrete && p.Gap(k+1, k) < 1e-6*p.Gap(last, 0) {
			return true
		}
	}
	return false
}

// hasRareLargeAtom looks for a mass below 1e-3 at twice the distance from 0 of two or more likelier atoms.
func hasRareLargeAtom(p *prior.Prior) bool {
	return slices.ContainsFunc(p.Components, func(rare prior.Component) bool {
		likelier := slices.DeleteFunc(slices.Clone(p.Components), func(c prior.Component) bool { return c.Mass <= rare.Mass })
		return rare.Mass < 1e-3 && len(likelier) > 1 &&
			!slices.ContainsFunc(likelier, func(c prior.Component) bool { return 2*math.Abs(c.Mean) > math.Abs(rare.Mean) })
	})
}

func curveClasses() []Class {
	return []Class{
		{"a rectangular model", func(c Case) bool { return c.Curve.Model.Kind == spike.Rectangular }},
		{"a tensor", func(c Case) bool { return c.Curve.Model.Kind == spike.Tensor }},
		{"no jump", func(c Case) bool { return !c.Curve.Jumps() }},
		{"one jump", func(c Case) bool { return c.Curve.Jumps() && c.Curve.SatisfiesA3() }},
		{"beyond A3", func(c Case) bool { return !c.Curve.SatisfiesA3() }},
		{"next to a tricritical point", func(c Case) bool {
			branches := c.Curve.Branches
			return len(branches) == 2 && branches[1].Start.Delta < branches[0].End.Delta*(1+1e-4)
		}},
	}
}

func noiseClasses() []Class {
	inPhase := func(phase replica.Phase) Class {
		return Class{"Δ in the " + string(phase) + " phase", func(c Case) bool {
			solution, err := c.Curve.Solve(c.Delta)
			return err == nil && solution.Phase == phase
		}}
	}
	beside := func(name string, threshold func(replica.Thresholds) float64) Class {
		return Class{"Δ within 1e-6 of " + name, func(c Case) bool { return math.Abs(c.Delta/threshold(c.Curve.Thresholds)-1) <= 1e-6 }}
	}
	return []Class{
		inPhase(replica.Easy), inPhase(replica.Hard), inPhase(replica.Impossible),
		beside("Δ_AMP", func(t replica.Thresholds) float64 { return t.AMP }),
		beside("Δ_RS", func(t replica.Thresholds) float64 { return t.RS }),
		beside("the spinodal", func(t replica.Thresholds) float64 { return t.Spinodal }),
		beside("Δ_spectral", func(t replica.Thresholds) float64 { return t.Spectral }),
	}
}

func couplingClasses() []Class {
	return []Class{
		{"w = 1", func(c Case) bool { return c.Window == 1 }},
		{"w of 5 or more", func(c Case) bool { return c.Window >= 5 }},
		{"L below 4w", func(c Case) bool { return c.Length < 4*c.Window }},
		{"L of 128 or more", func(c Case) bool { return c.Length >= 128 }},
	}
}
