package memory

import "unsafe"

// hugePage is the size of a transparent huge page on amd64.
const hugePage = 2 << 20

// Large is make for an array that is streamed through. Where the system grants them, it lies on huge pages,
// which take 512 times fewer faults to fill and fewer address translations to read.
func Large[T float32 | float64](length int) []T {
	array := make([]T, length)
	if bytes := length * int(unsafe.Sizeof(T(0))); bytes >= hugePage {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&array[0])), bytes))
	}
	return array
}
