package twin_test

import (
	"context"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/spikecheck/spikecheck/fuzz/gen"
	"github.com/spikecheck/spikecheck/fuzz/gen/draw"
	"github.com/spikecheck/spikecheck/golden/twin"
)

func TestFewerDigitsAreTheRoundingOfMore(t *testing.T) {
	gen.Check(t, 40, func(t *rapid.T) {
		p := gen.Prior(draw.Discrete).Draw(t, "prior")
		span := p.Gap(len(p.Components)-1, 0)
		snr := new(big.Rat).SetFloat64(math.Exp2(float64(rapid.IntRange(-30, 14).Draw(t, "log₂ γ·span²"))) / span / span)
		digits := rapid.IntRange(1, 16).Draw(t, "digits")
		short, long := must(twin.Channel(context.Background(), p.Spec, snr, digits)), must(twin.Channel(context.Background(), p.Spec, snr, 36))
		for _, pair := range [][2]twin.Decimal{{short.MMSE, long.MMSE}, {short.Overlap, long.Overlap}, {short.Information, long.Information}} {
			// A long form that ends right after the short one may be a tie, which no longer says how to round.
			if tie := exact(rounded(pair[1], digits+1)).Cmp(exact(pair[1])) == 0; !tie && pair[0] != rounded(pair[1], digits) {
				t.Fatalf("%v does not round to %v", long, short)
			}
		}
	})
}
