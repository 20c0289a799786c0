// Package cli is the command line, as a library: flags, printing and file formats.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/kballard/go-shellquote"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/replica"
)

// commands lists the commands. Each has Run(*session) error, and a Help with an example.
type commands struct {
	Verify     verifyCommand     `cmd:"" help:"Check the claims."`
	Claims     claimsCommand     `cmd:"" help:"List the claims, and what is not checked."`
	Report     reportCommand     `cmd:"" help:"Write the evidence as one page, with figures."`
	Fuzz       fuzzCommand       `cmd:"" help:"Search generated priors for counterexamples to the claims."`
	Channel    channelCommand    `cmd:"" help:"Compute the scalar channel's mmse, overlap and information."`
	Thresholds thresholdsCommand `cmd:"" help:"Compute a prior's thresholds and transitions."`
	Solve      solveCommand      `cmd:"" help:"Find the potential's stationary points and the errors they predict."`
	Phase      phaseCommand      `cmd:"" help:"Compute the phase diagram of a family of priors."`
	Couple     coupleCommand     `cmd:"" help:"Compute the threshold and the wave of the spatially coupled model."`
	Simulate   simulateCommand   `cmd:"" help:"Run AMP on sampled instances, beside state evolution."`
	Posterior  posteriorCommand  `cmd:"" help:"Measure the mutual information at finite n."`
	Sample     sampleCommand     `cmd:"" help:"Write an instance and its signal to files."`
	Judge      judgeCommand      `cmd:"" help:"Say whether a correct AMP could have produced your code's errors."`
	Estimate   estimateCommand   `cmd:"" help:"Estimate the signal in your matrix, or the two groups in your graph."`
	Batch      batchCommand      `cmd:"" help:"Answer commands from standard input, a line each, for a notebook."`

	Version kong.VersionFlag `help:"Print the version."`
}

// session is what a command runs in. Results go to out, and everything else to log.
type session struct {
	ctx      context.Context
	suite    checks.Suite
	in       io.Reader
	out, log io.Writer
	helped   bool                                // the parser has answered --help or --version
	curves   map[evidence.Setting]*replica.Curve // by priors and model, as they were written
	inputs   []string                            // the files that the command line names to be read
}

// exitStatus is the error of a command that has already said what it found.
type exitStatus int

const (
	exitDone         exitStatus = 0
	exitViolated     exitStatus = 1
	exitBadInput     exitStatus = 2
	exitInconclusive exitStatus = 3
	exitInterrupted  exitStatus = 130
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// verdictStatus returns the error that gives a verdict its exit status.
func verdictStatus(verdict evidence.Verdict) error {
	switch verdict {
	case evidence.Holds:
		return nil
	case evidence.Violated:
		return exitViolated
	default:
		return exitInconclusive
	}
}

// Main runs the command that the process was given, and exits with its status. The commands verify, claims, report and
// fuzz work on the suite.
func Main(suite checks.Suite) {
	if len(suite.Program) == 0 {
		suite.Program = invocation()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills the process
	os.Exit(int(run(ctx, suite, os.Args[1:], os.Stdout, os.Stderr)))
}

func run(ctx context.Context, suite checks.Suite, arguments []string, out, log io.Writer) exitStatus {
	return (&session{ctx: ctx, suite: suite, in: os.Stdin, out: out, log: log}).run(arguments)
}

func (s *session) run(arguments []string) exitStatus {
	if len(arguments) == 0 {
		arguments = []string{"--help"}
	}
	finish := s.showProgress()
	parser, err := s.newParser()
	if err == nil {
		err = s.execute(parser, arguments)
	}
	finish()
	status, message := statusOf(err)
	if message != nil {
		fmt.Fprintf(s.log, "%s: %v\n", s.name(), message)
	}
	return status
}

// statusOf returns the exit status of a command's error, and what is left to say, if anything.
func statusOf(err error) (status exitStatus, message error) {
	var unconverged *errs.ConvergenceError
	switch {
	case err == nil:
		return exitDone, nil
	case errors.As(err, &status):
		return status, nil
	case errors.Is(err, context.Canceled):
		return exitInterrupted, errors.New("interrupted")
	case errors.As(err, &unconverged):
		return exitInconclusive, err
	}
	return exitBadInput, err
}

// name is the program's, for help and messages.
func (s *session) name() string { return filepath.Base(s.suite.Program[len(s.suite.Program)-1]) }

func (s *session) newParser() (*kong.Kong, error) {
	return kong.New(new(commands), append(valueSyntax(),
		kong.Name(s.name()),
		kong.Description(fmt.Sprintf("Numerical checks of: %s\n\nExample:\n\n\t%s verify", strings.TrimSpace(s.suite.Title+" "+s.suite.Source), shellquote.Join(s.suite.Program...))),
		kong.Vars{"version": checks.Version},
		kong.Writers(s.out, s.log),
		kong.Exit(func(int) { s.helped = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)...)
}

func (s *session) execute(parser *kong.Kong, arguments []string) error {
	command, err := parser.Parse(arguments)
	switch {
	case s.helped:
		return nil
	case err != nil:
		return err
	}
	if err := refuseZeros(command); err != nil {
		return err
	}
	if err := s.prepareFiles(command); err != nil {
		return err
	}
	return command.Run(s)
}
