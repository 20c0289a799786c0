package random

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestNormalsFillEveryQuarterOfAStandardDeviationOutToFive(t *testing.T) {
	const streams, length, reach, perUnit = 2000, 10_001, 5, 4
	counts, draws := make([]float64, 2*reach*perUnit+2), make([]float32, length)
	for stream := range streams {
		Seed(1).At(stream).FillNormal(draws)
		for _, z := range draws {
			counts[min(max(int((z+reach)*perUnit+1), 0), len(counts)-1)]++
		}
	}
	for bin, count := range counts {
		low, high := float64(bin-1)/perUnit-reach, float64(bin)/perUnit-reach
		if bin == 0 {
			low = math.Inf(-1)
		} else if bin == len(counts)-1 {
			high = math.Inf(1)
		}
		expected := streams * length * (distuv.UnitNormal.CDF(high) - distuv.UnitNormal.CDF(low))
		if math.Abs(count-expected) > 5*math.Sqrt(expected) {
			t.Errorf("%v draws in [%v, %v), expected %.1f", count, low, high, expected)
		}
	}
}

func TestNormalsAreUncorrelatedWithinAndAcrossStreams(t *testing.T) {
	const streams, length = 20_000, 20
	var linear, squared [2 * length][length]float64
	draws := make([]float32, 2*length)
	for stream := range streams {
		Seed(2).At(2 * stream).FillNormal(draws[:length])
		Seed(2).At(2*stream + 1).FillNormal(draws[length:])
		for i, x := range draws {
			for j, y := range draws[:min(i, length)] {
				linear[i][j] += float64(x * y)
				squared[i][j] += float64((x*x - 1) * (y*y - 1) / 2)
			}
		}
	}
	for i := range linear {
		for j := range linear[i] {
			if worst := max(math.Abs(linear[i][j]), math.Abs(squared[i][j])) / math.Sqrt(streams); worst > 5 {
				t.Errorf("draws %d and %d are correlated at %.1f standard errors", i, j, worst)
			}
		}
	}
}

func BenchmarkFillNormal(b *testing.B) {
	draws := make([]float32, 4096)
	b.SetBytes(4 * int64(len(draws)))
	for b.Loop() {
		Seed(1).FillNormal(draws)
	}
}
