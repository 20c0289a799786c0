package cli

import (
	"fmt"
	"io"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type solveCommand struct {
	priorFlag
	noiseFlags
	sweepFlags
	figureFlags
}

func (solveCommand) Help() string {
	return `Solves at one Δ, or at each Δ of a sweep.

Examples:

	spikecheck solve --prior bernoulli:0.02 --delta 0.0012
	spikecheck solve --prior community:0.05 --from 0.5 --to 2 --points 7`
}

type stationaryPoint struct {
	E         float64      `json:"e"`
	Potential float64      `json:"potential"`
	Kind      replica.Kind `json:"kind"`
}

type solution struct {
	Delta             float64           `json:"delta"`
	StationaryPoints  []stationaryPoint `json:"stationary_points"`
	MutualInformation float64           `json:"mutual_information"`
	VectorMMSE        float64           `json:"vector_mmse"`
	MatrixMMSE        float64           `json:"matrix_mmse"`
	AMPMSE            float64           `json:"amp_mse"`
	Phase             replica.Phase     `json:"phase"`
}

func (c solveCommand) Run(s *session) error {
	deltas, err := c.deltas()
	if err != nil {
		return err
	}
	curve, err := c.Prior.analyse(s)
	if err != nil {
		return err
	}
	solved, err := curve.Sweep(s.ctx, deltas)
	if err != nil {
		return err
	}
	rows := make([]solution, len(solved))
	for i, at := range solved {
		rows[i] = solution{
			Delta: at.Delta, MutualInformation: at.Best.Potential, VectorMMSE: at.Best.MMSE,
			MatrixMMSE: curve.MatrixError(at.Best.MMSE), AMPMSE: at.AMP.MMSE, Phase: at.Phase,
		}
		for _, point := range at.Stationary {
			rows[i].StationaryPoints = append(rows[i].StationaryPoints, stationaryPoint{point.MMSE, point.Potential, point.Kind})
		}
	}
	if c.From == nil {
		return c.show(s, solveResult{readingOf(curve), rows[0], curve, solved[0]})
	}
	return c.show(s, sweepResult{readingOf(curve), rows, c.Log})
}

func (c solveCommand) deltas() ([]float64, error) {
	switch single := c.Delta != nil || c.Lambda != nil; {
	case single && c.From != nil:
		return nil, errs.Input("both one Δ and a sweep were given: drop --delta, or --from and --to")
	case c.From != nil:
		return c.values()
	}
	delta, err := c.delta()
	return []float64{delta}, err
}

type solveResult struct {
	priorReading
	solution
	curve  *replica.Curve
	solved replica.Solution
}

func (r solveResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintf(w, "Δ\t%.10g (λ = %.10g)\nphase\t%s\nmutual information\t%.10g\nvector MMSE\t%.10g\nmatrix MMSE\t%.10g\nAMP's vector MSE\t%.10g\n\n",
		r.Delta, 1/r.Delta, r.Phase, r.MutualInformation, r.VectorMMSE, r.MatrixMMSE, r.AMPMSE)
	fmt.Fprintln(w, "stationary E\tpotential\tkind")
	for _, point := range r.StationaryPoints {
		fmt.Fprintf(w, "%.10g\t%.10g\t%s\n", point.E, point.Potential, point.Kind)
	}
}

func (r solveResult) figure() evidence.Figure { return figures.View{}.Potential(r.curve, r.solved) }

type sweepResult struct {
	priorReading
	Rows []solution `json:"rows"`
	log  bool
}

func (r sweepResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintln(w, "Δ\tλ\tinformation\tvector MMSE\tmatrix MMSE\tAMP's MSE\tphase")
	for _, row := range r.Rows {
		fmt.Fprintf(w, "%.10g\t%.10g\t%.10g\t%.10g\t%.10g\t%.10g\t%s\n",
			row.Delta, 1/row.Delta, row.MutualInformation, row.VectorMMSE, row.MatrixMMSE, row.AMPMSE, row.Phase)
	}
}

func (r sweepResult) figure() evidence.Figure {
	best, amp := evidence.Series{Name: "vector MMSE", Style: evidence.Line}, evidence.Series{Name: "AMP's MSE", Style: evidence.Dashed}
	for _, row := range r.Rows {
		best.Add(row.Delta, row.VectorMMSE)
		amp.Add(row.Delta, row.AMPMSE)
	}
	return evidence.Figure{
		Name: "errors", Title: "Errors for " + abridged(r.Prior),
		X: evidence.Axis{Label: "Δ", Log: r.log}, Y: evidence.Axis{Label: "vector error"}, Series: []evidence.Series{best, amp},
	}
}
