package datafile

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/kernel"
)

const (
	// firstStored is the stored size of the largest of the first entries. What kernel.Rescale flushes is then 1e-17 of it.
	firstStored = 1 << 16
	// mostStored keeps sums of squares of stored entries inside float32.
	mostStored = 1e16
	// offsetRatio is the mean, in standard deviations, from which it is worth subtracting: it costs float32 two digits.
	offsetRatio = 100
)

// A narrower turns entries of any scale into float32, as entry = offset + unit·stored.
type narrower struct {
	offset, unit float64
	shifted      []float64
	losses       int // in a sample of the entries that are not 0, how many more were flushed than kept
}

// chooseOffset takes the mean of the first entries, which must be off any diagonal, if it dwarfs their spread.
func (w *narrower) chooseOffset(entries []float64) {
	if len(entries) > 1 && slices.Min(entries) < slices.Max(entries) {
		if mean, spread := stat.MeanStdDev(entries, nil); math.Abs(mean) > offsetRatio*spread {
			w.offset = mean
		}
	}
}

// chooseUnit takes the unit from the largest of some entries, unless there is one already or all are the offset.
func (w *narrower) chooseUnit(entries []float64) {
	if w.unit != 0 || len(entries) == 0 {
		return
	}
	if size := max(slices.Max(entries)-w.offset, w.offset-slices.Min(entries)); size > 1e-290 && size < 1e300 {
		w.unit = math.Exp2(math.Floor(math.Log2(size))) / firstStored // a power of two changes no digit
	}
}

// scale returns the unit, which is 1 for as long as every entry is 0.
func (w *narrower) scale() float64 {
	if w.unit == 0 {
		return 1
	}
	return w.unit
}

// narrow stores entries in dst. For an error, place gives the row and column of an entry, from 0.
func (w *narrower) narrow(dst []float32, entries []float64, place func(k int) (row, column int)) error {
	shifted := entries
	if w.offset != 0 {
		w.shifted = append(w.shifted[:0], entries...)
		floats.AddConst(-w.offset, w.shifted)
		shifted = w.shifted
	}
	w.chooseUnit(entries)
	if kernel.Rescale(dst, shifted, 1/w.scale()) <= mostStored {
		w.countLosses(dst, shifted)
		return nil
	}
	bad := slices.IndexFunc(dst, func(x float32) bool { return !(max(x, -x) <= mostStored) })
	row, column := place(bad)
	if !(math.Abs(entries[bad]) <= math.MaxFloat64) {
		return errs.Input("row %d, column %d is %v: give a finite number for every entry", row+1, column+1, entries[bad])
	}
	return errs.Input("row %d, column %d is %v, and the first entries are of size %.2g: give entries within a factor %.0g of those",
		row+1, column+1, entries[bad], w.scale()*firstStored, mostStored/firstStored)
}

func (w *narrower) countLosses(stored []float32, entries []float64) {
	const samples = 16
	for k := len(entries) - 1; k >= 0; k -= 1 + len(entries)/samples {
		if stored[k] != 0 {
			w.losses--
		} else if entries[k] != 0 {
			w.losses++
		}
	}
}

// finish returns the offset and the unit, unless a huge entry among the first set a unit in which most others are 0.
func (w *narrower) finish() (offset, unit float64, err error) {
	if w.losses > 0 {
		err = errs.Input("one of the first entries is of size %.2g, and most others are under 1e-17 of that, so they would be lost: "+
			"if it marks a missing value, give 0 in its place", w.scale()*firstStored)
	}
	return w.offset, w.scale(), err
}

// entry returns what a stored number stands for.
func (w *narrower) entry(stored float32) float64 { return w.offset + w.scale()*float64(stored) }
