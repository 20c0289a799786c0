// Package cli is the command line, as a library: flags, printing and file formats.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/numerics/errs"
)

// commands lists the commands. Each has Run(*session) error, and a Help with an example.
type commands struct {
	Verify     verifyCommand     `cmd:"" help:"Check the paper's claims."`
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

	Version kong.VersionFlag `help:"Print the version."`
}

// session is what a command runs in. Results go to out, and everything else to log.
type session struct {
	ctx      context.Context
	out, log io.Writer
	inputs   []string // the files that the command line names to be read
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

// Main runs the command that the process was given, and exits with its status.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills the process
	os.Exit(int(run(ctx, os.Args[1:], os.Stdout, os.Stderr)))
}

func run(ctx context.Context, arguments []string, out, log io.Writer) exitStatus {
	s := &session{ctx: ctx, out: out, log: log}
	finish := s.showProgress()
	err := s.execute(arguments)
	finish()
	var (
		status      exitStatus
		unconverged *errs.ConvergenceError
	)
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, &status):
		return status
	case errors.Is(err, context.Canceled):
		status, err = exitInterrupted, errors.New("interrupted")
	case errors.As(err, &unconverged):
		status = exitInconclusive
	default:
		status = exitBadInput
	}
	fmt.Fprintln(log, "spikecheck:", err)
	return status
}

func (s *session) execute(arguments []string) error {
	if len(arguments) == 0 {
		arguments = []string{"--help"}
	}
	helped := false
	parser, err := kong.New(new(commands), append(valueSyntax(),
		kong.Name("spikecheck"),
		kong.Description("Numerical checks of rank-one matrix estimation (arXiv:1812.02537).\n\nExample:\n\n\tspikecheck verify"),
		kong.Vars{"version": checks.Version},
		kong.Writers(s.out, s.log),
		kong.Exit(func(int) { helped = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)...)
	if err != nil {
		return err
	}
	command, err := parser.Parse(arguments)
	switch {
	case helped:
		return nil
	case err != nil:
		return err
	}
	if err := s.prepareFiles(command); err != nil {
		return err
	}
	return command.Run(s)
}
