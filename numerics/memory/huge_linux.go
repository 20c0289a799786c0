package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePage is the size of a transparent huge page on amd64.
const hugePage = 2 << 20

// onHugePages returns an array that starts at a huge page, and advises the kernel to back it by such.
func onHugePages[T float32 | float64](length int) []T {
	size := int(unsafe.Sizeof(*new(T)))
	if length < 2*hugePage/size {
		return make([]T, length)
	}
	room := make([]T, length+hugePage/size) // what is never touched takes no memory
	start := int(-uintptr(unsafe.Pointer(&room[0]))%hugePage) / size
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&room[start])), length*size)
	_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // only advice: small pages give the same results
	return room[start : start+length : start+length]
}
