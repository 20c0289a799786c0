package memory

import (
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// untouched returns zeroed bytes on the Go heap, whose pages the kernel supplies to whichever core first uses them.
// make will not do: if the array begins on recycled memory it clears the whole, on one core and on small pages,
// which takes longer than filling it. A Builder is the standard library's way to memory that is not cleared.
func untouched(bytes int) []byte {
	var builder strings.Builder
	builder.Grow(bytes + hugePage) // a huge page starts at a multiple of its size
	builder.WriteByte(0)
	start := unsafe.StringData(builder.String())
	region := unsafe.Slice(start, bytes+hugePage)[-uintptr(unsafe.Pointer(start))%hugePage:][:bytes]
	pages := region[:bytes-bytes%os.Getpagesize()]
	_ = unix.Madvise(pages, unix.MADV_HUGEPAGE) // only advice: small pages give the same results
	if unix.Madvise(pages, unix.MADV_DONTNEED) != nil {
		clear(pages)
	}
	clear(region[len(pages):])
	return region
}
