package paper

import (
	"fmt"
	"math"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
)

func (w wave) figure(runs []ringTrace) evidence.Figure {
	figure := evidence.Figure{
		Name: "wave", Title: "The decoding wave of " + subjectOf(w.Trial),
		Caption: fmt.Sprintf("Lines are coupled state evolution, and points the mean of %d runs of AMP with n = %d in each block, averaged with its mirror image. The seed lies at both ends.", w.Runs, w.N),
		X:       evidence.Axis{Label: "block μ"}, Y: evidence.Axis{Label: "vector error"},
	}
	profiles := w.predict(w.ring, w.steps)
	for _, step := range slices.Compact([]int{1, int(math.Ceil(float64(w.steps) / 4)), w.steps / 2, w.steps}) {
		group := fmt.Sprintf("step %d", step)
		predicted, measured := evidence.Series{Name: group, Style: evidence.Line, Group: group}, evidence.Series{Name: group, Style: evidence.Points, Group: group}
		for mu, e := range profiles[step] {
			predicted.Add(float64(mu), e)
			sampling.AddMeasured(&measured, float64(mu), evidence.MeanOf(sampling.Column(runs, func(run ringTrace) float64 { return errorOfPair(run[step], [2]int{mu, w.ring.Wrap(w.Length - 1 - mu)}) })))
		}
		figure.Series = append(figure.Series, predicted, measured)
	}
	return figure
}
