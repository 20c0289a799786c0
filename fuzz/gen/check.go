package gen

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/spikecheck/spikecheck/numerics/random"
)

// Check runs a rapid property on a number of cases, a fifth of them with -short. It fixes the seed and
// writes no fail file. A -rapid flag or RAPID_ variable that moves any of these off its default prevails.
// Rapid's settings belong to the process, so a test that calls Check must not be parallel.
func Check(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	CheckFrom(t, 1, cases, property)
}

// CheckFrom is Check from another seed, so that two properties need not share their cases.
func CheckFrom(t *testing.T, seed random.Seed, cases int, property func(*rapid.T)) {
	t.Helper()
	for _, setting := range []struct{ name, unset, value string }{
		{"rapid.seed", "0", strconv.FormatUint(uint64(seed), 10)}, {"rapid.checks", "100", strconv.Itoa(max(cases, 5))}, {"rapid.nofailfile", "false", "true"},
	} {
		if current := flag.Lookup(setting.name).Value; current.String() == setting.unset {
			_ = current.Set(setting.value) // both values are well-formed
			defer func() { _ = current.Set(setting.unset) }()
		}
	}
	rapid.Check(t, property)
}
