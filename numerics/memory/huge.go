package memory

// Streamed is make for an array that is read from end to end many times. Where the system grants them, it lies on
// huge pages, which take 512 times fewer faults to fill and fewer address translations to read.
func Streamed[T float32 | float64](length int) []T { return onHugePages[T](length) }
