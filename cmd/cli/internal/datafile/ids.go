package datafile

import (
	"bytes"
	"context"
	"hash/maphash"
	"math/bits"
	"strconv"

	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/estimate"
)

// idNames mark a column of row labels.
const idNames = "id index node name label row"

// IDs gives each row or node the name that the file gave it, or else its number.
type IDs struct {
	first   int     // the number of row 0
	numbers []int32 // if the file numbers its nodes
	names   nameList
}

// Append appends the name of row i.
func (ids *IDs) Append(dst []byte, i int) []byte {
	if len(ids.names.ends) > 0 {
		return append(dst, ids.names.at(i)...)
	}
	if ids.numbers != nil {
		i = int(ids.numbers[i])
	}
	return strconv.AppendInt(dst, int64(i+ids.first), 10)
}

// nameList holds names end to end: millions of short strings take twice the memory, and keep the collector busy.
type nameList struct {
	text []byte
	ends []int
}

func (l *nameList) add(name []byte) {
	l.text = append(l.text, name...)
	l.ends = append(l.ends, len(l.text))
}

func (l *nameList) at(i int) []byte {
	if i == 0 {
		return l.text[:l.ends[0]]
	}
	return l.text[l.ends[i-1]:l.ends[i]]
}

// nameIndex numbers names in the order in which they first come. It is a hash table with open addressing, whose
// slot holds half of a name's hash and its number plus one.
type nameIndex struct {
	nameList
	seed  maphash.Seed
	slots []uint64
}

func newNameIndex() *nameIndex {
	return &nameIndex{seed: maphash.MakeSeed(), slots: make([]uint64, 1024)}
}

func (x *nameIndex) hash(name []byte) uint64 { return maphash.Bytes(x.seed, name) >> 32 }

// number returns the number of a name, whose hash is given.
func (x *nameIndex) number(name []byte, hash uint64) int32 {
	mask := uint64(len(x.slots) - 1)
	place := hash & mask
	for ; x.slots[place] != 0; place = (place + 1) & mask {
		if slot := x.slots[place]; slot>>32 == hash && bytes.Equal(x.at(int(int32(slot)-1)), name) {
			return int32(slot) - 1
		}
	}
	x.add(name)
	if x.slots[place] = hash<<32 | uint64(len(x.ends)); 3*len(x.ends) > 2*len(x.slots) {
		x.grow()
	}
	return int32(len(x.ends) - 1)
}

func (x *nameIndex) grow() {
	old := x.slots
	x.slots = make([]uint64, 2*len(old))
	mask := uint64(len(x.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			place := slot >> 32 & mask
			for x.slots[place] != 0 {
				place = (place + 1) & mask
			}
			x.slots[place] = slot
		}
	}
}

// numberSet is a set of nodes' numbers, a bit each.
type numberSet []uint64

func (s *numberSet) add(list []estimate.Edge) {
	words := *s
	for _, e := range list {
		a, b := uint32(e[0]), uint32(e[1])
		if last := int(max(a, b) / 64); last >= len(words) {
			words = append(words, make([]uint64, last+1-len(words))...)
		}
		// Testing first spares nearly every store.
		if words[a/64]>>(a%64)&(words[b/64]>>(b%64))&1 == 0 {
			words[a/64] |= 1 << (a % 64)
			words[b/64] |= 1 << (b % 64)
		}
	}
	*s = words
}

// closeGaps renumbers the nodes of the lists from 0, in order, and returns the numbers that they had.
func (s numberSet) closeGaps(ctx context.Context, lists [][]estimate.Edge) (numbers []int32, err error) {
	before, count := make([]int32, len(s)), 0
	for k, word := range s {
		before[k], count = int32(count), count+bits.OnesCount64(word)
	}
	numbers = make([]int32, 0, count)
	for k, word := range s {
		for ; word != 0; word &= word - 1 {
			numbers = append(numbers, int32(64*k+bits.TrailingZeros64(word)))
		}
	}
	if int(numbers[count-1]) < count {
		return numbers, nil
	}
	place := func(number uint32) int32 {
		return before[number/64] + int32(bits.OnesCount64(s[number/64]&(1<<(number%64)-1)))
	}
	return numbers, parallel.For(ctx, len(lists), func(k int) error {
		for i, e := range lists[k] {
			lists[k][i] = estimate.Edge{place(uint32(e[0])), place(uint32(e[1]))}
		}
		return nil
	})
}
