package information

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/theory/prior"
)

func TestTheAllowanceForUnseenEntriesDoesNotGrowWithTheAtoms(t *testing.T) {
	var atoms []string
	for k := range 200 {
		atoms = append(atoms, fmt.Sprintf("%d=1/200", k))
	}
	value := func(c prior.Component) float64 { return c.Mean }
	for text, want := range map[string]float64{
		"atoms:" + strings.Join(atoms, ","): 12e-6 * (199 + 198),
		"atoms:1=0.5,3=0.5":                 12e-6 * (3 + 1),
		"atoms:1=0.5,3=0.4999999,1000=1e-7": 1e-6*1000 + 12e-6*3 + 11e-6*1,
	} {
		if got := UnseenEntries(prior.MustParse(text), 10, 1_000_000, value); math.Abs(got/want-1) > 1e-12 {
			t.Errorf("%.40s: got %v, want %v", text, got, want)
		}
	}
}
