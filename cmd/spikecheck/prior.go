package main

import (
	"fmt"
	"io"

	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// priorArgument is the value of any --prior flag.
type priorArgument string

// text returns the prior in the form that the parser reads. It is empty if the flag was not given.
func (a priorArgument) text() (string, error) { return string(a), nil }

func (a priorArgument) analyse(s *session) (*replica.Curve, error) {
	text, err := a.text()
	if err != nil {
		return nil, err
	}
	p, err := prior.Parse(text)
	if err != nil {
		return nil, err
	}
	return replica.Analyse(s.ctx, p)
}

type priorFlag struct {
	Prior priorArgument `required:"" help:"The signal's law, such as bernoulli:0.02, community:0.05, rademacher or atoms:0=0.9,1=0.1." placeholder:"P"`
}

// priorReading says how a prior was read. Every result embeds it.
type priorReading struct {
	Prior   string  `json:"prior"`
	Mean    float64 `json:"prior_mean"`
	V       float64 `json:"v"`
	Centred bool    `json:"centred"`
	A3      bool    `json:"a3"`
}

func readingOf(c *replica.Curve) priorReading {
	return priorReading{c.Prior.String(), c.Prior.Mean, c.Prior.V, c.Prior.Centred, c.SatisfiesA3()}
}

// print writes the line that heads every table.
func (r priorReading) print(w io.Writer) {
	bias, a3 := "not centred", "A3 fails"
	if r.Centred {
		bias = "centred"
	}
	if r.A3 {
		a3 = "A3 holds"
	}
	fmt.Fprintf(w, "prior %s: mean %.10g, v = %.10g, %s, %s\n\n", abridged(r.Prior), r.Mean, r.V, bias, a3)
}
