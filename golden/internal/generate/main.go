// Command generate writes table.json in the current directory. `go generate ./golden` runs it.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/google/renameio/v2/maybe"

	"github.com/spikecheck/spikecheck/golden"
	"github.com/spikecheck/spikecheck/numerics/parallel"
)

func main() {
	if err := generate(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func generate(ctx context.Context) error {
	recipes := golden.Recipes()
	table, err := parallel.Map(ctx, len(recipes), func(i int) (golden.Entry, error) {
		entry, err := recipes[i].Compute(ctx, golden.Digits)
		if err != nil {
			err = fmt.Errorf("%v: %w", recipes[i].Subject, err)
		}
		return entry, err
	})
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(table, "", " ")
	if err != nil {
		return err
	}
	return maybe.WriteFile("table.json", append(text, '\n'), 0o644)
}
