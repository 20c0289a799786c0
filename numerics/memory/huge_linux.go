package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// hugePage is the size of a transparent huge page on amd64.
const hugePage = 2 << 20

// preferHugePages advises the kernel to back the huge pages that lie within an array as such.
func preferHugePages[T float32 | float64](array []T) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(array))), uintptr(len(array))*unsafe.Sizeof(*new(T)))
	if len(bytes) >= 2*hugePage {
		_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // only advice: small pages give the same results
	}
}
