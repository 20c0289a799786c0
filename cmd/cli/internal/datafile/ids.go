package datafile

import "strconv"

// IDs gives each row, column or node the name that the file gave it, or else its number.
type IDs struct {
	first   int     // the number of row 0
	numbers []int32 // if the file numbers its nodes; they rise
	names   []string
}

// Name returns the name of row i.
func (ids *IDs) Name(i int) string {
	switch {
	case ids.names != nil:
		return ids.names[i]
	case ids.numbers != nil:
		return strconv.Itoa(int(ids.numbers[i]))
	}
	return strconv.Itoa(ids.first + i)
}
