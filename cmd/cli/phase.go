package cli

import (
	"fmt"
	"io"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type phaseCommand struct {
	Family string        `xor:"rows" help:"bernoulli, community, sparse-rademacher, gauss-bernoulli, or a prior in which rho stands for a number." placeholder:"F"`
	Prior  priorArgument `xor:"rows" help:"The law of the rows, in place of --family, if the sweep is over the columns' ρ or over α." placeholder:"P"`
	modelFlags
	sweepFlags
	figureFlags
	axisFlag
}

func (phaseCommand) Help() string {
	return `Gives the thresholds at each ρ of a sweep, and the tricritical ρ at which the jump vanishes.
--column-prior may be a family too, and --model rectangular:alpha sweeps α.

Examples:

	spikecheck phase --family bernoulli --from 1e-4 --to 0.04 --points 20 --log
	spikecheck phase --family atoms:0=1-rho,1=rho/2,2=rho/2 --from 0.01 --to 0.1 --points 10
	spikecheck phase --family bernoulli --model tensor:3 --from 0.01 --to 0.2 --points 10
	spikecheck phase --prior community:0.1 --model rectangular:alpha --from 0.1 --to 10 --points 9 --log`
}

type phaseRow struct {
	Rho float64 `json:"rho"`
	thresholdValues
}

type phaseResult struct {
	Family      string     `json:"family"`
	Model       string     `json:"model,omitempty"`
	ColumnPrior string     `json:"column_prior,omitempty"`
	Parameter   string     `json:"parameter"` // what each row's rho is: "rho" or "alpha"
	Rows        []phaseRow `json:"rows"`
	Tricritical optional   `json:"tricritical"`

	diagram replica.Diagram
	view    figures.View
}

func (c phaseCommand) Run(s *session) error {
	members, sweepsAspect, err := c.members()
	if err != nil {
		return err
	}
	rhos, err := c.values()
	if err != nil {
		return err
	}
	model, _, err := members(rhos[0])
	if err != nil {
		return err
	}
	view, err := c.view(model, c.Log)
	if err != nil {
		return err
	}
	diagram, err := members.PhaseDiagram(s.ctx, rhos)
	if err != nil {
		return err
	}
	r := phaseResult{
		Family: c.rowsText(), Model: c.Model, ColumnPrior: string(c.ColumnPrior), Parameter: "rho",
		Tricritical: optional(diagram.Tricritical), diagram: diagram, view: view,
	}
	if sweepsAspect {
		r.Parameter = "alpha"
	}
	for i, rho := range rhos {
		r.Rows = append(r.Rows, phaseRow{rho, valuesOf(diagram.Thresholds[i])})
	}
	return c.show(s, r)
}

func (r phaseResult) name() string {
	name := abridged(r.Family)
	if r.Model != "" {
		name += ", " + r.Model
	}
	if r.ColumnPrior != "" {
		name += ", columns " + abridged(r.ColumnPrior)
	}
	return name
}

func (r phaseResult) symbol() string {
	if r.Parameter == "alpha" {
		return "α"
	}
	return "ρ"
}

func (r phaseResult) table(w io.Writer) {
	fmt.Fprintf(w, "family %s: tricritical %s = %v\n\n%[2]s", r.name(), r.symbol(), r.Tricritical)
	for _, symbol := range []string{"Δ", "λ"} {
		for _, name := range thresholdNames {
			fmt.Fprintf(w, "\t%s_%s", symbol, name)
		}
	}
	for _, row := range r.Rows {
		fmt.Fprintf(w, "\n%.10g", row.Rho)
		for _, delta := range row.list() {
			fmt.Fprintf(w, "\t%v", delta)
		}
		for _, delta := range row.list() {
			fmt.Fprintf(w, "\t%v", delta.lambda())
		}
	}
	fmt.Fprintln(w)
}

func (r phaseResult) figure() evidence.Figure {
	figure := r.view.PhaseDiagram(r.name(), r.diagram)
	figure.X.Label = r.symbol()
	return figure
}
