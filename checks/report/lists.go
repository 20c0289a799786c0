package report

import (
	"cmp"
	"slices"
)

// excerpt is the start of a list.
type excerpt[T any] struct {
	Shown   []T
	Omitted int
}

func excerptOf[T any](list []T, most int) excerpt[T] {
	return excerpt[T]{list[:min(most, len(list))], max(len(list)-most, 0)}
}

// distinct returns the first of each element, in their order.
func distinct[T comparable](list []T) []T {
	var first []T
	seen := map[T]bool{}
	for _, element := range list {
		if !seen[element] {
			first, seen[element] = append(first, element), true
		}
	}
	return first
}

// mostTelling keeps the rows of greatest weight, in their order.
func mostTelling[T any](rows []T, most int, weight func(T) float64) excerpt[T] {
	order := indicesBy(len(rows), func(i int) float64 { return -weight(rows[i]) })
	kept := excerpt[T]{Omitted: max(len(rows)-most, 0)}
	for _, i := range slices.Sorted(slices.Values(order[:len(rows)-kept.Omitted])) {
		kept.Shown = append(kept.Shown, rows[i])
	}
	return kept
}

// indicesBy returns 0…n−1 by rising key.
func indicesBy(n int, key func(int) float64) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(key(i), key(j)) })
	return order
}
