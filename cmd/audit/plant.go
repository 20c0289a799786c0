package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/cmd/internal/build"
)

// fault replaces one piece of one line.
type fault struct{ name, file, old, new string }

// apply returns the file's text with the fault in it.
func (f fault) apply(root string) (string, error) {
	source, err := os.ReadFile(filepath.Join(root, f.file))
	if err != nil {
		return "", err
	}
	if count := strings.Count(string(source), f.old); count != 1 {
		return "", fmt.Errorf("fault %q: %s has %q %d times, not once", f.name, f.file, f.old, count)
	}
	return strings.Replace(string(source), f.old, f.new, 1), nil
}

type faultsCommand struct {
	Only string `help:"Plant only the faults whose name or file contains this."`
}

func (c faultsCommand) Run(ctx context.Context) error {
	root, err := build.Root(ctx)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "spikecheck-faults")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	try := func(catcher string, planted ...fault) (outcome string, caught bool, err error) {
		binary, err := buildWith(ctx, root, dir, append(planted, withoutCertificates)...)
		if err != nil {
			return "", false, err
		}
		return firstViolation(ctx, binary, catcher)
	}
	if outcome, violated, err := try(""); err != nil || violated {
		return cmp.Or(err, fmt.Errorf("the tree %s without any fault, so every fault would seem caught: mend that first", outcome))
	}
	planted, missed := 0, 0
	for _, f := range faults {
		if !strings.Contains(f.name+" "+f.file, c.Only) {
			continue
		}
		outcome, caught, err := try(catchers[f.name], f)
		if err != nil {
			return err
		}
		planted++
		if !caught {
			missed++
		}
		fmt.Printf("%-32s %-52s %s\n", f.file, f.name, outcome)
	}
	if missed > 0 || planted == 0 {
		return fmt.Errorf("%d of %d faults were not reported as violated", missed, planted)
	}
	fmt.Printf("all %d faults were reported as violated\n", planted)
	return nil
}

// buildWith compiles spikecheck with the faults, in different files, through an overlay that leaves the tree untouched.
func buildWith(ctx context.Context, root, dir string, planted ...fault) (string, error) {
	texts := map[string]string{}
	for _, f := range planted {
		text, err := f.apply(root)
		if err != nil {
			return "", err
		}
		texts[f.file] = text
	}
	overlay, err := writeOverlay(root, dir, texts)
	if err != nil {
		return "", err
	}
	return build.Binary(ctx, dir, overlay)
}

// writeOverlay returns the flag under which the Go tool sees these texts in place of the module's files.
func writeOverlay(root, dir string, texts map[string]string) (flag string, err error) {
	replace := map[string]string{}
	for file, text := range texts {
		copied := filepath.Join(dir, fmt.Sprintf("%d.go", len(replace)))
		if err := os.WriteFile(copied, []byte(text), 0o600); err != nil {
			return "", err
		}
		replace[filepath.Join(root, file)] = copied
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "overlay.json")
	return "-overlay=" + path, os.WriteFile(path, overlay, 0o600)
}

// firstViolation runs the catcher, or else every claim but the golden comparison, those that sample last. It stops at the
// first that is violated.
func firstViolation(parent context.Context, binary, catcher string) (outcome string, caught bool, err error) {
	var ids []string
	for _, samples := range []bool{false, true} {
		for _, claim := range paper.Suite().Claims {
			if claim.Samples() == samples && claim.ID != "golden-agreement" {
				ids = append(ids, claim.ID)
			}
		}
	}
	if catcher != "" {
		ids = []string{catcher}
	}
	ctx, stop := context.WithTimeout(parent, 5*time.Minute)
	defer stop()
	command := exec.CommandContext(ctx, binary, "verify", "--claim", strings.Join(ids, ","))
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return "", false, err
	}
	var undecided []string
	for lines := bufio.NewScanner(out); !caught && lines.Scan(); {
		words := strings.Fields(lines.Text())
		if len(words) < 2 || !slices.Contains(ids, words[1]) {
			continue
		}
		switch evidence.Verdict(words[0]) {
		case evidence.Violated:
			outcome, caught = "violates "+words[1], true
			stop()
		case evidence.Inconclusive:
			undecided = append(undecided, words[1])
		case evidence.Holds, evidence.NotApplicable:
		}
	}
	if exit := command.Wait(); !caught {
		outcome = fmt.Sprintf("MISSED (exit: %v; inconclusive: %v)", exit, undecided)
	}
	return outcome, caught, parent.Err()
}
