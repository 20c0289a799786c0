package memory

import (
	"runtime"
	"testing"
)

func TestLargeIsZeroEvenOnRecycledMemory(t *testing.T) {
	for round := range 6 {
		array := Large[float32](hugePage/4 + 1001*(2-round))
		for i, x := range array {
			if x != 0 {
				t.Fatalf("round %d: entry %d is %v", round, i, x)
			}
			array[i] = 1
		}
		runtime.GC()
	}
}
