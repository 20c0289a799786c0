package amp

import (
	"cmp"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/memory"
	"github.com/spikecheck/spikecheck/numerics/random"
	"github.com/spikecheck/spikecheck/theory/prior"
)

// concurrentBytes bounds the memory of runs that go side by side. Larger runs go one at a time, each on all cores.
const concurrentBytes = 512e6

// measurementBytes is the size of a Measurement, and of the slice header that may go with it.
const measurementBytes = 6*8 + 24

// sideBySide is how many runs of so many bytes may go at once.
func sideBySide(bytes float64) int { return int(min(concurrentBytes, memory.Capacity()/2) / bytes) }

// sampleSignal draws n entries, into signal if it has that length.
func sampleSignal(signal []float64, n int, p *prior.Prior, fixedComposition bool, seed random.Seed) []float64 {
	if len(signal) != n {
		signal = memory.Large[float64](n)
	}
	if fixedComposition {
		p.SampleComposition(signal, seed)
	} else {
		p.Sample(signal, seed)
	}
	return signal
}

func checkSizes(n, steps, runs int) error {
	return cmp.Or(errs.AtLeast("n", n, 1), errs.AtLeast("the number of steps", steps, 0), errs.AtLeast("the number of runs", runs, 1))
}
