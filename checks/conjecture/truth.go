package conjecture

import (
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

// demand is one comparison that a statement needs to be true.
type demand struct {
	name                string
	relation            evidence.Relation
	measured, predicted float64
	tolerance           float64
}

// standing is how a demand fares, from worst to best.
type standing int

const (
	refuted    standing = iota
	undefined           // a side has no value
	borderline          // an inequality between numbers that agree within their accuracy
	met
)

func (d demand) standing() standing {
	comparison := evidence.Comparison{Relation: d.relation}
	comparison.Add(0, d.measured, d.predicted, d.tolerance)
	switch deviation := (evidence.Point{Comparison: &comparison}).Deviation(); {
	case math.IsNaN(deviation):
		return undefined
	case deviation > 1:
		return refuted
	case d.relation != evidence.Equal && math.Abs(d.measured-d.predicted) < d.tolerance:
		return borderline
	}
	return met
}

// demands must all be met.
type demands []demand

func (ds demands) standing() standing {
	least := met
	for _, d := range ds {
		least = min(least, d.standing())
	}
	return least
}

// better returns the alternative that fares better, and the last of two that fare alike. In "not p or q" that is q.
func better(a, b demands) demands {
	if a.standing() > b.standing() {
		return a
	}
	return b
}

// truth is a statement at one point: what it demands, and what its negation demands. Where two numbers agree within
// their accuracy, neither is refuted.
type truth struct{ holds, fails demands }

func not(t truth) truth { return truth{t.fails, t.holds} }

func and(a, b truth) truth { return truth{slices.Concat(a.holds, b.holds), better(a.fails, b.fails)} }

func or(a, b truth) truth { return not(and(not(a), not(b))) }

func iff(a, b truth) truth { return or(and(a, b), and(not(a), not(b))) }

func atMost(name string, x, y number) truth {
	tolerance, above := x.radius+y.radius, y.value
	if tolerance == 0 { // between exact numbers, x > y demands the next one
		above = math.Nextafter(y.value, math.Inf(1))
	}
	exceeding := demand{name, evidence.AtLeast, x.value, above, tolerance}
	if math.IsInf(y.value, 1) { // which nothing exceeds
		exceeding.measured = min(x.value, math.MaxFloat64)
	}
	return truth{demands{{name, evidence.AtMost, x.value, y.value, tolerance}}, demands{exceeding}}
}

func atLeast(name string, x, y number) truth {
	t := atMost(name, number{-x.value, x.radius}, number{-y.value, y.radius})
	mirror := func(d demand, relation evidence.Relation) demands {
		return demands{{name, relation, -d.measured, -d.predicted, d.tolerance}}
	}
	return truth{mirror(t.holds[0], evidence.AtLeast), mirror(t.fails[0], evidence.AtMost)}
}

func equal(name string, x, y number) truth {
	return truth{
		demands{{name, evidence.Equal, x.value, y.value, x.radius + y.radius}},
		better(atMost(name, x, y).fails, atLeast(name, x, y).fails),
	}
}

var relations = map[string]func(name string, x, y number) truth{
	"<=": atMost, ">=": atLeast, "==": equal,
	">":  func(name string, x, y number) truth { return not(atMost(name, x, y)) },
	"<":  func(name string, x, y number) truth { return not(atLeast(name, x, y)) },
	"!=": func(name string, x, y number) truth { return not(equal(name, x, y)) },
}

var connectives = map[string]func(a, b truth) truth{"and": and, "&&": and, "or": or, "||": or}

// flag is the truth of a number that is 1 or 0.
func flag(name string, x number) truth { return atLeast(name, x, exact(1)) }
