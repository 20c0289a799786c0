package cli

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"
)

const judgeSetting = " --prior bernoulli:0.2 --delta 0.06 --n 400"

func judged(t *testing.T, trace, flags string) (result judgeResult, status exitStatus) {
	t.Helper()
	inFolder(t, map[string]string{"t.csv": trace})
	out, log, status := spikecheck(t, "judge t.csv --json"+flags)
	if err := json.Unmarshal([]byte(out), &result); err != nil {
		t.Fatalf("%v: %v: %s", status, err, log)
	}
	return result, status
}

func TestARunInOneRowIsJudgedAsInAColumn(t *testing.T) {
	const run = "0.1609,0.1434,0.1365,0.1346,0.1335\n"
	column, _ := judged(t, strings.ReplaceAll(run, ",", "\n"), judgeSetting)
	row, _ := judged(t, run, judgeSetting)
	if row.Verdict != column.Verdict || row.Runs != 1 || !slices.Equal(row.Expected, column.Expected) || len(row.Notes) != len(column.Notes)+1 {
		t.Errorf("the row gives %+v, and the column %+v", row, column)
	}
}

func TestAnUnknownStartIsInconclusiveAndSaysWhatToRecord(t *testing.T) {
	r, status := judged(t, "1.21\n0.2\n0.19\n0.17\n", judgeSetting)
	if status != 3 || r.FirstBadStep != nil || r.LikelyCause != nil || !strings.Contains(r.Reason, "overlap and power") {
		t.Errorf("%v: %+v", status, r)
	}
}

func TestOverlapAndPowerAreEachPredictedFromTheStepBefore(t *testing.T) {
	// A Gaussian prior's denoiser is linear: at Δ = 1/2, (m, q) goes to 2m/(1 + 2q) and (4m² + 2q)/(1 + 2q)².
	inFolder(t, map[string]string{"t.csv": "step,mse,overlap,power\n0,2.0,0.25,1.5\n1,0.953125,0.125,0.203125\n"})
	out, log, status := spikecheck(t, "judge t.csv --prior gaussian --delta 0.5 --n 400")
	if status != 3 || !strings.Contains(out, "nothing contradicts") || !strings.Contains(out, "your power") || !strings.Contains(out, "start recorded") {
		t.Errorf("%v: %s%s", status, out, log)
	}
}

func TestTheModelAndTheColumnsPriorReachTheJudge(t *testing.T) {
	// From the signal, step 1 has the error mmse(α m_V(v/Δ)/Δ), which for Gaussian factors of variance 1 is 1/3.
	r, _ := judged(t, "0.0\n0.333\n", " --model rectangular:4 --prior gaussian --column-prior gaussian --delta 1 --n 400 --start signal")
	if r.Model != "rectangular:4" || !strings.HasPrefix(r.Reason, "nothing contradicts") || math.Abs(r.Expected[1]-1.0/3) > 0.01 {
		t.Errorf("%+v", r)
	}
	refuses(t, map[string]string{"judge t.csv --model tensor:3" + judgeSetting: "only AMP on a matrix"})
}

func TestAStartThatIsNoNumberIsRefused(t *testing.T) {
	inFolder(t, map[string]string{"nan.csv": "nan\n0.1\n", "negative.csv": "overlap,power\n0.1,0.5\n0.1,-0.5\n"})
	refuses(t, map[string]string{"judge nan.csv" + judgeSetting: "starts with NaN", "judge negative.csv" + judgeSetting: "negative"})
}
