package estimate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"runtime"
	"slices"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

// CheckGraphSize returns a LimitError if a graph of this size cannot be estimated here.
func CheckGraphSize(nodes, edges float64) error {
	if nodes > math.MaxInt32 {
		return errs.Limit("the graph has %.0f nodes, and the limit is %d: take a part of it", nodes, math.MaxInt32)
	}
	return memory.Require(100*nodes+32*edges, fmt.Sprintf("a graph of %.0f nodes and %.0f edges", nodes, edges), "take a part of it")
}

// NewGraph returns the graph of the listed edges. Direction, repeats and loops are dropped.
func NewGraph(ctx context.Context, nodes int, lists ...[]Edge) (*Graph, error) {
	listed := 0.0
	for _, list := range lists {
		listed += float64(len(list))
	}
	if err := cmp.Or(errs.AtLeast("the number of nodes", nodes, 0), CheckGraphSize(float64(nodes), listed)); err != nil {
		return nil, err
	}
	b := newBuckets(nodes, 2*listed)
	if err := b.fill(ctx, lists); err != nil {
		return nil, err
	}
	return b.graph(ctx)
}

// buckets holds the ends of edges by runs of 2^span nodes, each run few enough to be sorted in one core's cache. An
// end is a key: the node's place in its run, and in the lowest width bits the neighbour.
type buckets struct {
	nodes       int
	span, width uint
	starts      []int
	keys        []int32
}

func newBuckets(nodes int, ends float64) *buckets {
	const usualEnds = 1 << 15
	width := bits.Len(uint(nodes))
	span := min(bits.Len(uint(usualEnds*float64(nodes)/max(1, ends)/2)), width, 31-width)
	return &buckets{nodes: nodes, span: uint(span), width: uint(width), starts: make([]int, nodes>>span+2)}
}

// fill counts the ends in each bucket, and then puts them there. Each core has a share of the lists, and its own
// stretch of every bucket.
func (b *buckets) fill(ctx context.Context, lists [][]Edge) error {
	shares := min(len(lists), runtime.GOMAXPROCS(0), 16)
	places := make([][]int, shares)
	each := func(task func(list []Edge, places []int) error) error {
		return parallel.For(ctx, shares, func(s int) (err error) {
			for k := s * len(lists) / shares; k < (s+1)*len(lists)/shares && err == nil; k++ {
				err = cmp.Or(ctx.Err(), task(lists[k], places[s]))
			}
			return err
		})
	}
	for s := range places {
		const cacheLine = 8
		places[s] = make([]int, len(b.starts)+cacheLine)
	}
	if err := each(b.count); err != nil {
		return err
	}
	total := 0
	for k := range b.starts {
		b.starts[k] = total
		for _, own := range places {
			own[k], total = total, total+own[k]
		}
	}
	b.keys = memory.Large[int32](total)
	return each(b.put)
}

func (b *buckets) count(list []Edge, counts []int) error {
	span, nodes := b.span&31, uint(b.nodes)
	for _, e := range list {
		if max(uint(e[0]), uint(e[1])) >= nodes {
			return errs.Input("an edge joins nodes %d and %d: number them from 0 to %d", e[0], e[1], b.nodes-1)
		}
		if e[0] != e[1] {
			counts[e[0]>>span]++
			counts[e[1]>>span]++
		}
	}
	return nil
}

func (b *buckets) put(list []Edge, places []int) error {
	keys, span, width, mask := b.keys, b.span&31, b.width&31, int32(1)<<b.span-1
	for _, e := range list {
		if i, j := e[0], e[1]; i != j {
			place := &places[i>>span]
			keys[*place], *place = i&mask<<width|j, *place+1
			place = &places[j>>span]
			keys[*place], *place = j&mask<<width|i, *place+1
		}
	}
	return nil
}

// graph sorts each bucket, drops its repeats, and closes the gaps that they leave.
func (b *buckets) graph(ctx context.Context) (*Graph, error) {
	g, kept := &Graph{starts: make([]int, b.nodes+1)}, make([]int, len(b.starts)-1)
	err := parallel.Reusing(ctx, len(kept), make([][]int32, runtime.GOMAXPROCS(0)), func(spare *[]int32, k int) error {
		keys := b.keys[b.starts[k]:b.starts[k+1]]
		*spare = slices.Grow((*spare)[:0], len(keys))[:len(keys)]
		ends, from := g.starts[k<<b.span+1:min(b.nodes, (k+1)<<b.span)+1], uint(0)
		if b.ascend(keys, ends) {
			from = b.width
		}
		kept[k] = b.unpack(keys, radixSort(keys, *spare, from, b.span+b.width), ends)
		return nil
	})
	total := 0
	for k, count := range kept {
		if total < b.starts[k] {
			copy(b.keys[total:], b.keys[b.starts[k]:][:count])
		}
		for i := k << b.span; i < min(b.nodes, (k+1)<<b.span); i++ {
			g.starts[i+1] = max(g.starts[i], total+g.starts[i+1])
		}
		total += count
	}
	if g.neighbours = b.keys[:total]; total < len(b.keys)*3/4 {
		g.neighbours = slices.Clone(g.neighbours)
	}
	return g, err
}

// ascend reports whether each node's neighbours come in order already, as they do from a sorted list. It works
// in last, an entry for each node, and leaves it zero.
func (b *buckets) ascend(keys []int32, last []int) bool {
	clear(last) // fresh memory faults twice if it is read before it is written
	defer clear(last)
	width := b.width & 31
	for _, key := range keys {
		if int(key) < last[key>>width] {
			return false
		}
		last[key>>width] = int(key)
	}
	return true
}

// unpack writes the neighbours of the distinct keys to dst, and returns how many there are. For each node that has
// any, it notes where they end.
func (b *buckets) unpack(dst, sorted []int32, ends []int) (count int) {
	width, mask, last := b.width&31, int32(uint(1)<<b.width-1), int32(-1)
	for _, key := range sorted {
		if dst[count] = key & mask; key != last {
			count++
		}
		ends[key>>width], last = count, key
	}
	return count
}

// radixSort returns the keys in order, in their own place or in spare. They must be below 2^to, and in order
// wherever their bits from the given one on are equal.
func radixSort(keys, spare []int32, from, to uint) []int32 {
	const mostBits, fewKeys = 11, 256
	if len(keys) < fewKeys {
		slices.Sort(keys)
		return keys
	}
	passes := max(1, (to-from+mostBits-1)/mostBits)
	digit := (to - from + passes - 1) / passes
	mask := int32(1)<<digit - 1
	for shift := from; shift < to; shift += digit {
		var places [1 << mostBits]int
		for _, key := range keys {
			places[key>>(shift&31)&mask&(1<<mostBits-1)]++
		}
		total := 0
		for d, count := range places[:mask+1] {
			places[d], total = total, total+count
		}
		for _, key := range keys {
			place := &places[key>>(shift&31)&mask&(1<<mostBits-1)]
			spare[*place], *place = key, *place+1
		}
		keys, spare = spare, keys
	}
	return keys
}
