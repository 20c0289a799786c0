package cli

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spikecheck/spikecheck/golden/twin"
)

func TestChannelDigitsTakeTheSNRAsWritten(t *testing.T) {
	// The nearest float64 to 0.3 would change the 17th digit.
	got := jsonOf[map[string]any](t, "channel --prior community:0.05 --snr 0.3 --digits 30")
	if got["mmse"] != "0.496995563684789048640756865978" || got["information"] != "0.112511941374088898583750906933" {
		t.Errorf("got %v", got)
	}
}

func TestThresholdDigitsAreStringsOrNull(t *testing.T) {
	got := jsonOf[map[string]any](t, "thresholds --prior sparse-rademacher:0.09 --digits 20")
	if diff := cmp.Diff([]any{"0.0079486085907109322273", "0.0081000000000000000000"}, got["transitions"]); diff != "" || got["jumps"] != 1.0 {
		t.Errorf("got %v:\n%s", got, diff)
	}
	got = jsonOf[map[string]any](t, "thresholds --prior bernoulli:0.1 --digits 5")
	if value, present := got["delta_rs"]; !present || value != nil || got["delta_spectral"] != "0.010000" {
		t.Errorf("got %v", got)
	}
}

func TestCertifyPrintsIntervalsAroundTheThresholds(t *testing.T) {
	got := jsonOf[struct {
		RS          float64 `json:"delta_rs"`
		Certificate struct {
			TurningPoints int        `json:"turning_points"`
			AMP           [2]float64 `json:"delta_amp"`
			RS            [2]float64 `json:"delta_rs"`
		}
	}](t, "thresholds --prior community:0.05 --certify")
	if c := got.Certificate; c.TurningPoints != 1 || c.AMP != [2]float64{1, 1} || !(c.RS[0] < got.RS && got.RS < c.RS[1] && c.RS[1]-c.RS[0] < 1e-9) {
		t.Errorf("got %+v", got)
	}
	// v² = 1/81 is known exactly, so only the printing widens it.
	out, _, _ := spikecheck(t, "thresholds --prior sparse-rademacher:1/9 --certify --digits 3")
	for _, want := range []string{"0.0123  81.0", "[0.0123456790123456, 0.0123456790123457]", "no turning point"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestCertifyIsInconclusiveAtATricriticalPoint(t *testing.T) {
	out, log, status := spikecheck(t, "thresholds --prior atoms:-1=1/2,0=1/3,3=1/6 --certify")
	if status != exitInconclusive || out != "" || !strings.Contains(log, "tricritical") {
		t.Errorf("%v, output %q, message %q", status, out, log)
	}
}

func TestExactResultsRefuseBadInput(t *testing.T) {
	refuses(t, map[string]string{
		"thresholds --prior rademacher --digits 0":              "1 to 100",
		"channel --prior rademacher --snr 1 --digits 101":       "1 to 100",
		"thresholds --prior gauss-bernoulli:0.1 --certify":      "Gaussian part",
		"channel --prior rademacher --snr 1e12 --digits 20":     "smaller ratio",
		"channel --prior rademacher --snr 1e-99999 --digits 20": "nearer the prior's scale",
	})
}

func TestExactResultsNameThePriorThatTheyAreFor(t *testing.T) {
	for written, exact := range map[string]string{
		"atoms:-1=0.5,1.00000000000001=0.5": "atoms:-1.000000000000005=0.5,1.000000000000005=0.5",
		"atoms:0=0.3333,1=0.6666":           "atoms:0=1/3,1=2/3",
		"atoms:0=0.25,1=0.75":               "atoms:0=0.25,1=0.75",
	} {
		for _, command := range []string{"thresholds --certify", "thresholds --digits 20", "channel --snr 1 --digits 20"} {
			line := command + " --prior " + written
			got, ofExact := jsonOf[map[string]any](t, line), jsonOf[map[string]any](t, command+" --prior "+exact)
			out, _, _ := spikecheck(t, line)
			if changed := written != exact; (got["changed_priors"] != nil) != changed || strings.Contains(out, "not for "+written) != changed {
				t.Errorf("%s: changes %v, and the table\n%s", line, got["changed_priors"], out)
			}
			delete(got, "changed_priors")
			if diff := cmp.Diff(ofExact, got); diff != "" || !strings.Contains(out, "prior "+exact) {
				t.Errorf("%s is not the result of %s:\n%s%s", line, exact, diff, out)
			}
		}
	}
}

func TestDigitsAndCertificatesCoverEveryModel(t *testing.T) {
	for subject, want := range map[string]string{
		"rademacher --model tensor:3":            "0.28286847591357432224",
		"community:0.05 --model rectangular:0.5": "0.80343657566",
	} {
		got := jsonOf[struct {
			RS          string `json:"delta_rs"`
			Certificate struct {
				RS [2]float64 `json:"delta_rs"`
			}
		}](t, "thresholds --digits 20 --certify --prior "+subject)
		if rs := twin.Decimal(got.RS).Float64(); !strings.HasPrefix(got.RS, want) || !(got.Certificate.RS[0] < rs && rs < got.Certificate.RS[1]) {
			t.Errorf("%s: got %+v", subject, got)
		}
	}
	got := jsonOf[map[string]any](t, "thresholds --digits 5 --prior rademacher --model rectangular:2 --column-prior atoms:0=0.3333,1=0.6666")
	if got["column_prior"] != "atoms:0=1/3,1=2/3" || got["changed_priors"] == nil {
		t.Errorf("got %v", got)
	}
}

func TestCoupleCertifiesTheLimitOfLongRings(t *testing.T) {
	got := jsonOf[struct {
		Certificate struct {
			Coupled [2]float64 `json:"delta_coupled"`
		}
	}](t, "couple --prior bernoulli:0.001 --window 1 --certify")
	const atLength64 = 3.3130431593e-05
	if c := got.Certificate.Coupled; !(c[0] < atLength64 && atLength64 < c[1] && c[1]/c[0] < 1+1e-5) {
		t.Errorf("got %v", c)
	}
	for prior, want := range map[string]string{"gauss-bernoulli:0.1": "Gaussian part", "atoms:0=0.98999,1=0.01,8=0.00001": "needs A3"} {
		if out, log, status := spikecheck(t, "couple --window 2 --certify --prior "+prior); status != exitInconclusive || out != "" || !strings.Contains(log, want) {
			t.Errorf("%s: %v, output %q, message %q", prior, status, out, log)
		}
	}
	refuses(t, map[string]string{
		"couple --prior rademacher --window 2":                       "--length",
		"couple --prior rademacher --window 2 --length 32 --certify": "drop --length",
		"couple --prior rademacher --window 0 --certify":             "window",
	})
}
