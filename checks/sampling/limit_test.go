package sampling_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/sampling"
)

// biased is a claim that a mean tends to predicted, whose runs tend to 1 with a bias of size·n^−exponent.
func biased(size, exponent, predicted float64) *checks.Claim {
	return &checks.Claim{Uses: checks.N | checks.Runs, Check: checks.Plain(func(_ context.Context, t *checks.Trial) (checks.Comparisons, error) {
		linear := func(n float64) float64 { return n }
		sizes, err := sampling.Budget{Work: 64e4, Cost: linear, Bytes: linear, Runs: 64, LeastN: 100, Easier: "give up"}.Choose(t)
		if err != nil {
			return nil, err
		}
		runs, _ := sampling.AtBothSizes(sizes, func(s sampling.Size, name string) (values []float64, _ error) {
			rng, n := t.Stream(name).Rand(), float64(s.N)
			for range s.Runs {
				values = append(values, 1+size*math.Pow(n, -exponent)+0.1*rng.NormFloat64()/math.Sqrt(n))
			}
			return values, nil
		})
		limit := sampling.Limit[float64]{Comparison: evidence.Comparison{Name: "mean", Relation: evidence.Equal, Key: true}, Runs: runs, Scale: 1}
		limit.Add(0, func(value float64) (float64, float64) { return value, predicted })
		return checks.Comparisons{limit.Finish(t)}, nil
	})}
}

func verify(claim *checks.Claim, given evidence.Setting) evidence.Claim {
	given.Prior = "rademacher"
	file, err := checks.Verify(context.Background(), checks.Request{Claims: []*checks.Claim{claim}, Given: given})
	if err != nil {
		panic(err)
	}
	return file.Claims[0]
}

func ExampleLimit() {
	// A bias of 20/n is sixteen standard errors here, and is measured against smaller runs.
	fmt.Println(verify(biased(20, 1, 1), evidence.Setting{}).Verdict)
	// Output: holds
}

func TestAMeasuredTermCoversItsBiasAndNoMore(t *testing.T) {
	for _, c := range []struct {
		size, exponent, predicted float64
		want                      evidence.Verdict
	}{
		{2, 0.5, 1, evidence.Holds}, {-2, 0.5, 1, evidence.Holds}, {2, 0.5, 0.997, evidence.Violated},
		{0, 1, 1.002, evidence.Violated}, {20, 0.5, 1, evidence.Inconclusive},
	} {
		if claim := verify(biased(c.size, c.exponent, c.predicted), evidence.Setting{}); claim.Verdict != c.want {
			t.Errorf("%+v: %s (%s)", c, claim.Verdict, claim.Reason)
		}
	}
}

func TestABudgetAdvisesSizesThatItThenAccepts(t *testing.T) {
	claim := biased(0, 1, 1)
	var given evidence.Setting
	_, advice, _ := strings.Cut(verify(claim, evidence.Setting{N: 50}).Reason, "with ")
	if _, err := fmt.Sscanf(advice, "--n %d --runs %d", &given.N, &given.Runs); err != nil || verify(claim, given).Verdict != evidence.Holds {
		t.Errorf("the advice %q: %v", advice, err)
	}
	if slow := verify(claim, evidence.Setting{N: 1e7}); slow.Verdict != evidence.Inconclusive || !strings.Contains(slow.Reason, "give --runs 16") {
		t.Errorf("an n far over the budget is %s: %s", slow.Verdict, slow.Reason)
	}
}
