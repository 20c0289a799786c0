package certify

import "slices"

// line bounds one step of coupled state evolution on consecutive blocks: (C16).
type line struct {
	side   side
	lambda float64
	window int
	table  *table
	gain   gainBound

	// padded holds w blocks of wall, the profile, and w blocks beyond it.
	padded, windows, next, suffixes []float64
	gainCursors, tableCursors       []int
}

func (l *line) profile() []float64 { return l.padded[l.window : len(l.padded)-l.window] }
func (l *line) beyond() []float64  { return l.padded[len(l.padded)-l.window:] }

// lengthen adds blocks at the far end. They and those beyond have the given overlap.
func (l *line) lengthen(blocks int, overlap float64) {
	kept := max(l.window, len(l.padded)-l.window)
	l.padded = append(l.padded[:kept], slices.Repeat([]float64{overlap}, blocks+l.window)...)
	size := len(l.profile())
	l.windows, l.next, l.suffixes = make([]float64, size+l.window), make([]float64, size), make([]float64, len(l.padded))
	l.gainCursors, l.tableCursors = make([]int, len(l.windows)), make([]int, size)
}

// step bounds m(γ_μ) for each block of the profile, into next.
func (l *line) step() {
	mean := l.side.of(exactly(1).Div(exactly(float64(l.window+1))), l.window+2)
	l.means(l.windows, l.padded, mean)
	l.gain(l.side, l.lambda, l.windows, l.gainCursors)
	l.means(l.next, l.windows, mean)
	l.table.apply(l.side, l.next, l.tableCursors)
}

// means sets means[k] to factor times the sum of values[k…k+w]. With the values cut into runs of w + 1, each such sum
// is a suffix of one run and a prefix of the next. So the cost does not grow with w, and nothing is subtracted.
func (l *line) means(means, values []float64, factor float64) {
	run := l.window + 1
	for first := 0; first < len(means); first += run {
		suffix := 0.0
		for j := first + l.window; j >= first; j-- {
			suffix += values[j]
			l.suffixes[j] = suffix
		}
		prefix := 0.0
		means[first] = l.side.times(suffix, factor)
		for k := first + 1; k < min(first+run, len(means)); k++ {
			prefix += values[k+l.window]
			means[k] = l.side.times(l.suffixes[k]+prefix, factor)
		}
	}
}
