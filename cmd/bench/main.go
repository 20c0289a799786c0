//go:build unix

// Command bench races spikecheck against the same algorithms in Python: baseline.py on NumPy, SciPy and OpenBLAS, and
// compiled.py on Numba. It runs the two sides in turn, on all cores, and prints their times, the ratio and their peak memory.
//
//	go run ./cmd/bench --python /path/to/python
package main

import (
	"cmp"
	"context"
	_ "embed" // the baselines
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/spikecheck/spikecheck/cmd/internal/build"
)

//go:embed baseline.py
var numpyScript string

//go:embed compiled.py
var numbaScript string

type job struct {
	name, ours, baseline string
	// compiled takes the baseline from compiled.py.
	compiled bool
	// extraSteps, if set, makes the job one AMP step: the time that so many more steps add, divided by their number.
	extraSteps int
}

const (
	sparsePhase = "phase --family bernoulli --from 1e-4 --to 0.04 --log --points "
	manyRuns    = "simulate --prior bernoulli:0.3 --delta 0.06 --n 40000 --steps 14 --runs 500"
	sparseAMP   = "simulate --prior bernoulli:0.02 --delta 0.0009 "
	storedAMP   = sparseAMP + "--n 20000 --matrix stored --steps "
	exactSums   = "posterior --prior bernoulli:0.3 --delta 0.1 --method exact "
)

var jobs = []job{
	{name: "phase, 200 priors", ours: sparsePhase + "200", baseline: "phase 200"},
	{name: "couple, w = 32, L = 2048", ours: "couple --prior bernoulli:0.02 --window 32 --length 2048", baseline: "couple 32 2048"},
	{name: "couple, w = 64, L = 1024", ours: "couple --prior bernoulli:0.02 --window 64 --length 1024", baseline: "couple 64 1024"},
	{name: "lazy AMP, n = 10⁶", ours: sparseAMP + "--n 1000000 --steps 30", baseline: "lazy 1000000 30"},
	{name: "lazy AMP, n = 10⁷", ours: sparseAMP + "--n 10000000 --steps 30", baseline: "lazy 10000000 30"},
	{name: "stored AMP, n = 20,000", ours: storedAMP + "30", baseline: "dense 20000 30"},
	{name: "stored AMP, one step", ours: storedAMP + "30", baseline: "dense 20000 30", extraSteps: 100},
	{name: "exact sums, n = 24, 10 runs", ours: exactSums + "--n 24 --runs 10", baseline: "exact 24 10"},
	{name: "exact sums, n = 30, 1 run", ours: exactSums + "--n 30 --runs 1", baseline: "exact 30 1"},
	{name: "Numba: phase, 2,000 priors", ours: sparsePhase + "2000", baseline: "phase 2000", compiled: true},
	{name: "Numba: 500 lazy runs, n = 40,000", ours: manyRuns, baseline: "runs 40000 14 500", compiled: true},
}

type race struct {
	Python string `default:"python3" help:"A Python with NumPy, SciPy and Numba."`
	Repeat int    `default:"5" help:"Rounds of each job. The median counts."`
	Only   string `help:"Run only the jobs whose name contains this."`

	binary string
}

func main() {
	var r race
	command := kong.Parse(&r, kong.Name("bench"), kong.Description("Race spikecheck against NumPy and Numba."))
	command.FatalIfErrorf(r.run(context.Background()))
}

func (r *race) run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "spikecheck-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if r.binary, err = build.Binary(ctx, dir); err != nil {
		return err
	}
	fmt.Println("| job | spikecheck | baseline | ratio | our memory | baseline's |\n|---|--:|--:|--:|--:|--:|")
	for _, j := range jobs {
		if !strings.Contains(j.name, r.Only) {
			continue
		}
		var ours, theirs []cost
		for range max(r.Repeat, 1) {
			our, their, err := r.round(ctx, j)
			if err != nil {
				return fmt.Errorf("%s: %w", j.name, err)
			}
			ours, theirs = append(ours, our), append(theirs, their)
		}
		our, their := median(ours), median(theirs)
		fmt.Printf("| %s | %.3g s | %.3g s | %.1f | %.0f MB | %.0f MB |\n", j.name, our.seconds, their.seconds, their.seconds/our.seconds, our.megabytes, their.megabytes)
	}
	return nil
}

// round times our side as a whole process, and the baseline by its own clock, which leaves out its imports and compilation.
func (r *race) round(ctx context.Context, j job) (ours, theirs cost, err error) {
	if ours, _, err = measure(ctx, r.binary, strings.Fields(j.ours)); err != nil {
		return ours, theirs, err
	}
	script := numpyScript
	if j.compiled {
		script = numbaScript
	}
	theirs, out, err := measure(ctx, r.Python, append([]string{"-c", script}, strings.Fields(j.baseline)...))
	if err != nil {
		return ours, theirs, err
	}
	var report struct {
		Seconds float64
		Result  json.RawMessage
	}
	if err := json.Unmarshal(out, &report); err != nil || j.extraSteps == 0 {
		return ours, cost{report.Seconds, theirs.megabytes}, err
	}
	var step struct {
		Seconds float64 `json:"seconds_per_step"`
	}
	if err := json.Unmarshal(report.Result, &step); err != nil {
		return ours, theirs, err
	}
	longer, _, err := measure(ctx, r.binary, strings.Fields(storedAMP+fmt.Sprint(30+j.extraSteps)))
	return cost{(longer.seconds - ours.seconds) / float64(j.extraSteps), ours.megabytes}, cost{step.Seconds, theirs.megabytes}, err
}

type cost struct{ seconds, megabytes float64 }

func measure(ctx context.Context, program string, arguments []string) (cost, []byte, error) {
	command, started := exec.CommandContext(ctx, program, arguments...), time.Now()
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return cost{}, nil, fmt.Errorf("%s: %w", program, err)
	}
	spent := cost{seconds: time.Since(started).Seconds(), megabytes: math.NaN()}
	if usage, known := command.ProcessState.SysUsage().(*syscall.Rusage); known {
		spent.megabytes = float64(usage.Maxrss) * rssUnit() / 1e6
	}
	return spent, out, nil
}

// rssUnit is the size in bytes of the unit that the system reports peak memory in.
func rssUnit() float64 {
	if runtime.GOOS == "darwin" {
		return 1
	}
	return 1024
}

func median(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.seconds, b.seconds) })
	return costs[len(costs)/2]
}
