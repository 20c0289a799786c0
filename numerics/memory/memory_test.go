package memory_test

import (
	"errors"
	"fmt"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
)

func ExampleRequire() {
	var limit *errs.LimitError
	fmt.Println(memory.Require(1e6, "a small table", "shrink it"))
	fmt.Println(errors.As(memory.Require(1e20, "a vast table", "shrink it"), &limit))
	// Output:
	// <nil>
	// true
}
