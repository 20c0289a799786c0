package memory

// Large is make.
func Large[T any](length int) []T { return make([]T, length) }
