package fuzz_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/spikecheck/spikecheck/checks"
	"github.com/spikecheck/spikecheck/checks/evidence"
	"github.com/spikecheck/spikecheck/checks/paper"
	"github.com/spikecheck/spikecheck/numerics/errs"
	"github.com/spikecheck/spikecheck/theory/prior"
	"github.com/spikecheck/spikecheck/theory/prior/spec"
	"github.com/spikecheck/spikecheck/theory/replica"
)

func analyse(t testing.TB, text string) *replica.Curve {
	t.Helper()
	curve, err := replica.Analyse(t.Context(), prior.MustParse(text))
	if err != nil {
		t.Fatal(err)
	}
	return curve
}

// refused reports whether there is an error, and fails unless that is one typed line about the input.
func refused(t *testing.T, err error) bool {
	t.Helper()
	var (
		input *errs.InputError
		limit *errs.LimitError
	)
	if err != nil && (!errors.As(err, &input) && !errors.As(err, &limit) || strings.Contains(err.Error(), "\n")) {
		t.Fatalf("%T: %v", err, err)
	}
	return err != nil
}

func FuzzPriorParser(f *testing.F) {
	for _, text := range []string{
		"bernoulli:0.02", " Community : 1/20", "rademacher", "atoms:−1=1/4;0=.5,1=(1-0.5)/2,", "mixture:0=0.9,normal(1,2.5e-1)=0.1",
		"atoms:0=1-rho,1=rho", "atoms:1e400=1,0=0", "gauss-bernoulli:1", "atoms:1e-74=1,0=1e-38",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if family, err := spec.ParseFamily(text); !refused(t, err) {
			text = family.At(0.25)
		}
		p, err := prior.Parse(text)
		if refused(t, err) {
			return
		}
		total := new(big.Rat)
		for k, c := range p.Components {
			total.Add(total, p.Spec.Components[k].Mass)
			if !(c.Mass > 0 && c.Variance >= 0 && !math.IsInf(c.Mean+c.Variance, 0)) || k > 0 && !(p.Gap(k, k-1) >= 0) {
				t.Fatalf("component %d is %+v", k, c)
			}
		}
		if total.Cmp(big.NewRat(1, 1)) != 0 || !(p.Variance > 0 && p.Variance <= p.V) || p.Centred && p.Mean != 0 {
			t.Fatalf("mass %v, mean %v, variance %v, v = %v", total, p.Mean, p.Variance, p.V)
		}
		if p.V*p.Variance == 0 {
			t.Fatalf("no Δ of the order of v·Var S = %v·%v can be written", p.V, p.Variance)
		}
		if again, err := prior.Parse(p.String()); err != nil || again.V != p.V || again.Mean != p.Mean {
			t.Fatalf("%q does not read back: %v", p, err)
		}
	})
}

func FuzzEvidenceReader(f *testing.F) {
	f.Add([]byte(`{"format":1,"claims":[{"id":"a","built_in":true,"decoys":[{"name":"d","margin":"Infinity"}],"cases":[{"prior":"rademacher",` +
		`"comparisons":[{"relation":"equal","axis":"Δ","x":[0,1],"measured":[1,null],"predicted":[1,"-Infinity"],"tolerance":[0,2],"resolution":1}],` +
		`"decoys":[{"name":"d","comparison":{"relation":"at-most","x":[0],"measured":[3],"predicted":[1],"tolerance":[1]}}],` +
		`"figures":[{"series":[{"x":[1],"y":[2],"error":[3]}]}]}]}]}`))
	f.Add([]byte(`{"format":2}`))
	f.Fuzz(func(t *testing.T, stored []byte) {
		file, err := evidence.Parse(stored)
		if refused(t, err) {
			return
		}
		written, err := json.Marshal(file)
		if err != nil {
			t.Fatal(err)
		}
		again, err := evidence.Parse(written)
		if err != nil {
			t.Fatal(err)
		}
		for i, claim := range file.Claims {
			if twice := again.Claims[i]; twice.Verdict != claim.Verdict || twice.Repeat() != claim.Repeat() {
				t.Fatalf("%s became %s on being stored again", claim.Verdict, twice.Verdict)
			}
		}
	})
}

// addRawPriors seeds a target that takes three components as raw float64s, and one more number.
func addRawPriors(f *testing.F) {
	f.Add(0.0, 1.0, 0.0, 0.02, 0.0, 0.0, 0.0012)
	f.Add(0.0, 1.0, 8.0, 0.01, 1e-5, 0.0, 0.001)
	f.Add(0.0, -1.0, 1.0, 0.04, 0.04, 0.0, 0.00635)
	f.Add(0.0, 1e-9, 3e5, 0.5, 1e-12, 2.0, 1e20)
	f.Add(0.0, 7e18, 0.0, 4e-49, 6e-20, 8e39, 1e86) // the posterior means of an atom and a Gaussian agree to 60 digits
}

// rawPrior gives a the mass that b and c leave, and c a variance. It skips the input if the parser refuses it.
func rawPrior(t *testing.T, a, b, c, massB, massC, variance float64) *prior.Prior {
	t.Helper()
	p, err := prior.New([]prior.Component{{Mass: 1 - massB - massC, Mean: a}, {Mass: massB, Mean: b}, {Mass: massC, Mean: c, Variance: variance}})
	if refused(t, err) {
		t.Skip()
	}
	return p
}

func FuzzChannel(f *testing.F) {
	addRawPriors(f)
	f.Fuzz(channelObeysItsBounds)
}

func channelObeysItsBounds(t *testing.T, a, b, c, massB, massC, variance, snr float64) {
	p := rawPrior(t, a, b, c, massB, massC, variance)
	point, information, err := replica.NewChannel(p).Evaluate(snr)
	if refused(t, err) {
		return
	}
	// The Gaussian prior of the same variance bounds both the error and the information.
	const slack = 1 + 2*replica.Accuracy
	if !(point.MMSE >= 0 && point.MMSE <= slack/(1/p.Variance+snr) && math.Abs(point.MMSE+point.Overlap-p.V) <= replica.Accuracy*p.V) ||
		!(information >= 0 && information <= slack*min(p.Entropy(), math.Log1p(snr*p.Variance)/2)) || !(point.Slope >= 0) {
		t.Fatalf("%s: %+v, I = %v", p, point, information)
	}
}

func FuzzSolver(f *testing.F) {
	addRawPriors(f)
	f.Fuzz(solverFindsTheFixedPoints)
}

func solverFindsTheFixedPoints(t *testing.T, a, b, c, massB, massC, variance, delta float64) {
	p := rawPrior(t, a, b, c, massB, massC, variance)
	curve := mustHold(t, "threshold-order", p, evidence.Setting{})
	solution, err := curve.Solve(delta)
	if refused(t, err) {
		return
	}
	for _, point := range solution.Stationary {
		if !(math.Abs(point.SNR*delta-point.Overlap) <= replica.ThresholdAccuracy*point.Overlap+0x1p-1022*(1+delta)) ||
			!(solution.Best.Potential <= point.Potential*(1+2*replica.Accuracy)) {
			t.Fatalf("%s at Δ = %v: %+v, and the best is %+v", p, delta, point, solution.Best)
		}
	}
	if solution.Best.Kind == "" || solution.Best.Kind == replica.Maximum {
		t.Fatalf("%s at Δ = %v has no minimum", p, delta)
	}
}

func FuzzCoupledThreshold(f *testing.F) {
	f.Add(1.0, 0.02, 0.0, 0.0, uint8(0), uint8(13))
	f.Add(1.0, 0.01, 8.0, 1e-5, uint8(1), uint8(20))
	f.Add(-1.0, 1e-6, 1.0, 1e-6, uint8(7), uint8(40))
	f.Fuzz(func(t *testing.T, b, massB, c, massC float64, window, spare uint8) {
		w := 1 + int(window%8)
		mustHold(t, "threshold-saturation", rawPrior(t, 0, b, c, massB, massC, 0), evidence.Setting{Window: w, Length: 2*w + 1 + int(spare%64)})
	})
}

// mustHold analyses a prior and tries a claim on it. It skips a prior that the solver refuses.
func mustHold(t *testing.T, claimID string, p *prior.Prior, setting evidence.Setting) *replica.Curve {
	t.Helper()
	curve, err := replica.Analyse(t.Context(), p)
	if refused(t, err) {
		t.Skip()
	}
	claims, _ := paper.Suite().Find(claimID)
	result, err := claims[0].Try(t.Context(), curve, setting, checks.Options{Effort: checks.Quick, SkipDecoys: true})
	if verdict, reason := result.Outcome(); !refused(t, err) && verdict != evidence.Holds {
		t.Fatalf("%s: %s: %s", result.Command, verdict, reason)
	}
	return curve
}
