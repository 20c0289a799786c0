package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spikecheck/spikecheck/theory/prior/spec"
)

// changedPrior is a prior that the parser rescaled or centred.
type changedPrior struct {
	Written string   `json:"as_written"`
	Exact   string   `json:"exact"`
	Changes []string `json:"changes"`
}

// priorChanges goes with every exact result, since such a change can move a digit, or decide whether a threshold exists.
type priorChanges struct {
	Changed []changedPrior `json:"changed_priors,omitempty"`
}

// name returns the text of exactly the law s, and records how that differs from what was written.
func (p *priorChanges) name(s *spec.Spec) string {
	if changes := s.Changes(); changes != nil {
		p.Changed = append(p.Changed, changedPrior{s.Text, s.Exact(), changes})
	}
	return s.Exact()
}

func (p priorChanges) printChanges(w io.Writer) {
	for _, c := range p.Changed {
		fmt.Fprintf(w, "These results are not for %s as written: %s.\n\n", abridged(c.Written), strings.Join(c.Changes, ", and "))
	}
}
