package parallel_test

import (
	"context"
	"runtime"
	"slices"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/numerics/progress"
)

func TestRunsGoSideBySideOnlyAsFarAsCoresAndMemoryAllow(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	all := memory.Capacity()
	got := []int{parallel.SideBySide(9, 1), parallel.SideBySide(3, 1), parallel.SideBySide(9, all/10), parallel.SideBySide(9, all)}
	if want := []int{4, 3, 2, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRunsComeBackInOrderAndReportTheirProgress(t *testing.T) {
	var reported []int
	ctx := progress.With(t.Context(), func(done, _ int) { reported = append(reported, done) })
	got, err := parallel.Runs(ctx, 3, 1, func(_ context.Context, _ *struct{}, run int) (int, error) { return 10 * run, nil })
	if err != nil || !slices.Equal(got, []int{0, 10, 20}) || !slices.Equal(reported, []int{0, 1, 2, 3}) {
		t.Error(got, reported, err)
	}
}
