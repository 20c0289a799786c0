package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/spikecheck/spikecheck/numerics/parallel"
)

func TestTheLowestFailureIsReturned(t *testing.T) {
	for range 200 {
		err := parallel.For(t.Context(), 100, func(i int) error {
			if i >= 7 {
				return fmt.Errorf("task %d", i)
			}
			return nil
		})
		if err == nil || err.Error() != "task 7" {
			t.Fatalf("got %v", err)
		}
	}
}

func TestNoTaskStartsAfterCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := parallel.For(ctx, 10, func(i int) error { t.Errorf("task %d ran", i); return nil })
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}

func ExampleMap() {
	fmt.Println(parallel.Map(context.Background(), 4, func(i int) (int, error) { return i * i, nil }))
	// Output: [0 1 4 9] <nil>
}
