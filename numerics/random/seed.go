// Package random gives every piece of work its own random stream, named by a path from one seed, so
// that results do not depend on which core ran what.
package random

import (
	"hash/fnv"
	"math/rand/v2"
)

// Seed names one random stream and the tree of independent streams below it.
type Seed uint64

// At returns the seed of the numbered stream below s, such as one run or one block.
func (s Seed) At(index int) Seed { return s.below(uint64(index)) }

// Named returns the seed of the named stream below s.
func (s Seed) Named(name string) Seed {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // a hash never fails
	return s.below(hash.Sum64())
}

// Rand returns a generator at the start of the stream.
func (s Seed) Rand() *rand.Rand { return rand.New(s.Source()) }

// Source is Rand's source of bits, for a loop that cannot afford a call through an interface.
func (s Seed) Source() *rand.PCG { return rand.NewPCG(scramble(uint64(s)), scramble(^uint64(s))) }

func (s Seed) below(key uint64) Seed { return Seed(scramble(scramble(uint64(s)) + key)) }

// scramble is one step of SplitMix64 (Steele, Lea and Flood, 2014), a bijection that mixes every bit.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
