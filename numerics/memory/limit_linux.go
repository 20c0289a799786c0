package memory

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpace returns how many more bytes the process may map under ulimit -v and ulimit -d.
func addressSpace() float64 {
	var total, data, other float64 // in pages; they stay 0 without /proc
	usage, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(usage), &total, &other, &other, &other, &other, &data)
	left := math.Inf(1)
	for resource, pages := range map[int]float64{unix.RLIMIT_AS: total, unix.RLIMIT_DATA: data} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil {
			left = min(left, float64(limit.Cur)-pages*float64(os.Getpagesize()))
		}
	}
	return max(0, left)
}
