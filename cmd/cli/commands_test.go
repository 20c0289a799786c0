package cli

import (
	"context"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/spikecheck/spikecheck/checks/paper"
)

func TestCommandsPrintTheirDocumentedKeys(t *testing.T) {
	for line, want := range map[string]map[string]any{
		"channel --prior rademacher --snr 1000":    {"mmse": 2.8202299027335839e-219, "overlap": 1.0, "information": math.Ln2, "centred": true},
		"channel --prior rademacher --snr 10000":   {"mmse": 0.0},
		"channel --prior bernoulli:0.25 --snr 0":   {"mmse": 0.1875, "overlap": 0.0625, "information": 0.0, "prior_mean": 0.25, "v": 0.25},
		"thresholds --prior bernoulli:0.1":         {"delta_amp": nil, "delta_rs": nil, "delta_spinodal": nil, "delta_spectral": 0.01, "transitions": []any{}},
		"thresholds --prior community:0.05":        {"delta_amp": 1.0, "transitions": []any{1.6665183943295698}, "a3": true},
		"solve --prior community:0.05 --delta 1.2": {"phase": "hard", "amp_mse": 1.0, "vector_mmse": 0.15327422299522993},
		"solve --prior rademacher --lambda 0.5": {
			"phase": "impossible", "mutual_information": 0.125, "matrix_mmse": 1.0,
			"stationary_points": []any{map[string]any{"e": 1.0, "potential": 0.125, "kind": "minimum"}},
		},
		"phase --family community --from 0.3 --to 0.3 --points 1": {
			"tricritical": 0.5 - math.Sqrt(1.0/12),
			"rows":        []any{map[string]any{"rho": 0.3, "delta_amp": 1.0, "delta_rs": 1.0, "delta_spinodal": nil, "delta_spectral": 1.0}},
		},
		"couple --prior bernoulli:0.02 --window 1 --length 1.6e1 --delta 0.00125":               {"delta_coupled": 0.0012405500991, "stuck": true},
		"thresholds --prior rademacher --model tensor:3":                                        {"delta_amp": 0.0, "delta_rs": 0.2828684759135743, "delta_spectral": nil},
		"thresholds --prior bernoulli:0.02 --model rectangular:3 --column-prior bernoulli:0.01": {"delta_rs": 0.00135011857116217},
		"solve --prior bernoulli:0.5 --delta 0.2":                                               {"information_correction": 0.182723035595046},
		"solve --prior rademacher --delta 1":                                                    {"information_correction": nil},
		"solve --prior gaussian --model rectangular:2 --delta 1": {
			"vector_mmse": 2.0 / 3, "column_mmse": 0.75, "column_amp_mse": 0.75, "matrix_mmse": 11.0 / 12, "information_correction": nil,
		},
		"solve --prior gaussian --delta 0.5 --curve --points 2": {
			"potential_curve": []any{map[string]any{"e": 0.0, "potential": math.Log(3) / 2}, map[string]any{"e": 1.0, "potential": 0.5}},
		},
		"channel --prior gaussian --from 0 --to 1 --points 2": {"rows": []any{
			map[string]any{"snr": 0.0, "mmse": 1.0, "overlap": 0.0, "information": 0.0},
			map[string]any{"snr": 1.0, "mmse": 0.5, "overlap": 0.5, "information": math.Ln2 / 2},
		}},
		"phase --prior community:0.1 --model rectangular:alpha --from 0.1 --to 1 --points 2":                   {"tricritical": 81.0 / 529, "parameter": "alpha"},
		"phase --prior gaussian --model rectangular:1 --column-prior community --from 0.1 --to 0.1 --points 1": {"tricritical": 0.5 - math.Sqrt(1.0/8)},
		"couple --prior rademacher --model tensor:3 --window 8 --length 512":                                   {"delta_amp": 0.0, "delta_coupled": 0.2828684759135743},
		"couple --prior bernoulli:0.02 --window 1 --length 4":                                                  {"delta_coupled": nil},
	} {
		got := jsonOf[map[string]any](t, line)
		for key, value := range want {
			if found, present := got[key]; !present || !cmp.Equal(value, found, cmpopts.EquateApprox(1e-10, 0)) {
				t.Errorf("%s: %s is %v, want %v", line, key, found, value)
			}
		}
	}
}

func TestAWaveKeepsFewProfilesAndSaysWhenItIsUnfinished(t *testing.T) {
	const line = "couple --prior bernoulli:0.02 --window 1 --length 200 --delta 0.0012"
	wave := jsonOf[waveResult](t, line)
	if last := len(wave.Steps) - 1; last < 8 || last > 32 || wave.Steps[last] < 500 || !slices.IsSorted(wave.Steps) || len(wave.Profiles[last]) != 201 {
		t.Errorf("steps %v", wave.Steps)
	}
	if _, log, status := spikecheck(t, line+" --steps 10"); status != exitInconclusive || !strings.Contains(log, "--steps") {
		t.Errorf("%v: %s", status, log)
	}
}

func TestBadInputGetsOneLineThatNamesIt(t *testing.T) {
	refuses(t, map[string]string{
		"tresholds":                                                    `"thresholds"`,
		"thresholds":                                                   "--prior",
		"thresholds --prior atoms:1=1":                                 "one atom",
		"channel --prior rademacher --snr NaN":                         "NaN",
		"channel --prior rademacher --snr -1":                          "-1",
		"channel --prior rademacher":                                   "--snr",
		"channel --prior rademacher --snr 1 --from 1 --to 2":           "both",
		"channel --prior rademacher --from 1 --to 2 --digits 20":       "one γ",
		"solve --prior rademacher --from 1 --to 2 --curve":             "one Δ",
		"thresholds --prior atoms:0=0.5,1e20=0.5 --model tensor:10":    "rescale",
		"phase --from 1 --to 2":                                        "--family",
		"phase --family bernouli --from 1 --to 2":                      `"bernoulli"`,
		"phase --family rademacher --from 1 --to 2":                    "no free parameter",
		"phase --family bernoulli --model rectangular --from 1 --to 2": "both α and ρ",
		"solve --prior rademacher":                                     "--delta",
		"solve --prior rademacher --delta NaN":                         "NaN",
		"solve --prior rademacher --delta 0":                           "above 0",
		"solve --prior rademacher --lambda 1e-320":                     "1/λ",
		"solve --prior rademacher --delta 1 --lambda 1":                "together",
		"solve --prior rademacher --delta 1 --from 1 --to 2":           "both",
		"solve --prior rademacher --from -1 --to 2":                    "-1",
		"phase --family bernoulli --from 0 --to 0.1 --log":             "above 0",
		"phase --family bernoulli --from 0.5 --to 2":                   "between 0 and 1",
		"phase --family bernoulli --from 1 --to 2 --points 0":          "--points",
		"couple --prior rademacher --window 0 --length 8":              "window",
		"couple --prior rademacher --window 4 --length 8":              "above 2w",
		"verify --claim se-monotonic":                                  `"se-monotone"`,
		"verify --claim hardness-conjecture":                           "cannot be checked",
		"verify --prior bernoulli:2":                                   "between 0 and 1",
		"verify --prior ''":                                            "empty",
		"verify --n 2.5":                                               "whole number",
		"verify --n 0":                                                 "--n",
		"verify --runs 1":                                              "2 or more",
		"verify --window 9 --length 9":                                 "above 2w",
		"verify --drop A1":                                             "only A3",
	})
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[commands]()) {
		if _, isCommand := field.Tag.Lookup("cmd"); isCommand {
			name := strings.ToLower(field.Name)
			if out, _, status := spikecheck(t, name+" --help"); status != exitDone || !strings.Contains(out, "    spikecheck "+name) {
				t.Errorf("%s --help: %v\n%s", name, status, out)
			}
		}
	}
}

func TestAnInterruptedCommandExits130(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var out, log strings.Builder
	if status := run(ctx, paper.Suite(), []string{"verify"}, &out, &log); status != exitInterrupted || out.Len() > 0 {
		t.Errorf("%v: %s%s", status, &out, &log)
	}
}
