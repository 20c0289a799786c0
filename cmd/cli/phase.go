package cli

import (
	"fmt"
	"io"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/figures"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
)

type phaseCommand struct {
	Family string `required:"" help:"bernoulli, community, sparse-rademacher, gauss-bernoulli, or a prior in which rho stands for a number." placeholder:"F"`
	sweepFlags
	figureFlags
}

func (phaseCommand) Help() string {
	return `Gives the thresholds at each ρ of a sweep, and the tricritical ρ at which the jump vanishes.

Examples:

	spikecheck phase --family bernoulli --from 1e-4 --to 0.04 --points 20 --log
	spikecheck phase --family atoms:0=1-rho,1=rho/2,2=rho/2 --from 0.01 --to 0.1 --points 10`
}

type phaseRow struct {
	Rho float64 `json:"rho"`
	thresholdValues
}

type phaseResult struct {
	Family      string     `json:"family"`
	Rows        []phaseRow `json:"rows"`
	Tricritical optional   `json:"tricritical"`

	diagram replica.Diagram
	log     bool
}

func (c phaseCommand) Run(s *session) error {
	family, err := spec.ParseFamily(c.Family)
	if err != nil {
		return err
	}
	rhos, err := c.values()
	if err != nil {
		return err
	}
	diagram, err := replica.PhaseDiagram(s.ctx, family, rhos)
	if err != nil {
		return err
	}
	r := phaseResult{Family: c.Family, Tricritical: optional(diagram.Tricritical), diagram: diagram, log: c.Log}
	for i, rho := range rhos {
		r.Rows = append(r.Rows, phaseRow{rho, valuesOf(diagram.Thresholds[i])})
	}
	return c.show(s, r)
}

func (r phaseResult) table(w io.Writer) {
	fmt.Fprintf(w, "family %s: tricritical ρ = %v\n\nρ", abridged(r.Family), r.Tricritical)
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
	return figures.View{Log: r.log}.PhaseDiagram(r.Family, r.diagram)
}
