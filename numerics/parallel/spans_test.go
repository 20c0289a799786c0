package parallel

import (
	"context"
	"errors"
	"math"
	"runtime"
	"testing"
)

func TestSpansCoverTheRangeOnceAndSumAlikeOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, n := range []int{0, 1, Span, 9*Span + 5, 300*Span - 1} {
		var sines []float64
		for _, cores := range []int{1, 5} {
			runtime.GOMAXPROCS(cores)
			sums, err := Spans(t.Context(), n, 2, func(lo, hi int, sums []float64) {
				sums[0] += float64(hi*hi - lo*lo)
				sums[1] += math.Sin(float64(lo))
			})
			if err != nil || sums[0] != float64(n*n) {
				t.Fatalf("n = %d: %v, %v", n, sums, err)
			}
			sines = append(sines, sums[1])
		}
		if sines[0] != sines[1] {
			t.Errorf("n = %d: the sums differ: %v", n, sines)
		}
	}
}

func TestSpansStopAtOnceWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	_, err := Spans(ctx, 3*Span, 0, func(int, int, []float64) { calls++; cancel() })
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("%d calls, and error %v", calls, err)
	}
}
