package memory

import "unsafe"

// hugePage is the size of a transparent huge page on amd64.
const hugePage = 2 << 20

// Large is make for an array that is streamed through. Where the system grants them, it lies on huge pages,
// which take 512 times fewer faults to fill and fewer address translations to read.
func Large[T int32 | float32 | float64 | [16]float64](length int) []T {
	bytes := length * int(unsafe.Sizeof(*new(T)))
	if bytes < hugePage {
		return make([]T, length)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&untouched(bytes)[0])), length)
}
