// Command audit tests the tester: that the claims catch planted faults, and that they raise no false alarms.
// It takes too long for go test. Run it inside a clone:
//
//	go run ./cmd/audit faults
//	go run ./cmd/audit mutants
//	go run ./cmd/audit priors
//	go run ./cmd/audit seeds --seeds 100
package main

import (
	"context"
	"os"
	"os/signal"

	"github.com/alecthomas/kong"
)

func main() {
	var commands struct {
		Faults  faultsCommand  `cmd:"" help:"Plant one-line faults in theory/, one at a time. The claims must report each as violated."`
		Mutants mutantsCommand `cmd:"" help:"Draw one-line mutants of theory/ mechanically. The tests must catch those that change a result."`
		Priors  priorsCommand  `cmd:"" help:"Put generated priors through every claim that samples. None may be violated, and most must be decided."`
		Seeds   seedsCommand   `cmd:"" help:"Verify under many seeds. None may be violated, and the standard errors must be honest."`
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	command := kong.Parse(&commands, kong.Name("audit"), kong.BindTo(ctx, (*context.Context)(nil)))
	command.FatalIfErrorf(command.Run())
}
