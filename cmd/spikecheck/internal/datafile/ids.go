package datafile

import (
	"bytes"
	"hash/maphash"
	"strconv"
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
