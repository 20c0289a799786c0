package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spikecheck/spikecheck/cmd/internal/build"
	"github.com/spikecheck/spikecheck/numerics/random"
)

type mutantsCommand struct {
	Mutants int    `default:"100" help:"Stop after this many that change a result."`
	Seed    uint64 `default:"1" help:"Seed of the order in which they are drawn."`
	Under   string `default:"theory" help:"Mutate the code under this folder."`
	Ledger  string `default:"audit-mutants.jsonl" help:"Keep results here, and resume from them. Delete a line to try its mutant again."`
}

// leastCaught is the share of the mutants that change a result which the tests must catch.
const leastCaught = 0.95

// fate is what became of a mutant.
type fate string

const (
	unbuilt   fate = "does not compile"
	harmless  fate = "changes no result"
	caught    fate = "caught"
	surviving fate = "SURVIVES"
)

type mutantResult struct {
	Fate   fate   `json:"fate"`
	Detail string `json:"detail,omitempty"` // the test that failed, or the result that changed
}

// mutationRun holds what the trials of all mutants share.
type mutationRun struct {
	root, dir string
	results   results // of the tree as it is
}

func (c mutantsCommand) Run(ctx context.Context) error {
	root, err := build.Root(ctx)
	if err != nil {
		return err
	}
	mutants, err := drawMutants(root, c.Under, random.Seed(c.Seed))
	if err != nil {
		return err
	}
	kept, err := openLedger[mutantResult](c.Ledger)
	if err != nil {
		return err
	}
	run := mutationRun{root: root}
	if run.dir, err = os.MkdirTemp("", "spikecheck-mutants"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(run.dir) }()
	if err := run.checkTree(ctx); err != nil {
		return err
	}
	fates := map[fate]int{}
	for _, m := range mutants {
		if fates[caught]+fates[surviving] == c.Mutants {
			break
		}
		result, err := kept.get(m.name, func() (mutantResult, error) { return run.try(ctx, m) })
		if err != nil {
			return err
		}
		fates[result.Fate]++
		fmt.Printf("%-18s line %d of %s\n%18s %s\n", result.Fate, m.line, m.name, "", result.Detail)
	}
	changing := fates[caught] + fates[surviving]
	summary := fmt.Sprintf("%d of %d mutants that change a result were caught; %d more changed none, and %d did not compile", fates[caught], changing, fates[harmless], fates[unbuilt])
	if changing == 0 || float64(fates[caught]) < leastCaught*float64(changing) {
		return errors.New(summary)
	}
	fmt.Println(summary)
	return nil
}

// checkTree makes sure that the tests pass without a mutant, and records the results that a mutant may change.
func (r *mutationRun) checkTree(ctx context.Context) error {
	if failure, failed := r.test(ctx, "./..."); failed {
		return cmp.Or(ctx.Err(), fmt.Errorf("%s without any mutant, so every mutant would seem caught: mend that first", failure))
	}
	binary, err := build.Binary(ctx, r.dir)
	if err == nil {
		r.results = resultsOf(ctx, binary, r.dir)
	}
	return cmp.Or(err, r.results.check())
}

// try runs the mutated package's tests first. Only a mutant that passes them and changes a result meets all the others.
func (r *mutationRun) try(ctx context.Context, m mutant) (mutantResult, error) {
	source, err := os.ReadFile(filepath.Join(r.root, m.file))
	if err != nil {
		return mutantResult{}, err
	}
	overlay, err := writeOverlay(r.root, r.dir, map[string]string{m.file: m.applyTo(string(source))})
	if err != nil {
		return mutantResult{}, err
	}
	own := "./" + path.Dir(m.file)
	if r.tool(ctx, "build", overlay, own).Run() != nil {
		return mutantResult{Fate: unbuilt}, ctx.Err()
	}
	if failure, failed := r.test(ctx, overlay, "-timeout=1m", own); failed {
		return mutantResult{caught, failure}, ctx.Err()
	}
	binary, err := build.Binary(ctx, r.dir, overlay)
	if err != nil {
		return mutantResult{Fate: unbuilt}, ctx.Err()
	}
	change := r.results.firstChange(ctx, binary, r.dir)
	if change == "" {
		return mutantResult{Fate: harmless}, ctx.Err()
	}
	for _, tests := range [][]string{{"-short", "./..."}, {"./..."}} {
		if failure, failed := r.test(ctx, append([]string{overlay}, tests...)...); failed {
			return mutantResult{caught, failure}, ctx.Err()
		}
	}
	return mutantResult{surviving, change}, ctx.Err()
}

func (r *mutationRun) tool(ctx context.Context, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "go", arguments...)
	command.Dir = r.root
	return command
}

var firstFailure = regexp.MustCompile(`(?m)^(--- FAIL: \S+|panic: .*|FAIL.*)`)

// test runs go test up to its first failure.
func (r *mutationRun) test(ctx context.Context, arguments ...string) (failure string, failed bool) {
	out, err := r.tool(ctx, slices.Concat([]string{"test", "-failfast", "-vet=off"}, arguments)...).CombinedOutput()
	return string(firstFailure.Find(out)), err != nil
}
