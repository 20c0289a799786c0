package notation

import (
	"fmt"
	"math"
	"testing"
)

func Example() {
	fmt.Println(Runs("Δ_RS = " + Number(1.2345e-7, 2)))
	// Output: [{Δ 0} {RS 1} { = 1.2×10 0} {−7 2} { 0}]
}

func TestOnlySymbolsGetScripts(t *testing.T) {
	for text, want := range map[string]string{
		"Δ_AMP,w,L → Δ_RS, then": "Δ[AMP,w,L] → Δ[RS], then",
		"[Δ_AMP,Δ_RS]":           "[Δ[AMP],Δ[RS]]",
		"as n^−½ and x^(t+1).":   "as n{−½} and x{t+1}.",
		"Λ_μν s_{i+1} 2^36.":     "Λ[μν] s[i+1] 2{36}.",
		"delta_amp, a_ and ^2":   "delta_amp, a_ and ^2",
	} {
		got := ""
		for _, run := range Runs(text) {
			got += fmt.Sprintf([]string{"%s", "[%s]", "{%s}"}[run.Level], run.Text)
		}
		if got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestNumbersAreWrittenAsInAPaper(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0", -0.0012345: "−0.00123", 1e-5: "10^−5", -1e-5: "−1×10^−5", 2.1e-5: "2.1×10^−5", 12345: "12300", 2e6: "2×10^6",
		math.Inf(-1): "−∞", math.NaN(): "missing",
	} {
		if got := Number(x, 3); got != want {
			t.Errorf("%v became %q, want %q", x, got, want)
		}
	}
}
