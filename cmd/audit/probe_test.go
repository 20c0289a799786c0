package main

import (
	"testing"

	"github.com/spikecheck/spikecheck/cmd/internal/build"
)

func TestEveryProbeRunsAndPrintsTheSameAgain(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the binary")
	}
	dir := t.TempDir()
	binary, err := build.Binary(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	printed := resultsOf(t.Context(), binary, dir)
	if err := printed.check(); err != nil {
		t.Fatal(err)
	}
	if change := printed.firstChange(t.Context(), binary, dir); change != "" {
		t.Errorf("%s prints something else the second time", change)
	}
}
