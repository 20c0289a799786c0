package prior_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spikecheck/spikecheck/theory/prior"
)

func TestMomentsMatchTheirClosedForms(t *testing.T) {
	community, mixture := prior.MustParse("community:0.2"), prior.MustParse("mixture:0=0.5,normal(1,2)=0.5")
	got := []float64{community.Mean, community.V, community.Moment(3), mixture.Mean, mixture.V, mixture.Variance, mixture.Moment(4)}
	if diff := cmp.Diff([]float64{0, 1, 1.5, 0.5, 1.5, 1.25, 12.5}, got); diff != "" {
		t.Error(diff)
	}
}

func TestNearlyCoincidentAtomsKeepTheirGap(t *testing.T) {
	p := prior.MustParse("atoms:0=0.5,1000=0.25,1000.000000001=0.25")
	if gap := p.Gap(2, 1); !cmp.Equal(gap, 1e-9, cmpopts.EquateApprox(1e-15, 0)) {
		t.Errorf("gap is %v", gap)
	}
	if gap := prior.MustParse("atoms:0=0.5,1=0.25,3=0.125,1e40=0.125").Gap(0, 2); gap != -3 {
		t.Errorf("beside a vast atom the gap is %v", gap)
	}
}

func TestEntropyOfAVerySparsePriorKeepsItsDigits(t *testing.T) {
	const rho = 1e-20
	if got := prior.MustParse("bernoulli:1e-20").Entropy(); !cmp.Equal(got, rho*(1-math.Log(rho)), cmpopts.EquateApprox(1e-15, 0)) {
		t.Errorf("entropy is %v", got)
	}
}

func ExampleNew() {
	p, _ := prior.New([]prior.Component{{Mass: 0.9}, {Mass: 0.1, Mean: 2, Variance: 1}})
	fmt.Println(p, p.Mean, p.V)
	// Output: mixture:0=0.9,normal(2,1)=0.1 0.2 0.5
}
