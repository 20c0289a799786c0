package kernel

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestSubtractStridedMatchesItsTwin(t *testing.T) {
	const stride = 19
	data := floats.Span(make([]float64, 201), -100, 100) // whole numbers, so that nothing is rounded
	for count := range 9 {
		got, want := slices.Clone(data[:StridedBlock]), slices.Clone(data[:StridedBlock])
		SubtractStrided(got, data[1:], data[4:], stride, count)
		subtractStridedInGo(want, data[1:], data[4:], stride, count)
		if !slices.Equal(got, want) {
			t.Errorf("%d rows:\n got %v\nwant %v", count, got, want)
		}
	}
}
