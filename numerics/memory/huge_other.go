//go:build !linux

package memory

func preferHugePages[T float32 | float64]([]T) {}
