package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/pipeline"
)

// upTo hands out 0 … count−1.
func upTo(count int) func(*int) error {
	next := 0
	return func(item *int) error {
		if *item, next = next, next+1; *item == count {
			return pipeline.ErrEnd
		}
		return nil
	}
}

func Example() {
	_ = pipeline.Run(context.Background(), upTo(5), func(item *int, turn *pipeline.Turn) error {
		square := *item * *item
		return turn.InOrder(func() error {
			_, err := fmt.Print(square, " ")
			return err
		})
	})
	// Output: 0 1 4 9 16
}

func TestStepsKeepTheirOrderUpToTheEarliestFailure(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	const firstBad = 700
	var passed [2]int
	err := pipeline.Run(t.Context(), upTo(1000), func(item *int, turn *pipeline.Turn) error {
		for step := range passed {
			if runtime.Gosched(); step == 1 && *item >= firstBad {
				return fmt.Errorf("item %d", *item)
			}
			if err := turn.InOrder(func() error {
				if passed[step]++; passed[step] != *item+1 {
					t.Errorf("item %d is number %d through step %d", *item, passed[step], step)
				}
				return nil
			}); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil || err.Error() != "item 700" || passed[1] != firstBad {
		t.Error(err, passed)
	}
}

func TestAnEndlessStreamStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := pipeline.Run(ctx, upTo(-1), func(item *int, _ *pipeline.Turn) error {
		if *item == 10 {
			cancel()
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
