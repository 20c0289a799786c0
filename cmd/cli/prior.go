package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"

	"github.com/spikecheck/spikecheck/cmd/cli/internal/datafile"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// priorArgument is the value of any --prior flag. By the time a command runs, a file has been replaced by its atoms.
type priorArgument string

// Decode refuses an empty value, as from an unset shell variable, which would otherwise pass for no flag at all.
func (a *priorArgument) Decode(ctx *kong.DecodeContext) error {
	if err := ctx.Scan.PopValueInto("prior", (*string)(a)); err != nil || strings.TrimSpace(string(*a)) != "" {
		return err
	}
	return errs.Input("the prior is empty: give one such as bernoulli:0.02")
}

// isFile tells the path of a table from the text of a prior.
func (a priorArgument) isFile() bool {
	text := string(a)
	if _, err := os.Stat(text); err != nil {
		return !strings.ContainsAny(text, ":=") && (strings.Contains(text, "/") || isExtension(filepath.Ext(text)))
	}
	_, err := prior.Parse(text)
	return err != nil // a file that happens to be called gaussian does not hide the prior of that name
}

// load replaces the path of a table by the list of its atoms, and says on standard error what it skipped.
func (a *priorArgument) load(s *session) error {
	text, notes, err := datafile.ReadPrior(s.ctx, string(*a))
	if err != nil {
		return err
	}
	for _, note := range notes {
		fmt.Fprintf(s.log, "note: %s: %s\n", *a, note)
	}
	*a = priorArgument(text)
	return nil
}

// isExtension tells the end of prior.csv from that of a mistyped bernoulli0.1.
func isExtension(ending string) bool { return strings.ContainsFunc(ending, unicode.IsLetter) }

func (a priorArgument) analyse(s *session) (*replica.Curve, error) {
	return modelFlags{}.analyse(s, a)
}

type priorFlag struct {
	Prior priorArgument `required:"" help:"The signal's law, such as bernoulli:0.02, community:0.05, rademacher, atoms:0=0.9,1=0.1, or a file of values and masses." placeholder:"P"`
}

// priorReading says how a prior was read. Every result embeds it.
type priorReading struct {
	Prior       string  `json:"prior"`
	Model       string  `json:"model,omitempty"`
	ColumnPrior string  `json:"column_prior,omitempty"`
	Mean        float64 `json:"prior_mean"`
	V           float64 `json:"v"`
	Centred     bool    `json:"centred"`
	A3          bool    `json:"a3"`
}

func readingOf(c *replica.Curve) priorReading {
	model, columns := c.Model.Texts()
	return priorReading{c.Prior.String(), model, columns, c.Prior.Mean, c.Prior.V, c.Prior.Centred, c.SatisfiesA3()}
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
	if r.ColumnPrior != "" {
		fmt.Fprintf(w, "model %s, with columns from %s\n", r.Model, abridged(r.ColumnPrior))
	} else if r.Model != "" {
		fmt.Fprintf(w, "model %s\n", r.Model)
	}
	fmt.Fprintf(w, "prior %s: mean %.10g, v = %.10g, %s, %s\n\n", abridged(r.Prior), r.Mean, r.V, bias, a3)
}
