package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spikecheck/spikecheck/checks/evidence"
)

type claimsCommand struct {
	suiteFlags
	jsonFlag
}

func (claimsCommand) Help() string { return "Example:\n\n\tspikecheck claims" }

type claimsResult struct {
	Claims     []evidence.About    `json:"claims"`
	NotChecked []evidence.Omission `json:"not_checked"`
}

func (c claimsCommand) Run(s *session) error {
	suite, err := c.suite(s)
	if err != nil {
		return err
	}
	r := claimsResult{NotChecked: append([]evidence.Omission{}, suite.Omissions...)}
	for _, claim := range suite.Claims {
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
		fmt.Fprintf(w, "%s%s%s\n    %s\n", claim.ID, star, parenthesised(claim.Source), claim.Statement)
	}
	if slices.ContainsFunc(r.Claims, func(claim evidence.About) bool { return claim.Headline }) {
		fmt.Fprint(w, "\n★ marks the headline claims.\n")
	}
	if len(r.NotChecked) > 0 {
		fmt.Fprint(w, "\nThese are not checkable, or not checked:\n\n")
	}
	for _, omission := range r.NotChecked {
		fmt.Fprintf(w, "%s%s\n    %s\n    %s\n", omission.ID, parenthesised(omission.Source), omission.Statement, omission.Reason)
	}
}

func parenthesised(source string) string {
	if source == "" {
		return ""
	}
	return " (" + source + ")"
}
