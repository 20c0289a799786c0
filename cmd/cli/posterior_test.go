package cli

import (
	"math"
	"strings"
	"testing"
)

type measuredInformation struct {
	Method        string
	Information   float64  `json:"mutual_information"`
	StandardError *float64 `json:"standard_error"`
	Predicted     float64
	Gibbs, AMP    struct {
		Start      string
		Drift      float64
		FiniteSize float64 `json:"finite_size"`
	}
}

func TestPosteriorGibbsFindsTheGlobalMinimumInEveryPhase(t *testing.T) {
	// Δ_AMP is 1, Δ_RS 1.667 and the spinodal 1.722.
	for delta, start := range map[string]string{"0.7": "signal", "1.2": "signal", "1.7": "prior", "3": "prior"} {
		r := jsonOf[measuredInformation](t, "posterior --prior community:0.05 --n 1000 --runs 8 --delta "+delta)
		tolerance := 5**r.StandardError + r.Gibbs.FiniteSize
		if r.Method != "gibbs" || r.Gibbs.Start != start || !(math.Abs(r.Information-r.Predicted) < tolerance && tolerance < 0.1*r.Predicted) {
			t.Errorf("Δ = %s: %+v, tolerance %v", delta, r, tolerance)
		}
	}
}

func TestPosteriorIntegratesAMPInEveryModel(t *testing.T) {
	for _, line := range []string{
		"--prior community:0.05 --delta 1.2 --method amp", "--model tensor:3 --prior rademacher --delta 0.25", "--model rectangular:2 --prior rademacher --delta 0.7",
	} {
		r := jsonOf[measuredInformation](t, "posterior --n 8000 --runs 16 "+line)
		if tolerance := 6**r.StandardError + r.AMP.FiniteSize + r.AMP.Drift; r.Method != "amp" || !(math.Abs(r.Information-r.Predicted) < tolerance && tolerance < 0.03*r.Predicted) {
			t.Errorf("%s: %+v, tolerance %v", line, r, tolerance)
		}
	}
}

func TestPosteriorMethodsAgreeOnASmallSystem(t *testing.T) {
	const line = "posterior --prior bernoulli:0.3 --delta 0.1 --n 12 --runs 500"
	exact, gibbs := jsonOf[measuredInformation](t, line), jsonOf[measuredInformation](t, line+" --method gibbs")
	tolerance := 4 * math.Hypot(*exact.StandardError, *gibbs.StandardError)
	// At this n the information is a fifth above its limit, and both must see that.
	if exact.Method != "exact" || !(math.Abs(exact.Information-gibbs.Information) < tolerance && tolerance < 0.1*exact.Predicted) {
		t.Errorf("exact %+v, Gibbs %+v, tolerance %v", exact, gibbs, tolerance)
	}
}

func TestPosteriorOfOneRunHasNoStandardError(t *testing.T) {
	const line = "posterior --prior rademacher --lambda 2 --n 10 --runs 1"
	if r := jsonOf[measuredInformation](t, line); r.StandardError != nil || !(r.Information > 0) {
		t.Errorf("%+v", r)
	}
	if out, _, _ := spikecheck(t, line); !strings.Contains(out, "none, with one run") {
		t.Error(out)
	}
}

func TestPosteriorSaysWhereGibbsCannotBeTrusted(t *testing.T) {
	for line, cause := range map[string]string{
		"--prior bernoulli:0.02 --delta 0.0012 --n 300":                    "n ≥ 1000",
		"--prior bernoulli:0.02 --delta 0.0012 --n 3000 --method amp":      "n ≥ 10000",
		"--prior atoms:0=0.98999,1=0.01,8=0.00001 --delta 0.00061 --n 200": "crosses a first-order transition",
	} {
		if out, log, status := spikecheck(t, "posterior "+line); status != exitInconclusive || out != "" || !strings.Contains(log, cause) {
			t.Errorf("%s: %v, %q, %q", line, status, out, log)
		}
	}
}

func TestPosteriorRefusesBadInput(t *testing.T) {
	refuses(t, map[string]string{
		"posterior --prior rademacher --delta 1 --n 37 --method exact":                 "2^36",
		"posterior --prior gaussian --delta 1 --n 8 --method exact":                    "Gaussian part",
		"posterior --prior rademacher --delta 1 --n 0":                                 "n is 0",
		"posterior --prior rademacher --delta 1 --n 8 --runs 0":                        "runs is 0",
		"posterior --prior rademacher --delta 1 --n 100000000":                         "memory",
		"posterior --prior rademacher --delta 1 --n 8 --model tensor:3 --method exact": "--method amp",
		"posterior --prior rademacher --delta 1 --n 1000 --method amp --runs 1":        "runs is 1",
		"posterior --prior rademacher --delta 1 --n 10000000000 --method amp":          "memory",
		"posterior --prior rademacher --n 8":                                           "--delta",
	})
}
