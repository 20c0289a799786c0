package main

import (
	"context"
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The priors of the probes: each has v ≠ 1, and between them a mean, none, four atoms, two jumps and a Gaussian part.
const (
	fourAtoms   = " --prior atoms:-1=0.2,0=0.4,0.5=0.3,2=0.1"
	skewCentred = " --prior atoms:-0.1=0.95,1.9=0.05"
	twoJumps    = " --prior atoms:0=0.98999,1=0.01,8=0.00001"
	blurred     = " --prior mixture:0=0.7,normal(1,0.5)=0.3"
)

// probes are command lines that reach all of theory/. A mutant changes a result if it changes what one of them prints.
var probes = []string{
	"channel --snr 3" + blurred,
	"thresholds" + twoJumps, "thresholds" + skewCentred, "thresholds --prior gauss-bernoulli:0.02",
	"thresholds --model tensor:3" + fourAtoms, "thresholds --model rectangular:2 --prior sparse-rademacher:0.02",
	"solve --delta 0.001" + twoJumps, "solve --delta 0.3" + fourAtoms, "solve --delta 0.045" + skewCentred,
	"solve --delta 0.1 --model tensor:4" + blurred, "solve --delta 0.5 --model rectangular:0.5 --column-prior bernoulli:0.3" + fourAtoms,
	"phase --family bernoulli --from 0.01 --to 0.06 --points 6",
	"couple --window 2 --length 32 --delta 0.045" + skewCentred, "couple --window 1 --length 24 --model tensor:3 --prior rademacher",
	"simulate --delta 0.3 --n 2000 --runs 3" + fourAtoms, "simulate --delta 0.02 --n 2000 --runs 3" + skewCentred,
	"simulate --delta 0.1 --n 300 --runs 2 --channel student:3" + blurred, "simulate --delta 0.3 --n 300 --runs 2 --channel logistic" + fourAtoms,
	"simulate --delta 0.5 --n 300 --runs 2 --channel edges:0.4 --prior community:0.3",
	"simulate --delta 0.045 --n 500 --runs 2 --steps 6 --window 1 --length 8" + skewCentred,
	"simulate --delta 0.1 --n 2000 --runs 2 --model tensor:3 --start signal" + fourAtoms,
	"simulate --delta 0.1 --n 1000 --runs 2 --model rectangular:2" + skewCentred,
	"posterior --delta 0.3 --n 6 --runs 500" + fourAtoms, "posterior --delta 0.3 --n 14 --runs 20 --prior rademacher",
	"posterior --method gibbs --delta 0.3 --n 300 --runs 4" + fourAtoms, "posterior --method gibbs --delta 0.1 --n 300 --runs 4" + blurred,
	"posterior --method amp --delta 0.1 --n 2000 --runs 4 --model tensor:3" + blurred,
	"sample --delta 0.1 --n 300 -o W.npy --signal s.npy" + fourAtoms, "estimate W.npy --signal s.npy", "estimate W.npy" + fourAtoms,
	"sample --delta 0.3 --n 400 --degree 30 --prior community:0.4 -o graph.edges", "estimate graph.edges",
	"sample --delta 0.1 --n 200 --model rectangular:2 -o table.npy" + fourAtoms, "estimate table.npy",
}

// results holds what each probe printed.
type results []string

const failedProbe = "failed: "

func probe(ctx context.Context, binary, dir, line string) string {
	ctx, stop := context.WithTimeout(ctx, time.Minute)
	defer stop()
	command := exec.CommandContext(ctx, binary, append(strings.Fields(line), "--json")...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		return failedProbe + string(out)
	}
	return string(out)
}

func resultsOf(ctx context.Context, binary, dir string) (printed results) {
	for _, line := range probes {
		printed = append(printed, probe(ctx, binary, dir, line))
	}
	return printed
}

// check fails if a probe did not run, since it would then probe nothing.
func (r results) check() error {
	for i, printed := range r {
		if strings.HasPrefix(printed, failedProbe) {
			return fmt.Errorf("%s %s", probes[i], printed)
		}
	}
	return nil
}

// firstChange returns the first probe for which another binary prints something else, if there is one.
func (r results) firstChange(ctx context.Context, binary, dir string) string {
	for i, line := range probes {
		if !sameBeyondRounding(r[i], probe(ctx, binary, dir, line)) {
			return line
		}
	}
	return ""
}

var (
	number = regexp.MustCompile(`-?\d+(\.\d+)?(e[-+]?\d+)?`)
	timing = regexp.MustCompile(`"seconds":[^,}]*`)
)

// sameBeyondRounding compares two texts, whose numbers may differ by the accuracy that a threshold is promised to have.
func sameBeyondRounding(a, b string) bool {
	const accuracy = 1e-10
	a, b = timing.ReplaceAllString(a, ""), timing.ReplaceAllString(b, "")
	if number.ReplaceAllString(a, "0") != number.ReplaceAllString(b, "0") {
		return false
	}
	others := number.FindAllString(b, -1)
	for i, text := range number.FindAllString(a, -1) {
		x, _ := strconv.ParseFloat(text, 64) // the pattern admits only numbers
		y, _ := strconv.ParseFloat(others[i], 64)
		if math.Abs(x-y) > accuracy*math.Abs(x) {
			return false
		}
	}
	return true
}
