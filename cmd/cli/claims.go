package cli

import (
	"fmt"
	"io"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
)

type claimsCommand struct{ jsonFlag }

func (claimsCommand) Help() string { return "Example:\n\n\tspikecheck claims" }

type claimsResult struct {
	Claims     []evidence.About    `json:"claims"`
	NotChecked []evidence.Omission `json:"not_checked"`
}

func (c claimsCommand) Run(s *session) error {
	r := claimsResult{NotChecked: checks.Omissions()}
	for _, claim := range checks.Catalogue() {
		r.Claims = append(r.Claims, claim.About)
	}
	return c.print(s, r)
}

func (r claimsResult) table(w io.Writer) {
	for _, claim := range r.Claims {
		star := ""
		if claim.Headline {
			star = " ★"
		}
		fmt.Fprintf(w, "%s%s (%s)\n    %s\n", claim.ID, star, claim.Source, claim.Statement)
	}
	fmt.Fprint(w, "\n★ marks the headline claims. These are not checkable, or not checked:\n\n")
	for _, omission := range r.NotChecked {
		fmt.Fprintf(w, "%s (%s)\n    %s\n    %s\n", omission.ID, omission.Source, omission.Statement, omission.Reason)
	}
}
