//go:build !linux

package memory

func onHugePages[T float32 | float64](length int) []T { return make([]T, length) }
