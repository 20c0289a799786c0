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

func TestAWorkspaceServesOneTaskAtATime(t *testing.T) {
	for most := range 4 {
		served, err := parallel.MapReusing(t.Context(), 1000, most, func(tasks *int, _ int) (*int, error) {
			*tasks++
			return tasks, nil
		})
		workspaces, total := map[*int]bool{}, 0
		for _, tasks := range served {
			if !workspaces[tasks] {
				workspaces[tasks], total = true, total+*tasks
			}
		}
		if err != nil || total != 1000 || len(workspaces) > max(1, most) {
			t.Errorf("at most %d: %d workspaces counted %d tasks, error %v", most, len(workspaces), total, err)
		}
	}
}

func ExampleMap() {
	fmt.Println(parallel.Map(context.Background(), 4, func(i int) (int, error) { return i * i, nil }))
	// Output: [0 1 4 9] <nil>
}
