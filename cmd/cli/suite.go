package cli

import (
	"fmt"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/conjecture"
	"github.com/spikecheck/spikecheck/cmd/cli/internal/datafile"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// suiteFlags put other claims in place of the program's own.
type suiteFlags struct {
	Conjecture *string   `help:"Take this statement as the only claim, as in 'delta_amp <= delta_rs'." placeholder:"EXPR" xor:"suite"`
	Assume     []string  `help:"Take the conjecture only where this is true. May be repeated." placeholder:"EXPR" sep:"none"`
	Suite      inputPath `help:"Take the claims in this file." placeholder:"FILE.toml" xor:"suite"`
}

func (f suiteFlags) suite(s *session) (suite checks.Suite, err error) {
	switch {
	case f.Conjecture != nil:
		suite, err = conjecture.Conjecture{Expression: *f.Conjecture, Assume: f.Assume}.Suite()
		suite.Flags = []string{"--conjecture", *f.Conjecture}
		for _, assumption := range f.Assume {
			suite.Flags = append(suite.Flags, "--assume", assumption)
		}
	case len(f.Assume) > 0:
		err = errs.Input("--assume belongs to a conjecture: give --conjecture as well")
	case f.Suite != "":
		suite, err = readSuite(s, string(f.Suite))
		suite.Flags = []string{"--suite", string(f.Suite)}
	default:
		return s.suite, nil
	}
	suite.Program, suite.Install = s.suite.Program, s.suite.Install
	return suite, err
}

func readSuite(s *session, path string) (checks.Suite, error) {
	text, err := datafile.ReadText(s.ctx, path)
	if err != nil {
		return checks.Suite{}, err
	}
	suite, err := conjecture.ParseSuite(text, s.suite)
	if err != nil {
		return suite, fmt.Errorf("%q, %w", path, err)
	}
	return suite, nil
}
