package cli

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestSimulateFollowsItsPredictionOnEveryKindOfInstance(t *testing.T) {
	const steps = 4
	for _, flags := range []string{
		"--prior bernoulli:0.3 --delta 0.06 --n 20000",
		"--prior gauss-bernoulli:0.5 --lambda 20 --n 5000",
		"--prior atoms:1000000=0.5,1000001=0.5 --delta 3e11 --n 5000",
		"--prior bernoulli:0.3 --delta 0.06 --n 1000 --matrix Stored",
		"--prior community:0.3 --delta 0.3 --n 600 --channel edges",
		"--prior community:0.05 --delta 1.2 --n 4000 --window 1 --length 8",
		"--prior bernoulli:0.3 --delta 0.06 --n 5000 --start Signal",
		"--model rectangular:2 --prior sparse-rademacher:0.3 --delta 0.1 --n 5000",
		"--model rectangular:1/2 --prior rademacher --column-prior bernoulli:0.4 --delta 0.1 --n 800 --channel logistic",
		"--model rectangular:3 --prior bernoulli:0.3 --delta 0.4 --n 4000 --start signal",
		"--model tensor:3 --prior bernoulli:0.5 --delta 0.05 --n 10000",
		"--model tensor:5 --prior gaussian --delta 0.03 --n 10000 --start signal",
	} {
		r := jsonOf[struct {
			MSE, Predicted  []float64
			StandardError   []float64 `json:"standard_error"`
			Matrix          []float64 `json:"matrix_mse"`
			MatrixPredicted []float64 `json:"matrix_predicted"`
		}](t, "simulate --steps 4 --runs 16 "+flags)
		if len(r.MSE) != steps+1 || len(r.Predicted) != steps+1 {
			t.Fatalf("%s: %+v", flags, r)
		}
		for step, mse := range r.MSE {
			// Six standard errors of 16 runs is a chance of 2e-5, and the bias, of order 1/n, is far smaller.
			if tolerance := 6 * r.StandardError[step]; math.Abs(mse-r.Predicted[step]) > tolerance+1e-9 || tolerance > slices.Max(r.Predicted)/2 {
				t.Errorf("%s: step %d has error %v ± %v, predicted %v", flags, step, mse, r.StandardError[step], r.Predicted[step])
			}
		}
		// No standard error comes with the spike's error. Those of these runs are below 3% of it.
		if r.Matrix != nil && math.Abs(r.Matrix[steps]/r.MatrixPredicted[steps]-1) > 0.15 {
			t.Errorf("%s: the spike's error is %v, predicted %v", flags, r.Matrix[steps], r.MatrixPredicted[steps])
		}
	}
}

func TestOneRunHasNoStandardErrorAndItsSeedDecidesIt(t *testing.T) {
	const line = "simulate --prior bernoulli:0.3 --delta 0.06 --n 100 --steps 1"
	first, _, _ := spikecheck(t, line+" --json")
	again, _, _ := spikecheck(t, line+" --json")
	table, _, _ := spikecheck(t, line)
	other, _, _ := spikecheck(t, line+" --seed 2")
	_, rows, _ := strings.Cut(table, "step")
	if first != again || strings.HasSuffix(other, rows) || !strings.Contains(first, `"standard_error":[null,null]`) || !strings.Contains(rows, "none") {
		t.Error(first, again, table, other)
	}
}

func TestSimulateRefusesBadInputAndWhatCannotFit(t *testing.T) {
	const line = "simulate --prior bernoulli:0.3 --delta 0.06 "
	refuses(t, map[string]string{
		line + "--n 0":                                         "n is 0",
		line + "--n 9 --steps -1":                              "steps is -1",
		line + "--n 9 --runs 0":                                "runs is 0",
		line + "--n 9 --matrix dense":                          "did you mean",
		line + "--n 9 --channel studnt":                        `"student"`,
		line + "--n 9 --channel logistic --matrix lazy":        "drop --matrix lazy",
		line + "--n 9 --channel edges":                         "raise n or Δ",
		line + "--n 9 --window 1":                              "--length",
		line + "--n 9 --window 4 --length 8":                   "above 2w",
		line + "--n 9 --window 1 --length 8 --matrix stored":   "lazy blocks",
		line + "--n 9 --start sginal":                          `"signal"`,
		line + "--n 9 --model tensor:3 --matrix stored":        "never stored",
		line + "--n 9 --model tensor:3 --window 1 --length 8":  "drop --model",
		line + "--n 1000000000000 --model rectangular:1e6":     "of memory",
		line + "--n 1000000000000":                             "of memory",
		line + "--n 10000000 --matrix stored":                  "use the lazy matrix",
		line + "--n 9 --runs 9e15":                             "of memory",
		line + "--n 9 --steps 9e15":                            "of memory",
		line + "--n 1000000000 --window 1 --length 1000":       "of memory",
		"simulate --prior bernoulli:0.3 --delta 1e-200 --n 10": "within a factor",

		"simulate --prior atoms:1000000=0.5,1000001=0.5 --delta 3e11 --n 10 --matrix stored": "use the lazy matrix",
	})
}
