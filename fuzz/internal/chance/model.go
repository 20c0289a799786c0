package chance

import (
	"strconv"

	"github.com/spikecheck/spikecheck/theory/spike"
)

// Model draws a model of one kind, as the two texts that spike.Parse reads: a tensor of order 3 to 10, or a rectangle with
// α from 0.01 to 100 whose columns are Gaussian half of the time, and otherwise from the given priors.
func Model(s Source, kind spike.Kind, columnPriors func(Source) string) (model, columns string) {
	switch kind {
	case spike.Tensor:
		return kind.String() + ":" + strconv.Itoa(3+s.IntN(Pick(s, 1, 3, spike.MaxOrder-2))), ""
	case spike.Rectangular:
		reach := Pick(s, 0.5, 2)
		model, columns = kind.String()+":"+Decimal(Rounded(Decades(s, -reach, reach), 2)), spike.DefaultColumns
		if OneIn(s, 2) {
			columns = columnPriors(s)
		}
	case spike.Wigner:
	}
	return model, columns
}

// AnyKind draws Wigner's model three times in four, and otherwise one of the others.
func AnyKind(s Source) spike.Kind {
	if OneIn(s, 4) {
		return Pick(s, spike.Rectangular, spike.Tensor)
	}
	return spike.Wigner
}
