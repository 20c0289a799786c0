//go:build !linux

package memory

func untouched(bytes int) []byte { return make([]byte, bytes) }
