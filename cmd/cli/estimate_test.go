package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// csvOf writes a table of numbers, with names for its rows and columns.
func csvOf(rows, columns int, entry func(i, j int) float64) string {
	var text strings.Builder
	for j := range columns {
		fmt.Fprintf(&text, ",name%d", j)
	}
	for i := range rows {
		fmt.Fprintf(&text, "\nname%d", i)
		for j := range columns {
			fmt.Fprint(&text, ",", entry(i, j))
		}
	}
	return text.String()
}

// noiseAt is standard normal, and the same at (i, j) and (j, i) if it is symmetric.
func noiseAt(i, j int, symmetric bool) float64 {
	if symmetric {
		i, j = min(i, j), max(i, j)
	}
	return rand.New(rand.NewPCG(uint64(i), uint64(j))).NormFloat64()
}

func parity(i int) float64 { return float64(i%2*2 - 1) }

// reversed writes a signal with the names of csvOf, last first.
func reversed(n int, entry func(i int) float64) string {
	text := "name,signal\n"
	for i := n - 1; i >= 0; i-- {
		text += fmt.Sprintf("name%d,%v\n", i, entry(i))
	}
	return text
}

func TestATableGivesBothFactorsWithTheirNames(t *testing.T) {
	const rows, columns = 120, 60
	loading := func(j int) float64 { return float64(j%3 - 1) }
	inFolder(t, map[string]string{
		"w.csv": csvOf(rows, columns, func(i, j int) float64 { return parity(i)*loading(j) + noiseAt(i, j, false) }),
		"u.csv": reversed(rows, parity),
		"v.csv": reversed(columns, loading),
	})
	r := jsonOf[struct {
		Model, Output string
		N, Columns    int
		MSE           float64
		ColumnMSE     float64  `json:"column_mse"`
		ColumnPrior   string   `json:"column_prior"`
		Predicted     *float64 `json:"column_predicted_mse"`
	}](t, "estimate w.csv -o rows.csv --column-output columns.csv --signal u.csv --column-signal v.csv")
	// Each factor's atoms lie ten standard deviations of its field apart, or more.
	if r.N != rows || r.Columns != columns || r.Model != "rectangular:60/120" || !strings.HasPrefix(r.ColumnPrior, "atoms:") || r.Predicted == nil || r.MSE+r.ColumnMSE > 0.01 {
		t.Errorf("%+v", r)
	}
	u, v := numbersIn(t, "rows.csv"), numbersIn(t, "columns.csv")
	if len(u) != 2*rows || len(v) != 2*columns || !strings.Contains(contentsOf(t, "columns.csv"), "\nname59,") {
		t.Fatalf("the files hold %d and %d numbers", len(u), len(v))
	}
	if spike := u[0] * v[0] / math.Sqrt(rows); math.Abs(spike-parity(0)*loading(0)) > 0.1 {
		t.Errorf("the factors' first entries make %v", spike)
	}
}

func TestATableWithTwoSpikesSaysSo(t *testing.T) {
	inFolder(t, map[string]string{"w.csv": csvOf(120, 60, func(i, j int) float64 {
		return parity(i)*parity(j) + parity(i/2)*parity(j/2)/2 + noiseAt(i, j, false)
	})})
	if out, _, status := spikecheck(t, "estimate w.csv"); status != exitInconclusive || !strings.Contains(out, "several spikes") || !strings.Contains(out, "120 rows × 60 columns") {
		t.Errorf("%v: %s", status, out)
	}
}

func TestAtomsFarFromZeroSurviveTheReader(t *testing.T) {
	const n = 100
	for _, mean := range []float64{1e5, 1e7} {
		signal := func(i int) float64 { return mean + float64(i%2) }
		inFolder(t, map[string]string{
			"w.csv": csvOf(n, n, func(i, j int) float64 { return signal(i)*signal(j)/math.Sqrt(n) + mean/10*noiseAt(i, j, true) }),
			"s.csv": reversed(n, signal),
		})
		// One wrong entry would cost 1/n.
		if r := jsonOf[struct{ MSE float64 }](t, "estimate w.csv --signal s.csv"); r.MSE > 0.5/n {
			t.Errorf("mean %v: the error is %v", mean, r.MSE)
		}
	}
}

func TestWhatTheReaderMergedIsPrinted(t *testing.T) {
	inFolder(t, map[string]string{"g.edges": "a b\nb a\nb c\nc c\n"})
	out, _, _ := spikecheck(t, "estimate g.edges --json")
	var r struct{ Notes []string }
	if err := json.Unmarshal([]byte(out), &r); err != nil || len(r.Notes) == 0 {
		t.Fatal(err, out)
	}
	if text, _, _ := spikecheck(t, "estimate g.edges"); !strings.Contains(text, r.Notes[0]) {
		t.Error(text)
	}
}

func TestColumnFlagsNeedATable(t *testing.T) {
	inFolder(t, map[string]string{"m.csv": "1.5,2\n2,1\n", "t.csv": "0.5,1.5,2.5,1\n2.5,0.1,1,3\n"})
	refuses(t, map[string]string{
		"estimate m.csv --column-prior gaussian":        "--as table",
		"estimate m.csv --column-output v.csv":          "--as table",
		"estimate t.csv -o v.csv --column-output v.csv": "written over",
	})
}
