// Package draw turns random choices into priors that lie where things happen.
//
// Package gen wraps it in rapid generators. The search calls it directly, because importing rapid
// expands Unicode tables, registers flags and reads the environment at the start of every command.
package draw

// Source makes uniform choices from 0…n−1. A *rand.Rand is one. Smaller choices give simpler cases.
type Source = interface{ IntN(n int) int }
