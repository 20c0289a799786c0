package datafile

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/table"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/estimate"
)

const (
	// mostNumbers bounds the numbers of nodes. A larger one is a name.
	mostNumbers = 100_000_000
	// indexedNumbers bounds the numbers of nodes that index a slice, which is far quicker than a map, to 16 MB.
	indexedNumbers = 1 << 22
	// listEdges is the length of the lists in which edges are gathered, so that none is ever copied.
	listEdges = 1 << 14
)

// graphBuilder gathers the edges of any format, and counts those that it drops.
type graphBuilder struct {
	names []string
	// A node's place in names, from 1, is kept under its number if that is small and plain, and else under its name.
	byNumber []int32
	byName   map[string]int32
	lists    [][]estimate.Edge

	listed, loops, weightless int

	ignoreWeights, weighted bool
	placeName               string // what the places of edges are: lines, say
	weight                  float64
	weightPlace             int
}

func newGraphBuilder(options DataOptions, placeName string) *graphBuilder {
	return &graphBuilder{byName: map[string]int32{}, ignoreWeights: options.IgnoreWeights, placeName: placeName}
}

// node numbers the names in the order in which they first come.
func (b *graphBuilder) node(name string) int32 {
	if table.IsDigits(name) && (name[0] != '0' || name == "0") {
		if number, err := strconv.Atoi(name); err == nil && number < indexedNumbers {
			b.byNumber = append(b.byNumber, make([]int32, max(0, number+1-len(b.byNumber)))...)
			if b.byNumber[number] == 0 {
				b.byNumber[number] = b.newNode(name)
			}
			return b.byNumber[number] - 1
		}
	}
	name = strings.ReplaceAll(name, "\u00a0", " ") // it comes with names pasted from a web page, and looks like a space
	place := b.byName[name]
	if place == 0 {
		place = b.newNode(name)
		b.byName[b.names[place-1]] = place
	}
	return place - 1
}

func (b *graphBuilder) newNode(name string) (place int32) {
	b.names = append(b.names, strings.Clone(name)) // a cell shares the memory of its row
	return int32(len(b.names))
}

func (b *graphBuilder) link(from, to string, weight float64, place int) error {
	return b.add(estimate.Edge{b.node(from), b.node(to)}, weight, place)
}

// add takes an edge, whose weight may be 0, for no edge, or one other value.
func (b *graphBuilder) add(edge estimate.Edge, weight float64, place int) error {
	switch {
	case weight == 0:
		b.weightless++
		return nil
	case edge[0] == edge[1]:
		b.loops++
		return nil
	case !(weight > 0 && weight <= math.MaxFloat64):
		return errs.Input("%s %d has the weight %v: give weights of 0 or more, or the whole matrix with --as matrix", b.placeName, place, weight)
	case b.weight == 0:
		b.weight, b.weightPlace = weight, place
	case math.Abs(weight-b.weight) > 1e-12*weight:
		b.weighted = true
		if !b.ignoreWeights {
			return errs.Input("%s %d has the weight %.6g and %[1]s %[4]d has %.6g, and the model of a graph has no weights: "+
				"give --ignore-weights, or --as matrix or --as table if these are a matrix's entries", b.placeName, place, weight, b.weightPlace, b.weight)
		}
	}
	if b.listed%listEdges == 0 {
		if err := estimate.CheckGraphSize(float64(len(b.names)), float64(b.listed)); err != nil {
			return err
		}
		b.lists = append(b.lists, make([]estimate.Edge, 0, listEdges))
	}
	last := len(b.lists) - 1
	b.lists[last], b.listed = append(b.lists[last], edge), b.listed+1
	return nil
}

// data returns the graph of the named nodes. If all are numbers they are put in order, and 7.0 is 7.
func (b *graphBuilder) data(ctx context.Context) (*Data, error) {
	if len(b.names) == 0 {
		return nil, errs.Input("no row holds an edge: give two nodes a row")
	}
	b.byNumber, b.byName = nil, nil
	numbers := make([]int32, len(b.names))
	for i, name := range b.names {
		var isNumber bool
		numbers[i], isNumber = nodeNumber(name)
		if !isNumber {
			return b.graph(ctx, len(b.names), IDs{names: b.names})
		}
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(numbers)))
	for i, number := range numbers {
		place, _ := slices.BinarySearch(sorted, number)
		numbers[i] = int32(place)
	}
	for _, list := range b.lists {
		for k, edge := range list {
			list[k] = estimate.Edge{numbers[edge[0]], numbers[edge[1]]}
		}
	}
	b.names = nil
	data, err := b.graph(ctx, len(sorted), IDs{numbers: sorted})
	if err == nil {
		data.Notes = appendCount(data.Notes, "merged %s of a node's number, such as 7.0 with 7", len(numbers)-len(sorted), "other spelling")
	}
	return data, err
}

// writtenNumber matches a number as programs write one, such as 12, 12.0 or 1.2e+01. A code such as 007 or 1e5 is a name.
var writtenNumber = regexp.MustCompile(`^(0|[1-9]\d*)([.,]\d*)?([eE][+-]\d+)?$`)

func nodeNumber(name string) (number int32, isNumber bool) {
	value, err := strconv.ParseFloat(strings.Replace(name, ",", ".", 1), 64)
	return int32(value), err == nil && value < mostNumbers && value == math.Floor(value) && writtenNumber.MatchString(name)
}

func (b *graphBuilder) graph(ctx context.Context, nodes int, ids IDs) (*Data, error) {
	g, err := estimate.NewGraph(ctx, nodes, b.lists...)
	if err != nil {
		return nil, err
	}
	notes := appendCount(nil, "merged %s, listed again or in the other direction", b.listed-g.Edges(), "edge")
	notes = appendCount(notes, "dropped %s", b.loops, "loop")
	notes = appendCount(notes, "dropped %s of weight 0", b.weightless, "edge")
	if b.weighted {
		notes = append(notes, "the edges have unequal weights, which were ignored")
	}
	return &Data{Graph: g, IDs: ids, Notes: notes}, nil
}
