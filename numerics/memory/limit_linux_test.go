package memory

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestALimitOnAddressesLeavesLessThanItself(t *testing.T) {
	const limit = 1 << 40 // far above what the test needs
	for _, resource := range []int{unix.RLIMIT_AS, unix.RLIMIT_DATA} {
		var old unix.Rlimit
		if err := unix.Getrlimit(resource, &old); err != nil || addressSpace() < limit {
			t.Skip("a lower limit is in force")
		}
		if err := unix.Setrlimit(resource, &unix.Rlimit{Cur: limit, Max: old.Max}); err != nil {
			t.Fatal(err)
		}
		left := addressSpace()
		if err := unix.Setrlimit(resource, &old); err != nil || left >= limit || left < limit/2 {
			t.Errorf("limit %d leaves %v bytes of %v: %v", resource, left, float64(limit), err)
		}
	}
}
