package golden_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/theory/coupled"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
	"github.com/spikecheck/spikecheck/theory/ring"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func referenceNumber(text string) float64 {
	if text == "" {
		return math.Inf(1)
	}
	return must(strconv.ParseFloat(text, 64))
}

func matchReference(t *testing.T, name any, accuracy float64, texts []string, got ...float64) {
	t.Helper()
	var want []float64
	for _, text := range texts {
		want = append(want, referenceNumber(text))
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(accuracy, 0)); diff != "" {
		t.Errorf("%v (-reference +float64):\n%s", name, diff)
	}
}

func TestTheFloat64ChannelMatchesTheReference(t *testing.T) {
	for _, row := range must(golden.LoadReference()).Channel {
		channel, snr := replica.NewChannel(prior.MustParse(row.Prior)), referenceNumber(row.SNR)
		point := channel.At(snr)
		matchReference(t, row, 1e-12, []string{row.MMSE, row.Overlap, row.Information}, point.MMSE, point.Overlap, channel.Information(snr))
	}
}

func TestTheFloat64ThresholdsMatchTheReference(t *testing.T) {
	reference := must(golden.LoadReference())
	for accuracy, rows := range map[float64][]golden.ReferenceThresholds{1e-10: reference.Thresholds, 1e-9: reference.GaussianPart} {
		for _, row := range rows {
			curve := must(replica.Analyse(t.Context(), prior.MustParse(row.Prior)))
			got := curve.Thresholds
			matchReference(t, row.Prior, accuracy, []string{row.AMP, row.RS, row.Spinodal, row.Spectral}, got.AMP, got.RS, got.Spinodal, got.Spectral)
			if len(curve.Turns) != row.TurningPoints {
				t.Errorf("%s: turning points %v, want %d", row.Prior, curve.Turns, row.TurningPoints)
			}
		}
	}
}

func TestTheFloat64SolutionsMatchTheReference(t *testing.T) {
	for _, row := range must(golden.LoadReference()).Solve {
		curve := must(replica.Analyse(t.Context(), prior.MustParse(row.Prior)))
		s := must(curve.Solve(referenceNumber(row.Delta)))
		got := []float64{s.Best.Potential, s.Best.MMSE, curve.SpikeError(s.Best.MMSE, s.Delta), s.AMP.MMSE}
		for _, point := range s.Stationary {
			got = append(got, point.MMSE)
		}
		want := append([]string{row.MutualInformation, row.VectorMMSE, row.MatrixMMSE, row.AMPMSE}, row.StationaryPoints...)
		matchReference(t, row.Prior+" at "+row.Delta, 1e-10, want, got...)
	}
}

func TestTheCoupledThresholdsMatchTheReference(t *testing.T) {
	for _, row := range must(golden.LoadReference()).Coupled {
		curve := must(replica.Analyse(t.Context(), prior.MustParse(row.Prior)))
		matchReference(t, row, 1e-9, []string{row.DeltaCoupled}, must(coupled.Threshold(t.Context(), curve, must(ring.New(row.W, row.L)))))
	}
}
