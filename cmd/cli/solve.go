package cli

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/numerics/parallel"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type solveCommand struct {
	priorFlag
	modelFlags
	noiseFlags
	Curve bool `help:"With --delta, also give the potential at --points values of E from 0 to v."`
	sweepFlags
	figureFlags
	solvePlotFlags
}

func (solveCommand) Help() string {
	return `Solves at one Δ, or at each Δ of a sweep.

Examples:

	spikecheck solve --prior bernoulli:0.02 --delta 0.0012
	spikecheck solve --prior bernoulli:0.1 --model tensor:3 --delta 0.0005 --curve --points 11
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
	Correction        optional          `json:"information_correction"`
	// Only a rectangular model has these.
	ColumnMMSE   *float64 `json:"column_mmse,omitempty"`
	ColumnAMPMSE *float64 `json:"column_amp_mse,omitempty"`
}

func solutionOf(curve *replica.Curve, at replica.Solution) solution {
	s := solution{
		Delta: at.Delta, MutualInformation: at.Best.Potential, VectorMMSE: at.Best.MMSE,
		MatrixMMSE: curve.SpikeError(at.Best.MMSE, at.Delta), AMPMSE: at.AMP.MMSE, Phase: at.Phase, Correction: optional(math.NaN()),
	}
	for _, point := range at.Stationary {
		s.StationaryPoints = append(s.StationaryPoints, stationaryPoint{point.MMSE, point.Potential, point.Kind})
	}
	if correction, exists := at.Correction(); exists {
		s.Correction = optional(correction.Kappa)
	}
	if curve.Columns != nil {
		s.ColumnMMSE, s.ColumnAMPMSE = new(curve.ColumnError(at.Best.Overlap, at.Delta)), new(curve.ColumnError(at.AMP.Overlap, at.Delta))
	}
	return s
}

func (c solveCommand) Run(s *session) error {
	deltas, err := c.deltas()
	if err != nil {
		return err
	}
	curve, err := c.analyse(s, c.Prior)
	if err != nil {
		return err
	}
	solved, err := curve.Sweep(s.ctx, deltas)
	if err != nil {
		return err
	}
	rows, err := parallel.Map(s.ctx, len(solved), func(i int) (solution, error) { return solutionOf(curve, solved[i]), nil })
	if err != nil {
		return err
	}
	drawn, err := c.drawSolved(s, curve, deltas)
	if err != nil {
		return err
	}
	if c.From != nil {
		return c.show(s, sweepResult{readingOf(curve), rows, drawn})
	}
	result := solveResult{priorReading: readingOf(curve), solution: rows[0], picture: drawn}
	if c.Curve {
		if result.PotentialCurve, err = c.potentialCurve(s.ctx, curve, deltas[0]); err != nil {
			return err
		}
	}
	return c.show(s, result)
}

func (c solveCommand) deltas() ([]float64, error) {
	switch single := c.Delta != nil || c.Lambda != nil; {
	case single && c.From != nil:
		return nil, errs.Input("both one Δ and a sweep were given: drop --delta, or --from and --to")
	case c.Curve && c.From != nil:
		return nil, errs.Input("--curve is for one Δ: give --delta in place of --from and --to")
	case c.From != nil:
		return c.values()
	}
	delta, err := c.delta()
	return []float64{delta}, err
}

type potentialPoint struct {
	E         float64 `json:"e"`
	Potential float64 `json:"potential"`
}

func (c solveCommand) potentialCurve(ctx context.Context, curve *replica.Curve, delta float64) ([]potentialPoint, error) {
	errors, err := sweepFlags{From: new(0.0), To: &curve.Prior.V, Points: c.Points}.values()
	if err != nil {
		return nil, err
	}
	return parallel.Map(ctx, len(errors), func(i int) (potentialPoint, error) {
		return potentialPoint{errors[i], curve.Potential(errors[i], delta)}, nil
	})
}

type solveResult struct {
	priorReading
	solution
	PotentialCurve []potentialPoint `json:"potential_curve,omitempty"`
	picture
}

func (r solveResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintf(w, "Δ\t%.10g (λ = %.10g)\nphase\t%s\nmutual information\t%.10g\nits correction κ\t%v\n", r.Delta, 1/r.Delta, r.Phase, r.MutualInformation, r.Correction)
	fmt.Fprintf(w, "vector MMSE\t%.10g\nmatrix MMSE\t%.10g\nAMP's vector MSE\t%.10g\n", r.VectorMMSE, r.MatrixMMSE, r.AMPMSE)
	if r.ColumnMMSE != nil {
		fmt.Fprintf(w, "columns' MMSE\t%.10g\nAMP's MSE on the columns\t%.10g\n", *r.ColumnMMSE, *r.ColumnAMPMSE)
	}
	fmt.Fprintln(w, "\nstationary E\tpotential\tkind")
	for _, point := range r.StationaryPoints {
		fmt.Fprintf(w, "%.10g\t%.10g\t%s\n", point.E, point.Potential, point.Kind)
	}
	if len(r.PotentialCurve) > 0 {
		fmt.Fprintln(w, "\nE\tpotential")
	}
	for _, point := range r.PotentialCurve {
		fmt.Fprintf(w, "%.10g\t%.10g\n", point.E, point.Potential)
	}
}

type sweepResult struct {
	priorReading
	Rows []solution `json:"rows"`
	picture
}

func (r sweepResult) table(w io.Writer) {
	r.print(w)
	fmt.Fprintln(w, "Δ\tλ\tinformation\tvector MMSE\tmatrix MMSE\tAMP's MSE\tphase")
	for _, row := range r.Rows {
		fmt.Fprintf(w, "%.10g\t%.10g\t%.10g\t%.10g\t%.10g\t%.10g\t%s\n",
			row.Delta, 1/row.Delta, row.MutualInformation, row.VectorMMSE, row.MatrixMMSE, row.AMPMSE, row.Phase)
	}
}
