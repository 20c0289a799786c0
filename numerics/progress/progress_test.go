package progress_test

import (
	"context"
	"fmt"

	"github.com/spikecheck/spikecheck/numerics/progress"
)

func Example() {
	ctx := progress.With(context.Background(), func(done, total int) { fmt.Printf("%d/%d ", done, total) })
	inner, step := progress.Start(ctx, 2)
	_, nestedStep := progress.Start(inner, 100)
	nestedStep()
	step()
	step()
	// Output: 0/2 1/2 2/2
}
