// Package memory refuses work that cannot fit, before anything is allocated.
package memory

import (
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"

	"github.com/spikecheck/spikecheck/numerics/errs"
)

// Capacity is the memory that work may take, in bytes: the least of the machine's, its container's, and half of the
// addresses that the process has left. It is half because the collector lets the heap grow to twice what is in use,
// and a process that runs out of addresses dies at once.
var Capacity = sync.OnceValue(func() float64 {
	least := min(addressSpace(), math.MaxUint) / 2
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := provider(); err == nil {
			least = min(least, float64(bytes))
		}
	}
	return least
})

// Fits reports whether there are so many bytes. Less than the program's own size is granted without asking the system.
func Fits(bytes float64) bool { return bytes < 16e6 || bytes <= Capacity() }

// Require returns an *errs.LimitError if work needs more bytes than there are. The count is a float
// so that a product of sizes cannot overflow.
func Require(bytes float64, work, remedy string) error {
	if Fits(bytes) {
		return nil
	}
	return errs.Limit("%s needs %s of memory and %s is available: %s",
		work, humanize.SIWithDigits(bytes, 1, "B"), humanize.SIWithDigits(Capacity(), 1, "B"), remedy)
}
