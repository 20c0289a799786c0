package stats_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/spikecheck/spikecheck/numerics/stats"
)

func TestStudentsQuantileInvertsItsTailAtAnyNumberOfRuns(t *testing.T) {
	for _, freedom := range []float64{1, 7, 63, 1999, 2000, 23_999, 3e5, 1e6} {
		for _, tail := range []float64{0.025, 1e-5, 1e-7, 1e-9} {
			quantile := stats.StudentQuantile(tail, freedom)
			if back := (distuv.StudentsT{Sigma: 1, Nu: freedom}).CDF(-quantile); math.Abs(back/tail-1) > 1e-5 { // gonum inverts no better
				t.Errorf("ν = %v, tail %v: %v, whose tail is %v", freedom, tail, quantile, back)
			}
		}
	}
	if normal := stats.StudentQuantile(0.025, math.Inf(1)); math.Abs(normal-1.959963984540054) > 1e-14 {
		t.Errorf("the normal quantile is %v", normal)
	}
}
