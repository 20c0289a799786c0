package cli

import (
	"encoding/json"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// inFolder moves the test to an empty folder with these files in it.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func contentsOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// numbersIn returns the numbers of a CSV file, row after row.
func numbersIn(t *testing.T, path string) (numbers []float64) {
	t.Helper()
	for _, cell := range strings.Fields(strings.ReplaceAll(contentsOf(t, path), ",", " ")) {
		if number, err := strconv.ParseFloat(cell, 64); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func TestTheManualsCommandsRunAsWritten(t *testing.T) {
	heredoc, command := regexp.MustCompile(`(?ms)^cat > (\S+) <<EOF\n(.*?)^EOF$`), regexp.MustCompile(`(?m)^(spikecheck .*?)(?:  # exits (\d): (.*))?$`)
	for _, guide := range []string{"commands", "your-prior", "your-code", "your-data"} {
		text := contentsOf(t, "../../docs/"+guide+".md")
		t.Run(guide, func(t *testing.T) {
			files := map[string]string{}
			for _, match := range heredoc.FindAllStringSubmatch(text, -1) {
				files[match[1]] = match[2]
			}
			inFolder(t, files)
			commands := command.FindAllStringSubmatch(text, -1)
			for _, match := range commands {
				want, _ := strconv.Atoi(match[2])
				if out, log, status := spikecheck(t, match[1]); int(status) != want || !strings.Contains(out, match[3]) {
					t.Errorf("%s: %v\n%s%s", match[1], status, out, log)
				}
			}
			if len(commands) < 3 {
				t.Errorf("only %d commands were found", len(commands))
			}
		})
	}
}

func TestAPriorFileIsItsListOfAtoms(t *testing.T) {
	inFolder(t, map[string]string{"p.csv": "value;count\n0;98\n1;2\n", "gaussian": "not a prior"})
	type thresholds struct {
		Prior string
		RS    float64 `json:"delta_rs"`
	}
	file, named := jsonOf[thresholds](t, "thresholds --prior p.csv"), jsonOf[thresholds](t, "thresholds --prior bernoulli:0.02")
	if file.RS != named.RS || file.Prior != "atoms:0=98/100,1=2/100" || jsonOf[thresholds](t, "thresholds --prior gaussian").Prior != "gaussian" {
		t.Error(file, named)
	}
	if _, log, _ := spikecheck(t, "thresholds --prior p.csv"); !strings.Contains(log, `p.csv: line 1, "value,count", was taken for a header`) {
		t.Errorf("the header is not noted: %q", log)
	}
	if out, _, _ := spikecheck(t, "verify --claim threshold-order --prior p.csv --json"); strings.Contains(out, "p.csv") || !strings.Contains(out, file.Prior) {
		t.Errorf("the evidence depends on the file: %.500s", out)
	}
}

func TestTheTraceIsPlainAMPOnTheSampledFiles(t *testing.T) {
	const n, rho, delta, setting = 200, 0.3, 0.04, " --prior bernoulli:0.3 --delta 0.04"
	inFolder(t, nil)
	jsonOf[any](t, "sample --n 200 -o W.csv --signal S.csv"+setting)
	jsonOf[any](t, "sample --n 200 -o W.npy --signal S.npy"+setting)
	rows := jsonOf[struct{ Trace []traceRow }](t, "estimate W.npy --signal S.npy --trace --steps 4"+setting).Trace
	w, s := numbersIn(t, "W.csv"), numbersIn(t, "S.csv")
	x, previous, onsager := make([]float64, n), make([]float64, n), 0.0
	for i := range x {
		x[i] = rho
	}
	for step := range 5 {
		var mse, power, variance float64
		for i := range x {
			mse, power = mse+(x[i]-s[i])*(x[i]-s[i])/n, power+x[i]*x[i]/n
		}
		// A float32 product is right to about 1e-6, and the field divides it by Δ.
		if got := rows[step]; math.Abs(got.MSE-mse) > 1e-6/delta || math.Abs(got.Entries[2]-x[2]) > 1e-6/delta || math.Abs(got.Onsager-onsager) > 1e-6/delta {
			t.Errorf("step %d is %+v, and plain AMP has MSE %v, b %v and x[2] %v", step, got, mse, onsager, x[2])
		}
		next := make([]float64, n)
		for i := range next {
			field := -onsager * previous[i]
			for j := range x {
				field += w[i*n+j] * x[j] / math.Sqrt(n)
			}
			next[i] = 1 / (1 + (1-rho)/rho*math.Exp((power/2-field)/delta))
			variance += next[i] * (1 - next[i]) / n
		}
		previous, x, onsager = x, next, variance
	}
}

func TestTheWrittenEstimateHasThePrintedError(t *testing.T) {
	inFolder(t, nil)
	for instance, columns := range map[string]string{"W.tsv": "id,mean,variance\n", "G.edges": "id,mean,variance,group\n"} {
		jsonOf[any](t, "sample --prior community:0.3 --delta 0.3 --n 500 --signal S.csv -o "+instance)
		printed := jsonOf[struct {
			MSE       float64
			Predicted float64 `json:"predicted_mse"`
		}](t, "estimate --signal S.csv -o out.csv "+instance)
		cells, width, mse := numbersIn(t, "out.csv"), strings.Count(columns, ",")+1, 0.0
		for i, s := range numbersIn(t, "S.csv") {
			miss := cells[width*i+1] - s
			mse += miss * miss / 500
		}
		// The best linear estimate has the error Δ.
		if !strings.HasPrefix(contentsOf(t, "out.csv"), columns) || math.Abs(mse-printed.MSE) > 1e-12 || mse > 0.3 || printed.Predicted == 0 {
			t.Errorf("%s: the file's error is %v, and the output says %+v", instance, mse, printed)
		}
	}
}

func TestNoiseExitsThreeAndLeavesTheOutputAlone(t *testing.T) {
	inFolder(t, map[string]string{"out.csv": "kept"})
	for _, instance := range []string{"W.npy", "G.edges"} {
		jsonOf[any](t, "sample --prior rademacher --delta 1e6 --n 300 -o "+instance)
		out, _, status := spikecheck(t, "estimate -o out.csv --json "+instance)
		var keys map[string]json.RawMessage
		err := json.Unmarshal([]byte(out), &keys)
		if status != exitInconclusive || err != nil || string(keys["outcome"]) != `"nothing-found"` || string(keys["predicted_mse"]) != "null" ||
			string(keys["prior"]) != "null" || contentsOf(t, "out.csv") != "kept" {
			t.Errorf("%s: %v: %s", instance, status, out)
		}
	}
}

func TestBadDataCommandsAreRefusedAndOverwriteNothing(t *testing.T) {
	const matrix, sample, judge = "1.5,2\n2,1\n", "sample --prior rademacher --delta 0.5 ", "judge t.csv --prior rademacher --delta 0.5 "
	inFolder(t, map[string]string{"m.csv": matrix, "t.csv": "0.5\n0.4\n", "g.edges": "a b\nb c\nc a\n"})
	refuses(t, map[string]string{
		"thresholds --prior missing.csv":           "no such file",
		"estimate m.csv -o ./m.csv":                "written over",
		"estimate m.csv -o missing/out.csv":        "cannot write",
		"estimate m.csv --trace":                   "give --signal",
		"estimate m.csv --delta 0":                 "--delta",
		"estimate g.edges --prior gaussian":        "two atoms",
		sample + "--n 9 -o a.npy --signal ./a.npy": "written over",
		sample + "--n 9 -o m.csv --signal s.xlsx":  "cannot tell a format",
		sample + "--n 1 -o m.csv":                  "--n",
		sample + "--n 100000000 -o m.csv":          "of memory",
		sample + "--n 100 --degree 1 -o m.csv":     "outside [0, 1]",
		sample + "--n 100 --degree 100 -o m.csv":   "--degree",
		judge + "--n 0":                            "n is 0",
		judge + "--n 99 --metric overlop":          `"overlap"`,
		judge + "--n 99 --start spectrum":          `"spectral"`,
		judge + "--n 99 --damping 1":               "damping",
	})
	if entries, _ := os.ReadDir("."); len(entries) != 3 || contentsOf(t, "m.csv") != matrix {
		t.Error("the folder changed:", entries)
	}
}
